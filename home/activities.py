"""Activities: those that people labelled, and those that Kettleon recognised."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from .clock import TICK


class Category(StrEnum):
    """The activities of a home with no labels. Every labelled activity belongs to one, and rules see only these."""

    SLEEPING = "sleeping"
    AWAY = "away"
    BATHROOM = "bathroom"
    COOKING = "cooking"
    EATING = "eating"
    RELAXING = "relaxing"
    WORKING = "working"
    DRESSING = "dressing"
    MEDICATION = "medication"
    OTHER = "other"
    UNKNOWN = "unknown"


CATEGORIES = tuple(Category)  # the order of every array axis over categories

EVIDENCE_LEAD = TICK  # a span begins on the tick after the report that led to it
DOOR_REACH = 3 * TICK  # an outer door speaks for an absence that begins or ends this near


class CorrectionKind(StrEnum):
    CORRECTED = "corrected"
    CONFIRMED = "confirmed"  # the family said that it was right as it stood
    NAMED = "named"  # it took the name that the family gave its routine


class Label(NamedTuple):
    resident: str | None  # None is the household
    activity: str
    start: float
    end: float


class Span(NamedTuple):
    """One resident's activity from `start` up to, but without, `end`."""

    resident: str
    activity: str
    category: Category
    start: float
    end: float
    confidence: float
    evidence: tuple[str, ...] = ()  # the sensors that spoke for it, strongest first
    room: str | None = None
    together: bool = False  # shared with another resident


class Question(NamedTuple):
    """A span whose true activity would teach the model most."""

    resident: str
    activity: str  # the present guess
    start: float
    end: float
