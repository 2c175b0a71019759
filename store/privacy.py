"""Time that the household has asked Kettleon not to know. It is kept as gaps, so it never counts as silence."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from sqlalchemy import Connection

from ..home.activities import Label
from ..home.config import Home
from ..home.events import Events, Gap
from ..home.gap_reasons import PAUSED
from ..home.roles import alarms
from .description import find_home
from .gaps import read_gaps, save_gap
from .moments import DAWN_OF_TIME, END_OF_TIME
from .overlay import Overlay


def pause(connection: Connection, now: float, until: float | None) -> None:
    """Starts a pause, or gives the present one a new end."""
    current = current_pause(connection, now)
    save_gap(connection, Gap(current.start if current else now, until, PAUSED))


def resume(connection: Connection, now: float) -> bool:
    """Returns whether there was a pause to end."""
    if current := current_pause(connection, now):
        save_gap(connection, current._replace(end=now))
    return current is not None


def current_pause(connection: Connection, now: float) -> Gap | None:
    return next((gap for gap in private_gaps(connection, now, now) if gap.reason == PAUSED and covers(gap, now)), None)


def private_gaps(connection: Connection, start: float, end: float) -> list[Gap]:
    return [gap for gap in read_gaps(connection, start, end + 1) if gap.requested]


def without_private(connection: Connection, events: Events) -> Events:
    """Whatever takes in a log or Home Assistant's history passes it through here, since those know of no pause.

    Alarms must work during a pause, so their events are kept.
    """
    gaps = private_gaps(connection, float(events.time[0]), float(events.time[-1])) if len(events) else []
    if not gaps:
        return events
    home, keep = find_home(connection) or Home(), np.ones(len(events), bool)
    spellings = {name.casefold() for key in alarms(home) for name in (key, *home.sensors[key].formerly)}
    is_alarm = np.array([name.casefold() in spellings for name in events.names], bool)[events.sensor]
    for gap in gaps:
        keep &= (events.time < gap.start) | (events.time >= (gap.end or math.inf)) | is_alarm & (gap.reason == PAUSED)
    return events[keep]


def labels_without_private(connection: Connection, labels: Sequence[Label]) -> list[Label]:
    """Each is cut just as erasing would have cut it."""
    gaps, private = private_gaps(connection, DAWN_OF_TIME, END_OF_TIME), Overlay[None]()
    for resident, gap in product({label.resident for label in labels}, gaps):
        private.lay(Label(resident, gap.reason, gap.start, gap.end or END_OF_TIME), None)
    return [piece for label in labels for piece in private.uncovered(label)]


def covers(gap: Gap, moment: float) -> bool:
    return gap.start <= moment < (gap.end or math.inf)
