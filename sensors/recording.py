"""Frames for stretches of the past, for work outside the pipeline."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..home.clock import cut_at_reviews
from ..home.config import Home
from ..home.events import Events, Gap
from ..home.frame import Frame
from .monitor import Monitor
from .sampler import Sampler
from .wiring import Findings, Wiring


class JudgedPast(NamedTuple):
    """The past as the pipeline would see it, if it went over it again with these findings."""

    home: Home  # as they describe it
    findings: Findings
    frames: list[Frame]


def as_learned(home: Home, frames: Sequence[Frame], findings: Findings | None = None) -> JudgedPast:
    """`frames` are separate stretches in time order, read as the config says. Each one's health is judged afresh.

    Without `findings`, they are those that a pipeline would have come to by the end of these frames.
    """
    findings = _findings_in(home, frames) if findings is None else findings
    judged = [StretchJudge(home, findings, frame).judge(frame) for frame in frames]
    return JudgedPast(Wiring(home, findings).home, findings, judged)


class StretchJudge:
    """Judges one stretch of the past, whole or in parts that follow one another."""

    def __init__(self, home: Home, findings: Findings, whole: Frame) -> None:
        self.wiring = Wiring(home, findings)
        self._monitor = Monitor(self.wiring.home)
        self.wiring.recheck_inversion(whole)

    def judge(self, part: Frame) -> Frame:
        return self._monitor.judge(self.wiring.as_learned(replace(part, trusted=part.available)))[0]


def _findings_in(home: Home, frames: Sequence[Frame]) -> Findings:
    wiring = Wiring(home)
    for frame in frames:
        for stretch in cut_at_reviews(frame.start, frame.end, home.zone):
            wiring.review(frame.between(*stretch))
    return wiring.findings


def judged_frames(home: Home, events: Events, gaps: Sequence[Gap], start: int, end: int) -> Iterator[Frame]:
    """From the tick `start` to the tick `end`, cut at each review, with the sensors read as the config says."""
    sampler, monitor = Sampler(home), Monitor(home)
    for stretch in cut_at_reviews(start, end, home.zone):
        yield monitor.judge(sampler.sample(events, gaps, *stretch))[0]
