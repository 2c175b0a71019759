"""Runs the minute-by-minute rules over one reading of the signs of life, and passes caregivers' answers to them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from ...home.alerts import CLOSING, Alert, Answer, Resolution
from ...home.clock import HOUR, TICK, local, tick_after, tick_floor
from ...home.config import Home
from ...home.stopwatch import Latest, Previous
from ...occupancy.head_count import Headcount
from ...occupancy.signs_of_life import Signs
from ...sensors.roles import Senses
from ..detector import Detector, Finding, Observation
from .rule import Episode, Rule, Scene

HOMECOMING = 6 * HOUR  # a door opened after this much stillness, in a home marked as empty, may be someone back early


class RuleRunner(Detector):
    def __init__(self, home: Home, senses: Senses, rules: Sequence[Rule]) -> None:
        self._zone, self._scenes, self.rules = home.zone, Scenes(home, senses), list(rules)
        self._day: date | None = None

    def watch(self, observation: Observation) -> Iterator[Finding]:
        """A rule that throws does not stop the others: its error is raised once they have all spoken."""
        frame, errors = observation.frame, []
        answers = [answer for answer in observation.answers if answer.kind in CLOSING]
        today = local(frame.start, self._zone).date()
        new_day, self._day = self._day is not None and today > self._day, max(today, self._day or today)
        cuts = {tick_floor(news.time) for news in (*answers, *observation.standing)}
        for start, end in pairwise(sorted({frame.start, frame.end, *cuts})):
            scene = self._scenes.cut(observation, start, end)
            yield from (self._take_over(alert) for alert in observation.standing if start <= alert.time < end)
            for rule in self.rules:
                try:
                    if new_day and start == frame.start:
                        rule.close_day()
                    yield from _answered(rule, [answer for answer in answers if start <= answer.time < end])
                    yield from rule.check(scene)
                except Exception as error:
                    errors.append(error)
        if errors:
            raise errors[0]

    def _take_over(self, alert: Alert) -> Alert:
        """An urgent alert stands until its all-clear, even if the rules as they now are would not have raised it."""
        episode = next((each for rule in self.rules for each in rule.episodes if each.topic == alert.topic), None)
        if episode is None:
            self.rules.append(_Unwatched(episode := Episode(alert.topic)))
        episode.open = episode.urgent = True
        return alert


class _Unwatched(Rule):
    """For an alert about a room or a sensor that the config has since lost. Only an answer can end it."""

    def __init__(self, episode: Episode) -> None:
        self.episodes = [episode]

    def check(self, scene: Scene) -> Iterator[Alert | Resolution]:
        return iter(())


class Scenes:
    def __init__(self, home: Home, senses: Senses) -> None:
        self._signs, self._headcount = Signs(senses), Headcount(home, senses)
        self._sign_before, self._last_return, self._last_unmarked = Previous(), Latest(), Latest()

    def cut(self, observation: Observation, start: int, end: int) -> Scene:
        """The next ticks, from `start` to `end`."""
        frame = observation.frame.between(start, end)
        rows = slice(*((moment - observation.frame.start) // TICK for moment in (start, end)))
        faults = [change for change in observation.faults if start < change.time <= end]
        life, away = self._signs.read(frame), observation.away[rows]
        came_back = life.last_exit > self._sign_before.run(life.last_sign) + HOMECOMING
        empty = away & (self._last_return.run(frame.ends, came_back) <= self._last_unmarked.run(frame.ends, ~away))
        paused = np.broadcast_to(observation.paused, len(observation.frame))[rows]
        return Scene(
            frame, life, self._headcount.read(frame, life), faults, away, empty, observation.visitors[rows], paused
        )


def _answered(rule: Rule, answers: Sequence[Answer]) -> Iterator[Resolution]:
    """Either answer closes the alert. The episode itself stays open, so that nothing more is said of it."""
    for answer in answers:
        for episode in rule.episodes:
            if episode.topic == answer.topic and episode.ended_at <= (answer.raised_at or answer.time):
                episode.urgent = False
                if answer.kind == "new_normal":
                    rule.accept(episode)
                elif answer.until:
                    episode.excuse(answer.until)
                yield Resolution(tick_after(answer.time), episode.topic, CLOSING[answer.kind])
