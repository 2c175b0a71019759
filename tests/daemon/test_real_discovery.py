"""`kettleon run` beside the real Home Assistant and a real Mosquitto."""

import time

import pytest
import yaml

from kettleon.adapters.home_assistant.client import HomeAssistant
from kettleon.home.settings import HomeAssistantSettings
from support.cli import kettleon
from support.daemon_process import running, write_config
from support.ha_up import RealHomeAssistant
from support.mosquitto import HOST, MANUAL, Mosquitto
from support.pipeline import rows
from support.waiting import wait_until

HOME = {
    "name": "Elm Road",
    "timezone": "UTC",
    "residents": {"mum": {"name": "Mum"}},
    "rooms": {"hall": {"kind": "hall"}, "kitchen": {"kind": "kitchen"}},
    "sensors": {
        "binary_sensor.hall_motion": {"kind": "motion", "room": "hall"},
        "binary_sensor.kitchen_motion": {"kind": "motion", "room": "kitchen"},
        "event.pendant": {"kind": "alarm", "object": "sos", "reports": "pulse"},
    },
    "notify": {"caregivers": {"anna": {"channels": ["notify.persistent_notification"]}}},
}
STATUS, ALERT, BUTTON = "sensor.kettleon_elm_status", "sensor.kettleon_elm_alert", "button.kettleon_elm_acknowledge"


@pytest.mark.home_assistant
def test_home_assistant_shows_the_device_obeys_its_switches_and_notices_its_death(tmp_path, monkeypatch):
    def states():
        return {each["entity_id"]: each["state"] for each in server.request("states")}

    def until(entity, holds):
        wait_until(lambda: (state := states().get(entity)) and holds(state), 180, every=0.3)

    def call(service, entity):
        server.request(f"services/{entity.partition('.')[0]}/{service}", {"entity_id": entity})

    database = tmp_path / "home.db"
    with Mosquitto(tmp_path / "broker") as broker, RealHomeAssistant(tmp_path / "ha") as server:
        flow = server.request("config/config_entries/flow", {"handler": "mqtt"})
        other = {"set_client_cert": False, "set_ca_cert": "off", "transport": "tcp"}
        form = {"broker": HOST, "port": broker.port, "other_settings": other}
        assert server.request(f"config/config_entries/flow/{flow['flow_id']}", form)["type"] == "create_entry"
        with running(write_config(tmp_path, server, HOME | {"mqtt": broker.settings("elm", discovery=True)})) as home:
            until(STATUS, lambda state: state == "fine")
            for sensor in ("hall", "kitchen") * 2:
                server.set(f"binary_sensor.{sensor}_motion", "on")
                server.set(f"binary_sensor.{sensor}_motion", "off")

            card = yaml.safe_load("type:" + MANUAL.read_text().partition("```yaml\ntype:")[2].partition("```")[0])
            with HomeAssistant(HomeAssistantSettings(url=server.url), server.token).connect() as connection:
                (device,) = connection.command("config/device_registry/list")
                registry = connection.command("config/entity_registry/list")
            assert device["name"] == "Elm Road"
            assert {each["entity_id"] for each in registry if each["device_id"] == device["id"]} == {*card["entities"]}

            monkeypatch.setenv("KETTLEON_TOKEN", server.token)
            kettleon("init", "--url", server.url, "--no-input", "--resident", "Mum", "--out", tmp_path / "new.yaml")
            assert "kettleon" not in str(yaml.safe_load((tmp_path / "new.yaml").read_text())["sensors"])

            for mode in ("away", "visitors"):
                for state in ("on", "off"):
                    call(f"turn_{state}", f"switch.kettleon_elm_{mode}")
                    until(f"switch.kettleon_elm_{mode}", state.__eq__)
                    assert ("mode is on" in kettleon("status", "--db", database).output) == (state == "on")

            assert (states()[ALERT], states()[BUTTON]) == ("none", "unavailable")
            call("press", "input_button.pendant")
            until(ALERT, lambda state: "SOS button" in state)
            until(BUTTON, "unavailable".__ne__)
            call("press", BUTTON)
            until(BUTTON, "unavailable".__eq__)
            assert rows(database, "SELECT answered_by FROM alerts") == [(f"Home Assistant ({HOST}:{broker.port})",)]

            until("sensor.kettleon_elm_last_sign_of_life", lambda state: state.startswith(time.strftime("%Y")))
            server.restart()
            until(STATUS, lambda state: state not in ("unknown", "unavailable"))
            home.kill()
            wait_until(lambda: {states()[entity] for entity in card["entities"]} == {"unavailable"}, every=0.3)
        complaints = (tmp_path / "ha/home-assistant.log").read_text().splitlines()
        assert [line for line in complaints if "mqtt" in line.lower() or "template" in line.lower()] == []
