"""Follows the residents through a stretch of time, anchored on what each of them owns.

Each resident is a continuous-time Markov chain over location states, and sets off sensors at rates that depend on the
state: a Markov-modulated Poisson process (Ryden 1996) for each, of which only the sum is seen. Silence bears on each
resident separately, so they meet only where something happened.
"""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import TICK
from ...home.config import Home
from ...home.frame import Edges
from ...home.roles import Role, role_of
from . import priors
from .active_intervals import SensorWindow
from .bathroom_alternation import BathroomAlternation
from .exact_pair import track_pair
from .factored_filter import track_factored
from .location_states import MotionMode, location_states
from .matrix_exponential import MatrixExponential
from .observations import INSTANT, NO_GROUP, ObservationSteps, observation_steps, step_kinds
from .online_em import LearnedRates
from .particle_filter import track_with_particles
from .prior_rates import PetModel, kept_on
from .problem import TrackingProblem, TrackPosterior
from .sensor_groups import Modality, sensor_groups
from .shortlist import Shortlist, infer_among

WATCHED_SHARE = 2 / 3  # of the rooms: more than this need a motion sensor
MOST_STATES = 100
MOST_FOR_PARTICLES = 4  # residents. More have too many namings for particles to keep.
MOST_LISTED_MOVES = 5_000_000  # in all steps together. It bounds the memory, as when sensors flap in a large home.
MOST_CELLS = 1_500_000  # in each level of the matrix exponential
SETTLED_AFTER = 14  # windows, or a week of reviews. Rates then change little, and are costly to learn.
THEN_EVERY = 3  # windows, of which one is learned from. It is odd, so that days and nights take turns.
SURELY = 50  # so many expected detections that a step with no group fits everybody alike


class TrackingTrace(NamedTuple):
    """What lies behind a `LocationEstimate`, and is needed to learn from it. It is far larger."""

    window: SensorWindow
    observed: ObservationSteps
    masked: NDArray[np.bool_]  # (kinds of step, groups)
    exponential: MatrixExponential
    problem: TrackingProblem
    posterior: TrackPosterior

    def belief(self, moment: int) -> NDArray[np.float64]:
        """(tracks, states), given what had been seen by then."""
        return self.posterior.filtered[max(self.observed.time.searchsorted(moment, "right") - 1, 0)].astype(np.float64)


class LocationEstimate(NamedTuple):
    places: NDArray[np.float64]  # (ticks, residents, 1 + rooms + 1): out, in each room, or lost, as each tick begins
    followed: NDArray[np.intp]  # positions in the edges
    who: NDArray[np.float64]  # (followed, residents): the chance that each caused each
    unexplained: NDArray[np.float64]  # (ticks,): how many detections were neither a resident's nor the pet's


class Tracker:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._groups, self._group_of = sensor_groups(home)
        self._states = location_states(home, self._groups)
        self.rates = LearnedRates(home, self._states, self._groups)
        places = [[state.room == room for room in home.rooms] for state in self._states]
        self._out = np.array([state.mode is MotionMode.OUT for state in self._states])
        lost = [state.mode is MotionMode.LOST for state in self._states]
        self._in_place = np.column_stack([self._out, places, lost]).astype(np.float64)
        is_at = np.array([[state.at == group for state in self._states] for group in self._groups])
        self._on_seat = is_at & [[group.seats_one] for group in self._groups]
        self._at_door = is_at & [[group.modality is Modality.EXIT] for group in self._groups]
        self._on_by_itself = np.array([kept_on(home, group) for group in self._groups])
        self._alternation = BathroomAlternation(home, self._groups)
        carriers = [s.owner if role_of(s) is Role.TAG and not s.room else None for s in home.sensors.values()]
        self._phones = np.array([[carrier == resident for resident in home.residents] for carrier in carriers])
        owners = [state.owner(home) for state in self._states]
        self._intruding = np.array([[owner not in (resident, None) for owner in owners] for resident in home.residents])
        self._shortlist = Shortlist(self._states, self._groups, self._intruding)
        self._residents = slice(len(home.residents))  # among the tracks; the pets' comes last
        self._pets = [PetModel(len(self._states), self._groups)] if home.pets else []
        lasting = np.array([not state.fleeting for state in self._states])
        rests = np.array([*(lasting for _ in home.residents), *(pet.start for pet in self._pets)])
        self._anywhere: NDArray[np.float64] = rests / rests.sum(axis=1, keepdims=True)
        self._carried = 0, self._anywhere
        self._windows = 0  # that it has been given to learn from

    @staticmethod
    def suits(home: Home) -> bool:
        """Paths break off in rooms with no motion sensor, and names need something owned to hang on.

        Somebody who lives alone needs telling only from a pet. That takes a mat in the bed, to show a night away.
        """
        groups, _ = sensor_groups(home)
        watched = sum(group.modality is Modality.MOTION for group in groups)
        if len(home.residents) > 1:
            anchored = any(map(home.owner, home.sensors.values()))
        else:
            anchored = bool(home.pets) and any(group.is_bed for group in groups)
        small = len(location_states(home, groups)) <= MOST_STATES
        return anchored and watched > WATCHED_SHARE * len(home.rooms) and small

    def track(
        self, window: SensorWindow, belief: NDArray[np.float64] | None = None
    ) -> tuple[LocationEstimate, TrackingTrace]:
        """Starts from the `belief` (tracks, states), or else from where it last learned up to."""
        observed = observation_steps(window, self._home, self._groups, self._group_of)
        moves = np.array([*self.rates.moves, *(pet.moves for pet in self._pets)])
        detections = np.array([*self.rates.detections, *(pet.detections for pet in self._pets)])
        kind, masked, pressed = step_kinds(observed, MOST_CELLS // moves.size)
        seen = np.tensordot(~masked, detections, (1, 2))
        seen[:, self._residents] += priors.INTRUDES * self._intruding
        seen[:, self._residents.stop :] *= priors.PET_SILENCE
        leaves = np.where(pressed @ self._on_seat, priors.LEAVES_PRESSED, 1)
        leaves *= np.where(~masked @ self._at_door, priors.PASSES_SHUT_DOOR, 1)
        exponential = MatrixExponential(moves, seen, leaves, kind, observed.seconds)
        start = self._start(window.start) if belief is None else belief
        problem = TrackingProblem(
            start, exponential.moves, *self._detections(observed, detections), self._soft_evidence(window, observed)
        )
        posterior = self._infer(problem, observed, detections)

        instants = np.arange(window.start, window.end, TICK)
        places = posterior.smoothed[observed.standing_for(instants), self._residents] @ self._in_place
        steps = self._steps_of(window.edges, observed)
        followed = np.flatnonzero(steps >= 0)
        uncaused = (1 - posterior.who.sum(axis=1)) * (observed.group != NO_GROUP)
        unexplained = np.bincount(window.ticks(observed.time), uncaused, len(places)).astype(np.float64)
        trace = TrackingTrace(window, observed, masked, exponential, problem, posterior)
        return LocationEstimate(places, followed, posterior.who[steps[followed], self._residents], unexplained), trace

    def learn(self, trace: TrackingTrace, usable: NDArray[np.bool_], next_start: int) -> None:
        """Adapts to the ticks that are `usable`, and keeps its place for a window that will begin at `next_start`."""
        self._carried = next_start, trace.belief(next_start)
        steps = 1 + np.flatnonzero(usable[trace.window.ticks(trace.observed.time[1:])])
        self._alternation.learn(trace.observed, trace.posterior.repeats, steps)
        self._windows += 1
        weight = 1 if self._windows <= SETTLED_AFTER else THEN_EVERY
        if self._windows % weight == 0:
            self._learn_rates(trace, steps, weight)

    def _learn_rates(self, trace: TrackingTrace, steps: NDArray[np.intp], weight: int) -> None:
        """The window stands for `weight` of them, so that the priors and old habits fade no more slowly."""
        _, observed, masked, exponential, problem, (filtered, smoothed, causing, who, _) = trace
        filtered, smoothed, causing = (beliefs[:, self._residents] for beliefs in (filtered, smoothed, causing))
        made, seconds = exponential.expected(steps, filtered[steps - 1], smoothed[steps])
        self.rates.learn_moves(weight * made, weight * seconds.sum(axis=0))

        steps = steps[observed.group[steps] != NO_GROUP]
        by, within = np.eye(len(self._groups), dtype=np.float32)[observed.group[steps]], observed.within[steps]
        expected = problem.caused[:, self._residents] + 1e-12
        times = (expected / -np.expm1(-expected)).astype(np.float32)  # given that it was at least once
        exposed = np.tensordot(seconds, ~masked, (0, 0)).astype(np.float64)
        exposed += np.tensordot(smoothed[steps], by * within[:, None].astype(np.float32), (0, 0))
        caused = np.tensordot(causing[steps] * times[problem.detection[steps]], by, (0, 0))
        self.rates.learn_detections(weight * caused, weight * exposed)
        uncaused = (1 - who[steps].sum(axis=1)) * (within == INSTANT)
        self.rates.learn_noise(weight * uncaused @ by, weight * exposed[0].sum(axis=0))

    def _infer(self, problem: TrackingProblem, observed: ObservationSteps, rates: NDArray) -> TrackPosterior:
        """By the most faithful method that the size of the problem allows."""
        residents = len(self._home.residents)
        if residents > MOST_FOR_PARTICLES:
            return track_factored(problem)
        listed = self._shortlist.states(observed, rates)
        if len(listed) * len(rates) * listed.shape[2] ** 2 > MOST_LISTED_MOVES:
            return track_with_particles(problem)
        if residents > 2:
            return infer_among(listed, problem, track_with_particles)
        visits = {} if self._pets else self._alternation.visits(observed)
        return infer_among(listed, problem, partial(track_pair, again=visits))

    def _start(self, moment: int) -> NDArray[np.float64]:
        """(tracks, states)"""
        carried_to, belief = self._carried
        return belief if carried_to == moment else self._anywhere

    def _steps_of(self, edges: Edges, observed: ObservationSteps) -> NDArray[np.intp]:
        """For each edge, its group's last step or -1. So an OFF belongs to whoever was there last."""
        group, by_group = self._group_of[edges.sensor], observed.group.argsort(kind="stable")
        keys = observed.group + 1j * observed.time  # complex numbers are ordered by their real part first
        steps = np.append(-1, by_group)[keys[by_group].searchsorted(group + 1j * edges.time, "right")]
        return np.where((observed.group[steps] == group) & (group != NO_GROUP), steps, -1)

    def _detections(self, observed: ObservationSteps, rates: NDArray) -> tuple[NDArray[np.intp], NDArray, NDArray]:
        """`detection`, `caused` and `uncaused` of the problem."""
        codes = 2 * observed.group + (observed.within > INSTANT)
        _, first, detection = np.unique(codes, return_index=True, return_inverse=True)
        group, within = observed.group[first], observed.within[first]
        uncaused = np.where(within > INSTANT, self._on_by_itself[group], self.rates.noise[group] * within)
        caused = rates.transpose(2, 0, 1)[group] * within[:, None, None]
        return detection, caused, np.where(group == NO_GROUP, SURELY, uncaused)

    def _soft_evidence(self, window: SensorWindow, observed: ObservationSteps) -> NDArray[np.float64] | None:
        """Person entities are only evidence: a phone may be flat or left behind."""
        if not self._phones.any():
            return None
        ticks = window.ticks(observed.time)
        home, out = (
            (said & window.trusted[ticks]) @ self._phones for said in (window.level[ticks], ~window.level[ticks])
        )
        nats = np.where(self._out, priors.PHONE_LEFT_BEHIND * home[..., None], priors.PHONE_FLAT * out[..., None])
        nats = np.pad(nats, ((0, 0), (0, len(self._pets)), (0, 0)))
        return np.exp(-nats * observed.seconds[:, None, None])
