"""A sigma-point Kalman tracker for sensors that have positions, after Paul and Wan 2008. It is for research only.

Each resident is a Gaussian over position and velocity. The velocity is a random walk that dies away, and the walls
round the home bound the position, which is not linear and so is carried through sigma points (Julier and Uhlmann 1997).
A sensor that goes on measures the position of its owner, or else of the resident who makes that likeliest.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from filterpy.kalman import JulierSigmaPoints, unscented_transform, update
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ...home.beliefs import NOBODY
from ...home.clock import MINUTE, TICK
from ...home.config import Home
from ...home.errors import InputError
from ...home.frame import Edges, Frame
from ...sensors.roles import Roles

Array = NDArray[np.float64]

SPEED = 0.2  # metres a second: the standard deviation along each axis, over moving and keeping still
PERSISTENCE = 5.0  # seconds in which a velocity falls by a factor of e
MOTION_REACH, TOUCH_REACH = 1.5, 0.5  # metres: the standard deviation of a resident's offset from a sensor
MARGIN = 2.0  # metres from the outermost sensors to the walls
AT_THE_DOOR, GONE_AFTER = MINUTE, 5 * MINUTE  # last seen so soon after an outer door, and unseen so long, is out

_POINTS = JulierSigmaPoints(4, kappa=1)  # every weight is positive, so covariances stay so
_POSITION = np.eye(2, 4)  # a state is x, y and their velocities


class Tracks(NamedTuple):
    """Row `i` is what was believed at `times[i]`, from the past alone. Residents are in the order of the home's."""

    times: NDArray[np.int64]  # (minutes,)
    positions: Array  # (minutes, residents, 2): where each was last seen; NaN while out, and before the first sight
    covariances: Array  # (minutes, residents, 2, 2): of those positions, as of that sight
    rooms: NDArray[np.object_]  # (minutes, residents): that of the nearest sensor, or None
    edges: Edges
    causes: NDArray[np.intp]  # for each edge, a position among the residents, or NOBODY


class Gaussian(NamedTuple):
    mean: Array  # (4,)
    covariance: Array  # (4, 4)

    def predicted(self, seconds: float, walls: Array) -> Gaussian:
        """`walls` is the (2, 2) lowest and highest x and y."""
        transition, noise = motion_model(seconds)
        points = _POINTS.sigma_points(transition @ self.mean, transition @ self.covariance @ transition.T + noise)
        inside = points[:, :2].clip(*walls)
        points[:, 2:] *= inside == points[:, :2]  # a wall stops whoever reaches it
        points[:, :2] = inside
        return Gaussian(*unscented_transform(points, _POINTS.Wm, _POINTS.Wc, 1e-9 * np.eye(4)))

    def log_likelihood(self, position: Array, reach: float) -> float:
        """Of a sensor there going on, up to a constant."""
        offset, spread = position - self.mean[:2], self.covariance[:2, :2] + reach**2 * np.eye(2)
        return -(offset @ np.linalg.solve(spread, offset) + np.log(np.linalg.det(spread))) / 2

    def updated(self, position: Array, reach: float) -> Gaussian:
        return Gaussian(*update(self.mean, self.covariance, position, reach**2 * np.eye(2), _POSITION)[:2])


def motion_model(seconds: float) -> tuple[Array, Array]:
    """The (4, 4) transition and noise of an integrated Ornstein-Uhlenbeck process, exact for any length of time."""
    lost = -np.expm1(-seconds / PERSISTENCE)
    travel = PERSISTENCE * lost
    position = 2 * PERSISTENCE * (seconds - travel) - travel**2
    noise = SPEED**2 * np.array([[position, travel * lost], [travel * lost, lost * (2 - lost)]])
    transition, noise = np.kron([[[1, travel], [0, 1 - lost]], noise], np.eye(2))  # the two axes move alike
    return transition, noise


class _Sight(NamedTuple):
    time: float
    gone: float  # from then on they are out, if this is still the last sight of them
    belief: Gaussian


@dataclass
class _Resident:
    belief: Gaussian
    seen: float
    used_exit: float = -np.inf
    mat: int | None = None  # the sensor on which they sit or lie, and so stay put
    sights: list[_Sight] = field(default_factory=list)

    def expected(self, time: float, walls: Array) -> Gaussian:
        return self.belief if self.mat is not None else self.belief.predicted(time - self.seen, walls)

    def see(self, time: float, belief: Gaussian, at_exit: bool) -> None:
        self.belief, self.seen = belief, time
        if at_exit:
            self.used_exit = time
        self.sights.append(_Sight(time, time + GONE_AFTER if time - self.used_exit < AT_THE_DOOR else np.inf, belief))


def track(home: Home, frame: Frame) -> Tracks:
    """Follows each resident through a frame. Sensors that have no `position`, or are not trusted, are left out."""
    roles, sensors, edges = Roles(home), list(home.sensors.values()), frame.edges
    places = np.array([sensor.position or (np.nan, np.nan) for sensor in sensors]).reshape(-1, 2)
    placed = ~np.isnan(places[:, 0]) & roles.telling & ~roles.tags
    if not placed.any() or not home.residents:
        raise InputError(
            "the Kalman tracker needs residents, and sensors with a position, such as `position: [2.5, 4]`"
        )
    walls = np.array([places[placed].min(axis=0) - MARGIN, places[placed].max(axis=0) + MARGIN])
    anywhere = Gaussian(np.append(walls.mean(axis=0), [0, 0]), np.diag([*np.ptp(walls, axis=0) ** 2 / 12, 1, 1]))
    residents = [_Resident(anywhere, frame.start) for _ in home.residents]
    owners = [[number for number, key in enumerate(home.residents) if key == home.owner(own)] for own in sensors]
    reach = np.where(roles.motion, MOTION_REACH, TOUCH_REACH)

    tick = ((edges.time - frame.start) // TICK).astype(np.intp)
    used = placed[edges.sensor] & frame.trusted[tick, edges.sensor]
    causes, latest = np.full(len(edges), NOBODY), np.full(len(sensors), NOBODY)
    for row in np.flatnonzero(used | ~edges.on).tolist():
        time, sensor = float(edges.time[row]), int(edges.sensor[row])
        if not edges.on[row]:
            causes[row], latest[sensor] = latest[sensor], NOBODY
            for resident in residents:
                if resident.mat == sensor:
                    resident.mat, resident.seen = None, time
            continue
        expected = {who: residents[who].expected(time, walls) for who in owners[sensor] or range(len(residents))}
        who = max(expected, key=lambda who: expected[who].log_likelihood(places[sensor], reach[sensor]))
        causes[row] = latest[sensor] = who
        resident = residents[who]
        resident.see(time, expected[who].updated(places[sensor], reach[sensor]), roles.exits[sensor])
        if roles.mats[sensor] and roles.stateful[sensor]:
            resident.mat = sensor
        elif resident.mat is not None and sensors[sensor].room != sensors[resident.mat].room:
            resident.mat = None

    minutes = [_by_minute(resident.sights, frame.ends) for resident in residents]
    positions, covariances = (np.stack(part, axis=1) for part in zip(*minutes, strict=True))
    names = np.array([sensor.room for sensor in sensors], object)[placed]
    rooms = np.full(positions.shape[:2], None)
    known = ~np.isnan(positions[:, :, 0])
    rooms[known] = names[KDTree(places[placed]).query(positions[known])[1]]
    return Tracks(frame.ends, positions, covariances, rooms, edges, causes)


def _by_minute(sights: list[_Sight], times: NDArray[np.int64]) -> tuple[Array, Array]:
    """One resident's (times, 2) positions and (times, 2, 2) covariances."""
    nowhere = _Sight(-np.inf, -np.inf, Gaussian(np.full(4, np.nan), np.full((4, 4), np.nan)))
    seen, gone, beliefs = zip(nowhere, *sights, strict=True)
    last = np.searchsorted(seen, times) - 1
    last[times >= np.array(gone)[last]] = 0
    means, covariances = (np.array(part)[last] for part in zip(*beliefs, strict=True))
    return means[:, :2], covariances[:, :2, :2]
