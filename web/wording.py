"""Times, activities and figures in the family's words, on the home's clock."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

from ..home.activities import Category, Question
from ..home.activity_names import DOING, title_of
from ..home.clock import DAY, is_repeated, local
from ..home.config import Home
from ..home.phrases import short_duration

SURE, FAIRLY_SURE = 0.85, 0.6


@dataclass(frozen=True)
class Formatter:
    home: Home
    now: float
    spellings: Mapping[str, str] = field(default_factory=dict)

    def activity(self, name: str) -> str:
        return title_of(name, self.spellings)

    def room(self, key: str | None) -> str:
        return self.home.room_name(key) if key else "no room"

    def date_of(self, moment: float) -> date:
        return local(moment, self.home.zone).date()

    def time(self, moment: float) -> str:
        """With the zone's letters, as in "01:30 BST", if the clocks showed it twice."""
        time = local(moment, self.home.zone)
        return f"{time:%H:%M %Z}" if is_repeated(moment, self.home.zone) else f"{time:%H:%M}"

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

    def stretch(self, start: float, end: float) -> str:
        """Such as "12:00 to 12:30", with both days if it runs over midnight."""
        if self.date_of(start) == self.date_of(max(start, end - 1)):
            return " to ".join(dict.fromkeys([self.time(start), self.time(end)]))
        return f"{self.when(start)} to {self.when(end)}"

    def clock_change(self, moment: float) -> str:
        """Explains the day on which the clocks changed at `moment`."""
        after = local(moment, self.home.zone)
        before = local(moment - 1, self.home.zone) + timedelta(seconds=1)  # as the old clock would have shown it
        step = (after.replace(tzinfo=None) - before.replace(tzinfo=None)).total_seconds()
        change = f"from {before:%H:%M} to {after:%H:%M}, so this day lasts {short_duration(DAY - step)}"
        if step > 0:
            return f"The clocks went forward {change}."
        zones = f"first as {local(moment - 1, self.home.zone):%Z}, then as {after:%Z}"
        return f"The clocks went back {change}. The times between come twice: {zones}."

    def in_full(self, moment: float) -> str:
        """For print, where "today" means nothing."""
        return f"{long_date(self.date_of(moment))}, {self.time(moment)}"

    def things(self, sensors: Iterable[str]) -> str:
        """Such as "kitchen fridge, kitchen stove"."""
        return ", ".join(self._short_names.get(sensor, sensor) for sensor in sensors)

    @cached_property
    def _short_names(self) -> dict[str, str]:
        """Sensors that would read alike are numbered."""
        alike: dict[str, list[str]] = {}
        for key in self.home.sensors:
            alike.setdefault(self.home.sensor_name(key).removesuffix(" sensor"), []).append(key)
        return {
            key: f"{name} {number}" if len(keys) > 1 else name
            for name, keys in alike.items()
            for number, key in enumerate(keys, 1)
        }

    def question(self, question: Question) -> str:
        """Such as "Was Dad cooking from 12:40 to 13:05 yesterday?"."""
        name, day = self.home.resident_name(question.resident), self.day(self.date_of(question.start))
        time = f"from {self.time(question.start)} to {self.time(question.end)} {'on ' * day[0].isupper()}{day}"
        if question.activity in DOING:
            return f"Was {name} {DOING[question.activity]} {time}?"
        guess = (
            "" if question.activity == Category.UNKNOWN else f" Kettleon guessed “{self.activity(question.activity)}”."
        )
        return f"What was {name} doing {time}?{guess}"

    def besides(self, message: str, sensors: Iterable[str]) -> list[str]:
        """The names of those sensors that the message does not mention."""
        return [name for name in map(self.home.sensor_name, sensors) if name.casefold() not in message.casefold()]


def short_date(day: date) -> str:
    return f"{day.day} {day:%b}"


def long_date(day: date) -> str:
    return f"{short_date(day)} {day.year}"


def activity(name: str) -> str:
    """For a category. `Formatter.activity` knows the family's own names too."""
    return title_of(name)


def place(key: str) -> str:
    return key.replace("_", " ")


def sureness(confidence: float) -> str:
    return "sure" if confidence >= SURE else "fairly sure" if confidence >= FAIRLY_SURE else "unsure"


def percent(share: float) -> str:
    """Never 100%: no guess is certain."""
    return f"{min(share, 0.99):.0%}"
