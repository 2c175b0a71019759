import json

import pytest

from support.page import recorded_home
from support.pipeline import rows


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return recorded_home(tmp_path_factory.mktemp("evidence"))


def test_a_dose_cites_the_pillbox_whenever_that_was_opened_for_it(database):
    doses = rows(
        database,
        """SELECT a.evidence FROM activities a WHERE activity = 'medication' AND EXISTS (
            SELECT 1 FROM events e WHERE e.sensor = 'pillbox_' || a.resident AND e.value = 'on'
            AND unixepoch(e.time) >= unixepoch(a.started_at) - 60 AND e.time < a.ended_at)""",
    )
    assert len(doses) > 10
    assert all("pillbox" in evidence for (evidence,) in doses)


@pytest.mark.parametrize(
    ("thing", "activity"),
    [("stove", "cooking"), ("fridge_door", "cooking"), ("tv", "relaxing"), ("sofa", "relaxing"), ("toilet", "bathroom"),
     ("pillbox_mum", "medication"), ("front_door", "away")],
)  # fmt: skip
def test_a_thing_speaks_only_for_what_it_is_used_in(database, thing, activity):
    spans = rows(database, "SELECT activity, evidence FROM activities")
    assert {name for name, evidence in spans if thing in json.loads(evidence)} == {activity}
