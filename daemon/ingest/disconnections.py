"""The gap for a break in listening: opened when the break is noticed, and narrowed once history has been read."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection

from ...adapters.home_assistant.queries import to_microsecond
from ...adapters.home_assistant.restarts import SPREAD
from ...adapters.home_assistant.stalls import outside
from ...home.clock import MINUTE, TICK
from ...home.events import Gap
from ...home.gap_reasons import BREAKS, NOT_ANSWERING, RESTARTED, WRONG_CLOCK
from ...store.gaps import FAR_FUTURE, read_gaps, remove_gap, save_downtime, save_gap

_RECOVERY = MINUTE  # a Home Assistant that thaws is at work again for about this long before it is reached


@dataclass
class DowntimeEvidence:
    """What Home Assistant shows of the time in which nobody listened."""

    gap: Gap
    reached_at: float
    booted_at: float  # of this machine
    history_from: float | None = None
    restarts: list[float] = field(default_factory=list)
    stalls: list[Gap] = field(default_factory=list)
    _signs: list[float] = field(default_factory=list)

    def note_signs_of_life(self, times: Sequence[float]) -> None:
        """Takes sorted times at which Home Assistant was at work, and keeps those that could begin a gap."""
        marks = [*(restart - SPREAD for restart in self.restarts), self.booted_at, self.reached_at - _RECOVERY]
        places = {len(times), *(bisect_left(times, mark) for mark in marks)}
        self._signs += [times[place - 1] for place in places if place]

    def unseen(self, known_restarts: Sequence[float]) -> Iterator[Gap]:
        """The time that Home Assistant did not see either. Some of the gaps may be empty."""
        gap = self.gap
        if gap.reason == WRONG_CLOCK or self.history_from is None:
            yield gap._replace(end=self.reached_at)
            return
        yield gap._replace(end=self.history_from)
        start = max(gap.start, self.history_from)
        if gap.reason == NOT_ANSWERING:  # a frozen Home Assistant leaves the same history as a silent home
            yield Gap(self._last_sign(start, self.reached_at - _RECOVERY), self.reached_at, gap.reason)
        elif self.booted_at > start:  # so does one that came back from a power cut with its clock not yet set
            yield Gap(self._last_sign(start, self.booted_at), self.booted_at, gap.reason)
        for restart in set(self.restarts).difference(known_restarts):
            earliest = start if restart > start else self.history_from  # a first run reads back past its own start
            yield Gap(self._last_sign(earliest, restart - SPREAD), restart, RESTARTED)

    def _last_sign(self, earliest: float, before: float) -> float:
        return max([earliest, *(time for time in self._signs if time < before)])


def begin_break(connection: Connection, start: float, reason: str) -> Gap:
    """One that is open goes on. A wrong clock replaces its reason, since then history cannot vouch for the time."""
    lasting = read_gaps(connection, FAR_FUTURE, FAR_FUTURE)
    gap = next((gap for gap in lasting if gap.reason in BREAKS), Gap(to_microsecond(start), None, reason))
    if reason == WRONG_CLOCK != gap.reason:
        remove_gap(connection, gap)
        gap = gap._replace(reason=reason)
    save_gap(connection, gap)
    return gap


def end_break(connection: Connection, evidence: DowntimeEvidence) -> None:
    remove_gap(connection, evidence.gap)
    if evidence.reached_at - evidence.gap.start >= TICK:  # a shorter break holds no alert back
        save_downtime(connection, evidence.gap._replace(end=evidence.reached_at))
    for gap in evidence.unseen(known_restarts(connection, evidence.history_from or evidence.reached_at)):
        if gap.end is not None and gap.start < gap.end:
            save_gap(connection, gap)
    for stall in evidence.stalls:  # a restart that cured it has a gap of its own
        for gap in outside(stall, read_gaps(connection, stall.start, stall.end or FAR_FUTURE)):
            save_gap(connection, gap)


def known_restarts(connection: Connection, since: float) -> list[float]:
    return [gap.end for gap in read_gaps(connection, since, FAR_FUTURE) if gap.reason == RESTARTED and gap.end]
