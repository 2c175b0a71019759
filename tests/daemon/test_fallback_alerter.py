from datetime import datetime

import pytest

from kettleon.daemon.engine import Engine
from kettleon.daemon.fallback_alerter import FallbackAlerter
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.config import Config
from kettleon.home.events import Event, Events, State
from kettleon.store.answers import set_mode
from kettleon.store.database import Store
from kettleon.store.events import add_events
from kettleon.store.moments import to_text
from support.cottage import LAST, couple, mum_stops
from support.live import BATHROOM, DOOR, HALL, HOME, KITCHEN
from support.pipeline import rows

DESCRIBED = Config.model_validate(HOME).home
NOON = int(datetime.fromisoformat("2027-03-10T12:00Z").timestamp())


@pytest.fixture
def store(tmp_path):
    """Someone has been about every twenty minutes for five days, until noon."""
    with Store(tmp_path / "home.db", "create") as store:
        move(store, *((time, KITCHEN) for time in range(NOON - 5 * DAY, NOON, 20 * MINUTE)))
        yield store


def move(store, *movements):
    steps = enumerate((State.ON, State.OFF), 1)
    events = [Event(time + second, sensor, state) for second, state in steps for time, sensor in movements]
    with store.writing() as connection:
        add_events(connection, Events.of(sorted(events)))


def alerts(store):
    return rows(store.path, "SELECT kind, raised_at, resolved_at FROM alerts WHERE severity = 'urgent'")


def watch(store, since, until):
    deputy = FallbackAlerter(store, DESCRIBED, since, since)
    for tick in range(since, until + 1, 10 * MINUTE):
        deputy.watch(tick)
    return deputy


def test_it_raises_an_urgent_alert_once_and_ends_it(store):
    move(store, (NOON, HALL), (NOON + 3, BATHROOM))
    deputy = watch(store, NOON, NOON + HOUR)
    move(store, *((NOON + HOUR + minute * MINUTE, (HALL, KITCHEN)[minute % 2]) for minute in range(10)))
    deputy.watch(NOON + HOUR + 15 * MINUTE)
    ((kind, _, resolved_at),) = alerts(store)
    assert (kind, resolved_at > to_text(NOON + HOUR)) == ("overstay", True)


def test_an_engine_that_is_still_catching_up_neither_ends_nor_repeats_its_alert(store):
    move(store, (NOON, HALL), (NOON + 3, BATHROOM))
    watch(store, NOON, NOON + HOUR)
    raised = alerts(store)
    with Engine(store, DESCRIBED, live=True) as engine:
        for minute in range(30, 63, 4):
            engine.advance(NOON + minute * MINUTE)
    assert alerts(store) == raised != []


def test_a_silence_older_than_its_memory_is_no_news(store):
    move(store, (NOON, DOOR))
    watch(store, NOON + 4 * DAY, NOON + 4 * DAY + HOUR)
    assert alerts(store) == []


@pytest.mark.parametrize(("days_away", "expected"), [(1, ["not_returned"]), (9, [])])
def test_it_knows_of_an_away_mode_that_was_set_before_its_memory_begins(store, days_away, expected):
    with store.writing() as connection:
        set_mode(connection, "away", NOON, NOON + days_away * DAY)
    left = NOON + 4 * DAY
    move(store, (left - MINUTE, KITCHEN), (left - 9, HALL), (left, DOOR))
    watch(store, left + 8 * HOUR, left + 13 * HOUR)
    assert [kind for kind, _, _ in alerts(store)] == expected


def test_it_knows_enough_of_the_past_to_miss_one_of_two(tmp_path):
    cottage = couple()
    mum_stops(cottage, 10)
    since, until = int(cottage.at(LAST, 14)), int(cottage.at(LAST, 15))
    with Store(tmp_path / "home.db", "create") as store:
        with store.writing() as connection:
            add_events(connection, Events.of(cottage.events))
        FallbackAlerter(store, cottage.home, since, since).watch(until)
        assert [kind for kind, _, _ in alerts(store)] == ["inactivity"]
