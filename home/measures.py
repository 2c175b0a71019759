"""How each daily measure is titled and read out."""

from __future__ import annotations

from typing import Literal, NamedTuple

from .alerts import MeasureName

# "clock" is hours since the midnight that starts the measure's day. A night belongs to the day on which it ends, so a
# bedtime of 23:00 is -1.
Unit = Literal["times", "minutes", "hours", "clock", "percent"]
UNIT_WORDS: dict[Unit, str] = {
    "times": "times", "minutes": "minutes", "hours": "hours", "clock": "hours from midnight", "percent": "percent",
}  # fmt: skip
SHOWN = 0.5  # the least coverage at which a value is given at all


class Description(NamedTuple):
    title: str
    unit: Unit
    meaning: str
    nightly: bool = False


MEASURES: dict[MeasureName, Description] = {
    "bed_time": Description("Bedtime", "clock", "When the night's rest began.", nightly=True),
    "wake_time": Description("Getting up", "clock", "When the night's rest ended.", nightly=True),
    "sleep_duration": Description(
        "Night's rest", "hours", "From bedtime to getting up, less the time spent up.", nightly=True
    ),
    "night_bathroom": Description(
        "Bathroom at night", "times", "Trips to the bathroom that broke the night's rest.", nightly=True
    ),
    "night_up": Description("Up at night", "minutes", "Time spent up between bedtime and getting up.", nightly=True),
    "day_bathroom": Description("Bathroom by day", "times", "Visits to the bathroom between 07:00 and 22:00."),
    "bathroom_stay": Description("Length of a bathroom visit", "minutes", "The average of the day's visits."),
    "meals": Description("Meals", "times", "Spells in the kitchen long enough to make one. No sensor sees eating."),
    "day_rest": Description("Rest by day", "hours", "Long stillness at home between 08:00 and 22:00."),
    "kitchen_use": Description("Kitchen use", "minutes", "Time in which the kitchen was in use."),
    "movement": Description("Movement", "minutes", "Time in which something stirred in the home."),
    "time_out": Description("Time out", "hours", "Time spent away from home."),
    "medication_time": Description("Pillbox", "clock", "When the pillbox was first opened."),
    "routine": Description("Unlike the usual day", "percent", "How far the whole shape of the day was from the usual."),
}
_COUNT_WORDS = {("0", "0"): "none", ("0", "1"): "once at most", ("1", "1"): "once", ("1", "2"): "once or twice"}


def format_value(name: MeasureName, value: float) -> str:
    return format_amount(MEASURES[name].unit, value)


def format_amount(unit: Unit, value: float) -> str:
    """Such as "07:30", "7 h 05 min", "45 min", "2" or "30%"."""
    hours, minutes = divmod(round(value if unit == "minutes" else value * 60), 60)
    match unit:
        case "times":
            return f"{round(value, 1):g}"
        case "percent":
            return f"{value:.0f}%"
        case "clock":
            return f"{hours % 24:02}:{minutes:02}"
        case _:
            return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"


def format_range(name: MeasureName, low: float, high: float) -> str:
    """Such as "07:10 to 07:50" or "once or twice"."""
    ends = format_value(name, low), format_value(name, high)
    return _COUNT_WORDS.get(ends) or " to ".join(dict.fromkeys(ends))
