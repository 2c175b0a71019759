"""What the rules took long to learn, as data: the habits' baselines, and the limits that caregivers have accepted.

It is stored as JSON, and outlives releases. A new field needs a default. Any other change needs a new `VERSION`, and a
step in `decode` that brings the old form up to date; a test keeps a sample of each.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from pydantic import TypeAdapter

from ..home.alerts import Alert, Measure, Resolution
from ..home.config import Home
from ..home.former_keys import current_keys
from .alerts.inactivity_timeout.allowances import Allowances, Silence
from .alerts.limit import Limit
from .alerts.rule_runner import RuleRunner
from .detector import Detector
from .drift import DriftDetector
from .drift.stored_form import DriftMemory

VERSION = 1


@dataclass
class Learned:
    """A limit goes by its topic, such as `door_open:back_door`, and by the name under which its rule holds it."""

    habits: DriftMemory | None = None
    limits: dict[str, dict[str, float]] = field(default_factory=dict)  # the seconds accepted
    silences: dict[str, list[Silence]] = field(default_factory=dict)

    def encode(self) -> bytes:
        return zlib.compress(_form().dump_json(self), level=3)

    @classmethod
    def decode(cls, version: int, content: bytes) -> Learned:
        if version != VERSION:
            raise ValueError(f"version {version} is unknown")
        return _form().validate_json(zlib.decompress(content))


def remember(detectors: Sequence[Detector]) -> Learned:
    """A copy, which later learning leaves as it is."""
    habits = _habits(detectors)
    learned = Learned(habits and habits.remember())
    for topic, name, part in _accepting(detectors):
        if isinstance(part, Limit) and part.accepted:
            learned.limits.setdefault(topic, {})[name] = part.accepted
        elif isinstance(part, Allowances) and (silences := part.remember()):
            learned.silences[topic] = silences
    return learned


def recall(detectors: Sequence[Detector], home: Home, learned: Learned, now: int) -> list[Alert]:
    """Replaces what the detectors have learned. Returns the drift alerts that stand."""
    keys = current_keys(home.sensors)
    limits = {_current_topic(topic, keys): accepted for topic, accepted in learned.limits.items()}
    for topic, name, part in _accepting(detectors):
        if isinstance(part, Limit):
            part.accepted = limits.get(topic, {}).get(name, 0.0)
        else:
            part.recall(learned.silences.get(topic, []))
    habits = _habits(detectors)
    return habits.recall(learned.habits, now) if habits and learned.habits else []


def amend(detectors: Sequence[Detector], corrected: Sequence[Measure], now: int) -> list[Resolution]:
    """Gives the baselines what corrections have made of past days' measures."""
    habits = _habits(detectors)
    return list(habits.amend(corrected, now)) if habits and corrected else []


def _habits(detectors: Sequence[Detector]) -> DriftDetector | None:
    return next((detector for detector in detectors if isinstance(detector, DriftDetector)), None)


def _accepting(detectors: Sequence[Detector]) -> Iterator[tuple[str, str, Limit | Allowances]]:
    """Each part of a rule that takes a caregiver's "new normal", with its topic and name."""
    for rule in (rule for detector in detectors if isinstance(detector, RuleRunner) for rule in detector.rules):
        for name, part in vars(rule).items():
            if isinstance(part, Limit | Allowances):
                episode = next((episode for episode in rule.episodes if part in episode.limits), rule.episodes[0])
                yield episode.topic, name.lstrip("_"), part


def _current_topic(topic: str, sensors: dict[str, str]) -> str:
    kind, colon, subject = topic.partition(":")
    return kind + colon + sensors.get(subject, subject)


@cache
def _form() -> TypeAdapter[Learned]:
    return TypeAdapter(Learned)
