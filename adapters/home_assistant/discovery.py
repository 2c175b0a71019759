"""Entities as Home Assistant's MQTT discovery takes them: a retained config for each, and one message of states."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, cast

from ...home.clock import MINUTE
from ...home.shared_status import Topic, topic

STATES_KEPT = 5 * MINUTE  # after which they say nothing of the present


class OwnEntity(NamedTuple):
    key: str  # the end of its entity id; a switch's is also its command topic
    name: str
    icon: str
    state: str | None
    attributes: Mapping[str, Any] = {}
    device_class: str | None = None
    platform: Literal["sensor", "switch", "button"] = "sensor"


def config_topic(home_id: str, platform: str = "+", key: str = "+") -> str:
    return f"homeassistant/{platform}/kettleon_{home_id}/{key}/config"


def states_message(entities: Sequence[OwnEntity]) -> str:
    return json.dumps({entity.key: {"state": entity.state, "attributes": entity.attributes} for entity in entities})


def config_messages(home_id: str, home_name: str, entities: Sequence[OwnEntity]) -> dict[str, str]:
    """By topic."""
    device = {"identifiers": [f"kettleon_{home_id}"], "name": home_name, "manufacturer": "Kettleon"}
    return {
        config_topic(home_id, entity.platform, entity.key): json.dumps({**_config(home_id, entity), "device": device})
        for entity in entities
    }


def _config(home_id: str, entity: OwnEntity) -> dict[str, Any]:
    states, own = topic(home_id, "entities"), f"value_json.get('{entity.key}', {{}})"
    config = {
        "name": entity.name,
        "unique_id": f"kettleon_{home_id}_{entity.key}",
        "default_entity_id": f"{entity.platform}.kettleon_{home_id}_{entity.key}",
        "icon": f"mdi:{entity.icon}",
        "availability": [{"topic": topic(home_id, "availability")}],
        "json_attributes_topic": states,
        "json_attributes_template": f"{{{{ {own}.get('attributes', {{}}) | to_json }}}}",
    }
    state = {"state_topic": states, "value_template": f"{{{{ {own}.get('state') }}}}"}
    match entity.platform:
        case "sensor":
            return config | state | {"expire_after": STATES_KEPT, "device_class": entity.device_class}
        case "switch":
            return config | state | {"command_topic": topic(home_id, cast(Topic, entity.key))}
        case "button":  # it sends the answer that is in its attributes, and is unavailable while there is none
            has_answer = f"{{{{ 'online' if {own}.get('attributes') else 'offline' }}}}"
            return config | {
                "command_topic": topic(home_id, "answer"),
                "command_template": "{{ this.attributes.answer | to_json }}",
                "availability": [*config["availability"], {"topic": states, "value_template": has_answer}],
                "availability_mode": "all",
            }
