"""How each sensor really reports, which the config only guesses: is its level to be believed, and which way round?

Frames are put right here, so that nothing after has to know. Only a mat with no level is another thing than the config
says, since it no longer shows anyone lying still: the home is then described anew, with `reports: pulse` for it.
"""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.alerts import SensorProfile
from ..home.clock import DAY, HOUR, TICK
from ..home.config import Home
from ..home.day_parts import SMALL_HOURS, WAKING_HOURS
from ..home.frame import Edges, Frame
from .background import Background
from .by_sensor import BySensor
from .roles import Mask, Roles

KEPT = 0.98  # of the evidence, from one review to the next: it halves in two and a half weeks
# A mat that is clear and then pressed again, with nobody seen elsewhere in between, has lost sight of its occupant.
DROPOUT, LONGEST_LIE = HOUR, 2 * HOUR  # the longest such gap, and the most that one spell counts for
DROPOUT_SHARE, LEAST_DROPOUTS = 0.5, 2 * HOUR  # of its time on; and in all
# A sensor sticks when it stays on for far longer than it usually does. Once may be real, so it takes more.
STUCK_AFTER, STUCK_RATIO, STUCK_MAT = HOUR, 200, 18 * HOUR
STICKINGS, FEWEST_SPELLS, RECENT_SPELLS = 1.5, 5, 100
MOSTLY = 0.85  # no thing is in use for this share of the time
SETTLED_IN = 2 * DAY  # of watching, before that is judged
BENEFIT_OF_DOUBT = 0.5  # a finding stands until its evidence has fallen to this share of what it took


class Findings(NamedTuple):
    """The sensors that report in another way than the config says, by their positions in it."""

    edges_only: tuple[int, ...] = ()
    inverted: tuple[int, ...] = ()

    def differences(self, other: Findings) -> list[int]:
        """The sensors that the two read differently."""
        return sorted({sensor for own, others in zip(self, other, strict=True) for sensor in {*own} ^ {*others}})


AS_CONFIGURED = Findings()


class Wiring:
    """It is given frames as the config would have them."""

    def __init__(self, home: Home, findings: Findings = AS_CONFIGURED) -> None:
        self._configured = home
        roles = self._roles = Roles(home)
        # Inner doors, televisions and phones stay on for hours by right.
        self._judged = roles.stateful & roles.telling & ~(roles.doors | (roles.objects == "tv"))
        # (sensors, sensors): the first shows someone in another room than that of the second.
        self._apart = ~roles.same_room & roles.activity[:, None]
        # With these, staying on is what an alert has to tell.
        self._may_be_left = roles.exits | ~roles.motion & (roles.objects == "fridge")
        self._edges_only, self._inverted = (np.isin(np.arange(len(roles.exits)), found) for found in findings)
        self.home, self._described_by = self._described(), self.findings
        self._last_edge, self._is_on = np.full(len(roles.exits), -np.inf), np.zeros(len(roles.exits), bool)
        self._stuck_after = np.where(roles.mats, STUCK_MAT, STUCK_AFTER)
        self._spells: list[deque[float]] = [deque(maxlen=RECENT_SPELLS) for _ in roles.exits]  # the latest times on
        self._counted_stuck = np.zeros(len(roles.exits), bool)  # the spell under way
        self._dropouts, self._lying, self._stickings, self._breaks = np.zeros((4, len(roles.exits)))
        # For all hours, the small hours, waking hours, and while another room is in use: ticks seen, and ticks on.
        self._seen, self._on = np.zeros((2, 4, len(roles.exits)))

    @property
    def is_in_question(self) -> bool:
        return bool(self._judged.any())

    @property
    def findings(self) -> Findings:
        return Findings(*(tuple(found.nonzero()[0].tolist()) for found in (self._edges_only, self._inverted)))

    def profiles(self, background: Background) -> dict[str, SensorProfile]:
        """All that has been learned of each sensor."""
        keys = list(self.home.sensors)
        twins = [keys[twin] if twin >= 0 else None for twin in background.twin_of]
        columns = (self._edges_only, self._inverted, background.per_hour.round(2), background.schedule.sum(axis=0))
        return dict(zip(keys, map(SensorProfile, *(column.tolist() for column in columns), twins), strict=True))

    def as_learned(self, frame: Frame) -> Frame:
        inverted, edges_only = self._inverted, self._edges_only
        if not (inverted | edges_only).any():
            return frame
        pulse = edges_only & self._roles.mats
        has_level = ~edges_only | ~pulse & (frame.rises + frame.falls > 0)
        edges = Edges(frame.edges.time, frame.edges.sensor, frame.edges.on ^ inverted[frame.edges.sensor])
        return replace(
            frame,
            edges=edges[edges.on | ~pulse[edges.sensor]],
            rises=np.where(inverted, frame.falls, frame.rises),
            falls=np.where(inverted, frame.rises, frame.falls) * ~pulse,
            held=np.where(inverted, (1 - frame.held) * frame.available, frame.held) * has_level,
            level=np.where(inverted, ~frame.level & frame.available, frame.level) & has_level,
        )

    def review(self, frame: Frame) -> bool:
        """Learns from the time since the last review. Returns whether `home` has changed."""
        for tally in (self._dropouts, self._lying, self._stickings, self._breaks, self._seen, self._on):
            tally *= KEPT
        self._count_spells(frame)
        self._count_levels(frame)
        self._inverted = self._is_inverted() & self._judged
        self._edges_only = self._has_no_level() & self._judged & ~self._inverted & ~self._may_be_left
        if self.findings == self._described_by:
            return False
        before, self.home, self._described_by = self.home, self._described(), self.findings
        return self.home != before

    def recheck_inversion(self, frame: Frame) -> None:
        """For a stretch of the past, since when a sensor may have been rewired. A short one changes nothing."""
        self._count_spells(frame)
        self._count_levels(frame)
        self._inverted = np.where(self._has_settled, self._is_inverted() & self._judged, self._inverted)
        self._inverted &= ~self._edges_only

    def _described(self) -> Home:
        sensors = dict(self._configured.sensors)
        for column, (key, sensor) in enumerate(sensors.items()):
            if self._roles.mats[column] and (self._edges_only[column] or self._inverted[column]):
                finding = {"inverted": not sensor.inverted} if self._inverted[column] else {"reports": "pulse"}
                sensors[key] = sensor.model_copy(update=finding)
        return self._configured.model_copy(update={"sensors": sensors})

    def _has_no_level(self) -> Mask:
        needed = np.where(self._edges_only, BENEFIT_OF_DOUBT, 1)
        drops_out = self._dropouts >= needed * np.maximum(DROPOUT_SHARE * self._lying, LEAST_DROPOUTS)
        # A motion sensor that is nearly always on may be inverted, or watch someone in bed. Its edges serve for both.
        always_on = self._roles.motion & (self._share[0] > np.where(self._edges_only, 0.5, MOSTLY)) & self._has_settled
        return drops_out & self._roles.mats | (self._stickings >= needed * STICKINGS) | always_on

    def _is_inverted(self) -> Mask:
        roles, (always, at_night, by_day, beside_others) = self._roles, self._share
        mostly = np.where(self._inverted, 0.5, MOSTLY)
        bed = (at_night < 1 - mostly * MOSTLY) & (by_day > mostly * MOSTLY)
        # Someone may all but live in their chair, but they cannot sit in it while they are in another room.
        seat = (always > 0.5) & (beside_others > mostly) & (at_night > mostly) & roles.lives_alone
        thing = (always > mostly) & ~roles.motion & ~roles.appliances
        return np.where(roles.beds, bed, np.where(roles.seats, seat, thing)) & self._has_settled

    @property
    def _share(self) -> NDArray[np.float64]:
        return self._on / np.maximum(self._seen, 1)

    @property
    def _has_settled(self) -> Mask:
        """It has been watched for long enough, and is not simply stuck."""
        return (self._seen[0] * TICK >= SETTLED_IN) & (self._breaks >= 2)

    def _count_levels(self, frame: Frame) -> None:
        clock, heard = frame.time_of_day, (self._last_edge > -np.inf) & frame.available
        elsewhere = (self._apart.T.astype(np.float32) @ (frame.rises > 0).T > 0).T
        hours = np.array([np.ones(len(frame)), SMALL_HOURS.holds(clock), WAKING_HOURS.holds(clock)], np.float32)
        for tally, counted in ((self._seen, heard), (self._on, heard & frame.level)):
            tally[:3] += hours @ counted.astype(np.float32)
            tally[3] += hours[0] @ (counted & elsewhere).astype(np.float32)

    def _count_spells(self, frame: Frame) -> None:
        grouped = BySensor(frame.edges.sensor, self._judged[frame.edges.sensor])
        edges, mats = frame.edges[grouped.rows], self._roles.mats
        since, was_on = grouped.previous(edges.time, self._last_edge), grouped.previous(edges.on, self._is_on)
        lengths, spells, gaps = edges.time - since, was_on & ~edges.on, edges.on & ~was_on
        self._breaks += np.bincount(edges.sensor, gaps & (lengths < DAY), len(mats))
        self._lying += mats * np.bincount(edges.sensor, np.minimum(lengths, LONGEST_LIE) * spells, len(mats))
        rises = frame.edges[frame.edges.on]
        for mat, own in grouped.among(gaps & mats[edges.sensor] & (lengths < DROPOUT) & (since > frame.start)):
            others = rises.time[self._apart[:, mat][rises.sensor]]
            alone = others.searchsorted(since[own]) == others.searchsorted(edges.time[own])
            self._dropouts[mat] += lengths[own[alone]].sum()
        for sensor, own in grouped.among(spells):
            self._spells[sensor].extend(lengths[own[-RECENT_SPELLS:]].tolist())
        long = spells & (lengths > self._stuck_after[edges.sensor])
        self._count_stickings(frame, edges.sensor[long], lengths[long])

    def _count_stickings(self, frame: Frame, sensors: NDArray[np.intp], spells: NDArray[np.float64]) -> None:
        """From the few spells that were long enough to be in question, and those under way."""
        under_way = np.where(self._is_on, frame.end - self._last_edge, 0)
        counted, self._counted_stuck = self._counted_stuck, np.zeros_like(self._counted_stuck)
        for sensor in {*sensors.tolist(), *(under_way > self._stuck_after).nonzero()[0].tolist()}:
            if len(self._spells[sensor]) < FEWEST_SPELLS:
                continue
            limit = self._stuck_after[sensor]
            if not self._roles.mats[sensor]:
                limit = max(limit, STUCK_RATIO * median(self._spells[sensor]))
            lasting = self._counted_stuck[sensor] = under_way[sensor] > limit and frame.available[:, sensor].all()
            ended = np.count_nonzero(spells[sensors == sensor] > limit)
            self._stickings[sensor] += max(ended + int(lasting) - int(counted[sensor]), 0)
