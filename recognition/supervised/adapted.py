"""Uses a model in its own home after the config has been edited, by finding its sensors and residents by their keys.

A sensor that is gone is treated as faulty, which the model has been trained to bear, and a resident who is gone as out.
A new sensor counts by way of the label-free beliefs, which are also the answer for a new resident.
So too does a sensor that has since been found to report in another way, until a model has been taught with that.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from ...home.config import Home, Resident, Sensor
from ...home.former_keys import current_keys
from ...home.frame import Edges, Frame
from ...sensors.wiring import Findings
from ..hmm.transitions import Array
from ..occupancy_evidence import Leeway
from .context_features import Scene
from .model import Model
from .vocabulary import Vocabulary

UNMATCHED = -1
FEWEST_SENSORS = 0.5  # of those that it was taught with


@dataclass(frozen=True)
class Rewired:
    """A model that is read from other sensors than its own."""

    model: Model
    stand_ins: NDArray[np.intp]  # for each sensor that it was taught with, a position among the home's, or UNMATCHED

    @property
    def vocabulary(self) -> Vocabulary:
        return self.model.vocabulary

    @property
    def serial(self) -> int:
        return self.model.serial

    @property
    def taught_until(self) -> int:
        return self.model.taught_until

    @property
    def leeway(self) -> Leeway:
        return self.model.leeway

    @property
    def findings(self) -> Findings:
        moved = (self.stand_ins[list(found)] for found in self.model.findings)
        return Findings(*(tuple(sorted(found[found != UNMATCHED].tolist())) for found in moved))


@dataclass(frozen=True)
class AdaptedModel(Rewired):
    residents: NDArray[np.intp]  # as `stand_ins`

    def recognise(self, scene: Scene, state: Any = None) -> tuple[Array, Any]:
        here = self.residents != UNMATCHED
        out = np.eye(len(CATEGORIES))[CATEGORIES.index(Category.AWAY)]
        beliefs = np.where(here[:, None], scene.beliefs[:, self.residents], out)
        as_taught = scene._replace(frame=rearranged(scene.frame, self.stand_ins), beliefs=beliefs)
        taught, state = self.model.recognise(as_taught, state)
        chances = np.pad(scene.beliefs, [(0, 0), (0, 0), (0, len(self.vocabulary.names) - len(CATEGORIES))])
        chances[:, self.residents[here]] = taught[:, here]
        return chances, state


class OutdatedModel(Rewired):
    def recognise(self, scene: Scene, state: Any = None) -> tuple[Array, Any]:
        return self.model.recognise(scene._replace(frame=rearranged(scene.frame, self.stand_ins)), state)


def misread(home: Home, taught_with: Findings, findings: Findings) -> list[int]:
    """The sensors that a model must do without. Motion sensors say most by their edges, which no finding changes."""
    kinds = [sensor.kind for sensor in home.sensors.values()]
    return [column for column in taught_with.differences(findings) if kinds[column] != "motion"]


def without_misread(model: Model, findings: Findings, home: Home) -> Model:
    """For frames that are read with `findings`."""
    stand_ins, hidden = np.arange(len(home.sensors)), misread(home, model.findings, findings)
    stand_ins[hidden] = UNMATCHED
    return OutdatedModel(model, stand_ins) if hidden else model


def adapt(model: Model, sensors: Sequence[str], residents: Sequence[str], home: Home) -> Model | None:
    """`model` was taught with these keys. None if too little of that home is left."""
    if (list(sensors), list(residents)) == (list(home.sensors), list(home.residents)):
        return model
    columns, people = _positions(sensors, home.sensors), _positions(residents, home.residents)
    is_enough = np.mean(columns != UNMATCHED) >= FEWEST_SENSORS and (people != UNMATCHED).any()
    return AdaptedModel(model, columns, people) if is_enough else None


def rearranged(frame: Frame, stand_ins: NDArray[np.intp]) -> Frame:
    """Column `i` is the frame's sensor `stand_ins[i]`, or an unavailable one where that is UNMATCHED."""
    matched = stand_ins != UNMATCHED
    old_position = np.full(frame.held.shape[1], UNMATCHED)
    old_position[stand_ins[matched]] = np.flatnonzero(matched)
    edges = frame.edges[old_position[frame.edges.sensor] != UNMATCHED]
    per_sensor = ("rises", "falls", "held", "level", "available", "trusted")
    columns = {name: getattr(frame, name)[:, stand_ins] * matched for name in per_sensor}
    renamed = Edges(edges.time, old_position[edges.sensor], edges.on)
    return replace(frame, edges=renamed, **columns)


def _positions(keys: Sequence[str], section: Mapping[str, Resident] | Mapping[str, Sensor]) -> NDArray[np.intp]:
    current, present = current_keys(section), list(section)
    return np.array([present.index(current[key]) if key in current else UNMATCHED for key in keys], np.intp)
