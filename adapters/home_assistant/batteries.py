"""Finds the battery of each sensor's device, and tells from its state whether it is low."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ...home.events import State
from .states import value_of

if TYPE_CHECKING:
    from .client import Message

LOW, REPLACED = 15, 40  # per cent; a weak battery reads higher again as a room warms up


def find_batteries(
    entries: Sequence[Message], states: Sequence[Message], sensors: Mapping[str, str]
) -> dict[str, tuple[str, ...]]:
    """For the first sensor on each device, its battery entities. `sensors` are by entity id.

    `entries` are the entity registry's. A phone or a robot is charged every day, so leave those out of `sensors`.
    """
    device_of = {entry["entity_id"]: entry.get("device_id") for entry in entries}
    first = {device_of.get(entity): key for entity, key in reversed(list(sensors.items()))}
    found: dict[str, tuple[str, ...]] = {}
    for state in states:
        device = device_of.get(state["entity_id"])
        if device and device in first and state["attributes"].get("device_class") == "battery":
            found[first[device]] = (*found.get(first[device], ()), state["entity_id"])
    return found


def is_low(entity: str, state: str | None) -> bool | None:
    """A `sensor` gives per cent, and a `binary_sensor` is on when low. None if it is neither low nor good."""
    kind, percent = value_of(entity, state)
    if percent is not None:
        return True if percent <= LOW else False if percent >= REPLACED else None
    return None if kind == State.UNAVAILABLE else kind == State.ON
