import io
import stat
import sys

import pytest

from kettleon.adapters.config_file import load_config
from support.cli import kettleon
from support.fake_home_assistant import FakeHomeAssistant
from support.ha_up import RealHomeAssistant


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with FakeHomeAssistant(time_zone="Europe/London") as server:
        monkeypatch.setenv("KETTLEON_TOKEN", server.token)
        server.areas = [
            {"area_id": name, "name": name} for name in ("Hall", "Kitchen", "Main bedroom", "Garden", "Küche: 2")
        ]
        server.devices = [
            {"id": "hub", "area_id": "Kitchen"},
            {"id": "plug", "area_id": None, "parent_device_id": "hub"},
        ]
        server.add("binary_sensor.pir_1", area="Hall", device_class="motion", friendly_name="PIR\n1: #1")
        server.add("binary_sensor.pir_2", area="Garden", device_class="motion")
        server.add("binary_sensor.pir_3", device_class="occupancy")
        server.add("binary_sensor.pir_4", area="Küche: 2", device_class="motion")
        server.add("binary_sensor.front_door", area="Hall", device_class="door")
        server.add("binary_sensor.side", area="Kitchen", device_class="door", friendly_name="Side")
        server.add("binary_sensor.fridge", device="hub", device_class="opening")
        server.add("binary_sensor.kitchen_window", area="Kitchen", device_class="window")
        server.add("binary_sensor.bed_left", area="Main bedroom", device_class="occupancy")
        server.add("binary_sensor.dads_bed", area="Main bedroom", device_class="door")
        server.add("binary_sensor.any_motion", area="Hall", device_class="motion", entity_id=["binary_sensor.pir_1"])
        server.add("binary_sensor.pir_1_tamper", area="Hall", category="diagnostic", device_class="motion")
        server.add("sensor.kettle", "0", device="plug", device_class="power", unit_of_measurement="kW")
        server.add("sensor.fridge_power", "80", device="plug", device_class="power", unit_of_measurement="W")
        server.add("person.mum", "home")
        server.add("person.anna", "home")
        yield server


def described(tmp_path):
    config = load_config(tmp_path / "config.yaml")
    return config, {key: sensor.model_dump(exclude_defaults=True) for key, sensor in config.sensors.items()}


def test_without_prompts_it_takes_what_home_assistant_knows_and_guesses_with_care(server, tmp_path):
    options = ["--resident", "Mum", "--resident", "Dad", "--owner", "binary_sensor.bed_left=mum"]
    done = kettleon("init", "--url", server.url + "/", "--no-input", *options)
    config, sensors = described(tmp_path)
    assert sensors == {
        "binary_sensor.pir_1": {"kind": "motion", "name": "PIR 1: #1", "room": "hall"},
        "binary_sensor.pir_4": {"kind": "motion", "room": "kuche_2"},
        "binary_sensor.front_door": {"kind": "door", "room": "hall", "object": "exit"},
        "binary_sensor.side": {"kind": "door", "name": "Side", "room": "kitchen"},
        "binary_sensor.fridge": {"kind": "door", "room": "kitchen", "object": "fridge"},
        "binary_sensor.bed_left": {"kind": "pressure", "room": "main_bedroom", "object": "bed", "owner": "mum"},
        "binary_sensor.dads_bed": {
            "kind": "pressure",
            "room": "main_bedroom",
            "object": "bed",
            "owner": "dad",
            "inverted": True,
        },
        "sensor.kettle": {"kind": "appliance", "room": "kitchen", "object": "kettle", "threshold": 0.1},
    }
    assert (config.timezone, config.rooms["main_bedroom"].kind) == ("Europe/London", "bedroom")
    assert not config.notify.caregivers
    assert "No sensor is in a bathroom" in done.output
    assert "Nobody is named to be told" in done.output
    assert "# binary_sensor.pir_2: {kind: motion}" in (tmp_path / "config.yaml").read_text()


def test_it_asks_only_what_it_cannot_know(server, tmp_path, monkeypatch):
    answers = ["Mum, Dad", "cat", "", "9", "2", "1, 2", "1", "", "y", "1"]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(answers) + "\n"))
    done = kettleon("init", "--url", server.url)
    assert done.status == 0, done
    config, sensors = described(tmp_path)
    assert (list(config.residents), config.pets) == (["mum", "dad"], ("cat",))
    assert "binary_sensor.pir_2" not in sensors
    assert sensors["binary_sensor.pir_3"]["room"] == "kitchen"
    assert sensors["binary_sensor.side"]["object"] == "exit"
    assert [sensors[f"binary_sensor.{bed}"]["owner"] for bed in ("bed_left", "dads_bed")] == ["mum", "dad"]
    assert sensors["person.mum"] == {"kind": "presence", "owner": "mum"}
    assert list(config.notify.caregivers["phone"].addresses) == ["notify.mobile_app_phone"]


@pytest.mark.parametrize(("last", "told"), [("1", ["phone"]), ("none", [])])
def test_a_bare_enter_does_not_choose_to_tell_nobody(server, tmp_path, monkeypatch, last, told):
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n" * 30 + f" \n,\n{last}\n"))
    done = kettleon("init", "--url", server.url)
    assert done.status == 0, done
    assert list(described(tmp_path)[0].notify.caregivers) == told


def test_another_token_in_the_way_is_kept_and_the_same_one_is_no_obstacle(server, tmp_path):
    (tmp_path / "config.token").write_text("another")
    assert "--force" in kettleon("init", "--url", server.url, "--no-input").errors
    assert [file.read_text() for file in tmp_path.iterdir()] == ["another"]
    (tmp_path / "config.token").write_text(server.token)
    assert kettleon("init", "--url", server.url, "--no-input").status == 0


def test_a_notify_entity_can_be_told_beside_the_same_phones_service(server, tmp_path):
    server.add("notify.phone", "unknown")
    done = kettleon("init", "--url", server.url, "--no-input", "--notify", "mobile_app_phone", "--notify", "phone")
    assert done.status == 0, done
    told = [list(caregiver.addresses) for caregiver in described(tmp_path)[0].notify.caregivers.values()]
    assert told == [["notify.mobile_app_phone"], ["notify.phone"]]


def test_the_token_goes_in_a_file_of_its_own_that_only_the_owner_can_read(server, tmp_path):
    done = kettleon("init", "--url", server.url, "--no-input", "--resident", "no: [yes] 'é'")
    config, _ = described(tmp_path)
    assert [resident.name for resident in config.residents.values()] == ["no: [yes] 'é'"]
    assert config.home_assistant.token_file.read_text().strip() == server.token
    assert server.token not in done.output + (tmp_path / "config.yaml").read_text()
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()} == {0o600}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--exit", "binary_sensor.frontdoor"], "did you mean 'binary_sensor.front_door'"),
        (["--owner", "hall=Gran"], "no resident 'Gran'"),
        (["--notify", "mobile_app_phon"], "did you mean 'mobile_app_phone'"),
        (["--notify", "send_message"], "no notify service or entity"),
        (["--url", "homeassistant"], "in full"),
        (["--token-file", "absent"], "cannot read the token file"),
        (["--out", "absent/config.yaml"], "cannot write"),
    ],
)
def test_a_wrong_option_is_explained_and_nothing_is_written(server, tmp_path, options, words):
    assert words in kettleon("init", "--url", server.url, "--no-input", *options).errors
    assert list(tmp_path.iterdir()) == []


def init_for_two(server, *options):
    people = ["--resident", "Mum", "--resident", "Dad", "--owner", "binary_sensor.bed_left=mum", "--notify"]
    assert kettleon("init", "--url", server.url, "--no-input", *people, "mobile_app_phone", *options).status == 0


def test_again_it_adds_what_is_new_and_leaves_the_users_changes(server, tmp_path):
    init_for_two(server)
    path = tmp_path / "config.yaml"
    lines = [line for line in path.read_text().splitlines() if "binary_sensor.side" not in line]
    edited = "\n".join([*lines, "# my own note", ""]).replace("threshold: 0.1", "threshold: 0.5")
    path.write_text(edited)
    assert "nothing to add" in kettleon("init", "--no-input").output
    assert path.read_text() == edited

    server.areas.append({"area_id": "loo", "name": "Downstairs loo"})
    server.add("binary_sensor.new", area="loo", device_class="motion")
    server.registry["binary_sensor.pir_3"]["area_id"] = "Hall"
    done = kettleon("init", "--no-input")
    assert [line.strip() for line in path.read_text().splitlines() if line not in edited.splitlines()] == [
        "downstairs_loo: {kind: bathroom}",
        "binary_sensor.new: {kind: motion, room: downstairs_loo}",
        "binary_sensor.pir_3: {kind: motion, room: hall}",
    ]
    assert set(edited.splitlines()) <= set(path.read_text().splitlines())
    assert "Left out: binary_sensor.side. It was offered before" in done.output


def test_a_config_written_by_hand_does_not_get_back_what_its_database_remembers(server, tmp_path):
    start = f"database: home.db\nhome_assistant: {{url: '{server.url}'}}\nresidents: [mum]\nsensors:\n"
    path, entry = tmp_path / "config.yaml", "  binary_sensor.{}: {{kind: motion}}\n"
    path.write_text(start + entry.format("pir_1") + entry.format("pir_4"))
    (tmp_path / "log.txt").write_text("2026-01-05 08:00:00 binary_sensor.pir_1 ON\n")
    assert kettleon("replay", "log.txt", "--config", path, "--db", "home.db").status == 0
    path.write_text(start + entry.format("pir_1"))
    assert kettleon("init", "--no-input").status == 0
    sensors = described(tmp_path)[1]
    assert ("binary_sensor.side" in sensors, "binary_sensor.pir_4" in sensors) == (True, False)


def test_a_script_can_append_the_sections_that_it_left_out(server, tmp_path):
    kettleon("init", "--url", server.url, "--no-input")
    with (tmp_path / "config.yaml").open("a") as file:
        file.write("name: Elm Road\nnotify: {quiet_hours: null}\ncheck_in: {lights: [light.hall]}\n")
    assert described(tmp_path)[0].name == "Elm Road"


def test_force_starts_afresh_and_keeps_every_config_that_it_replaces(server, tmp_path):
    path, kept = tmp_path / "config.yaml", ["sensors: [broken", "pets: [cat]"]
    path.write_text(kept[0])
    assert "--force" in kettleon("init", "--url", server.url, "--no-input").errors
    for text in kept:
        path.write_text(text)
        init_for_two(server, "--force")
    assert described(tmp_path)[0].pets == ()
    assert [copy.read_text() for copy in sorted(tmp_path.glob("config.yaml.2*"))] == kept


def test_one_homes_token_is_not_sent_to_another_address(server, tmp_path):
    init_for_two(server)
    with FakeHomeAssistant() as other:
        assert "the config is for" in kettleon("init", "--url", other.url, "--no-input").errors
        assert other.paths == []


def test_a_room_whose_name_does_not_tell_is_asked_about(server, tmp_path, monkeypatch):
    init_for_two(server)
    server.areas.append({"area_id": "annexe", "name": "Annexe"})
    server.add("binary_sensor.new", area="annexe", device_class="motion")
    monkeypatch.setattr(sys, "stdin", io.StringIO("2\n" + "\n" * 3))
    assert 'What kind of room is "Annexe"?' in kettleon("init").output
    assert described(tmp_path)[0].rooms["annexe"].kind == "bathroom"


@pytest.mark.parametrize("is_admin", [True, False])
def test_a_wall_switch_is_taken_only_with_a_token_that_can_tell_a_hand(server, tmp_path, monkeypatch, is_admin):
    monkeypatch.setenv("KETTLEON_TOKEN", server.token if is_admin else server.user_token)
    server.add("switch.wall_switch", area="Hall")
    init_for_two(server)
    assert ("switch.wall_switch" in described(tmp_path)[1]) == is_admin


@pytest.mark.home_assistant
def test_init_then_doctor_against_the_real_home_assistant(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with RealHomeAssistant(tmp_path / "ha") as server:
        monkeypatch.setenv("KETTLEON_TOKEN", server.user_token)
        assert kettleon("init", "--url", server.url, "--no-input", "--notify", "persistent_notification").status == 0
        done = kettleon("doctor", "--config", "config.yaml")
    assert {sensor.object for sensor in described(tmp_path)[0].sensors.values()} == {
        None,
        "exit",
        "fridge",
        "bed",
        "pillbox",
        "sos",
    }
    assert done.status == 0, done
    assert "not an administrator's" in done.output
