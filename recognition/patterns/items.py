"""Rows as sets of yes-or-no facts, each of which can be said in plain words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE
from ..features import segments
from ..features.rows import AGE, LONG_AGO, Rows

BUSY_SHARE = 0.05  # of a segment's events
END_SHARE = 0.15  # of the weight of its opening or closing
RECENT = {"tick": 5 * MINUTE, "event": 20}
QUIET = 15 * MINUTE
HOURS = ((22, 6), (6, 10), (10, 15), (15, 22))
MINUTES = (5, 20, 120)


class Items(NamedTuple):
    of_sensors: dict[str, NDArray[np.bool_]]  # (rows, sensors), by a phrase with a place for the sensor's name
    of_rows: dict[str, NDArray[np.bool_]]  # (rows,), by phrase

    def table(self) -> NDArray[np.bool_]:
        """(rows, items)"""
        return np.column_stack([*self.of_sensors.values(), *self.of_rows.values()])

    def phrases(self, sensors: Sequence[str]) -> list[str]:
        return [phrase.format(sensor) for phrase in self.of_sensors for sensor in sensors] + list(self.of_rows)


def items_of(rows: Rows) -> Items:
    of_sensors, of_rows = _of_segments(rows) if rows.unit == "segment" else _of_stream(rows)
    hour = rows.context[:, 0]
    of_rows |= {f"it is {low:02}:00 to {high:02}:00": (hour - low) % 24 < (high - low) % 24 for low, high in HOURS}
    return Items({phrase: holds & rows.trusted for phrase, holds in of_sensors.items()}, of_rows)


def _of_segments(rows: Rows) -> Items:
    events = rows.counts.sum(axis=2) * rows.trusted
    ends = np.maximum(rows.measures[:, :, segments.OPENING], rows.measures[:, :, segments.CLOSING])
    minutes = rows.context[:, segments.DURATION] / MINUTE
    return Items(
        {
            "{} reports": events > 0,
            "{} reports often": events > BUSY_SHARE * events.sum(axis=1, keepdims=True),
            "it starts or ends at {}": ends > END_SHARE,
        },
        {f"it lasts under {limit} minutes": minutes < limit for limit in MINUTES}
        | {f"it lasts {limit} minutes or more": minutes >= limit for limit in MINUTES},
    )


def _of_stream(rows: Rows) -> Items:
    ages = np.where(rows.trusted, rows.measures[:, :, AGE], LONG_AGO)
    youngest = ages.min(axis=1, initial=LONG_AGO)
    last = (ages == youngest[:, None]) & (ages < LONG_AGO)
    # The daemon's ages stop at a few hours, so after a long quiet they all tie, and none is the last.
    last[(youngest >= QUIET) & (last.sum(axis=1) > 1) & (last == rows.trusted).all(axis=1)] = False
    return Items(
        {
            "{} is active": rows.counts[:, :, 1] > 0,
            "{} changed lately": ages < RECENT[rows.unit],
            "{} was the last to change": last,
        },
        {f"nothing has changed for {QUIET // MINUTE} minutes": youngest >= QUIET},
    )
