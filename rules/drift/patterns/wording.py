"""A changed pattern in plain words: who, what, in which hours, and on how many days, now and before."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from datetime import date

from ....home.activities import Category
from ....home.config import Home
from ....home.measures import Unit, format_amount
from ....home.phrases import capital, listed, the_room, the_sensor
from ..wording import spoken_date
from .changes import PatternChange
from .counts import Occurrence
from .search import ALL_DAY, Pattern

_DOING = {
    Category.SLEEPING: "resting in bed",
    Category.AWAY: "out",
    Category.BATHROOM: "using the bathroom",
    Category.MEDICATION: "seeing to medication",
}
_PARTICIPLES = {"going": "gone", "lingering": "lingered", "opening": "opened", "using": "used"}


def unit(what: Occurrence) -> Unit:
    return "times" if what.kind == "object" or what.manner in ("visit", "walk") else "minutes"


def title(home: Home, pattern: Pattern) -> str:
    """Such as "In the kitchen between 01:00 and 04:00"."""
    return capital(_doing(home, pattern.what) + _hours(pattern))


def describe(home: Home, change: PatternChange, lately: Mapping[date, int], sensors: Collection[str]) -> str:
    """`lately` is its support on the latest days."""
    pattern, now, before = change.pattern, list(lately.values()), list(change.before.values())
    who = home.resident_name(change.resident) if change.resident else "The household"
    opening = f"{who} has been {_doing(home, pattern.what)}"
    start, length = pattern.band
    days = "nights" if start + length <= 6 or 22 <= start <= 30 - length else "days"
    held, held_before = (sum(map(bool, support)) for support in (now, before))
    if not held and 2 * held_before >= len(before):
        figures = f"on any of the last {len(now)} {days}; before, on {held_before} of {len(before)}"
        text = f"{who} has not {_done(home, pattern.what)}{_hours(pattern)} {figures}."
    elif abs(held / len(now) - held_before / len(before)) >= 0.5:
        count = "each" if held == len(now) else f"only {held}" if change.direction == "down" else held
        figures = f"on {count} of the last {len(now)} {days}; before, on {held_before or 'none'} of {len(before)}"
        text = f"{opening}{_hours(pattern)} {figures}."
    else:
        amount, usual = (format_amount(unit(pattern.what), sum(each) / len(each)) for each in (now, before))
        figures = f"about {amount}{' times' * (unit(pattern.what) == 'times')} a {days[:-1]}; before, about {usual}"
        more = "more" if change.direction == "up" else "less"
        text = f"{opening} {more}{_hours(pattern)} since {spoken_date(change.since)}: {figures}."
    text += f" Based on {listed([the_sensor(home, key) for key in sensors])}."
    if not held and pattern.band == ALL_DAY and len(change.sensors) == 1:
        text += " A sensor that has stopped working would look the same."
    return text + " The name is a best guess." * bool(pattern.what.resident)


def _doing(home: Home, what: Occurrence) -> str:
    """It follows "has been", but for visitors, of whom no alert tells."""
    match what.kind, what.manner:
        case "room", "visit":
            return f"going into {the_room(home, what.name)}"
        case "room", "stay":
            return f"lingering in {the_room(home, what.name)}"
        case "room", "walk":
            return f"going from {the_room(home, what.origin)} to {the_room(home, what.name)}"
        case "room", _:
            return f"in {the_room(home, what.name)}"
        case "object", _:
            return _using(home, what.name)
        case "mat", _:
            return "in bed"
        case "visitors", _:
            return "likely visitors"
        case "activity", _:
            return _DOING.get(Category(what.name), what.name)
        case _:
            return "up and about"


def _done(home: Home, what: Occurrence) -> str:
    """It follows "has not"."""
    verb, _, rest = (doing := _doing(home, what)).partition(" ")
    return f"{_PARTICIPLES[verb]} {rest}" if verb in _PARTICIPLES else f"been {doing}"


def _using(home: Home, key: str) -> str:
    sensor, name = home.sensors[key], the_sensor(home, key)
    if sensor.kind == "motion" and not sensor.object:
        return f"near {name}"
    verb = "opening" if sensor.kind == "door" or sensor.object == "pillbox" else "using"
    thing = f"the {sensor.object.replace('_', ' ')}" if sensor.object and sensor.owner else name.removesuffix(" sensor")
    return f"{verb} {thing}" if sensor.object or sensor.name or sensor.kind == "door" else f"setting off {name}"


def _hours(pattern: Pattern) -> str:
    start, length = pattern.band
    return "" if pattern.band == ALL_DAY else f" between {start:02}:00 and {(start + length) % 24:02}:00"
