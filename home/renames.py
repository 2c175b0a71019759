"""What a change of the config has only given another name, so that alerts and messages follow it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from .alerts import missed_topic, visit_topic
from .config import Config, Home

Entry = TypeVar("Entry")


def renamed_topics(old: Home, new: Home) -> dict[str, str]:
    """A rule is known by its sensors and its deadline, and a visit by its time."""
    rules = _renamed(old.alerts.missed, new.alerts.missed, lambda a, b: (a.sensors, a.by) == (b.sensors, b.by))
    visits = _renamed(old.visits, new.visits, lambda a, b: a.at == b.at)
    return {topic(a): topic(b) for topic, names in ((missed_topic, rules), (visit_topic, visits)) for a, b in names}


def renamed_caregivers(old: Config, new: Config) -> dict[str, str]:
    """A caregiver is known by their first channel."""
    return dict(_renamed(old.notify.caregivers, new.notify.caregivers, lambda a, b: a.channels[0] == b.channels[0]))


def _renamed(
    old: Mapping[str, Entry], new: Mapping[str, Entry], is_same: Callable[[Entry, Entry], bool]
) -> list[tuple[str, str]]:
    """Each name that has gone, with the new one that stands for the same."""
    came, pairs = [name for name in new if name not in old], []
    for gone in (name for name in old if name not in new):
        if successor := next((name for name in came if is_same(old[gone], new[name])), None):
            came.remove(successor)
            pairs.append((gone, successor))
    return pairs
