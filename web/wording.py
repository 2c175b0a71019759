"""Times, activities and figures in the family's words, on the home's clock."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from ..home.clock import DAY, HOUR, MINUTE, local
from ..home.config import Home

SURE, FAIRLY_SURE = 0.85, 0.6

_ACTIVITIES = {"away": "Out", "other": "Something else", "unknown": "Not known", "sleeping": "In bed"}


@dataclass(frozen=True)
class Words:
    home: Home
    now: float

    def date_of(self, moment: float) -> date:
        return local(moment, self.home.zone).date()

    def time(self, moment: float) -> str:
        return f"{local(moment, self.home.zone):%H:%M}"

    def day(self, day: date) -> str:
        """Such as "today" or "Mon 3 Mar", with the year if it is not this one."""
        today = self.date_of(self.now)
        near = {today: "today", today - timedelta(days=1): "yesterday", today + timedelta(days=1): "tomorrow"}
        return near.get(day) or f"{day:%a} {short_date(day)}{'' if day.year == today.year else f' {day.year}'}"

    def when(self, moment: float, seen_from: float | None = None) -> str:
        """The time, after its day unless that is the day of `seen_from`."""
        day = self.date_of(moment)
        same_day = seen_from is not None and day == self.date_of(seen_from)
        return self.time(moment) if same_day else f"{self.day(day)}, {self.time(moment)}"

    def in_full(self, moment: float) -> str:
        """For print, where "today" means nothing."""
        return f"{long_date(self.date_of(moment))}, {self.time(moment)}"

    def things(self, sensors: Iterable[str]) -> str:
        """Such as "kitchen fridge, kitchen stove"."""
        return ", ".join(self.home.sensor_name(sensor).removesuffix(" sensor") for sensor in sensors)

    def for_input(self, moment: float) -> str:
        return f"{local(moment, self.home.zone):%Y-%m-%dT%H:%M}"


def short_date(day: date) -> str:
    return f"{day.day} {day:%b}"


def long_date(day: date) -> str:
    return f"{short_date(day)} {day.year}"


def duration(seconds: float) -> str:
    if seconds >= 2 * DAY:
        return f"{seconds / DAY:.0f} days"
    if seconds < MINUTE:
        return "under a minute"
    hours, minutes = divmod(round(seconds / MINUTE), HOUR // MINUTE)
    return " ".join(f"{number} {unit}" for number, unit in ((hours, "h"), (minutes, "min")) if number)


def activity(name: str) -> str:
    return _ACTIVITIES.get(name) or sentence(" ".join("TV" if word == "tv" else word for word in name.split("_")))


def sentence(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the names inside alone."""
    return text[:1].upper() + text[1:]


def place(room: str | None) -> str:
    return room.replace("_", " ") if room else "no room"


def sureness(confidence: float) -> str:
    return "sure" if confidence >= SURE else "fairly sure" if confidence >= FAIRLY_SURE else "unsure"


def percent(share: float) -> str:
    """Never 100%: no guess is certain."""
    return f"{min(share, 0.99):.0%}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
