"""The self-organising map as hexagons, one unit wide, with each routine's number where it is most at home."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...home.routines import Unit

_ROW_SPACING = math.sqrt(3) / 2


class Hexagon(NamedTuple):
    x: float
    y: float
    height: float
    routine: int | None
    is_numbered: bool


class RoutineMap(NamedTuple):
    width: float
    height: float
    hexagons: list[Hexagon]


def draw_map(units: Sequence[Unit]) -> RoutineMap:
    valleys = {unit.routine: unit for unit in sorted(units, key=lambda unit: -unit.height) if unit.routine is not None}
    hexagons = [
        Hexagon(
            x=unit.column + 0.5 + unit.row % 2 / 2,
            y=round(unit.row * _ROW_SPACING + 0.6, 3),
            height=unit.height,
            routine=unit.routine,
            is_numbered=unit in valleys.values(),
        )
        for unit in units
    ]
    return RoutineMap(max(each.x for each in hexagons) + 0.5, max(each.y for each in hexagons) + 0.6, hexagons)
