from datetime import UTC

import pytest

from kettleon.daemon.engine import STRIDE, RunPlan
from kettleon.home.clock import DAY, HOUR


@pytest.mark.parametrize(
    ("start", "full_at", "end"),
    [
        (HOUR, None, STRIDE),
        (HOUR, 3 * DAY + HOUR, 3 * DAY),
        (HOUR, 2 * HOUR, 12 * HOUR),
        (19 * DAY, None, 20 * DAY),
        (20 * DAY, None, 20 * DAY + HOUR),
        (20 * DAY + HOUR, None, 20 * DAY + 2 * HOUR),
    ],
)
def test_a_stride_ends_at_a_review_within_its_days_and_events_or_where_live_results_begin(start, full_at, end):
    plan = RunPlan(rework_since=0, written=0, live_from=20 * DAY + HOUR, until=20 * DAY + 2 * HOUR)
    assert plan.stride_end(start, full_at, UTC) == end
