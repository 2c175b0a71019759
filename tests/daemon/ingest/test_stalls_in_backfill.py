"""History cannot vouch for a break in which the recorder wrote nothing."""

import pytest

from kettleon.home.clock import MINUTE
from kettleon.home.gap_reasons import STALLED
from support.live import HALL, live_home  # noqa: F401

WARMTH, PORCH = "sensor.lounge_temperature", "light.porch"


def pass_hours(home, hours):
    for step in range(hours * 6):
        home.time += 10 * MINUTE
        home.server.set(WARMTH, str(19 + step % 2))
        home.server.set(PORCH, ("on", "off")[step % 2])


@pytest.mark.parametrize(("unrecorded", "expected"), [({WARMTH, PORCH}, [(STALLED, 490)]), ({WARMTH}, []), (set(), [])])
def test_a_break_stays_a_gap_only_where_nothing_at_all_was_recorded(home, unrecorded, expected):
    home.server.add(WARMTH, "18", device_class="temperature")
    pass_hours(home, 72)
    home.start()
    home.move(HALL)
    home.stop()
    pass_hours(home, 1)
    home.server.unrecorded = unrecorded
    pass_hours(home, 8)
    home.server.unrecorded = set()
    pass_hours(home, 1)
    home.start()
    assert home.gaps() == expected


def test_of_a_stall_that_began_before_the_break_only_the_unheard_part_is_a_gap(home):
    home.server.add(WARMTH, "18", device_class="temperature")
    pass_hours(home, 72)
    home.start()
    home.server.unrecorded = {WARMTH, PORCH}
    home.wait(150)
    home.stop()
    pass_hours(home, 4)
    home.start()
    ((reason, minutes),) = home.gaps()
    assert (reason, minutes) == (STALLED, pytest.approx(245, abs=10))
