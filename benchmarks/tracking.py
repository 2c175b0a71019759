"""Who is where, with no labels, in simulated homes: beside a baseline that gives each event to the nearest track."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kettleon.evaluation.simulator import Change, Scenario, Simulation, simulate
from kettleon.evaluation.simulator.floor_plan import OUTSIDE, PLANS
from kettleon.home.activities import CATEGORIES, Category
from kettleon.home.clock import DAY, MINUTE, TICK, cut_at_reviews
from kettleon.home.config import Home
from kettleon.home.frame import Edges, Frame
from kettleon.occupancy.state import OccupancyReader
from kettleon.recognition.activity import LabelFree, SmoothedBeliefs
from kettleon.recognition.first_pass import revised_from
from kettleon.recognition.occupancy_evidence import OccupancyEvidence
from kettleon.sensors.hold_time import HoldTimes
from kettleon.sensors.roles import Roles
from kettleon.sensors.sampler import Sampler

from .figure import Figure

EARLY, LEARNED = range(2, 8), range(14, 21)  # days, from 0
SEEDS = {2: range(100, 124), 3: range(100, 106), 4: range(100, 102), 6: range(100, 102)}  # homes differ widely
TARGETS = {2: (90, 98), 3: (80, 90)}
CHANGE_DAY, HOURS_LATER, LAST_DAYS, CHANGE_SEEDS = 10, 3, (20, 24), range(100, 106)
GONE_AFTER = 5 * MINUTE


class TrackingScore(NamedTuple):
    minutes: float
    in_the_room: float
    likeliest: float
    named_rightly: float
    named_wrongly: float


_MEANINGS = (
    "minutes in the right room",
    "events whose likeliest resident was in the right room",
    "events whose likeliest resident caused it",
    "events named rightly",
    "events named wrongly",
)
_AT_ROOM_LEVEL = 2  # of those, the first so many


def run(data: Path | None) -> Iterator[Figure]:
    """Needs no data. In every other home, residents share bedrooms in twos."""
    for residents, seeds in SEEDS.items():
        periods = (EARLY, LEARNED) if residents in TARGETS else (EARLY,)
        scores, seconds = zip(*(_track(residents, seed, periods) for seed in seeds), strict=True)
        for days, (ours, theirs) in zip(periods, np.mean(scores, axis=0), strict=True):
            who = f"{residents} simulated residents, days {days.start + 1} to {days.stop}"
            for number, meaning in enumerate(_MEANINGS):
                targets = TARGETS.get(residents, ()) if number < _AT_ROOM_LEVEL else ()
                yield Figure(f"{who}: {meaning}", 100 * ours[number], "%", *targets)
                yield Figure("the same, by the nearest track", 100 * theirs[number], "%")
        yield Figure(f"{residents} simulated residents: CPU a day", 1000 * float(np.mean(seconds)), "ms")
    yield from _after_a_change()


def _track(residents: int, seed: int, periods: Sequence[range]) -> tuple[list[list[TrackingScore]], float]:
    """Our score and the baseline's in each period, and our CPU seconds for a day."""
    days = periods[-1].stop
    life = simulate(Scenario(days=days, residents=residents, seed=seed, shared_bedrooms=seed % 2 == 0))
    frame, started = frame_of(life), time.process_time()
    past = recall_all(LabelFree(life.home), frame, life.home)
    seconds = time.process_time() - started
    out = past.categories.argmax(axis=2) == CATEGORIES.index(Category.AWAY)
    ours = np.where(out, OUTSIDE, np.array([*life.home.rooms, ""])[past.rooms]), past.shares.argmax(axis=1), past.causes
    rooms, causes = nearest_track(life.home, frame)
    tracks = ours, (rooms, causes, causes)
    return [[score(life, frame, *own, period) for own in tracks] for period in periods], seconds / days


def _after_a_change() -> Iterator[Figure]:
    """Somebody with motion and door sensors only starts keeping later hours. Live answers, on the last days."""
    adapted, frozen = np.mean([_right_after_a_change(seed) for seed in CHANGE_SEEDS], axis=0)
    yield Figure("minutes right after a simulated change of routine, adapting", 100 * adapted, "%")
    yield Figure("the same, frozen at the change", 100 * frozen, "%")


def _right_after_a_change(seed: int) -> tuple[float, float]:
    """The shares of minutes right for a model that went on adapting, and for one that stopped at the change."""
    changes = [Change(habit, CHANGE_DAY, HOURS_LATER) for habit in ("wake_time", "bed_time")]
    life = simulate(Scenario(days=LAST_DAYS[1], residents=1, seed=seed, sensors=7, pulse=True, changes=changes))
    frame, shares = frame_of(life), []
    last = frame.between(frame.start + LAST_DAYS[0] * DAY, frame.end)
    for adapts_until in (last.start, frame.start + CHANGE_DAY * DAY):
        model = LabelFree(life.home)
        recall_all(model, frame.between(frame.start, adapts_until), life.home)
        rest = frame.between(adapts_until, frame.end)
        said = model.advance(rest, evidence_of(life.home, rest))[-len(last) :].argmax(axis=2)
        shares.append(float(np.mean(np.array(CATEGORIES)[said] == life.activities_at(last.ends))))
    return shares[0], shares[1]


def frame_of(life: Simulation) -> Frame:
    frame = Sampler(life.home).sample(life.events, [], int(life.start), int(life.end))
    return replace(frame, hold=HoldTimes(life.home).learn(frame))


def evidence_of(home: Home, frame: Frame) -> OccupancyEvidence:
    reader, roles = OccupancyReader(home), Roles(home)
    pieces = (frame.between(*piece) for piece in cut_at_reviews(frame.start, frame.end, home.zone))
    return OccupancyEvidence.join([OccupancyEvidence.of(reader.read(piece), roles) for piece in pieces])


def recall_all(model: LabelFree, frame: Frame, home: Home) -> SmoothedBeliefs:
    """Reviews at each noon and midnight, as the pipeline does, and joins what each review left final."""
    parts, evidence = [], evidence_of(home, frame)
    for now, end in cut_at_reviews(frame.start, frame.end, home.zone):
        rows = slice((now - frame.start) // TICK, (end - frame.start) // TICK)
        model.advance(frame.between(now, end), evidence.at(rows))
        start = max(revised_from(end, home.zone), frame.start)
        final_until = end if end == frame.end else max(revised_from(end + TICK, home.zone), start)
        parts.append(_until(model.review(start), start, final_until))
    return SmoothedBeliefs(
        categories=np.concatenate([part.categories for part in parts]),
        rooms=np.concatenate([part.rooms for part in parts]),
        together=np.concatenate([part.together for part in parts]),
        edges=Edges.join([part.edges for part in parts]),
        causes=np.concatenate([part.causes for part in parts]),
        shares=np.concatenate([part.shares for part in parts]),
        signs=parts[-1].signs,
        visitors=[stretch for part in parts for stretch in part.visitors],
        novel=[stretch for part in parts for stretch in part.novel],
    )


def nearest_track(home: Home, frame: Frame) -> tuple[NDArray[np.str_], NDArray[np.intp]]:
    """Rooms (ticks, residents) and causes. An event goes to its sensor's owner, or else to whoever was last seen the
    fewest rooms away on the true floor plan, the latest of equals. Who goes unseen after an outer door is out.
    """
    sensors, residents, edges = list(home.sensors.values()), list(home.residents), frame.edges
    last = [("hall", -np.inf)] * len(residents)
    causes, latest = np.zeros(len(edges), np.intp), {}
    for row, (moment, number, on) in enumerate(zip(edges.time, edges.sensor, edges.on, strict=True)):
        room, owner = sensors[number].room or "hall", home.owner(sensors[number])
        if on:
            distances = [(len(PLANS["house"].route(at, room)) + (at != room), -seen) for at, seen in last]
            latest[number] = residents.index(owner) if owner else distances.index(min(distances))
            last[latest[number]] = room, moment
        causes[row] = latest.get(number, 0)

    instants, rooms = frame.ends - TICK, []
    names, exits = np.array([sensor.room for sensor in sensors]), np.array([s.object == "exit" for s in sensors])
    for resident in range(len(residents)):
        own = edges[edges.on & (causes == resident)]
        by_door = own.time - np.maximum.accumulate(np.where(exits[own.sensor], own.time, 0)) < MINUTE
        gone = by_door & (np.diff(own.time, append=np.inf) > GONE_AFTER)
        rooms.append(np.where(gone, OUTSIDE, names[own.sensor])[own.time.searchsorted(instants).clip(1) - 1])
    return np.column_stack(rooms), causes


def true_causes(life: Simulation, edges: Edges) -> NDArray[np.int8]:
    """Every simulated event is an edge, but edges of one instant are in the order of their sensors."""
    causes = life.causes[np.lexsort((life.events.sensor, life.events.time))]
    assert len(causes) == len(edges)
    return causes


def score(
    life: Simulation, frame: Frame, rooms: NDArray[np.str_], likeliest: NDArray, causes: NDArray, days: range = EARLY
) -> TrackingScore:
    """An event is right at room level if it is given to whoever caused it, or to somebody in the room with them."""
    since, until = (life.start + day * DAY for day in (days.start, days.stop))
    truth = true_causes(life, frame.edges)
    right_room = (rooms == life.rooms_at(frame.ends - TICK))[(frame.ends > since) & (frame.ends <= until)]
    counted = np.flatnonzero((frame.edges.time >= since) & (frame.edges.time < until) & (truth >= 0))
    then, truth = life.rooms_at(frame.edges.time), truth[counted]
    in_the_room = then[counted, likeliest[counted]] == then[counted, truth]
    rightly, wrongly = causes[counted] == truth, (causes[counted] != truth) & (causes[counted] >= 0)
    return TrackingScore(
        *(flags.mean() for flags in (right_room, in_the_room, likeliest[counted] == truth, rightly, wrongly))
    )


def _until(past: SmoothedBeliefs, start: int, end: int) -> SmoothedBeliefs:
    ticks, kept = slice((end - start) // TICK), past.edges.time < end
    visitors, novel = ([(a, min(b, end)) for a, b in stretches if a < end] for stretches in (past.visitors, past.novel))
    return SmoothedBeliefs(
        past.categories[ticks],
        past.rooms[ticks],
        past.together[ticks],
        past.edges[kept],
        past.causes[kept],
        past.shares[kept],
        past.signs,
        visitors,
        novel,
    )
