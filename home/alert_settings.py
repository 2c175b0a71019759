"""The `alerts` section: what to watch for, and how readily to speak."""

from __future__ import annotations

from datetime import time
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from .section import Section

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
MAX_MISSED_RULES = 100


def _on_the_homes_clock(moment: time) -> time:
    if moment.tzinfo or moment.second or moment.microsecond:
        raise ValueError("write hours and minutes on the home's own clock, such as 10:00")
    return moment


ClockTime = Annotated[time, AfterValidator(_on_the_homes_clock)]
Minutes = Annotated[int, Field(ge=5, le=720)]


class MissedRule(Section):
    """One of `sensors` should be used between `after` and `by`."""

    sensors: tuple[str, ...] = Field(min_length=1)
    by: ClockTime
    after: ClockTime = time(0)
    days: tuple[Weekday, ...] = Field(default=WEEKDAYS, min_length=1)  # on which `by` falls
    resident: str | None = None
    severity: Literal["urgent", "notice"] = "notice"

    @model_validator(mode="after")
    def _has_a_window(self) -> Self:
        if self.after == self.by:
            raise ValueError("`after` and `by` are the same time; leave some time between them")
        return self


class AlertSettings(Section):
    drift_alerts_per_month: float = Field(default=0.5, ge=0, le=4)
    patience: float = Field(
        default=1, ge=0.1, le=10
    )  # more means fewer false alarms about silence, and later true ones
    night_from: ClockTime = time(23)
    night_until: ClockTime = time(5)
    overstay_minutes: Minutes = 45
    door_open_minutes: Minutes = 30
    missed: dict[str, MissedRule] = Field(default={}, max_length=MAX_MISSED_RULES)

    @model_validator(mode="after")
    def _has_a_night(self) -> Self:
        if self.night_from == self.night_until:
            raise ValueError("`night_from` and `night_until` are the same time; leave some time between them")
        return self
