"""What a home's sensors cannot see, so that nobody relies on an alert that cannot come."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.config import Home


def blind_spots(home: Home) -> Iterator[str]:
    sensors = list(home.sensors.values())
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
    if len(home.residents) > 1:
        owners = {home.owner(sensor) for sensor in sensors}
        if len(alike := [home.resident_name(key) for key in home.residents if key not in owners]) > 1:
            yield f"No sensor or room is {' or '.join(alike)}'s own, so they cannot be told apart."
        yield "While one resident moves about, another who lies still is noticed only in a bathroom or their own bed."
    if home.pets:
        yield "A pet sets off motion sensors, so doors and pressure mats count for more, and alerts may come later."
