"""A simulated home as Home Assistant would have it."""

from __future__ import annotations

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from kettleon.evaluation.simulator import Simulation
from kettleon.home.events import Events


def as_entities(simulation: Simulation) -> Simulation:
    sensors = {f"binary_sensor.{key}": sensor for key, sensor in simulation.home.sensors.items()}
    home = simulation.home.model_copy(update={"sensors": sensors})
    return replace(simulation, home=home, events=replace(simulation.events, names=tuple(sensors)))


def write_history(path: Path, events: Events) -> None:
    """As the History page downloads it."""
    with path.open("w", encoding="utf-8") as file:
        file.write("entity_id,state,last_changed\n")
        for time, sensor, state, _ in sorted(events.rows(), key=lambda event: event.sensor):
            stamp = datetime.fromtimestamp(time, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
            file.write(f"{sensor},{state.name.lower()},{stamp}\n")
