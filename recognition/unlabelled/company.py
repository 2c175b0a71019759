"""Who else is there: a fellow resident sharing an activity, or visitors."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES
from .gates import HOURS
from .history import History
from .layout import Layout, project
from .recollection import sustained
from .situations import SOCIABLE

VISIT_TICKS = 60
CROWDED_SHARE = 0.25  # visitors mostly sit with the residents, and show only when people part


def together(categories: NDArray[np.float64], rooms: NDArray[np.intp]) -> NDArray[np.bool_]:
    """(ticks, residents): doing the same as another resident, in the same room."""
    doing = categories.argmax(axis=2)
    same = (doing[:, :, None] == doing[:, None]) & (rooms[:, :, None] == rooms[:, None])
    return (same.sum(axis=2) > 1) & (rooms >= 0) & np.array([category in SOCIABLE for category in CATEGORIES])[doing]


def visited(layout: Layout, history: History, beliefs: NDArray[np.float64]) -> NDArray[np.bool_]:
    """(ticks,): for a good while, more places were in use at once than residents and pets could fill."""
    active, home = history.cues.active, layout.home
    lived_in = np.array([room.kind != "hall" for room in home.rooms.values()], bool)
    in_room = layout.room_of[:, lived_in].astype(np.float32)
    seated = (active & layout.is_mat) @ in_room
    afoot = (((active & layout.is_motion) @ in_room > 0) & (seated == 0)).sum(axis=1)
    people = seated.sum(axis=1) + np.maximum(afoot - len(home.pets), 0)
    residents = project(beliefs, layout.at_home).sum(axis=(1, 2))
    could_have_come = np.maximum.accumulate(history.kinds >= HOURS)  # an outer door was used, or is not watched
    return sustained(people > residents + 0.5, VISIT_TICKS, CROWDED_SHARE) & could_have_come
