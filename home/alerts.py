"""Alerts, the answers that caregivers give, and the measures and faults behind them."""

from __future__ import annotations

from datetime import date
from typing import Literal, NamedTuple, get_args

Severity = Literal["urgent", "notice", "info"]
AlertKind = Literal[
    "inactivity", "not_up", "overstay", "night_exit", "not_returned", "door_open", "missed", "drift", "sensor_fault",
    "blind", "alarm", "temperature", "left_on", "automation", "check_in", "returned", "offline",
]  # fmt: skip
MeasureName = Literal[
    "night_bathroom", "kitchen_use", "wake_time", "bed_time", "sleep_duration", "time_out", "movement",
    "medication_time", "routine", "day_bathroom", "bathroom_stay", "night_up", "meals", "day_rest",
]  # fmt: skip
Direction = Literal["up", "down"]
PatternPhase = Literal["before", "after", "over", "withdrawn"]
AnswerKind = Literal["acknowledge", "snooze", "expected", "new_normal", "away", "visitors", "played"]
Source = Literal["alarm", "automation", "battery"]  # of alerts that are passed on at once, outside the pipeline
FaultKind = Literal["silent", "frozen", "stuck", "flapping", "unavailable"]

HAZARD_KINDS = ("alarm", "temperature")  # of sensor; they say nothing of people
SOURCES: tuple[Source, ...] = get_args(Source)
MODES: tuple[AnswerKind, ...] = ("away", "visitors")
CLOSING: dict[AnswerKind, str] = {"expected": "Marked as expected.", "new_normal": "Marked as the new normal."}
ANSWERED: dict[AnswerKind, str] = {
    "acknowledge": "Seen", "snooze": "Snoozed", "expected": "Marked as expected",
    "new_normal": "Marked as the new normal",
}  # fmt: skip
EXCUSABLE = ("door_open", "missed", "drift")  # only these can be expected for a time, beyond the episode at hand
NO_LONGER_HOLDS = "Now that more is known, this no longer holds."
LAPSED = "It was not done, and the next day has come."  # how a `missed` alert ends when nothing was put right


class Alert(NamedTuple):
    time: float
    topic: str  # what it is about, such as "door_open:back_door"; a topic has at most one open alert
    kind: AlertKind
    severity: Severity
    message: str
    resident: str | None = None
    measure: MeasureName | None = None
    direction: Direction | None = None
    evidence: tuple[str, ...] = ()  # sensors
    since: float | None = None  # when the change that it tells of began


def passed_on_topic(source: Source, subject: str) -> str:
    return f"{source}:{subject}"


def missed_topic(rule: str) -> str:
    return f"missed:{rule}"


def visit_topic(visit: str) -> str:
    return f"visit:{visit}"


class Resolution(NamedTuple):
    """The end of a topic's episode."""

    time: float
    topic: str
    message: str = ""


class Answer(NamedTuple):
    """A caregiver's word: on an alert's topic, or, for the modes `away` and `visitors`, on the whole home.

    A mode holds until `until`, or until a later answer of its kind replaces it. `played` is the service's own word
    that one try of a check-in reached a speaker or a light.
    """

    time: float
    kind: AnswerKind
    topic: str | None = None
    until: float | None = None
    raised_at: float | None = None  # of the alert that it answers; it says nothing of a later one on that topic
    author: str | None = None
    note: str | None = None

    @property
    def in_words(self) -> str:
        """Such as "Seen by Anna"."""
        return f"{ANSWERED[self.kind]} by {self.author}" if self.author else ANSWERED[self.kind]


class Measure(NamedTuple):
    day: date
    resident: str | None  # None is the household
    name: MeasureName
    value: float | None
    coverage: float  # the share of the measure's hours that could be seen
    usual_low: float | None = None
    usual_high: float | None = None


class PatternDay(NamedTuple):
    """One day of a pattern that has changed. The last one of all is "over" or "withdrawn"."""

    topic: str
    noticed: date
    day: date
    phase: PatternPhase
    value: int | None
    resident: str | None
    pattern: str  # such as "In the kitchen between 01:00 and 04:00"
    direction: Direction
    unit: str
    evidence: tuple[str, ...]  # sensors


class Doubt(NamedTuple):
    """Why a sensor is not believed at present. It may pass, or be found to be a fault."""

    fault: FaultKind
    since: float


class SensorProfile(NamedTuple):
    """What the home has taught of one sensor, beyond what the config says."""

    edges_only: bool  # its level is not believed
    inverted: bool  # it is wired the other way round from what the config says
    strays_an_hour: float  # with nobody there
    scheduled_minutes: int  # of the day, in which it fires by the clock
    twin_of: str | None


class FaultChange(NamedTuple):
    """From `time` on, this is what is thought of a sensor."""

    time: float
    sensor: str
    fault: FaultKind | None  # None is sound again
    since: float  # when the trouble probably began
