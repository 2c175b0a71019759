"""Whether the room that `doctor` names is the one where a further sensor helps most.

Sensors are taken from a home at random, and each is put back in turn. A room's gain is that of its best one, in
minutes recognised rightly with no labels. The advice sees the first days, and the gain is scored on the rest.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from kettleon.home.activities import CATEGORIES
from kettleon.recognition.activity import LabelFree
from kettleon.sensors.placement import weakest_room

from .figure import Figure
from .labelled_home import LabelledHome, labelled_homes
from .tracking import recall_all
from .unlabelled import WARM_UP_DAYS, score

DAYS, DRAWS, TAKEN = 7, 16, 8
CHOOSERS = ("the advised room", "the room with fewest sensors", "any room", "the best room, in hindsight")


def run(data: Path | None) -> Iterator[Figure]:
    for case in labelled_homes(data):
        case, random = replace(case, events=case.events[case.events.time < case.time(DAYS)]), np.random.default_rng(0)
        gains = [_gains(case, random.choice(list(case.home.sensors), TAKEN, replace=False)) for _ in range(DRAWS)]
        for chooser, gain in zip(CHOOSERS, np.mean(gains, axis=0), strict=True):
            yield Figure(f"{case.name}: gain from a sensor in {chooser}", float(gain), "points")


def _gains(case: LabelledHome, taken: Collection[str]) -> tuple[float, ...]:
    """In the order of CHOOSERS. A room from which nothing was taken gains nothing."""
    sparse, gains = _without(case, taken), dict[str | None, list[float]]()
    error = _error(sparse)
    for key in taken:
        gains.setdefault(case.home.sensors[key].room, []).append(error - _error(_without(case, set(taken) - {key})))
    by_room = {room: max(gains.get(room, [0.0])) for room in case.home.rooms}
    advice = weakest_room(sparse.home, sparse.frame.between(sparse.time(0), sparse.time(WARM_UP_DAYS)))
    counts = Counter(sensor.room for sensor in sparse.home.sensors.values())
    advised, emptiest = by_room.get(advice.room, 0.0), by_room[min(by_room, key=counts.__getitem__)]
    return advised, emptiest, float(np.mean(list(by_room.values()))), max(by_room.values())


def _without(case: LabelledHome, taken: Collection[str]) -> LabelledHome:
    sensors = {key: sensor for key, sensor in case.home.sensors.items() if key not in taken}
    return replace(case, home=case.home.model_copy(update={"sensors": sensors}))


def _error(case: LabelledHome) -> float:
    past = recall_all(LabelFree(case.home), case.frame, case.home)
    return score(case, np.array(CATEGORIES)[past.categories.argmax(axis=2)])[0]
