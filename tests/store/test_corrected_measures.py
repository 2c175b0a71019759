"""Corrections reach the daily measures as they are saved. The home is simulated, and its clocks go forward on day 3."""

import shutil
from datetime import date, timedelta

import pytest

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Change, Scenario, simulate
from kettleon.home.activities import Label
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.store.corrections import correct
from kettleon.store.database import Store
from kettleon.store.labels import withdraw_corrections
from kettleon.store.moments import from_text, to_text
from support.pipeline import replay_into, rows

SCENARIO = Scenario(
    days=6, start=date(2025, 3, 27), timezone="Europe/London", changes=[Change("night_bathroom", 0, 3, "dad")]
)
EVERY = "SELECT * FROM daily_measures ORDER BY day, measure, resident"


@pytest.fixture(scope="module")
def simulation():
    return simulate(SCENARIO)


@pytest.fixture(scope="module")
def original(simulation, tmp_path_factory):
    return replay_into(tmp_path_factory.mktemp("measures") / "home.db", simulation.home, simulation.events)


@pytest.fixture
def path(original, tmp_path):
    return shutil.copy(original, tmp_path / "home.db")


def measures(path, day, scenario=SCENARIO):
    query = "SELECT measure, resident, value FROM daily_measures WHERE day = ?"
    return {(name, who): value for name, who, value in rows(path, query, str(scenario.start + timedelta(day)))}


def spans(path, resident, activity, start, end):
    query = (
        "SELECT started_at, ended_at FROM activities WHERE resident = ? AND activity = ? AND started_at BETWEEN ? AND ?"
        " ORDER BY started_at"
    )
    found = rows(path, query, resident, activity, to_text(start), to_text(end))
    return [Label(resident, activity, *map(from_text, times)) for times in found]


def save(path, home, labels, **how):
    with Store(path) as store, store.writing() as connection:
        return [correct(connection, home, label, **how).number for label in labels]


def undo(path, numbers):
    with Store(path) as store, store.writing() as connection:
        withdraw_corrections(connection, numbers)


def night_trips(path, resident, day, scenario=SCENARIO):
    """As the page shows them."""
    first, *_, last = spans(path, resident, "sleeping", scenario.time(day, -4), scenario.time(day, 10))
    return spans(path, resident, "bathroom", first.start + 20 * MINUTE, last.end - 20 * MINUTE)


def give_trips_to_mum(path, home, day, scenario=SCENARIO):
    trips = night_trips(path, "dad", day, scenario)
    return save(path, home, [trip._replace(resident="mum") for trip in trips], instead_of="dad")


def changes(before, after):
    return {key: round(after[key] - before[key], 2) for key in before if before[key] != after[key]}


@pytest.mark.parametrize("day", [2, 3, 4])
def test_night_trips_given_to_mum_are_hers_and_undoing_it_gives_them_back(path, simulation, day):
    every, before = rows(path, EVERY), measures(path, day)
    numbers = give_trips_to_mum(path, simulation.home, day)
    after = measures(path, day)
    assert before["night_bathroom", "dad"] >= 2
    assert after["night_bathroom", "dad"] == 0
    assert after["night_bathroom", "mum"] > before["night_bathroom", "mum"]
    assert after["night_bathroom", "mum"] >= before["night_bathroom", "dad"]
    undo(path, numbers)
    assert rows(path, EVERY) == every


@pytest.mark.parametrize("day", [2, 3])
def test_a_later_bedtime_moves_the_bedtime_and_shortens_the_rest(path, simulation, day):
    before = measures(path, day)
    night = spans(path, "mum", "sleeping", SCENARIO.time(day, -4), SCENARIO.time(day, 2))[0]
    save(path, simulation.home, [night._replace(start=night.start + 30 * MINUTE)], was=night[2:])
    found = changes(before, measures(path, day))
    assert found.keys() == {("bed_time", "mum"), ("sleep_duration", "mum")}
    assert measures(path, day)["bed_time", "mum"] == round((night.start - SCENARIO.time(day)) / HOUR + 0.5, 2)
    assert found["sleep_duration", "mum"] == -0.5


def test_a_night_spent_elsewhere_has_no_bedtime_and_no_rest(path, simulation):
    save(path, simulation.home, [Label("mum", "away", SCENARIO.time(2, -5), SCENARIO.time(2, 11))])
    after = measures(path, 2)
    assert {after[name, "mum"] for name in ("bed_time", "wake_time", "sleep_duration")} == {None}


def test_a_shortened_outing_shortens_the_time_out(path, simulation):
    outing = max(spans(path, "mum", "away", SCENARIO.time(1), SCENARIO.time(5)), key=lambda one: one.end - one.start)
    day = int((outing.start - SCENARIO.time(0)) // DAY)
    before = measures(path, day)
    save(path, simulation.home, [outing._replace(end=outing.end - 30 * MINUTE)], was=outing[2:])
    assert changes(before, measures(path, day))["time_out", "mum"] == -0.5


def test_a_meal_given_to_another_moves_their_shares_and_not_the_households_use(path, simulation):
    before, day = measures(path, 2), (SCENARIO.time(2), SCENARIO.time(3))
    meals = [meal._replace(resident="dad") for meal in spans(path, "mum", "cooking", *day)]
    save(path, simulation.home, meals, instead_of="mum")
    found = changes(before, measures(path, 2))
    assert found["kitchen_use", "dad"] > 0 > found["kitchen_use", "mum"]
    assert ("kitchen_use", None) not in found


def test_pills_taken_earlier_move_the_time_of_the_pills(path, simulation):
    save(path, simulation.home, [Label("mum", "medication", SCENARIO.time(3, 5), SCENARIO.time(3, 5.1))])
    assert measures(path, 3)["medication_time", "mum"] == 5


def test_confirming_changes_no_measure(path, simulation):
    every, day = rows(path, EVERY), (SCENARIO.time(1), SCENARIO.time(3))
    assert save(path, simulation.home, spans(path, "dad", "bathroom", *day) + spans(path, "dad", "sleeping", *day))
    assert rows(path, EVERY) == every


def test_a_night_corrected_before_it_is_measured_counts_the_same_however_the_clock_goes_on(tmp_path, simulation):
    home, morning, found = simulation.home, SCENARIO.time(2, 10), []
    for name, stops in (("whole", []), ("cut", [morning + hours * HOUR for hours in (1, 2, 7, 15, 30)])):
        path = replay_into(tmp_path / f"{name}.db", home, simulation.events, morning)
        give_trips_to_mum(path, home, 2)
        for stop in [*stops, simulation.end]:
            with Store(path) as store, Engine(store, home) as engine:
                engine.advance(stop)
        assert measures(path, 2)["night_bathroom", "dad"] == 0
        found.append(rows(path, EVERY))
    assert found[0] == found[1]


def test_a_drift_alert_is_withdrawn_when_the_trips_behind_it_were_anothers(tmp_path):
    scenario = Scenario(days=21, changes=[Change("night_bathroom", 14, 4, "dad", days=5)])
    simulation = simulate(scenario)
    path = replay_into(tmp_path / "home.db", simulation.home, simulation.events, scenario.time(19, 13))
    drift = "SELECT resident, resolution FROM alerts WHERE measure = 'night_bathroom'"
    assert rows(path, drift) == [("dad", None)]
    for day in range(14, 20):
        give_trips_to_mum(path, simulation.home, day, scenario)
    with Store(path) as store, Engine(store, simulation.home) as engine:
        engine.advance(scenario.time(20, 1))
    assert rows(path, drift)[0] == ("dad", "Withdrawn: the days behind it have been corrected.")
