"""Plain words for people, places, sensors and times."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .clock import DAY, HOUR, MINUTE, local
from .config import Home


def duration(seconds: float) -> str:
    if seconds >= 2 * DAY:
        return f"{seconds // DAY:.0f} days"
    hours, minutes = divmod(int(seconds // MINUTE), HOUR // MINUTE)
    if not hours:
        return f"{minutes} minutes"
    return f"{hours} h {minutes} min" if minutes else f"{hours} hour{'s' * (hours > 1)}"


def short_duration(seconds: float) -> str:
    """For the page, where it is read at a glance: rounded, while an alert never claims more time than has passed."""
    if seconds >= 2 * DAY:
        return f"{seconds / DAY:.0f} days"
    if seconds < MINUTE:
        return "under a minute"
    hours, minutes = divmod(round(seconds / MINUTE), HOUR // MINUTE)
    return " ".join(f"{number} {unit}" for number, unit in ((hours, "h"), (minutes, "min")) if number)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def when(home: Home, moment: float, now: float) -> str:
    """Such as "14:05", "22:40 yesterday" or "09:15 on Monday 3 March"."""
    then = local(moment, home.zone)
    days_ago = (local(now, home.zone).date() - then.date()).days
    return f"{then:%H:%M}" + ("", " yesterday", f" on {then:%A} {then.day} {then:%B}")[min(max(days_ago, 0), 2)]


def the_sensor(home: Home, key: str) -> str:
    """A motion sensor tells only of a place, so one with a name such as "PIR 2" is given its room."""
    name, sensor = _the(home.sensor_name(key)), home.sensors.get(key)
    return placed(home, name, sensor.room) if sensor and sensor.name and sensor.kind == "motion" else name


def placed(home: Home, thing: str, room: str | None) -> str:
    """With its room, unless it names that already."""
    if room is None or home.room_name(room).casefold() in thing.casefold():
        return thing
    return f"{thing} in {the_room(home, room)}"


def the_room(home: Home, key: str) -> str:
    name = home.room_name(key)
    return _the(name) + " room" * (name in ("living", "dining", "sitting", "spare", "guest"))


def _the(name: str) -> str:
    return name if re.search(r"['\N{RIGHT SINGLE QUOTATION MARK}]s |^[Tt]he ", name) else f"the {name}"


def listed(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def capital(sentence: str) -> str:
    """Unlike `str.capitalize`, this leaves the names inside alone."""
    return sentence[:1].upper() + sentence[1:]


def sole_resident(home: Home) -> str | None:
    """Someone who lives alone needs no recognising."""
    return next(iter(home.residents)) if len(home.residents) == 1 else None


def someone(home: Home, resident: str | None) -> str:
    return home.resident_name(resident) if resident else "Someone"
