"""What a home's sensors cannot see, so that nobody relies on an alert that cannot come."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.config import Home
from ...home.roles import senses_hazards
from ...rules.alerts.left_on import can_be_left_on


def blind_spots(home: Home) -> Iterator[str]:
    sensors = [sensor for sensor in home.sensors.values() if not senses_hazards(sensor)]
    objects = {sensor.object for sensor in sensors}
    rooms = {home.room_kind(sensor) for sensor in sensors}
    if "exit" not in objects:
        yield "No sensor is on an outer door: going out looks like lying still, and leaving at night is not noticed."
    if "bathroom" not in rooms:
        yield "No sensor is in a bathroom: a long stay there, and visits at night, are not noticed."
    if "kitchen" not in rooms:
        yield "No sensor is in a kitchen: a change in meals is not noticed."
    if "bed" not in objects:
        yield "No sensor is in a bed: sleep is judged from stillness alone, and trouble at night is noticed later."
    if "pillbox" not in objects:
        yield "No sensor is on a pillbox: nothing is known of medicines."
    for key, sensor in home.sensors.items():
        if can_be_left_on(sensor) and sensor.threshold is None and key.startswith("sensor."):
            yield f"{key} has no `threshold`, so it is not noticed when the {sensor.object} is left on."
    if len(home.residents) > 1:
        owners = {home.owner(sensor) for sensor in sensors}
        if len(alike := [home.resident_name(key) for key in home.residents if key not in owners]) > 1:
            yield f"No sensor or room is {' or '.join(alike)}'s own, so they cannot be told apart."
        yield "While one resident moves about, another who lies still is noticed only in a bathroom or their own bed."
    if home.pets:
        yield "A pet sets off motion sensors, so doors and pressure mats count for more, and alerts may come later."
