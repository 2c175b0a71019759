"""A real Home Assistant with rooms, two phones, a lamp, and a day of made-up history."""

import json
from contextlib import contextmanager

from support.ha_up import RealHomeAssistant
from support.waiting import wait_until

AREAS = {
    "Hall": ["hall_motion", "front_door"],
    "Kitchen": ["kitchen_motion", "fridge_door", "pillbox"],
    "Schlafzimmer": ["bed_pressure"],
    "Narnia": ["spare_motion"],
}
PACKAGE = {
    "family": {},
    "input_boolean": {"lamp": {}},
    "template": [
        {
            "binary_sensor": [
                {"name": "Spare motion", "unique_id": "spare", "device_class": "motion", "state": "{{ false }}"}
            ],
            "light": [
                {
                    "name": "Lamp",
                    "state": "{{ is_state('input_boolean.lamp', 'on') }}",
                    "turn_on": [{"action": "input_boolean.turn_on", "target": {"entity_id": "input_boolean.lamp"}}],
                    "turn_off": [{"action": "input_boolean.turn_off", "target": {"entity_id": "input_boolean.lamp"}}],
                }
            ],
        }
    ],
}
# The phones stand in for the companion app's notify services, and keep what they are sent in a file.
INTEGRATION = """
import json
import time
from pathlib import Path

from homeassistant.helpers import area_registry, entity_registry


async def async_setup(hass, config):
    def keep(call):
        with Path(hass.config.path("pushes.jsonl")).open("a") as file:
            print(json.dumps({"phone": call.service, **call.data}), file=file)

    async def furnish(call):
        for name, sensors in call.data.items():
            area = area_registry.async_get(hass).async_get_or_create(name)
            for sensor in sensors:
                entity_registry.async_get(hass).async_update_entity(f"binary_sensor.{sensor}", area_id=area.id)
        start = time.time() - 50 * 3600
        for number in range(600):
            sensor = "kitchen_motion" if number % 4 < 2 else "hall_motion"
            hass.states.async_set(
                f"binary_sensor.{sensor}", "off" if number % 2 else "on", timestamp=start + number * 299
            )

    for phone in ("mobile_app_annas_phone", "mobile_app_bens_phone"):
        hass.services.async_register("notify", phone, keep)
    hass.services.async_register("family", "furnish", furnish)
    return True
"""


class FamilyHome(RealHomeAssistant):
    def pushes(self):
        path = self.folder / "pushes.jsonl"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    def pushed(self, words):
        return wait_until(lambda: [each for each in self.pushes() if words in each["message"]], 120, every=0.1)

    def user_id(self, token):
        stored = json.loads((self.folder / ".storage/auth").read_text())["data"]
        group = "system-admin" if token == self.token else "system-users"
        return next(user["id"] for user in stored["users"] if user["name"] == group)


@contextmanager
def family_home(folder):
    integration = folder / "custom_components/family"
    integration.mkdir(parents=True)
    (integration / "__init__.py").write_text(INTEGRATION)
    (integration / "manifest.json").write_text('{"domain": "family", "name": "Family", "version": "1"}')
    with FamilyHome(folder, family=PACKAGE) as server:
        server.request("services/family/furnish", AREAS)
        server.restart()  # the recorder looks only then at how far back its states go
        yield server
