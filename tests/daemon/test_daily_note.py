from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest

from kettleon.home.alerts import Measure
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.store.answers import set_mode
from kettleon.store.measures import replace_measures
from kettleon.store.progress import write_progress
from support.post_office import FAMILY, NOON, PostOffice


def test_the_note_says_what_a_mode_has_turned_off(store):
    office = PostOffice(store, caregivers={"anna": {**FAMILY["anna"], "daily_note": "12:00"}})
    with store.writing() as connection:
        set_mode(connection, "away", NOON - HOUR, NOON + DAY)
    office.wait(0)
    assert "Away mode is on. Stillness" in office.sent[0]["message"]


@pytest.mark.parametrize("first_day", [date(2027, 4, 3), date(2027, 9, 25)], ids=["25 hours", "23 hours"])
def test_one_note_a_day_even_at_an_hour_that_the_clocks_skip_or_repeat(store, first_day):
    start = datetime(*first_day.timetuple()[:3], tzinfo=ZoneInfo("Pacific/Auckland")).timestamp()
    caregivers = {"anna": {**FAMILY["anna"], "daily_note": "02:30"}}
    office = PostOffice(store, timezone="Pacific/Auckland", now=start, caregivers=caregivers)
    office.wait(3 * DAY - HOUR, every=15 * MINUTE)
    assert len(office.sent) == 3


def test_the_note_gives_the_figures_and_never_calls_a_failing_kettleon_fine(store):
    office = PostOffice(store, caregivers={"anna": {**FAMILY["anna"], "daily_note": "12:00"}})
    today = date(2027, 3, 2)
    with store.writing() as connection:
        figures = [("wake_time", 9.5, 1, 7, 8), ("night_bathroom", 1, 1, 1, 2), ("bed_time", None, 0.2)]
        replace_measures(connection, 0, {NOON: [Measure(today, "mum", *figure) for figure in figures]})
        write_progress(connection, clock=NOON, failures={"Habits": NOON})
    office.wait(0)
    note = office.sent[0]["message"]
    assert "Mum, Tuesday: bedtime not seen; getting up 09:30 (usually 07:00 to 08:00); bathroom at night 1." in note
    assert "Habits" in note
    assert "No alerts" not in note
