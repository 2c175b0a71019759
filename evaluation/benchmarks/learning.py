"""The default model beside a forest and a joint HMM, with many labels, with few, and with faulty sensors.

The last 30% of the days are scored after training on earlier ones, and the first 30% after training on later ones.
"""

from __future__ import annotations

import pickle
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...home.events import Event, Events, State
from ...recognition.hmm.transitions import Array
from ...recognition.learning import fit
from ...recognition.personal.model import Model, PersonalModel
from ...recognition.personal.surroundings import Scene
from ...recognition.personal.vocabulary import Vocabulary
from ..protocols.rehearsal import Account
from ..taught import LabelledHome, labelled_homes, live_through, percent_wrong
from .figure import Figure

PEERS = ("forest", "joint-hmm")
FEW_DAYS, WARM_UP_DAYS = 3, 2
PATTERNS_SHARE = 0.3
DEAD_SHARE, LOST_SHARE = 0.2, 0.1
CONFIDENCE_BINS = 10


@dataclass(frozen=True)
class _Blend:
    """With hindsight, gives a second model a share of the answer."""

    first: Model
    second: Model
    vocabulary: Vocabulary
    serial: int = 0

    def recognise(self, scene: Scene, state: Any = None) -> tuple[Array, Any]:
        chances, state = self.first.recognise(scene, state)
        if scene.hindsight:
            chances += PATTERNS_SHARE * (self.second.recognise(scene)[0] - chances)
        return chances, state


def run(data: Path | None) -> Iterator[Figure]:
    for case in labelled_homes(data):
        scored = round(0.3 * case.days)
        cut = case.days - scored
        yield from _compare(f"{case.name}, last days", case, (0, cut), (cut, case.days), in_detail=True)
        yield from _compare(f"{case.name}, first days", case, (scored, case.days), (0, scored), in_detail=True)
        yield from _compare(f"{case.name}, {FEW_DAYS} labelled days", case, (0, FEW_DAYS), (cut, case.days))
        yield from _compare(f"{case.name}, simulated faults", _damaged(case, cut), (0, cut), (cut, case.days))


def _compare(
    what: str, case: LabelledHome, taught: tuple[int, int], scored: tuple[int, int], in_detail: bool = False
) -> Iterator[Figure]:
    rows = case.on_days(*scored)
    truth = case.truth[rows]

    def fitted(name: str) -> Model | None:
        home = case.home.model_copy(update={"recognition": case.home.recognition.model_copy(update={"model": name})})
        return fit(home, [case.frame.between(*map(case.time, taught))], case.labels, None)

    def account_of(model: Model | None) -> Account:
        return live_through(case, max(scored[0] - WARM_UP_DAYS, 0), scored[1], model)

    started = time.process_time()
    default = fitted("default")
    seconds = time.process_time() - started
    for name, model in {**{peer: fitted(peer) for peer in PEERS}, "default": default}.items():
        account = account_of(model)
        yield Figure(f"{what}, {name}: wrong live", percent_wrong(account.live[rows], truth), "%")
        yield Figure(f"{what}, {name}: wrong with hindsight", percent_wrong(account.activity[rows], truth), "%")
        if model is default:
            yield Figure(f"{what}, default: calibration error", _calibration_error(account, rows, truth), "points")
    if in_detail and isinstance(default, PersonalModel) and (patterns := fitted("emerging-patterns")):
        yield Figure(f"{what}, default: fit", seconds, "s of CPU")
        yield Figure(f"{what}, default: size", len(pickle.dumps(default)) / 1e6, "MB", 30, 3)
        view = default.later
        variants = {
            "with no semi-Markov chain": replace(
                default, later=replace(view, weights=view.weights._replace(durations=0))
            ),
            "with emerging patterns": _Blend(default, patterns, default.vocabulary),
        }
        for how, variant in variants.items():
            yield Figure(f"{what}, default {how}", percent_wrong(account_of(variant).activity[rows], truth), "% wrong")


def _calibration_error(account: Account, rows: slice, truth: NDArray[np.object_]) -> float:
    """The mean gap between confidence and accuracy, over bins of confidence (Naeini, Cooper and Hauskrecht 2015)."""
    confidence, right = account.confidence[rows].ravel(), (account.activity[rows] == truth).ravel()
    gaps = np.bincount((confidence * CONFIDENCE_BINS).astype(np.intp), confidence - right)
    return 100 * float(np.abs(gaps).sum()) / len(right)


def _damaged(case: LabelledHome, day: int) -> LabelledHome:
    """From `day` on, some sensors are dead, one motion sensor is stuck on, and some of all other events are lost."""
    random, onset, events = np.random.default_rng(0), case.time(day), case.events
    sensors = random.permutation(list(case.home.sensors)).tolist()
    dead = sensors[: round(DEAD_SHARE * len(sensors))]
    stuck = next(name for name in sensors[len(dead) :] if case.home.sensors[name].kind == "motion")
    gone = np.isin(np.char.lower(events.names), np.char.lower([*dead, stuck]))[events.sensor]
    kept = (events.time < onset) | (~gone & (random.random(len(events)) > LOST_SHARE))
    return replace(case, events=Events.of([*events[kept].rows(), Event(onset, stuck, State.ON)]))
