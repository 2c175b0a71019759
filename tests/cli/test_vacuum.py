"""A robot vacuum's own entity is found, and is on just while the robot moves."""

import pytest

from kettleon.adapters.config_file import load_config
from kettleon.home.config import Sensor
from kettleon.home.roles import tells_of_people
from support.cli import kettleon
from support.fake_home_assistant import FakeHomeAssistant
from support.histories import HALL, write_csv, write_recorder
from support.live import HOME, LiveHome
from support.pipeline import rows

ROBOT = "vacuum.kitchen_robot"
RUN = ["cleaning", "paused", "cleaning", "error", "cleaning", "returning", "docked", "idle"]
MOVES = ["on", "off"] * 3


def test_it_tells_nothing_of_people_wherever_it_docks():
    assert not tells_of_people(Sensor(kind="vacuum", room="hall", object="exit"))


def test_init_finds_it_and_gives_it_no_room(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with FakeHomeAssistant() as server:
        monkeypatch.setenv("KETTLEON_TOKEN", server.token)
        server.add(HALL, device_class="motion")
        server.add(ROBOT, "docked")
        assert not kettleon("init", "--url", server.url, "--no-input", "--resident", "Mum").status
    config = load_config(tmp_path / "config.yaml")
    assert config.sensors[ROBOT] == Sensor(kind="vacuum")
    assert list(config.rooms) == ["hall"]


@pytest.mark.parametrize("write", [write_csv, write_recorder])
def test_import_reads_it_even_with_no_config(tmp_path, write):
    states = [(600 * number, ROBOT, state) for number, state in enumerate(["docked", *RUN])]
    file = write(tmp_path / "history", [(0, HALL, "off"), (700, HALL, "on"), (730, HALL, "off"), *states])
    database = tmp_path / "home.db"
    assert not kettleon("import", file, "--db", database, "--timezone", "UTC").status
    assert rows(database, "SELECT kind, room FROM sensors WHERE sensor = ?", ROBOT) == [("vacuum", None)]
    assert rows(database, "SELECT value FROM events WHERE sensor = ? ORDER BY time", ROBOT) == list(zip(MOVES))


def test_the_service_reads_it(tmp_path):
    with LiveHome(tmp_path, sensors=HOME["sensors"] | {ROBOT: {"kind": "vacuum"}}) as home:
        home.server.add(ROBOT, "docked")
        home.start()
        for state in RUN:
            home.wait(2)
            home.server.set(ROBOT, state)
        home.settle()
        assert [value for _, _, value in home.events(ROBOT)] == MOVES
