"""Follows the residents through a stretch of time, anchored on what each of them owns.

Each resident is a continuous-time Markov chain over spots, and sets off sensors at rates that depend on their spot: a
Markov-modulated Poisson process (Ryden 1996) for each, of which only the sum is seen. Silence bears on each resident
separately, so they meet only where something happened.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR, MINUTE, TICK
from ...home.config import Home
from ...home.frame import Edges
from ...home.roles import Role, role_of
from .clues import INSTANT, NO_WITNESS, Clues, clues, kinds
from .evidence import Evidence, Posterior
from .hearing import Hearing
from .ladder import Ladder
from .pair import track_pair
from .particles import track_many
from .pet import Pet
from .rates import Rates
from .spots import Pace, spots
from .turns import Turns
from .witnesses import Sense, SensorWindow, witnesses

WATCHED_SHARE = 2 / 3
MOST_SPOTS = 100
MOST_PAIRS = 5_000_000  # steps times pairs of spots; beyond it, two are tracked by particles too
MOST_CELLS = 1_500_000  # in each rung of the ladder
KEPT_ON_BY_NOBODY = 0.01  # the chance of that, at each step within a spell
LEFT_ON = 0.6  # the same for a television: likelier than a watcher who never stirs
LEAVES_PRESSED = 0.02  # the chance that a seat for one stays pressed as its sitter gets up
PASSES_SHUT_DOOR = 1e-4  # the chance that an outer door's sensor misses somebody
PHONE_LEFT_BEHIND, PHONE_FLAT = 1 / HOUR, 1 / (10 * MINUTE)  # nats a second, against a person entity's being wrong
INTRUDES = 1 / (2 * MINUTE)  # nats a second, against being in another's room or seat
DOUBT = 0.02  # in where everybody was thought to be at the start
JUST_SEEN_SECONDS = 2
SURELY = 50  # so many expected sightings that a step with no witness fits everybody alike


class TrackingTrace(NamedTuple):
    """What lies behind some `LocationEstimate`, and is needed to learn from them. It is far larger."""

    record: SensorWindow
    clues: Clues
    deaf: NDArray[np.bool_]  # (kinds of step, witnesses)
    ladder: Ladder
    evidence: Evidence
    posterior: Posterior

    def belief(self, moment: int) -> NDArray[np.float64]:
        """(tracks, spots), given what had been seen by then."""
        return self.posterior.filtered[np.searchsorted(self.clues.time[:-1], moment)].astype(np.float64)


class LocationEstimate(NamedTuple):
    places: NDArray[np.float64]  # (ticks, residents, 1 + rooms + 1): out, in each room, or lost, as each tick begins
    followed: NDArray[np.intp]  # positions in the edges
    who: NDArray[np.float64]  # (followed, residents): the chance that each caused each
    unexplained: NDArray[np.float64]  # (ticks,): how many sightings were neither a resident's nor the pet's


class Tracker:
    def __init__(self, home: Home) -> None:
        self._witnesses, self._witness_of = witnesses(home)
        self._spots = spots(home, self._witnesses)
        self._hearing = Hearing(home, self._witnesses, self._witness_of)
        self.rates = Rates(home, self._spots, self._witnesses)
        places = [[spot.room == room for room in home.rooms] for spot in self._spots]
        self._out, lost = (np.array([spot.pace is pace for spot in self._spots]) for pace in (Pace.OUT, Pace.LOST))
        self._in_place = np.column_stack([self._out, places, lost]).astype(np.float64)
        self._on_seat = np.array([[w.seats_one and spot.at == w for spot in self._spots] for w in self._witnesses])
        self._at_door = np.array([[w.sense is Sense.EXIT and s.at == w for s in self._spots] for w in self._witnesses])
        self._on_by_itself = np.where([w.sense is Sense.SCREEN for w in self._witnesses], LEFT_ON, KEPT_ON_BY_NOBODY)
        self._turns = Turns(home, self._witnesses)
        carriers = [s.owner if role_of(s) is Role.TAG and not s.room else None for s in home.sensors.values()]
        self._phones = np.array([[carrier == resident for resident in home.residents] for carrier in carriers])
        owners = [spot.owner(home) for spot in self._spots]
        self._intruding = np.array([[owner not in (resident, None) for owner in owners] for resident in home.residents])
        self._residents = slice(len(home.residents))  # among the tracks; a pet's comes last
        self._pets = [Pet(home, self._spots, self._witnesses)] if home.pets else []  # any others are background
        at_rest = np.array([not spot.fleeting for spot in self._spots])
        rests = np.array([*(at_rest for _ in home.residents), *(at_rest & pet.haunts for pet in self._pets)])
        self._anywhere: NDArray[np.float64] = rests / rests.sum(axis=1, keepdims=True)
        self._bookmark = 0, self._anywhere

    @staticmethod
    def suits(home: Home) -> bool:
        """Paths break off in rooms with no motion sensor, and names need something owned to hang on.

        Somebody who lives alone needs telling only from a pet. That takes a mat in the bed, to show a night away.
        """
        found, _ = witnesses(home)
        watched = sum(witness.sense is Sense.MOTION for witness in found)
        if len(home.residents) > 1:
            anchored = any(map(home.owner, home.sensors.values()))
        else:
            anchored = bool(home.pets) and any(w.sense is Sense.MAT and w.object == "bed" for w in found)
        small = len(spots(home, found)) <= MOST_SPOTS
        return anchored and watched > WATCHED_SHARE * len(home.rooms) and small

    def track(
        self, record: SensorWindow, belief: NDArray[np.float64] | None = None
    ) -> tuple[LocationEstimate, TrackingTrace]:
        """Starts from the `belief` (tracks, spots), or else from where it last learned up to."""
        found = clues(record, self._witnesses, self._witness_of, self._hearing)
        moves = np.array([*self.rates.moves, *(pet.moves for pet in self._pets)])
        sightings = np.array([*self.rates.sightings, *(pet.sightings for pet in self._pets)])
        kind, deaf, pressed = kinds(found, MOST_CELLS // moves.size)
        seen = np.tensordot(~deaf, sightings, (1, 2))
        seen[:, self._residents] += INTRUDES * self._intruding
        leaves = np.where(pressed @ self._on_seat, LEAVES_PRESSED, 1)
        leaves *= np.where(~deaf @ self._at_door, PASSES_SHUT_DOOR, 1)
        ladder = Ladder(moves, seen, leaves, kind, found.seconds)
        start = self._start(record.start, belief)
        evidence = Evidence(start, ladder.moves, *self._sightings(found, sightings), self._leanings(record, found))
        exact = len(start) == 2 and len(kind) * len(self._spots) ** 2 <= MOST_PAIRS
        visits = {} if self._pets else self._turns.visits(found)
        posterior = track_pair(evidence, visits) if exact else track_many(evidence)

        instants = np.arange(record.start, record.end, TICK) - JUST_SEEN_SECONDS
        places = posterior.smoothed[found.time.searchsorted(instants), self._residents] @ self._in_place
        steps = self._steps_of(record.edges, found)
        followed = np.flatnonzero(steps >= 0)
        uncaused = (1 - posterior.who.sum(axis=1)) * (found.witness != NO_WITNESS)
        unexplained = np.bincount(record.ticks(found.time), uncaused, len(places)).astype(np.float64)
        trace = TrackingTrace(record, found, deaf, ladder, evidence, posterior)
        return LocationEstimate(places, followed, posterior.who[steps[followed], self._residents], unexplained), trace

    def learn(self, trace: TrackingTrace, usable: NDArray[np.bool_], next_start: int) -> None:
        """Adapts to the ticks that are `usable`, and keeps its place for a record that will begin at `next_start`."""
        record, found, deaf, ladder, evidence, (filtered, smoothed, causing, who, repeats) = trace
        self._bookmark = next_start, trace.belief(next_start)
        steps = 1 + np.flatnonzero(usable[record.ticks(found.time[1:])])
        self._turns.learn(found, repeats, steps)
        made, seconds = ladder.expected(steps, filtered[steps - 1], smoothed[steps])
        self.rates.learn_moves(made[self._residents], seconds.sum(axis=0)[self._residents])

        steps = steps[found.witness[steps] != NO_WITNESS]
        by, within = np.eye(len(self._witnesses))[found.witness[steps]], found.within[steps]
        expected = evidence.caused[evidence.sighting[steps]] + 1e-12
        times = expected / -np.expm1(-expected)  # given that it was at least once
        exposed = np.tensordot(seconds, ~deaf, (0, 0)) + np.tensordot(smoothed[steps], by * within[:, None], (0, 0))
        caused = np.tensordot(causing[steps] * times, by, (0, 0))
        self.rates.learn_sightings(caused[self._residents], exposed[self._residents])
        uncaused = (1 - who[steps].sum(axis=1)) * (within == INSTANT)
        self.rates.learn_noise(uncaused @ by, exposed[0].sum(axis=0))

    def _start(self, moment: int, belief: NDArray[np.float64] | None) -> NDArray[np.float64]:
        """(tracks, spots). Doubt moves people about the home, and hardly through its door."""
        if belief is None:
            bookmarked, belief = self._bookmark
            if bookmarked != moment:
                return self._anywhere
        doubt = DOUBT * np.where(self._out, PASSES_SHUT_DOOR, 1)
        return (1 - DOUBT) * belief + doubt * self._anywhere

    def _steps_of(self, edges: Edges, found: Clues) -> NDArray[np.intp]:
        """For each edge, its witness's last step or -1. So an OFF belongs to whoever was there last."""
        steps, witness_of = np.full(len(edges), -1), self._witness_of[edges.sensor]
        for witness in range(len(self._witnesses)):
            own, rows = np.flatnonzero(found.witness == witness), witness_of == witness
            steps[rows] = np.append(-1, own)[found.time[own].searchsorted(edges.time[rows], "right")]
        return steps

    def _sightings(self, found: Clues, rates: NDArray) -> tuple[NDArray[np.intp], NDArray, NDArray]:
        """`sighting`, `caused` and `uncaused` of the evidence."""
        codes = 2 * found.witness + (found.within > INSTANT)
        _, first, sighting = np.unique(codes, return_index=True, return_inverse=True)
        witness, within = found.witness[first], found.within[first]
        uncaused = np.where(within > INSTANT, self._on_by_itself[witness], self.rates.noise[witness] * within)
        caused = rates.transpose(2, 0, 1)[witness] * within[:, None, None]
        return sighting, caused, np.where(witness == NO_WITNESS, SURELY, uncaused)

    def _leanings(self, record: SensorWindow, found: Clues) -> NDArray[np.float64] | None:
        """Person entities are only evidence: a phone may be flat or left behind."""
        if not self._phones.any():
            return None
        ticks = record.ticks(found.time)
        home, out = (
            (said & record.trusted[ticks]) @ self._phones for said in (record.level[ticks], ~record.level[ticks])
        )
        nats = np.where(self._out, PHONE_LEFT_BEHIND * home[..., None], PHONE_FLAT * out[..., None])
        nats = np.pad(nats, ((0, 0), (0, len(self._pets)), (0, 0)))
        return np.exp(-nats * found.seconds[:, None, None])
