"""Runs the rules for whoever is at home: while one resident is away, the others are a household of their own.

The smaller household's silences and outings are not the whole one's, so it has new rules, which learn afresh. The
whole household's rules rest meanwhile, and keep what they had learned.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ...home.absences import marked_away
from ...home.alerts import Resolution
from ...home.clock import TICK
from ...home.config import Home
from ...occupancy.state import Occupancy
from ..detector import Finding, Observation
from .missing_resident import TOPIC as ONE_IS_MISSING
from .rule import Rule
from .rule_runner import RuleRunner


class HouseholdRunner(RuleRunner):
    def __init__(self, home: Home, of_the_house: list[Rule], of_people: Callable[[Home], list[Rule]]) -> None:
        """The rules `of_the_house` do not depend on who lives in it."""
        self._home, self._of_the_house, self._of_people = home, of_the_house, of_people
        self._whole = of_people(home)
        super().__init__([*of_the_house, *self._whole])
        self._absent: tuple[str, ...] = ()
        self._smaller: RuleRunner | None = None

    def watch(self, observation: Observation) -> Iterator[Finding]:
        if observation.occupancy.absent != self._absent:
            yield from self._regroup(observation.occupancy)
        yield from self._smaller.watch(observation) if self._smaller else super().watch(observation)

    def _regroup(self, state: Occupancy) -> Iterator[Resolution]:
        gone = [key for key in state.absent if key not in self._absent]
        leaving = [
            episode for rule in (self._smaller or self).rules[len(self._of_the_house) :] for episode in rule.episodes
        ]
        standing = {episode.topic: episode.urgent for episode in leaving if episode.open}
        for episode in leaving:
            episode.open = episode.urgent = False
            yield Resolution(state.time(0), f"check_in:{episode.topic}", "Called off, since the household has changed.")
        self._absent, self._smaller = state.absent, None
        if state.absent:
            self._smaller = RuleRunner([*self._of_the_house, *self._of_people(self._home.without(state.absent))])
        else:
            self._wake(state)
        for topic, is_urgent in standing.items():
            if gone and topic == ONE_IS_MISSING and not is_urgent:
                yield Resolution(state.time(0), topic, marked_away(self._home, gone))
            else:
                episode = (self._smaller or self).episode(topic)
                episode.open, episode.urgent = True, is_urgent

    def _wake(self, state: Occupancy) -> None:
        """One tick of an empty home sets the timers back, as a holiday does."""
        first, yes = state.between(state.frame.start, state.frame.start + TICK), np.ones(1, bool)
        for rule in self._whole:
            list(rule.check(replace(first, away=yes, empty=yes, watched=~yes)))
