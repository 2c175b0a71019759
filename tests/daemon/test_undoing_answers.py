"""Taking back "expected" and "new normal", through a real database and engine. The homes are invented."""

import shutil
from contextlib import contextmanager

import pytest

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Change, Scenario, simulate
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.events import State
from kettleon.store.answers import OutdatedAnswerError, answer_alert, reopen_alert
from kettleon.store.database import Store
from kettleon.store.events import add_events
from support.cottage import Cottage
from support.pipeline import as_events, rows


class Watch:
    def __init__(self, store, engine, events, now):
        self._store, self._engine, self._events, self.now = store, engine, events, now

    def until(self, time):
        with self._store.writing() as connection:
            add_events(connection, self._events.between(self.now, time))
        self._engine.advance(time)
        self.now = time

    def wait(self, minutes):
        self.until(self.now + minutes * MINUTE)

    def close(self, number, answer):
        with self._store.writing() as connection:
            answer_alert(connection, number, answer, self.now + 1, confirmed=True)

    def reopen(self, number):
        with self._store.writing() as connection:
            return reopen_alert(connection, number, self.now + 1)

    def open(self, kind):
        found = rows(self._store.path, "SELECT id FROM alerts WHERE kind = ? AND resolved_at ISNULL", kind)
        return [number for (number,) in found]


@contextmanager
def watching(path, home, events, since=0):
    with Store(path, "create") as store, Engine(store, home) as engine:
        yield Watch(store, engine, as_events(events), since)


def troubled(kind):
    """A cottage, a time at which the alert is open, and one by which its cause has ended."""
    cottage = Cottage().days(4)
    if kind == "door_open":
        cottage.use(cottage.at(2, 9.5), "fridge", 4 * HOUR)
        cottage.events = [
            e for e in cottage.events if not (e.sensor == "fridge" and cottage.at(2, 10) < e.time < cottage.at(2, 13.4))
        ]
        return cottage, cottage.at(2, 11), cottage.at(2, 14)
    if kind == "sensor_fault":
        cottage.erase(cottage.at(2, 8), cottage.at(2, 15), "fridge")
        cottage.say(cottage.at(2, 8), "fridge", State.UNAVAILABLE)
        return cottage, cottage.at(2, 12), cottage.at(3, 20)
    hour, last, raised = {
        "overstay": (10, ("hall", "bathroom"), 12),
        "inactivity": (9, ("hall", "living"), 18),
        "night_exit": (2, ("bedroom", "hall", "front_door"), 4),
        "not_returned": (10, ("hall", "front_door"), 26),
    }[kind]
    cottage.stop(2, hour, *last)
    back = cottage.at(2, raised + 3)
    cottage.walk(back, *reversed(last), "hall", "kitchen", "fridge")
    cottage.potter(back + MINUTE, back + HOUR, "kitchen", "hall", "living", minutes=1)
    return cottage, cottage.at(2, raised), back + HOUR


KINDS = ["door_open", "sensor_fault", "overstay", "inactivity", "night_exit", "not_returned"]


@pytest.mark.parametrize("answer", ["expected", "new_normal"])
@pytest.mark.parametrize("kind", KINDS)
def test_an_alert_that_is_opened_again_twice_stands_until_its_cause_ends(tmp_path, kind, answer):
    cottage, raised, over = troubled(kind)
    with watching(tmp_path / "home.db", cottage.home, cottage.events) as watch:
        watch.until(raised)
        for _ in range(2):
            (number,) = watch.open(kind)
            watch.close(number, answer)
            watch.wait(3)
            assert watch.open(kind) == []
            successor = watch.reopen(number)
            with pytest.raises(OutdatedAnswerError):
                watch.reopen(number)
            watch.wait(10)
            assert watch.open(kind) == [successor]
        watch.until(over)
        assert watch.open(kind) == []


@pytest.mark.parametrize("kind", ["door_open", "overstay", "night_exit", "not_returned"])
def test_one_that_is_opened_again_after_its_cause_has_ended_does_not_stand_for_ever(tmp_path, kind):
    cottage, raised, over = troubled(kind)
    with watching(tmp_path / "home.db", cottage.home, cottage.events) as watch:
        watch.until(raised)
        (number,) = watch.open(kind)
        watch.close(number, "expected")
        watch.until(over - 20 * MINUTE)
        watch.reopen(number)
        watch.wait(1)
        watch.wait(19)
        assert watch.open(kind) == []


@pytest.fixture(scope="module")
def changed_habit(tmp_path_factory):
    simulation = simulate(Scenario(days=34, residents=1, changes=[Change("night_bathroom", 21, 3)]))
    path, now = tmp_path_factory.mktemp("habit") / "home.db", simulation.start + 30 * DAY + 11 * HOUR
    with watching(path, simulation.home, simulation.events) as watch:
        watch.until(now)
    return simulation, path, now


@pytest.mark.parametrize("answer", ["expected", "new_normal"])
def test_undoing_an_answer_to_a_changed_habit_brings_back_the_old_usual_range(changed_habit, tmp_path, answer):
    simulation, original, now = changed_habit
    usual = "SELECT usual_high FROM daily_measures WHERE measure = 'night_bathroom' ORDER BY day DESC LIMIT 1"
    path = shutil.copy(original, tmp_path / "home.db")
    with watching(path, simulation.home, simulation.events, now) as watch:
        for _ in range(2):  # the first time, a review comes between the answer and its undoing
            number, *others = watch.open("drift")
            watch.close(number, answer)
            watch.wait(90)
            assert number not in watch.open("drift")
            successor = watch.reopen(number)
            watch.wait(5)
            assert watch.open("drift") == [*others, successor]
        watch.until(simulation.end)
        assert successor in watch.open("drift")
    assert rows(path, usual) == rows(original, usual)
