"""The stored past as frames, for training and for other work outside the pipeline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from ..home.activities import Label
from ..home.clock import DAY, next_review, tick_floor
from ..home.config import Home
from ..home.frame import Frame
from ..recognition.supervised.training_days import ReplayedStretch, TrainingDay
from ..sensors.recording import StretchJudge, as_learned
from ..sensors.sampler import Sampler
from ..sensors.wiring import Findings
from ..store.events import first_event_time, read_events
from ..store.gaps import read_gaps

# These bound the time and memory of a fit, however many labels a home gathers.
RECENT_DAYS = 60
DROPPED_TOGETHER = 7  # of the oldest days, so that on most nights a stretch begins where it did
RARE_DAYS = 20
RARE_EXAMPLES = 5


def read_frame(connection: Connection, home: Home, start: int, end: int) -> Frame:
    """The ticks from `start` to `end`, with the sensors' wiring and health judged from that time alone."""
    return as_learned(home, [sample_frame(connection, home, start, end)]).frames[0]


def sample_frame(connection: Connection, home: Home, start: int, end: int) -> Frame:
    """The ticks from `start` to `end`, with the sensors read as the config says."""
    return Sampler(home).sample(read_events(connection, start, end), read_gaps(connection, start, end), start, end)


def choose_labels(labels: Sequence[Label]) -> list[Label]:
    """Those of the newest labelled days, and of older days that hold an activity which has been rare since."""
    by_day: dict[float, list[Label]] = {}
    for label in labels:
        by_day.setdefault(label.start // DAY, []).append(label)
    chosen: list[list[Label]] = []
    examples: Counter[str] = Counter()
    recent = RECENT_DAYS - (RECENT_DAYS - len(by_day)) % DROPPED_TOGETHER * (len(by_day) > RECENT_DAYS)
    for day in sorted(by_day, reverse=True):
        has_rare = any(examples[label.activity] < RARE_EXAMPLES for label in by_day[day])
        if len(chosen) < recent + RARE_DAYS * has_rare:
            chosen.append(by_day[day])
            examples.update(label.activity for label in by_day[day])
    return [label for day in reversed(chosen) for label in day]


def frames_around(connection: Connection, home: Home, labels: Sequence[Label], cutoff: int) -> list[Frame]:
    return [sample_frame(connection, home, *stretch) for stretch in _stretches(connection, home, labels, cutoff)]


class ReplayedPast:
    """The days to learn from. A stretch that has only grown since the last fit is carried on, not replayed again.

    That changes no result, but it must be thrown away when stored inputs change.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._stretches: dict[tuple[int, Findings], _Stretch] = {}

    def read(self, connection: Connection, labels: Sequence[Label], cutoff: int, findings: Findings) -> None:
        """Takes in what is new of the time around these labels, and drops the rest."""
        before, self._stretches = self._stretches, {}
        for start, end in _stretches(connection, self._home, labels, cutoff):
            stretch = before.get((start, findings))
            if stretch is None or stretch.end > end:
                stretch = _Stretch(self._home, findings, start)
            stretch.read(connection, end)
            self._stretches[start, findings] = stretch

    def days(self) -> list[TrainingDay]:
        """This is the slow part, so it needs no open transaction."""
        return [day for stretch in self._stretches.values() for day in stretch.days()]


class _Stretch:
    def __init__(self, home: Home, findings: Findings, start: int) -> None:
        self.end = self._replayed_until = start
        self._home, self._findings, self._sampler = home, findings, Sampler(home)
        self._sampled: list[Frame] = []
        self._stages: tuple[StretchJudge, ReplayedStretch] | None = None

    def read(self, connection: Connection, end: int) -> None:
        if end > self.end:
            time = self.end, end
            frame = self._sampler.sample(read_events(connection, *time), read_gaps(connection, *time), *time)
            self._sampled, self.end = [Frame.join([*self._sampled, frame])], end

    def days(self) -> Iterator[TrainingDay]:
        (whole,) = self._sampled
        judge = StretchJudge(self._home, self._findings, whole)
        if self._stages is None or self._stages[0].wiring.findings != judge.wiring.findings:
            self._stages, self._replayed_until = (judge, ReplayedStretch(judge.wiring.home)), whole.start
        judge, replayed = self._stages
        if self._replayed_until < self.end:
            replayed.extend(judge.judge(whole.between(self._replayed_until, self.end)))
            self._replayed_until = self.end
        return replayed.days()


def _stretches(connection: Connection, home: Home, labels: Sequence[Label], cutoff: int) -> list[list[int]]:
    """They cover the labels, each with a day before it to warm up, and end at a review some hours after."""
    first = first_event_time(connection)
    stretches: list[list[int]] = []
    for label in labels if first is not None else ():
        start = tick_floor(max(label.start - DAY, first or 0))
        end = min(next_review(label.end + DAY / 8, home.zone), tick_floor(cutoff))
        if stretches and start <= stretches[-1][1]:
            stretches[-1][1] = max(end, stretches[-1][1])
        elif start < end:
            stretches.append([start, end])
    return stretches
