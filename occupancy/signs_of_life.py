"""Signs of life: the changes of a sensor that only a person would cause, and whether the last of them led outdoors."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, MINUTE, TICK
from ..home.frame import Edges, Frame
from ..home.outages import is_unseen
from ..home.stopwatch import Latest, Previous, carry_on
from ..sensors.roles import Mask, Roles, all_of, any_of, held
from .event_filter import DOORSTEP, EventFilter

TAG_LEAD = 15 * MINUTE  # a phone is reported away no sooner than this before the last sign of someone leaving
BORNE_OUT = 10 * MINUTE  # someone who is up and about gives further signs within this time
# The rates at which the background may pass for a person, and for one so surely that an alert is called off.
FALSE_SIGNS, FALSE_ALL_CLEARS = 1 / (50 * HOUR), 1 / (10_000 * HOUR)
FEWEST_TO_VARY = 3  # in a home with fewer sensors, one may well be alone in speaking


class SignsOfLife(NamedTuple):
    """What is known as each tick ends. Times are -inf until there has been such a sign."""

    signs: Mask  # (ticks, sensors)
    latest: NDArray[np.float64]  # (ticks, sensors): when each last gave a sign
    stirs: NDArray[np.float64]  # (ticks, sensors): the same, but with what may have been a pet or a stray trigger
    alive: Mask  # (ticks,): some sensor gave a sign
    credible: Mask  # (ticks,): whatever fired in it is more than the sensors do by themselves
    confirmed: Mask  # (ticks,): a sign that others bear out, so that it is no sensor's glitch
    varied: Mask  # (ticks,): a stir came from another sensor than the one before it
    last_sensor: NDArray[np.intp]  # (ticks,): which gave the latest sign, or -1
    last_sign: NDArray[np.float64]  # (ticks,)
    last_exit: NDArray[np.float64]  # (ticks,)
    arrived: Mask  # (ticks,): the latest use of an outer door followed stillness indoors
    out: Mask  # (ticks,): the latest signs were those of going out, and nothing showed that anyone stayed
    unseen: Mask  # (ticks,): too few sensors are available for silence to mean anything
    distrusted: Mask  # (ticks,): enough are available, but too few are believed for this time to teach anything

    def last_of(self, sensors: Mask) -> NDArray[np.float64]:
        return np.maximum.reduce(self.latest.T.compress(sensors, 0), initial=-np.inf)

    def last_stir(self, sensors: Mask) -> NDArray[np.float64]:
        return np.maximum.reduce(self.stirs.T.compress(sensors, 0), initial=-np.inf)


class SignReader:
    def __init__(self, roles: Roles) -> None:
        self._roles, self._filter = roles, EventFilter(roles)
        self._latest, self._stirs = (np.full(len(roles.exits), -np.inf) for _ in range(2))
        self._last_sensor, self._went, self._last_tag_left = -1, False, Latest()
        self._recent_weights = np.zeros(BORNE_OUT // TICK, np.int64)
        self._sign_before = Previous()

    def read(self, frame: Frame) -> SignsOfLife:
        roles = self._roles
        (stirring,) = roles.stirring(frame).nonzero()
        rows = frame.edge_ticks[stirring]
        evidence = self._weigh(frame, rows, frame.edges.sensor[stirring])
        credible = np.ones(len(frame), bool)
        credible[rows] = believable = evidence[rows] >= -np.log(FALSE_SIGNS * BORNE_OUT)
        edges, rows = frame.edges[stirring[believable]], rows[believable]
        handovers = rows[edges.sensor != np.concatenate([[self._filter.previous_stir[1]], edges.sensor])[:-1]]
        is_sign, arrived_at = self._filter.apply(frame, edges, rows)
        latest = stirs = _latest(self._stirs, edges, rows, len(frame))
        if not is_sign.all() or (self._latest != self._stirs).any():
            edges, rows = edges[is_sign], rows[is_sign]
            latest = _latest(self._latest, edges, rows, len(frame))
        self._latest, self._stirs = latest[:, -1].copy(), stirs[:, -1].copy()
        signs = np.zeros_like(frame.level)
        signs[rows, edges.sensor] = True

        sensor = np.concatenate([[self._last_sensor], edges.sensor])
        self._last_sensor = int(sensor[-1])
        counts = np.bincount(rows, minlength=len(frame))
        newest = counts.cumsum()  # 0 until this frame has a sign
        last_exit = latest[roles.exits].max(axis=0, initial=-np.inf)
        last_indoors = latest[~roles.exits].max(axis=0, initial=-np.inf)
        last_sign = np.maximum(last_exit, last_indoors)

        # Mats are read as the last sign is given: doubting one later does not take its occupant out of the house.
        went = (last_indoors < last_exit + DOORSTEP) & (last_indoors < arrived_at) & ~held(frame, roles.mats)
        # Nobody leaves by a watched door without being seen to go to it, so the door alone changes nothing.
        moot = (went & (arrived_at < np.inf))[rows]
        moot[moot] = (frame.trusted[rows[moot]] & roles.watching[edges.sensor[moot]]).any(axis=1)
        decisive = np.bincount(rows[~moot], minlength=len(frame)) > 0
        went = np.concatenate([[self._went], went[decisive]])[decisive.cumsum()]
        self._went = bool(went[-1])
        return SignsOfLife(
            signs=signs,
            latest=latest.T,  # stored sensor by sensor, which is how it is read
            stirs=stirs.T,
            alive=counts > 0,
            credible=credible,
            confirmed=self._confirmed(frame, signs, latest, stirs)
            & (evidence >= -np.log(FALSE_ALL_CLEARS * BORNE_OUT)),
            varied=np.bincount(handovers, minlength=len(frame)) > 0,
            last_sensor=sensor[newest],
            last_sign=last_sign,
            last_exit=last_exit,
            arrived=arrived_at < np.inf,
            out=went | self._tags_left(frame, last_sign, last_exit),
            unseen=(unseen := is_unseen(frame.available, roles.telling)),
            distrusted=is_unseen(frame.trusted, roles.telling) & ~unseen,
        )

    def _weigh(self, frame: Frame, rows: NDArray[np.intp], sensors: NDArray[np.intp]) -> NDArray[np.float64]:
        """(ticks,): the log of how much likelier the last minutes' firings are from a person than from the background.

        A person would set a sensor off about once in that time, so a firing's weight is the log of that rate over the
        sensor's own. One that never fires by itself is enough alone.
        """
        window, fired = BORNE_OUT // TICK, np.zeros(frame.level.size, bool)
        fired[sensors * len(frame) + rows] = True  # each sensor counts once in a tick
        (cells,) = fired.nonzero()
        chances = (window * frame.background.ravel("F")[cells]).clip(1e-3, 1)
        weights = (-1000 * np.log(chances)).astype(np.int64)  # in thousandths, which add up alike in any batches
        by_tick = np.bincount(cells % len(frame), weights, len(frame)).astype(np.int64)
        recent = np.concatenate([self._recent_weights, by_tick])
        self._recent_weights, totals = recent[len(frame) :], recent.cumsum()
        return (totals[window:] - totals[: len(frame)]) / 1000

    def _confirmed(self, frame: Frame, signs: Mask, latest: NDArray[np.float64], stirs: NDArray[np.float64]) -> Mask:
        """Two sensors agree. A pet's stirring bears out only what takes a hand to move.

        One alone may be faulty, or be watching someone on the floor, so it counts only where there is hardly another.
        """
        roles, since = self._roles, frame.ends - BORNE_OUT
        if roles.telling.sum() < FEWEST_TO_VARY:
            return signs.any(axis=1) & (self._sign_before.run(latest.max(axis=0, initial=-np.inf)) >= since)
        distinct = (frame.background < 1).T

        def two_in(times: NDArray[np.float64]) -> Mask:
            return ((times >= since.astype(np.float64)) & distinct).sum(axis=0, dtype=np.int16) > 1

        agree = two_in(latest)
        stirred = agree if stirs is latest else two_in(stirs)
        return signs.any(axis=1) & agree | any_of(signs, roles.worked_by_hand) & stirred

    def _tags_left(self, frame: Frame, last_sign: NDArray[np.float64], last_exit: NDArray[np.float64]) -> Mask:
        """Everyone's phone or tag is away, and went about when the signs stopped.

        One lying at home says nothing, and one that has gone to sleep reads away: a watched door must bear it out.
        """
        tags = self._roles.tags
        if not self._roles.all_tagged:
            return np.zeros(len(frame), bool)
        left_at = self._last_tag_left.run(frame.ends, any_of(frame.falls > 0, tags))
        by_a_door = (last_exit > last_sign - TAG_LEAD) | ~all_of(frame.trusted, self._roles.exits)
        return ~any_of(frame.level, tags) & (left_at > last_sign - TAG_LEAD) & by_a_door


def _latest(before: NDArray[np.float64], edges: Edges, rows: NDArray[np.intp], ticks: int) -> NDArray[np.float64]:
    """(sensors, ticks): the time of each sensor's latest edge."""
    times = np.full(len(before) * ticks, -np.inf)
    np.maximum.at(times, edges.sensor * ticks + rows, edges.time)
    times = times.reshape(len(before), ticks).T
    return carry_on(times, times > -np.inf, before).T
