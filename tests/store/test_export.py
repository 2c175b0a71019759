import csv
import io
from datetime import date

import pytest

from kettleon.home.alerts import PatternDay
from kettleon.store.database import Store
from kettleon.store.description import read_home
from kettleon.store.habit_changes import replace_pattern_days
from support.cli import kettleon
from support.page import CLOCK, recorded_home
from support.pipeline import rows


@pytest.fixture
def database(tmp_path):
    return recorded_home(tmp_path)


def exported(database, view, *options):
    done = kettleon("export", view, "--db", database, *options)
    assert done.status == 0, done.errors
    return list(csv.DictReader(io.StringIO(done.output.removeprefix("\ufeff"))))


def test_every_view_is_exported_whole(database):
    for (view,) in rows(database, "SELECT name FROM sqlite_master WHERE type = 'view'"):
        assert [(len(exported(database, view)),)] == rows(database, f"SELECT count(*) FROM {view}")


@pytest.mark.parametrize("view", ["live_activities", "concurrent_activities"])
def test_days_and_a_resident_can_be_chosen(database, view):
    found = exported(database, view, "--from", "2024-01-10", "--to", "2024-01-10", "--resident", "dad")
    assert {(row["resident"], row["local_date"]) for row in found} == {("dad", "2024-01-10")}


def test_a_change_of_habit_that_rests_on_anothers_sensor_is_theirs(database):
    with Store(database) as store, store.writing() as connection:
        home, day = read_home(connection), date(2024, 1, 10)
        hers = next(key for key, sensor in home.sensors.items() if sensor.owner == "mum")
        change = PatternDay("bed", day, day, "after", 30, None, "In bed by day", "up", "minutes", (hers,))
        replace_pattern_days(connection, CLOCK - 1, {CLOCK: [change]})
    assert [len(exported(database, "habit_changes", "--resident", who)) for who in ("mum", "dad")] == [1, 0]
    assert [len(exported(database, "habit_changes", "--from", day)) for day in ("2024-01-10", "2024-01-11")] == [1, 0]


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("alert", "did you mean 'alerts'?"),
        ("alert_rows", "there is no view called"),
        ("sensors --resident dad", "cannot be divided by resident"),
        ("residents --from 2024-01-10", "shows only the present"),
    ],
)
def test_what_cannot_be_done_is_refused(database, arguments, problem):
    done = kettleon("export", *arguments.split(), "--db", database)
    assert (done.status, done.output) == (1, "")
    assert problem in done.errors
