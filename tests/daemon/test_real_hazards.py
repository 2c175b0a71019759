"""`kettleon run` beside the real Home Assistant, from `init` to the caregiver's message."""

import pytest
import yaml

from kettleon.home.config import Config
from support.cli import kettleon
from support.daemon_process import running, write_config
from support.ha_up import RealHomeAssistant
from support.pipeline import rows
from support.receivers import webhook
from support.waiting import wait_until

CLASSES = {"smoke": "smoke", "co": "carbon_monoxide", "gas": "gas", "leak": "moisture", "fall": "safety"}
HAZARDS = {
    "input_boolean": {name: {"name": name} for name in CLASSES},
    "template": [
        {
            "binary_sensor": [
                {"name": name, "device_class": kind, "state": f"{{{{ is_state('input_boolean.{name}', 'on') }}}}"}
                for name, kind in CLASSES.items()
            ],
            "sensor": [
                {"name": "Lounge air", "device_class": "temperature", "unit_of_measurement": "°F", "state": "{{ 68 }}"}
            ],
        }
    ],
    "automation": [
        {
            "triggers": [{"trigger": "event", "event_type": "stairlift_stuck"}],
            "actions": [{"event": "kettleon_raise_alert", "event_data": {"message": "The stairlift has stopped."}}],
        }
    ],
}
# A device with a contact and a battery, which only an integration can make.
DEVICE = """
from homeassistant.helpers import device_registry, entity_registry


async def async_setup(hass, config):
    from homeassistant.config_entries import SOURCE_IGNORE, ConfigEntry

    async def pair(call):
        entry = ConfigEntry(
            version=1, minor_version=1, domain="paired", title="", data={}, options={}, source=SOURCE_IGNORE,
            unique_id="one", discovery_keys={}, subentries_data=None,
        )
        await hass.config_entries.async_add(entry)
        device = device_registry.async_get(hass).async_get_or_create(
            config_entry_id=entry.entry_id, identifiers={("paired", "one")}
        )
        for domain, name in (("binary_sensor", "back_door"), ("sensor", "back_door_battery")):
            entity_registry.async_get(hass).async_get_or_create(
                domain, "paired", name, device_id=device.id, suggested_object_id=name
            )

    hass.services.async_register("paired", "pair", pair)
    return True
"""


@pytest.mark.home_assistant
def test_each_hazard_reaches_the_caregiver(tmp_path, monkeypatch):
    integration, database = tmp_path / "ha/custom_components/paired", tmp_path / "home.db"
    integration.mkdir(parents=True)
    (integration / "__init__.py").write_text(DEVICE)
    (integration / "manifest.json").write_text('{"domain": "paired", "name": "Paired", "version": "1"}')

    def told(words):
        return wait_until(lambda: [body for _, body in hook.requests if words in body["message"]], 120, every=0.05)

    def battery(level):
        server.request("states/sensor.back_door_battery", {"state": level, "attributes": {"device_class": "battery"}})

    with RealHomeAssistant(tmp_path / "ha", hazards=HAZARDS, paired={"paired": {}}) as server, webhook() as hook:
        server.request("services/paired/pair", {})
        server.request("states/binary_sensor.back_door", {"state": "off", "attributes": {"device_class": "door"}})
        battery(90)
        monkeypatch.setenv("KETTLEON_TOKEN", server.token)
        first = tmp_path / "first.yaml"
        assert kettleon("init", "--url", server.url, "--no-input", "--resident", "Mum", "--out", first).status == 0
        home = yaml.safe_load(first.read_text())
        sensors = Config.model_validate(home).sensors
        assert {sensor.object for sensor in sensors.values() if sensor.kind == "alarm"} == {*CLASSES, "sos"}
        unit = server.request("states/sensor.lounge_air")["attributes"]["unit_of_measurement"].removeprefix("°")
        assert sensors["sensor.lounge_air"].unit == unit

        notify = {"caregivers": {"anna": {"channels": [f"json://{hook.address}"]}}, "quiet_hours": None}
        config = write_config(tmp_path, server, home | {"name": "Elm Road", "notify": notify})
        with running(config):
            server.request("services/input_button/press", {"entity_id": "input_button.pendant"})
            assert "Elm Road" in told("It is an SOS button.")[0]["title"]
            assert rows(database, "SELECT unit FROM device_rows") == [(unit,)]
            server.request("events/stairlift_stuck", {})
            told("The stairlift has stopped.")
            battery(8)
            told("The battery of")

            assert kettleon("pause", "--db", database).status == 0
            words = {"smoke": "smoke at", "co": "monoxide", "gas": "gas at", "leak": "water", "fall": "a fall"}
            for name, word in words.items():
                server.request("services/input_boolean/turn_on", {"entity_id": f"input_boolean.{name}"})
                told(word)

            server.restart()  # which announces the press, and each alarm that is on, again
            wait_until(lambda: server.request("states")[-1]["entity_id"].startswith("sensor.kettleon"), 120, every=0.5)
            assert kettleon("alerts", "acknowledge", 1, "--db", database).status == 0
            told("Someone has answered it.")
        alarms = rows(database, "SELECT resolved_at FROM alerts WHERE kind = 'alarm' ORDER BY id")
        assert [resolved is None for (resolved,) in alarms] == [False, *[True] * 5]
