"""Hazards as the commands meet them: `init`, `doctor`, `replay` and `import`."""

import pytest
import yaml

from kettleon.adapters.config_file import load_config
from support.cli import kettleon
from support.fake_home_assistant import FakeHomeAssistant
from support.pipeline import rows

CONFIG = """
timezone: UTC
residents: {mum: {name: Mum}}
rooms: {lounge: {kind: living}}
sensors:
  binary_sensor.pir: {kind: motion, room: lounge}
  binary_sensor.smoke: {kind: alarm, object: smoke, room: lounge}
  event.pendant: {kind: alarm, object: sos, reports: pulse}
  sensor.air: {kind: temperature, room: lounge}
"""
LOG = """2024-01-08 08:00:00 binary_sensor.pir ON
2024-01-08 08:00:10 binary_sensor.pir OFF
2024-01-08 08:01:00 sensor.air 9
2024-01-08 08:10:07 event.pendant ON
2024-01-08 08:10:12 event.pendant ON
2024-01-08 08:20:00 binary_sensor.smoke ON
2024-01-08 08:21:00 binary_sensor.smoke OFF
2024-01-08 09:30:00 event.pendant ON
2024-01-08 09:40:00 binary_sensor.pir ON
"""
HISTORY = """entity_id,state,last_changed
binary_sensor.pir,off,2024-01-08T08:00:00.000Z
binary_sensor.pir,on,2024-01-08T10:00:00.000Z
binary_sensor.smoke,off,2024-01-08T08:00:00.000Z
binary_sensor.smoke,on,2024-01-08T08:20:00.000Z
event.pendant,2023-12-01T10:00:00.000+00:00,2024-01-08T08:00:00.000Z
event.pendant,2024-01-08T08:10:07.000+00:00,2024-01-08T08:10:07.001Z
sensor.air,68,2024-01-08T08:00:00.000Z
"""
ALERTS = "SELECT kind, substr(local_time, 12), resolved_at FROM alerts ORDER BY raised_at"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"home.yaml": CONFIG, "log.txt": LOG, "history.csv": HISTORY}.items():
        (tmp_path / name).write_text(text)


def test_a_replay_raises_each_call_once_and_sends_none():
    for _ in range(2):
        assert kettleon("replay", "log.txt", "--config", "home.yaml", "--db", "home.db").status == 0
        assert rows("home.db", ALERTS) == [
            ("alarm", "08:10:07", None),
            ("alarm", "08:20:00", None),
            ("temperature", "09:01:00", None),
            ("alarm", "09:30:00", None),
        ]
    assert rows("home.db", "SELECT max(deliver) FROM alert_rows") == [(0,)]


def test_a_replay_with_no_config_takes_a_pendant_for_an_alarm():
    assert kettleon("replay", "log.txt", "--db", "home.db").status == 0
    assert [kind for kind, _, _ in rows("home.db", ALERTS)] == ["alarm"] * 3


def test_a_home_with_only_hazard_sensors_is_told_of_them(tmp_path):
    (tmp_path / "home.yaml").write_text(CONFIG.replace("  binary_sensor.pir: {kind: motion, room: lounge}\n", ""))
    assert kettleon("replay", "log.txt", "--config", "home.yaml", "--db", "home.db").status == 0
    assert {kind for kind, _, _ in rows("home.db", ALERTS)} >= {"alarm", "temperature"}
    assert rows("home.db", "SELECT failures FROM progress") == [("{}",)]


def test_an_import_asks_for_the_unit_that_it_cannot_know_and_raises_alarms(tmp_path):
    command = ("import", "history.csv", "--config", "home.yaml", "--db", "home.db")
    assert "sensor.air in history.csv cannot be in degrees Celsius" in kettleon(*command).errors
    (tmp_path / "home.yaml").write_text(CONFIG.replace("temperature,", "temperature, unit: F,"))
    for _ in range(2):
        assert kettleon(*command).status == 0
        assert rows("home.db", ALERTS) == [("alarm", "08:10:07", None), ("alarm", "08:20:00", None)]


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("{kind: item, object: sos}", "needs `kind: alarm`"),
        ("{kind: alarm, object: bed}", "one of sos, fall"),
        ("{kind: temperature, threshold: 18}", "use `too_cold`"),
        ("{kind: temperature, too_cold: 30, too_hot: 20}", "must be lower"),
        ("{kind: motion, unit: F}", "for `kind: temperature`"),
    ],
)
def test_a_sensor_that_could_not_work_is_refused(tmp_path, entry, words):
    (tmp_path / "home.yaml").write_text(f"{CONFIG}  wrong: {entry}\n")
    errors = kettleon("replay", "log.txt", "--config", "home.yaml", "--db", "home.db").errors
    assert words in errors
    assert "wrong" in errors


def test_init_finds_hazards_and_doctor_names_those_that_the_config_lacks(tmp_path, monkeypatch):
    celsius = {"device_class": "temperature", "unit_of_measurement": "°C"}
    with FakeHomeAssistant() as server:
        monkeypatch.setenv("KETTLEON_TOKEN", server.token)
        server.areas = [{"area_id": name, "name": name} for name in ("Lounge", "Kitchen", "Garden")]
        server.add("binary_sensor.pir", area="Lounge", device_class="motion")
        for device_class in ("smoke", "carbon_monoxide", "gas", "moisture"):
            server.add(f"binary_sensor.{device_class}", area="Kitchen", device_class=device_class)
        server.add("binary_sensor.radar_fall", area="Lounge", device_class="occupancy")
        server.add("event.pendant", "unknown", device_class="button")
        server.add("sensor.air", "68", area="Lounge", **celsius | {"unit_of_measurement": "°F"})
        server.add("sensor.hob_power", "0", area="Kitchen", device_class="power", unit_of_measurement="W")
        server.add("binary_sensor.rain", area="Garden", device_class="moisture")
        server.add("binary_sensor.storm_warning", device_class="safety")
        server.add("event.pendant_light_switch", "unknown", area="Kitchen", device_class="button")
        for name, area in {"fridge": "Kitchen", "out": "Garden", "a_radiator": "Lounge", "other": "Lounge"}.items():
            server.add(f"sensor.{name}", "5", area=area, **celsius)

        assert kettleon("init", "--url", server.url, "--no-input", "--resident", "Mum").status == 0
        found = load_config(tmp_path / "config.yaml").sensors
        assert {key: (sensor.kind, sensor.object or sensor.unit) for key, sensor in found.items()} == {
            "binary_sensor.pir": ("motion", None),
            "binary_sensor.smoke": ("alarm", "smoke"),
            "binary_sensor.carbon_monoxide": ("alarm", "co"),
            "binary_sensor.gas": ("alarm", "gas"),
            "binary_sensor.moisture": ("alarm", "leak"),
            "binary_sensor.radar_fall": ("alarm", "fall"),
            "event.pendant": ("alarm", "sos"),
            "event.pendant_light_switch": ("item", None),
            "sensor.air": ("temperature", "F"),
            "sensor.hob_power": ("appliance", "hob"),
        }
        assert "is not watched" not in kettleon("doctor", "--config", "config.yaml").output

        config = yaml.safe_load((tmp_path / "config.yaml").read_text())
        config["sensors"] = {"binary_sensor.pir": {"kind": "motion"}, "event.pendant": {"kind": "item"}}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
        said = " ".join(kettleon("doctor", "--config", "config.yaml").output.split())
    for key in found.keys() - {*config["sensors"], "event.pendant_light_switch"}:
        assert f"{key} is not watched" in said
    assert "event.pendant looks like an alarm" in said
