"""`check_in`: asks for a sign of life, so that a rule can alarm sooner when none comes. It never delays an alarm."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...home.alerts import Alert, Answer, Resolution
from ...home.check_ins import ANSWER_WITHIN, PLAYABLE_FOR, RETRY_AFTER, TRIES
from ...home.clock import DAY, TICK, tick_after
from ...home.config import Home
from ...home.phrases import listed, the_sensor, when
from ...occupancy.event_filter import DOORSTEP
from ...occupancy.state import Occupancy
from ...sensors.roles import Mask

ASSUMED_ANSWER_RATE, ASSUMED_WEIGHT = 0.9, 3  # of someone at home and awake; it counts as this many check-ins
KEPT_A_DAY = 0.97
WORKING_RATE = 0.5  # below it, the lack of an answer is no reason to alarm
WELCOME_A_DAY, MOST_A_DAY, PAUSE_IF_NOT_WORKING = 1 / 3, 3, 7 * DAY


@dataclass
class _Question:
    """A check-in, from its first try until the silence that it is about has ended."""

    asked_at: float
    assumed: bool  # in a replay, where it is taken as played and teaches nothing
    played: list[float] = field(default_factory=list)
    is_open: bool = True
    is_unanswered: bool = False

    @property
    def deadline(self) -> float:
        return self.played[TRIES - 1] + ANSWER_WITHIN if len(self.played) >= TRIES else self.asked_at + PLAYABLE_FOR


class Asking(NamedTuple):
    """What came of some ticks."""

    findings: list[Alert | Resolution]
    unanswered: Mask  # (ticks,): every try was played and nothing has answered since, in a home where asking works
    prompted: Mask  # (ticks,): an answer came to a check-in that was really played
    sentences: list[tuple[range, Callable[[int], str]]]

    def in_words(self, row: int) -> str:
        """A sentence to add to an alarm that is raised in this row, or nothing."""
        return next((f" {sentence(row)}" for rows, sentence in self.sentences if row in rows), "")


class CheckIn:
    """A rule lists it in `check_ins`. In a home with no `check_in` it never asks."""

    def __init__(self, home: Home, topic: str, resident: str | None = None) -> None:
        """`topic` is that of the alarm, and `resident` is who is asked."""
        self._home, self.topic, self._resident = home, f"check_in:{topic}", resident
        self._question: _Question | None = None
        self._played: list[Answer] = []
        self._live_since, self._ended_at = np.inf, -np.inf
        self._latest: deque[float] = deque([-np.inf] * MOST_A_DAY, maxlen=MOST_A_DAY)
        self._asked = self._answered = self._ignored = 0.0
        # These two change only as a day closes.
        self.answer_rate = ASSUMED_ANSWER_RATE
        self.reluctance = 1.0  # by how much the price of asking has risen, because it has been done so often

    @property
    def works(self) -> bool:
        return self.answer_rate >= WORKING_RATE

    def hear(self, answers: Sequence[Answer], live_since: float) -> None:
        """What was played in the ticks that `follow` is given next."""
        self._played = [answer for answer in answers if answer.kind == "played" and answer.topic == self.topic]
        self._live_since = live_since
        self._forget_stale()

    def follow(self, state: Occupancy, ask: Mask, answered: Mask, words: Callable[[int], str]) -> Asking:
        """Says the `words` for the first row in which to `ask`, and no more until it has been `answered`.

        To come before an alarm, `ask` must hold `ASKING_TIME` ahead of it. The rule chooses whom it may wake.
        """
        asking = Asking([], np.zeros(len(ask), bool), np.zeros(len(ask), bool), [])
        if self._home.check_in is None:
            return asking
        ask, row = ask & ~answered & state.watched & ~state.life.out, 0
        while row < len(ask):
            if self._question is None:
                row = self._begin(state, row, ask, words, asking)
            elif self._question.is_open:
                row = self._await(state, row, self._question, answered, asking)
            else:
                row = self._stand(state, row, self._question, answered, asking)
        return asking

    def close_day(self) -> None:
        answered = self._answered + ASSUMED_ANSWER_RATE * ASSUMED_WEIGHT
        self.answer_rate = answered / (self._answered + self._ignored + ASSUMED_WEIGHT)
        self.reluctance = max(1, self._asked * (1 - KEPT_A_DAY) / WELCOME_A_DAY) ** 4
        self._asked, self._answered, self._ignored = (
            KEPT_A_DAY * count for count in (self._asked, self._answered, self._ignored)
        )

    def _begin(self, state: Occupancy, row: int, ask: Mask, words: Callable[[int], str], asking: Asking) -> int:
        """One that was played counts even if, with what is known now, it would not have been asked."""
        not_before = self._latest[0] + DAY if self.works else self._latest[-1] + PAUSE_IF_NOT_WORKING
        first = _first(ask & (state.frame.ends >= not_before), row)
        self._forget_stale()
        if self._played and (heard := max(row, _row_of(state, self._played[0].time))) <= first:
            first, row = heard, heard
            self._question = _Question(self._played[0].raised_at or self._played[0].time, assumed=False)
        elif first < len(ask):
            now, row = state.time(first), first + 1
            assumed = now <= self._live_since
            self._question = _Question(now, assumed, [now + RETRY_AFTER * n for n in range(TRIES * assumed)])
        else:
            return first
        self._latest.append(self._question.asked_at)
        self._asked += 1
        asking.findings.append(Alert(state.time(first), self.topic, "check_in", "info", words(first), self._resident))
        return row

    def _forget_stale(self) -> None:
        """A try may be played just as its check-in ends. It says nothing of the next."""
        self._played = [one for one in self._played if (one.raised_at or one.time) > self._ended_at]

    def _await(self, state: Occupancy, row: int, question: _Question, answered: Mask, asking: Asking) -> int:
        now = state.time(row)
        while self._played and self._played[0].time < now:
            question.played.append(self._played.pop(0).time)
        if answered[row]:
            asking.prompted[row] = bool(question.played) and not question.assumed
            self._answered += bool(asking.prompted[row])
            self._question, self._ended_at = None, now
            ending = self._answer_in_words(state, row, question)
        elif not state.watched[row] or state.life.out[row]:
            self._question, self._ended_at = None, now
            ending = "Called off, since an answer could not have been seen."
        elif now >= question.deadline:
            question.is_open, question.is_unanswered = False, len(question.played) >= TRIES
            asking.findings.append(Resolution(now, self.topic, self._lapse_in_words(question, now)))
            return row
        else:
            return row + 1
        asking.findings.append(Resolution(now, self.topic, ending))
        return row + 1

    def _stand(self, state: Occupancy, row: int, question: _Question, answered: Mask, asking: Asking) -> int:
        """Someone who then stirs indoors was there to hear it. Someone who comes in by the door was not."""
        end, life = _first(answered | state.empty, row), state.life
        holds = state.frame.ends[row:end] <= (self._live_since if question.assumed else np.inf)
        asking.unanswered[row:end] = holds & question.is_unanswered & self.works
        asking.sentences.append((range(row, end), lambda at: self._lapse_in_words(question, state.time(at))))
        if end < len(answered):
            was_in = answered[end] and life.last_exit[end] < life.last_sign[end] - DOORSTEP
            self._ignored += bool(question.is_unanswered and was_in and not question.assumed)
            self._question, self._ended_at = None, state.time(end)
        return end + 1

    def _answer_in_words(self, state: Occupancy, row: int, question: _Question) -> str:
        home, life = self._home, state.life
        opening = "Answered" if question.played and not question.assumed else "No longer needed"
        if not life.alive[row]:
            return f"{opening}."
        sensor = the_sensor(home, list(home.sensors)[life.last_sensor[row]])
        return f"{opening}: {sensor} fired at {when(home, float(life.last_sign[row]), state.time(row))}."

    def _lapse_in_words(self, question: _Question, now: float) -> str:
        home = self._home
        if not question.is_unanswered:
            return f"A check-in could not be played{' a second time' if question.played else ''}."
        who = home.resident_name(self._resident) if self._resident else "They"
        times = listed([when(home, time, now) for time in question.played[:TRIES]])
        return f"{who} did not respond to a check-in at {times}{' (in a replay, none is played)' * question.assumed}."


def _first(mask: Mask, row: int) -> int:
    """The first row from this one in which it holds, or else the number of rows."""
    rows = np.flatnonzero(mask[row:])
    return row + int(rows[0]) if len(rows) else len(mask)


def _row_of(state: Occupancy, moment: float) -> int:
    return (tick_after(moment) - state.frame.start) // TICK - 1
