import shutil
from datetime import date
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Collapse, Scenario, simulate
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.events import Gap
from kettleon.recognition import learning
from kettleon.recognition.stage import Recognition
from kettleon.rules.drift import DriftDetector
from kettleon.store.answers import set_mode
from kettleon.store.cache import cache_path
from kettleon.store.database import Store
from kettleon.store.events import add_events
from kettleon.store.gaps import remove_gap, save_gap
from kettleon.store.labels import add_labels
from kettleon.store.moments import to_text
from support.pipeline import replay_into, rows

# The clocks go forward on the second night, and on the last day everyone stops.
SCENARIO = Scenario(
    days=4,
    start=date(2025, 3, 29),
    timezone="Europe/London",
    pet=True,
    collapses=[Collapse(day=3, hour=9)],
)
START, END = SCENARIO.time(0), SCENARIO.time(4)
GAP = Gap(START + 30 * HOUR + 20, START + 32 * HOUR, "disconnected")
REVISABLE = {
    "events": "time, sensor, value",
    "activities": "started_at, resident",
    "concurrent_activities": "started_at, resident, activity",
    "episodes": "started_at, kind",
    "daily_measures": "day, measure, resident",
    "sensors": "sensor",
}
SPOKEN = {"live_activities": "started_at, resident", "alerts": "raised_at, kind, message", "residents": "resident"}


def contents(path, views=REVISABLE | SPOKEN):
    return {view: rows(path, f"SELECT * FROM {view} ORDER BY {order}") for view, order in views.items()}


@pytest.fixture(scope="module")
def simulation():
    return simulate(SCENARIO)


def drive(path, simulation, stops, restarts=(), labels=()):
    """Feeds the inputs as they would arrive, advancing to each stop and restarting after some of them."""
    events, moments = simulation.events, [0, *stops]
    cuts = [0, *sorted(restarts), len(stops)]
    with Store(path, "create") as store:
        for first, last in pairwise(cuts):
            with Engine(store, simulation.home) as engine:
                for start, stop in pairwise(moments[first : last + 1]):
                    with store.writing() as connection:
                        add_events(connection, events.between(start, stop))
                        add_labels(connection, [label for label in labels if start < label.end <= stop])
                        if stop > GAP.start:
                            save_gap(connection, GAP if stop > GAP.end else GAP._replace(end=None))
                        if start <= START + 40 * HOUR < stop:
                            set_mode(connection, "visitors", START + 40 * HOUR, START + 44 * HOUR)
                    engine.advance(stop)
    assert rows(path, "SELECT failures FROM status") == [("{}",)]
    return path


@pytest.fixture(scope="module")
def labels(simulation):
    return [label for label in simulation.labels if label.end <= START + 1.5 * DAY]


@pytest.fixture(scope="module")
def whole(tmp_path_factory, simulation):
    return drive(tmp_path_factory.mktemp("whole") / "home.db", simulation, [END])


@pytest.fixture(scope="module")
def whole_labelled(tmp_path_factory, simulation, labels):
    return drive(tmp_path_factory.mktemp("labelled") / "home.db", simulation, [END], labels=labels)


@st.composite
def schedules(draw):
    """Stops anywhere, with runs of single ticks as in live use."""
    starts = draw(st.lists(st.integers(2 * HOUR, int(END - START) - HOUR), min_size=1, max_size=8))
    stops = sorted({START + start + tick * MINUTE for start in starts for tick in range(draw(st.integers(1, 6)))})
    return [*stops, END], draw(st.sets(st.integers(1, len(stops)), max_size=3))


def test_the_simulated_days_exercise_every_kind_of_result(whole):
    found = contents(whole)
    assert all(found[view] for view in ("events", "activities", "live_activities", "daily_measures", "alerts"))


@settings(max_examples=8)
@given(schedules())
def test_where_batches_are_cut_and_restarts_between_them_change_nothing(tmp_path_factory, simulation, whole, schedule):
    assert contents(drive(tmp_path_factory.mktemp("cut") / "home.db", simulation, *schedule)) == contents(whole)


@settings(max_examples=3)
@given(schedules())
def test_nor_do_they_with_labels(tmp_path_factory, simulation, labels, whole, whole_labelled, schedule):
    path = drive(tmp_path_factory.mktemp("cut") / "home.db", simulation, *schedule, labels=labels)
    assert contents(path) == contents(whole_labelled) != contents(whole)


def test_replaying_the_same_log_again_changes_nothing(tmp_path, simulation, whole):
    path = replay_into(shutil.copy(whole, tmp_path / "again.db"), simulation.home, simulation.events, until=END)
    assert contents(path) == contents(whole)


def test_late_events_revise_the_estimates_but_not_what_was_said(tmp_path, simulation):
    events, home, until = simulation.events, simulation.home, START + 2 * DAY
    outage = Gap(START + 31 * HOUR, START + 45 * HOUR, "disconnected")
    seen = events[(events.time < outage.start) | (events.time >= outage.end)]
    path = replay_into(tmp_path / "late.db", home, seen, until, gaps=[outage])
    said = contents(path, {"live_activities": "started_at, resident"})
    with Store(path) as store, store.writing() as connection:
        remove_gap(connection, outage)
    replay_into(path, home, events, until)
    assert contents(path, REVISABLE) == contents(replay_into(tmp_path / "prompt.db", home, events, until), REVISABLE)
    assert contents(path, {"live_activities": "started_at, resident"}) == said


def test_an_alert_that_late_events_disprove_is_resolved_and_not_removed(tmp_path, simulation):
    events, home, until = simulation.events, simulation.home, START + 2 * DAY + 19 * HOUR
    path = replay_into(tmp_path / "home.db", home, events.between(0, START + DAY + 18 * HOUR), until)
    urgent = "SELECT raised_at, resolved_at FROM alerts WHERE severity = 'urgent'"
    before = rows(path, urgent)
    assert before
    replay_into(path, home, events, until + MINUTE)
    after = rows(path, urgent)
    assert [raised_at for raised_at, _ in after] == [raised_at for raised_at, _ in before]
    assert all(raised_at < resolved_at < to_text(until) for raised_at, resolved_at in after)


def test_after_downtime_only_what_still_holds_is_said_and_nothing_is_backdated(tmp_path, simulation):
    path = replay_into(tmp_path / "home.db", simulation.home, simulation.events, START + DAY)
    with Store(path) as store, Engine(store, simulation.home, live=True) as engine:
        engine.advance(END)
    assert set(rows(path, "SELECT raised_at, resolved_at FROM alert_rows WHERE deliver")) == {(to_text(END), None)}
    asleep = "SELECT DISTINCT activity FROM {} WHERE started_at < ?1 AND coalesce(ended_at > ?1, true)"
    night = to_text(START + 2 * DAY + 3 * HOUR)
    assert rows(path, asleep.format("live_activities"), night) == [("unknown",)]
    assert ("sleeping",) in rows(path, asleep.format("activities"), night)


def test_a_damaged_checkpoint_is_only_a_cache(tmp_path, simulation):
    home, events = simulation.home, simulation.events
    path = replay_into(tmp_path / "home.db", home, events, START + DAY + HOUR)
    cache_path(path).write_bytes(b"damaged")
    replay_into(path, home, events, START + 2 * DAY)
    assert contents(path) == contents(replay_into(tmp_path / "sound.db", home, events, START + 2 * DAY))


@pytest.mark.parametrize(
    ("owner", "method", "part"),
    [
        (DriftDetector, "watch", "DriftDetector"),
        (Recognition, "advance", "recognition"),
        (learning, "fit_days", "training"),
    ],
)
def test_a_part_that_throws_is_reported_and_urgent_alerts_go_on(
    tmp_path, simulation, labels, monkeypatch, caplog, owner, method, part
):
    secret = " ".join(["in the", "bathroom"])

    def throw(*_):
        raise ValueError(secret)

    monkeypatch.setattr(owner, method, throw)
    with Store(path := tmp_path / "home.db", "create") as store, Engine(store, simulation.home) as engine:
        with store.writing() as connection:
            add_events(connection, simulation.events)
            add_labels(connection, labels)
        engine.advance(END)
    assert (part,) in rows(path, "SELECT key FROM status, json_each(failures)")
    assert rows(path, "SELECT 1 FROM alerts WHERE severity = 'urgent'")
    assert "ValueError" in caplog.text
    assert secret not in caplog.text


def test_training_in_a_child_process_gives_the_same_results(tmp_path, simulation, labels):
    home, until = simulation.home, START + DAY + 9 * HOUR
    with Store(path := tmp_path / "live.db", "create") as store, Engine(store, home, live=True) as engine:
        with store.writing() as connection:
            add_events(connection, simulation.events)
            add_labels(connection, labels)
        engine.advance(until)
    replayed = replay_into(tmp_path / "replayed.db", home, simulation.events, until, labels=labels)
    assert rows(path, "SELECT count(*) FROM learned WHERE kind = 'model'") == [(1,)]
    assert contents(path, REVISABLE) == contents(replayed, REVISABLE)


def test_a_resident_who_leaves_the_config_keeps_their_past(tmp_path, simulation):
    other = simulate(Scenario(days=2, residents=1, start=SCENARIO.start, timezone=SCENARIO.timezone)).home
    path = replay_into(tmp_path / "home.db", simulation.home, simulation.events, START + DAY)
    with Store(path) as store, Engine(store, other) as engine:
        engine.advance(START + DAY + HOUR)
    for view in ("activities", "live_activities"):
        assert rows(path, f"SELECT resident FROM {view} WHERE ended_at IS NULL") == [("mum",)]
        assert rows(path, f"SELECT 1 FROM {view} WHERE resident = 'dad' AND ended_at > ?", to_text(START + DAY / 2))
