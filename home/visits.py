"""Visits that are expected, such as a carer's, and those that were seen."""

from __future__ import annotations

from typing import NamedTuple

from pydantic import Field

from .settings import WEEKDAYS, LocalTime, Minutes, Section, Weekday

MAX_VISITS = 50


class ExpectedVisit(Section):
    at: LocalTime
    minutes: Minutes = 45
    days: tuple[Weekday, ...] = Field(default=WEEKDAYS, min_length=1)
    leeway_minutes: int = Field(default=45, ge=5, le=240)  # how early or late they may come
    resident: str | None = None  # whom it is for


class LoggedVisit(NamedTuple):
    """A later word on the same arrival replaces an earlier one."""

    noticed_at: float
    name: str | None  # its key in the config, or None if it was learned
    start: float
    end: float | None = None
    departure_seen: bool = False
