import time

import pytest
import yaml

from kettleon.home.clock import DAY, HOUR
from kettleon.home.events import Gap
from kettleon.home.gap_reasons import ALL_UNAVAILABLE, MOST_UNAVAILABLE, NOT_RECORDED, NOT_RUNNING, PAUSED
from kettleon.store.database import Store
from kettleon.store.gaps import read_gaps, save_gap
from kettleon.store.lock import pipeline_lock
from support.cli import kettleon
from support.histories import DOOR, HALL, HOME, KETTLE, START, write_csv, write_recorder
from support.pipeline import rows


def morning(day, hours=3):
    """The hall sensor goes on and off every ten minutes, at times that milliseconds cannot hold."""
    opening = [(day * DAY + 0.5, entity, "0" if entity == KETTLE else "off") for entity in HOME.sensors]
    return opening + [(day * DAY + n * 600.000321, HALL, "on" if n % 2 else "off") for n in range(1, hours * 6 + 1)]


@pytest.fixture
def database(tmp_path):
    return tmp_path / "home.db"


@pytest.fixture
def take_in(tmp_path):
    config = tmp_path / "home.yaml"
    config.write_text(
        yaml.safe_dump(HOME.model_dump(exclude_defaults=True) | {"database": "home.db", "timezone": "UTC"})
    )

    def take_in(states, write=write_csv):
        file = tmp_path / "history"
        file.unlink(missing_ok=True)
        done = kettleon("import", write(file, states), "--config", config)
        assert done.status == 0, done.errors
        return done.output

    return take_in


def stored_gaps(database):
    with Store(database) as store, store.reading() as connection:
        return [(gap.start - START, gap.end - START, gap.reason) for gap in read_gaps(connection, 0, START * 2)]


def add_gap(database, start, end, reason):
    with Store(database, "create") as store, store.writing() as connection:
        save_gap(connection, Gap(START + start, START + end, reason))


def test_history_becomes_events_and_activities(take_in, database):
    assert "mum's typical day" in take_in(morning(0))
    assert rows(database, "SELECT sensor, count(*) FROM events GROUP BY 1") == [(HALL, 18)]
    assert rows(database, "SELECT DISTINCT resident FROM activities") == [("mum",)]


@pytest.mark.parametrize("writers", [(write_csv, write_csv), (write_csv, write_recorder), (write_recorder, write_csv)])
def test_what_is_stored_already_is_not_stored_again(take_in, database, writers):
    take_in(morning(0, hours=2), writers[0])
    assert "21 events, 6 of them new" in take_in(morning(0, hours=3), writers[1])
    assert rows(database, "SELECT count(*) FROM events") == [(18,)]


@pytest.mark.parametrize("days", [(0, 4), (4, 0)])
def test_time_between_recordings_is_a_gap_until_it_is_filled(take_in, database, days):
    for day in days:
        take_in(morning(day))
    assert stored_gaps(database) == [(3 * HOUR + 60, 4 * DAY + 0.5, NOT_RECORDED)]
    assert not rows(database, "SELECT * FROM alerts WHERE kind = 'inactivity'")
    take_in(morning(2))
    assert [gap[:2] for gap in stored_gaps(database)] == [
        (3 * HOUR + 60, 2 * DAY + 0.5),
        (2 * DAY + 3 * HOUR + 60, 4 * DAY + 0.5),
    ]


def test_downtime_is_filled_only_by_history_of_every_sensor(take_in, database):
    take_in(morning(0, hours=1))
    add_gap(database, HOUR, 2 * HOUR, NOT_RUNNING)
    take_in([state for state in morning(0) if state[1] != DOOR])
    assert stored_gaps(database) == [(HOUR, 2 * HOUR, NOT_RUNNING)]
    take_in(morning(0))
    assert stored_gaps(database) == []


def test_one_sensors_outage_is_no_gap_where_others_saw_something(take_in, database):
    take_in(morning(0))
    take_in([(1, DOOR, "off"), (HOUR, DOOR, "unavailable"), (2 * HOUR, DOOR, "off")])
    assert stored_gaps(database) == []


def test_an_outage_is_stored_once_from_both_kinds_of_file(take_in, database):
    lost = [(4 * HOUR + 0.000321, entity, "unavailable") for entity in HOME.sensors]
    for write in (write_recorder, write_csv):
        take_in([*morning(0), *lost, (5 * HOUR + 0.000321, HALL, "off")], write)
    assert len(stored_gaps(database)) == 1


@pytest.mark.parametrize("write", [write_csv, write_recorder])
def test_most_sensors_out_of_reach_is_a_gap_whatever_the_last_one_sees(take_in, database, write):
    hub = [(at, entity, state) for at, state in ((HOUR, "unavailable"), (2 * HOUR, "0")) for entity in (DOOR, KETTLE)]
    for states in (morning(0) + hub, [state for state in morning(0) + hub if state[0] < 1.5 * HOUR]):
        take_in(states, write)
        assert stored_gaps(database) == [(HOUR, 2 * HOUR, MOST_UNAVAILABLE)]


def test_an_outage_in_which_a_file_stops_ends_with_the_file(take_in, database):
    take_in([*morning(0), *((4 * HOUR, entity, "unavailable") for entity in HOME.sensors)])
    assert stored_gaps(database) == [(4 * HOUR, 4 * HOUR + 60, ALL_UNAVAILABLE)]


def test_a_replayed_log_gets_the_same_gap(tmp_path, database):
    words = (("08:00", "ON"), ("09:00", "unavailable"), ("10:00", "OFF"))
    lines = [f"2024-03-04 {clock}:00 {sensor} {word}" for clock, word in words for sensor in ("M01", "M02")]
    (log := tmp_path / "log.txt").write_text("\n".join([*lines[:4], "2024-03-04 09:30:00 M03 ON", *lines[4:]]))
    assert kettleon("replay", log, "--db", database).status == 0
    assert stored_gaps(database) == [(9 * HOUR, 10 * HOUR, MOST_UNAVAILABLE)]


def test_an_earlier_log_that_stops_in_an_outage_does_not_hide_a_later_one(tmp_path, database):
    for words in ((("10:00", "ON"), ("12:00", "OFF")), (("08:00", "ON"), ("09:00", "unavailable"))):
        (log := tmp_path / "log.txt").write_text("".join(f"2024-03-04 {at}:00 M01 {word}\n" for at, word in words))
        assert kettleon("replay", log, "--db", database).status == 0
    assert stored_gaps(database) == [(9 * HOUR, 10 * HOUR, ALL_UNAVAILABLE)]


def test_nothing_from_a_pause_is_taken_in(take_in, database):
    add_gap(database, HOUR, 2 * HOUR, PAUSED)
    take_in(morning(0))
    assert rows(database, "SELECT count(*) FROM events") == [(12,)]
    assert stored_gaps(database) == [(HOUR, 2 * HOUR, PAUSED)]


def test_beside_the_service_it_only_stores(take_in, database):
    take_in(morning(0, hours=1))
    with pipeline_lock(database):
        assert "will work through them" in take_in(morning(0))
    assert rows(database, "SELECT count(*) FROM events") == [(18,)]


def test_with_no_config_only_likely_sensors_are_kept(tmp_path, database):
    others = [(5, "binary_sensor.updater", "off"), (9, "binary_sensor.updater", "on")]
    done = kettleon("import", write_csv(tmp_path / "h.csv", morning(0) + others), "--db", database, "--timezone", "UTC")
    assert f"{HALL} (motion)" in done.output
    assert rows(database, "SELECT DISTINCT sensor FROM events") == [(HALL,)]


@pytest.mark.parametrize(
    ("states", "message"),
    [([(0, "light.porch", "on")], "has no states of"), (morning((time.time() - START) // DAY + 9), "clock right?")],
    ids=["another home", "the future"],
)
def test_a_wrong_file_gets_one_line_and_makes_no_database(tmp_path, database, states, message):
    done = kettleon("import", write_csv(tmp_path / "h.csv", states), "--db", database, "--timezone", "UTC")
    assert (done.status, done.errors.count("\n"), database.exists()) == (1, 1, False)
    assert message in done.errors
