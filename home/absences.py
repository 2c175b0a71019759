"""One resident's stay elsewhere, such as in hospital, while the others are still at home."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # `status` reads absences, and must start without pydantic
    from .config import Home


class ResidentAbsence(NamedTuple):
    resident: str
    start: float
    end: float | None  # None lasts until they are back


def marked_away(home: Home, residents: Sequence[str]) -> str:
    return " ".join(f"{home.resident_name(key)} has been marked as away." for key in residents)
