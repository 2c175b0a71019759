import io
import sys

import pytest
import yaml

from kettleon.adapters.config_file import load_config
from support.cli import kettleon
from support.fake_home_assistant import FakeHomeAssistant
from support.histories import write_csv
from support.pipeline import rows

BED = {f"bed_occupied_{part}": "occupancy" for part in ("left", "right", "either", "both", "left_fast")}
RADAR = {"ld2410_presence": "occupancy", "ld2410_moving_target": "motion", "ld2410_still_target": "occupancy"}


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with FakeHomeAssistant() as server:
        monkeypatch.setenv("KETTLEON_TOKEN", server.token)
        server.areas = [{"area_id": name, "name": name} for name in ("Bedroom", "Lounge")]
        yield server


def add(server, classes, device="device", area="Bedroom"):
    server.devices += [{"id": device, "area_id": area}] * bool(device)
    for name, device_class in classes.items():
        entity = name if "." in name else f"binary_sensor.{name}"
        state = "0" if entity.startswith("sensor.") else "off"
        place = {"device": device} if device else {"area": area}
        server.add(entity, state, device_class=device_class, unit_of_measurement="W", **place)


def taken(server, folder, *options):
    done = kettleon("init", "--url", server.url, *options)
    assert done.status == 0, done
    assert "same physical thing" not in kettleon("doctor", "--config", "config.yaml").output
    return {key.partition(".")[2]: sensor for key, sensor in load_config(folder / "config.yaml").sensors.items()}


@pytest.mark.parametrize("device", ["device", None])
@pytest.mark.parametrize(
    ("answers", "owners"),
    [
        (["Mum", ""], {"bed_occupied_either": "mum"}),
        (["Mum, Dad", "", "2", "1"], {"bed_occupied_left": "dad", "bed_occupied_right": "mum"}),
        (["Mum, Dad", "", "", ""], {"bed_occupied_left": None, "bed_occupied_right": None}),
        (["Mum, Dad", "", "2", "2"], {"bed_occupied_either": "dad"}),
    ],
    ids=["alone", "a couple", "no fixed sides", "one of two sleeps there"],
)
def test_a_double_bed_is_one_sensor_for_each_sleeper(server, tmp_path, monkeypatch, device, answers, owners):
    add(server, BED, device)
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join([*answers, "1", ""])))
    assert {key: sensor.owner for key, sensor in taken(server, tmp_path).items()} == owners
    assert "binary_sensor.bed_occupied_both, for which" in (tmp_path / "config.yaml").read_text()


@pytest.mark.parametrize(
    ("classes", "device", "kept"),
    [
        (RADAR, "device", ["ld2410_moving_target"]),
        (RADAR, None, ["ld2410_moving_target"]),
        ({"ep1_mmwave": "occupancy", "ep1_occupancy": "occupancy", "ep1_pir": "motion"}, "device", ["ep1_pir"]),
        ({"a_zone_1": "occupancy", "a_zone_2": "occupancy", "whole_room": "occupancy"}, "device", ["whole_room"]),
        ({"hue_motion": "motion", "event.hue_motion": "motion"}, "device", ["hue_motion"]),
        ({"sensor.kettle_power": "power", "kettle_running": "running"}, "device", ["kettle_running"]),
        ({"front_door_contact": "door", "front_door_opening": "opening"}, "device", ["front_door_contact"]),
    ],
    ids=["radar", "radar with no device", "radar and PIR", "zones", "event", "plug", "door"],
)
def test_one_reading_stands_for_a_thing(server, tmp_path, classes, device, kept):
    add(server, classes, device)
    assert list(taken(server, tmp_path, "--no-input")) == kept


@pytest.mark.parametrize(
    ("classes", "device"),
    [
        ({"zone_1": "motion", "zone_2": "motion", "front_door": "door", "back_door": "door"}, "alarm panel"),
        ({"hall_motion": "motion", "kitchen_motion": "motion", "lounge_presence": "occupancy"}, "one board"),
        ({"sensor.kettle_power": "power", "sensor.microwave_power": "power"}, "power strip"),
        ({"bed_left": "occupancy", "bed_right": "occupancy"}, "no entity for both sides"),
        ({"radar_left": "occupancy", "radar_right": "occupancy"}, "no entity for the whole"),
        ({"bedroom_motion": "motion", "bedroom_occupancy": "occupancy"}, None),
    ],
)
def test_separate_things_are_all_kept(server, tmp_path, classes, device):
    add(server, classes, device)
    assert len(taken(server, tmp_path, "--no-input")) == len(classes)


def test_two_radars_in_one_room_are_two_sensors(server, tmp_path):
    for device in "ab":
        add(server, {f"{device}_{name}": kind for name, kind in RADAR.items()}, device)
    assert list(taken(server, tmp_path, "--no-input")) == ["a_ld2410_moving_target", "b_ld2410_moving_target"]


def test_a_radar_with_no_area_is_asked_about_once(server, tmp_path, monkeypatch):
    add(server, {"pir": "motion"}, "pir", "Lounge")
    add(server, RADAR, area=None)
    monkeypatch.setattr(sys, "stdin", io.StringIO("Mum\n\n1\n1\n"))
    assert {key: sensor.room for key, sensor in taken(server, tmp_path).items()} == dict.fromkeys(
        ["pir", "ld2410_moving_target"], "lounge"
    )


def test_an_outer_door_may_be_named_by_either_of_its_entities(server, tmp_path):
    add(server, {"side_contact": "door", "side_opening": "opening"})
    sensors = taken(server, tmp_path, "--no-input", "--exit", "binary_sensor.side_opening")
    assert {key: sensor.object for key, sensor in sensors.items()} == {"side_contact": "exit"}


def test_the_doctor_names_what_to_remove_from_an_existing_config(server, tmp_path):
    add(server, BED)
    add(server, RADAR, "radar")
    sensors = {f"binary_sensor.{name}": {"kind": "pressure", "object": "bed", "owner": "mum"} for name in BED}
    sensors |= {f"binary_sensor.{name}": {"kind": "motion"} for name in RADAR}
    config = {
        "residents": {"mum": {}},
        "sensors": sensors,
        "database": "home.db",
        "home_assistant": {"url": server.url},
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    said = kettleon("doctor", "--config", "config.yaml").output.replace("binary_sensor.", "")
    assert "bed_occupied_right from the sensors: bed_occupied_either stands for" in said
    assert "Remove ld2410_presence, ld2410_still_target from the sensors: ld2410_moving_target" in said


def test_import_with_no_config_takes_a_double_bed_as_its_two_sides(tmp_path):
    states = [(time, f"binary_sensor.{name}", state) for name in BED for time, state in ((1, "off"), (99, "on"))]
    kettleon("import", write_csv(tmp_path / "h.csv", states), "--db", tmp_path / "home.db", "--timezone", "UTC")
    stored = rows(tmp_path / "home.db", "SELECT substr(sensor, 28) FROM events ORDER BY 1")
    assert stored == [("left",), ("right",)]
