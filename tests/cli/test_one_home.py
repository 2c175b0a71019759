"""A database holds one home: what `replay`, `import`, `run` and `demo` refuse, and what they take."""

from datetime import UTC

import pytest

from kettleon.evaluation.demo import discard_earlier_demo
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.errors import InputError
from support.histories import HALL, HOME, write_csv
from support.live import live_home  # noqa: F401
from support.pipeline import replay_into, rows
from support.recordings import refusal, succeeds, write_config, write_log


@pytest.fixture
def db(tmp_path):
    return tmp_path / "home.db"


def pacing(path, sensors, day="2024-05-01", second=0, hours=range(8, 10)):
    """Someone walks from sensor to sensor, every two minutes."""
    times = [f"{hour:02}:{minute:02}" for hour in hours for minute in range(0, 60, 2)]
    lines = [
        f"{day} {time}:{second + 5 * off:02} {sensors[number % len(sensors)]} {'OFF' if off else 'ON'}\n"
        for number, time in enumerate(times)
        for off in (0, 1)
    ]
    path.write_text("".join(lines))
    return path


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"sensors": ["kitchen_motion", "M001", "hall_motion"], "day": "2024-05-02"}, "its sensors are M001"),
        ({"sensors": ["M001", "M002", "M003"], "second": 20}, "same hours"),
        ({"sensors": ["M001", "M002", "M003"], "day": "2025-05-01"}, "364 days lie between"),
    ],
    ids=["other sensors", "other events", "another year"],
)
def test_another_homes_log_is_refused_with_a_way_to_go_on(db, tmp_path, other, cause):
    succeeds("replay", pacing(tmp_path / "a.txt", ["M001", "M002", "M003"]), "--db", db)
    log = pacing(tmp_path / "b.txt", **other)
    error = refusal(db, "replay", log)
    assert cause in error
    assert "--same-home" in error
    succeeds(
        "replay",
        log,
        "--db",
        db,
        "--same-home",
        "--until",
        "2025-05-01 08:30" if "364" in cause else "2024-05-02 10:00",
    )
    assert rows(db, "SELECT count(*) FROM events") == [(240,)]


def test_a_simulated_home_is_not_replayed_into_a_real_one(db, tmp_path):
    scenario = Scenario(days=4)
    simulation = simulate(scenario)
    config = write_config(tmp_path / "c.yaml", simulation.home)
    first = write_log(tmp_path / "a.txt", simulation.events.between(0, scenario.time(1)), UTC)
    later = write_log(tmp_path / "b.txt", simulation.events.between(scenario.time(3), simulation.end), UTC)
    succeeds("replay", first, "--db", db)
    assert "holds a real home" in refusal(db, "replay", later, "--config", config)
    succeeds("replay", first, "--config", config, "--db", db)  # the same log, which its config now calls simulated


def test_another_homes_history_is_refused(db, tmp_path):
    succeeds("replay", pacing(tmp_path / "a.txt", ["M001", "M002"], day="2024-03-03"), "--db", db)
    history, config = write_csv(tmp_path / "h.csv", [(0, HALL, "off"), (60, HALL, "on")]), tmp_path / "c.yaml"
    config.write_text(HOME.model_dump_json())
    for options in (["--config", config], ["--timezone", "UTC"]):
        assert "--same-home" in refusal(db, "import", history, *options)
    succeeds("import", history, "--config", config, "--db", db, "--same-home")
    assert rows(db, "SELECT count(*) FROM events") == [(121,)]


def test_the_service_refuses_the_config_of_another_home_unless_its_sensors_carry_on(home):
    home.start()
    home.move(*home.config.sensors)
    others = {f"binary_sensor.other_{number}": {"kind": "motion"} for number, _ in enumerate(home.config.sensors)}
    carried = {key: {"kind": "motion", "formerly": [old]} for key, old in zip(others, home.config.sensors, strict=True)}
    with pytest.raises(InputError, match=r"another home.*`formerly`"):
        home.reconfigure(sensors=others)
    for key in others:
        home.server.add(key)
    home.reconfigure(sensors=carried)


def test_the_demo_deletes_only_a_database_that_holds_nothing_but_a_demo(db, tmp_path):
    demo = simulate(Scenario(days=1))
    succeeds("replay", pacing(tmp_path / "a.txt", ["M001"], day=f"{Scenario().start:%Y-%m-%d}"), "--db", db)
    replay_into(db, demo.home, demo.events)  # as the last release let anyone do
    with pytest.raises(InputError, match="real home"):
        discard_earlier_demo(db, demo)
    assert rows(db, "SELECT count(*) FROM events WHERE sensor = 'M001'") == [(120,)]
    discard_earlier_demo(replay_into(tmp_path / "demo.db", demo.home, demo.events), demo)
    assert [file.name for file in tmp_path.glob("demo.db*")] == ["demo.db.lock"]


def test_with_no_config_the_new_sensors_of_a_second_log_are_used(db, tmp_path):
    succeeds("replay", pacing(tmp_path / "a.txt", ["M001", "M002"]), "--db", db)
    log = pacing(tmp_path / "b.txt", ["M003", "M004"], hours=range(10, 24, 2))
    log.write_text("2024-05-01 09:59:00 M001 ON\n2024-05-01 09:59:05 M001 OFF\n" + log.read_text())
    assert "New sensors, from their names: M003 (motion), M004 (motion)" in succeeds("replay", log, "--db", db)
    assert rows(db, "SELECT count(*) FROM sensors WHERE kind = 'motion'") == [(4,)]
    assert rows(db, "SELECT * FROM alerts WHERE severity = 'urgent'") == []


def test_a_sensor_that_a_config_left_out_stays_out(db, tmp_path):
    (config := tmp_path / "c.yaml").write_text("residents: [mum]\nsensors: {M001: {kind: motion, owner: mum}}")
    succeeds("replay", pacing(tmp_path / "a.txt", ["M001", "M002"]), "--config", config, "--db", db)
    succeeds("replay", pacing(tmp_path / "b.txt", ["M001", "M002", "M003"], hours=[10]), "--db", db)
    used = rows(db, "SELECT sensor, owner FROM sensors WHERE kind IS NOT NULL ORDER BY 1")
    assert used == [("M001", "mum"), ("M003", None)]
    assert rows(db, "SELECT resident FROM residents") == [("mum",)]


def test_with_no_config_the_new_sensors_of_a_second_history_are_used(db, tmp_path):
    landing = "binary_sensor.landing_motion"
    for start, entities in ((0, [HALL]), (600, [HALL, landing])):
        states = [(start + after, entity, state) for entity in entities for after, state in ((0, "off"), (60, "on"))]
        succeeds("import", write_csv(tmp_path / "h.csv", states), "--timezone", "UTC", "--db", db)
    assert rows(db, "SELECT sensor FROM sensors WHERE kind = 'motion' ORDER BY 1") == [(HALL,), (landing,)]
