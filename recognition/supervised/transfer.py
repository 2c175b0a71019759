"""Carries a model to another home by way of rooms and objects (van Kasteren, Englebienne and Kröse 2010).

Each of the new home's sensors stands in for the most similar one of the old home; those of the old home that nothing
stands in for are treated as faulty, which the model has been trained to bear. Residents correspond in their order.
"""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np

from ...home.config import Home, Sensor
from ...home.errors import InputError
from ..hmm.transitions import Array
from ..occupancy_evidence import Leeway
from .adapted import UNMATCHED, Rewired, rearranged
from .context_features import Scene
from .model import Model

SEATS = {"sofa", "chair", "dining_chair", "desk"}


class CarriedModel(Rewired):
    @property
    def leeway(self) -> Leeway:
        """The old home's labels say nothing of this one's occupancy."""
        return Leeway.none(len(self.vocabulary.names))

    def recognise(self, scene: Scene, state: Any = None) -> tuple[Array, Any]:
        """The new home's label-free model decides the category, and the old home's labels the name within it."""
        chances, state = self.model.recognise(scene._replace(frame=rearranged(scene.frame, self.stand_ins)), state)
        membership, chances = self.vocabulary.membership, chances + 1e-12
        return chances * ((scene.beliefs / (chances @ membership)) @ membership.T), state


def carry(model: Model, source: Home, target: Home) -> CarriedModel:
    """`model`, which was fitted in `source`, for use in `target`."""
    if len(source.residents) != len(target.residents) or not target.sensors:
        raise InputError("a model can only be carried to a home with sensors and with as many residents as its own")
    old, new = list(source.sensors.values()), list(target.sensors.values())
    pairs = product(range(len(old)), range(len(new)))
    likeness = {(i, j): _likeness(source, old[i], target, new[j]) for i, j in pairs}
    stand_ins = np.full(len(old), UNMATCHED)
    for i, j in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if likeness[i, j] and stand_ins[i] == UNMATCHED and j not in stand_ins:
            stand_ins[i] = j
    return CarriedModel(model, stand_ins)


def _likeness(source: Home, old: Sensor, target: Home, new: Sensor) -> int:
    """Zero unless they watch the same sort of thing, and never for things that belong to different residents."""
    owners = {_owner(source, old), _owner(target, new)}
    same_room, same_kind = source.room_kind(old) == target.room_kind(new), old.kind == new.kind
    same_object = old.object == new.object and (old.object is not None or (same_room and same_kind))
    both_seats = same_kind and {old.object, new.object} <= SEATS
    if len(owners - {None}) > 1 or not (same_object or both_seats):
        return 0
    return 1 + 4 * same_object + same_room + 2 * same_kind + (len(owners) == 1)


def _owner(home: Home, sensor: Sensor) -> int | None:
    owner = home.owner(sensor)
    return list(home.residents).index(owner) if owner else None
