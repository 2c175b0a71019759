"""The units in which thermometers report."""

from __future__ import annotations

from typing import Literal, get_args

Unit = Literal["C", "F", "K"]
UNITS: tuple[Unit, ...] = get_args(Unit)
CELSIUS: Unit = "C"
SYMBOLS: dict[Unit, str] = {"C": "°C", "F": "°F", "K": "K"}
BY_SYMBOL: dict[str | None, Unit] = {symbol: unit for unit, symbol in SYMBOLS.items()}  # as Home Assistant gives them
HOTTEST_ROOM = 50  # °C

# A reading is Celsius times the scale, plus the zero.
SCALES: dict[Unit, float] = {"C": 1, "F": 1.8, "K": 1}
ZEROS: dict[Unit, float] = {"C": 0, "F": 32, "K": 273.15}


def from_celsius(degrees: float, unit: Unit) -> float:
    return degrees * SCALES[unit] + ZEROS[unit]


def in_words(reading: float, unit: Unit) -> str:
    return f"{round(reading, 1):g} {SYMBOLS[unit]}"
