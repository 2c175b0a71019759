"""Runs the minute-by-minute rules, and passes caregivers' answers to them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...home.alerts import CLOSING, Alert, Answer, Resolution
from ...home.clock import tick_after, tick_floor
from ...occupancy.state import Occupancy
from ..detector import Detector, Finding, Observation
from .rule import Episode, Rule


class RuleRunner(Detector):
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = list(rules)

    def watch(self, observation: Observation) -> Iterator[Finding]:
        """A rule that throws does not stop the others: its error is raised once they have all spoken."""
        frame, errors = observation.occupancy.frame, []
        answers = [answer for answer in observation.answers if answer.kind in CLOSING]
        cuts = {tick_floor(news.time) for news in (*answers, *observation.standing)}
        for start, end in pairwise(sorted({frame.start, frame.end, *cuts})):
            state = observation.occupancy.between(start, end)
            yield from (self._take_over(alert) for alert in observation.standing if start <= alert.time < end)
            checked: list[Rule] = []
            for rule in self.rules:
                try:
                    if state.begins_day:
                        rule.close_day()
                    yield from _answered(rule, [answer for answer in answers if start <= answer.time < end])
                    for check_in in rule.check_ins:
                        check_in.hear([a for a in observation.answers if start <= a.time < end], observation.live_since)
                    yield from (_remarked(finding, checked) for finding in rule.check(state))
                    checked.append(rule)
                except Exception as error:
                    errors.append(error)
        if errors:
            raise errors[0]

    def episode(self, topic: str) -> Episode:
        episode = next((each for rule in self.rules for each in rule.episodes if each.topic == topic), None)
        if episode is None:
            self.rules.append(_Unwatched(episode := Episode(topic)))
        return episode

    def _take_over(self, alert: Alert) -> Alert:
        """An urgent alert stands until its all-clear, even if the rules as they now are would not have raised it."""
        episode = self.episode(alert.topic)
        episode.open = episode.urgent = True
        return alert


class _Unwatched(Rule):
    """For an alert about a room or a sensor that the config has since lost. Only an answer can end it."""

    def __init__(self, episode: Episode) -> None:
        self.episodes = [episode]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        return iter(())


def _remarked(finding: Alert | Resolution, rules: Sequence[Rule]) -> Alert | Resolution:
    if isinstance(finding, Resolution):
        return finding
    return finding._replace(message=finding.message + "".join(rule.remark(finding) for rule in rules))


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
