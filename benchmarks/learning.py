"""The default model beside a forest and a joint HMM, with many labels, with few, and with faulty sensors.

The last 30% of the days are scored after training on earlier ones, and the first 30% after training on later ones.
"""

from __future__ import annotations

import pickle
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kettleon.evaluation.backtest import Predictions
from kettleon.evaluation.protocols.forward import fit_as
from kettleon.home.events import Event, Events, State
from kettleon.recognition.hmm.transitions import Array
from kettleon.recognition.occupancy_evidence import Leeway
from kettleon.recognition.supervised.context_features import Scene
from kettleon.recognition.supervised.model import Model, PersonalModel
from kettleon.recognition.supervised.vocabulary import Vocabulary
from kettleon.sensors.wiring import Findings

from .figure import Figure
from .labelled_home import LabelledHome, labelled_homes, percent_wrong

PEERS = ("forest", "joint-hmm")
FEW_DAYS = 3
PATTERNS_SHARE = 0.3
DEAD_SHARE, LOST_SHARE = 0.2, 0.1
FAULT_DRAWS = 5
CONFIDENCE_BINS = 10


@dataclass(frozen=True)
class _Blend:
    """With hindsight, gives a second model a share of the answer."""

    first: Model
    second: Model
    vocabulary: Vocabulary
    findings: Findings
    leeway: Leeway
    serial: int = 0
    taught_until: int = 0

    def recognise(self, scene: Scene, state: Any = None) -> tuple[Array, Any]:
        chances, state = self.first.recognise(scene, state)
        if scene.hindsight:
            chances += PATTERNS_SHARE * (self.second.recognise(scene)[0] - chances)
        return chances, state


def run(data: Path | None) -> Iterator[Figure]:
    for case in labelled_homes(data):
        scored = round(0.3 * case.days)
        cut, started = case.days - scored, time.process_time()
        default = _fitted(case, "default", 0, cut)
        yield Figure(f"{case.name}, default: fit", time.process_time() - started, "s of CPU")
        yield Figure(f"{case.name}, default: size", len(pickle.dumps(default)) / 1e6, "MB", 30, 3)
        models = {"default": default, **{peer: _fitted(case, peer, 0, cut) for peer in PEERS}}
        yield from _compare(f"{case.name}, last days", [case], models, cut, case.days)
        yield from _vary(case, default, cut)
        damaged = [_damaged(case, cut, seed) for seed in range(FAULT_DRAWS)]
        yield from _compare(f"{case.name}, simulated faults", damaged, models, cut, case.days)
        for what, taught, days in (
            ("first days", (scored, case.days), (0, scored)),
            (f"{FEW_DAYS} labelled days", (0, FEW_DAYS), (cut, case.days)),
        ):
            models = {name: _fitted(case, name, *taught) for name in ("default", *PEERS)}
            yield from _compare(f"{case.name}, {what}", [case], models, *days)


def _fitted(case: LabelledHome, name: str, first: int, last: int) -> Model | None:
    return fit_as(name, case.home, [case.frame.between(case.time(first), case.time(last))], case.labels)


def _compare(
    what: str, draws: Sequence[LabelledHome], models: Mapping[str, Model | None], first: int, last: int
) -> Iterator[Figure]:
    """Means over `draws` of one home, on the days from `first` up to `last`."""
    rows = draws[0].on_days(first, last)
    truth = draws[0].truth[rows]
    for name, model in models.items():
        backtests = [case.backtest(0, last, model, since=first) for case in draws]
        live, final = np.array(
            [[percent_wrong(said[rows], truth) for said in (a.live, a.activity)] for a in backtests]
        ).T
        each = f" ({', '.join(f'{error:.1f}' for error in final)})" if len(draws) > 1 else ""
        yield Figure(f"{what}, {name}: wrong live", float(live.mean()), "%")
        yield Figure(f"{what}, {name}: wrong with hindsight{each}", float(final.mean()), "%")
        if name == "default":
            gaps = [_calibration_error(predicted, rows, truth) for predicted in backtests]
            yield Figure(f"{what}, default: calibration error", float(np.mean(gaps)), "points")


def _vary(case: LabelledHome, default: Model | None, cut: int) -> Iterator[Figure]:
    """The default with a part taken out, and with one put in."""
    if isinstance(default, PersonalModel) and (patterns := _fitted(case, "emerging-patterns", 0, cut)):
        unchained = replace(default.later, weights=default.later.weights._replace(durations=0))
        variants = {
            "with no semi-Markov chain": replace(default, later=unchained),
            "with emerging patterns": _Blend(default, patterns, default.vocabulary, default.findings, default.leeway),
        }
        rows = case.on_days(cut, case.days)
        for how, variant in variants.items():
            said = case.backtest(0, case.days, variant, since=cut).activity
            yield Figure(f"{case.name}, default {how}", percent_wrong(said[rows], case.truth[rows]), "% wrong")


def _calibration_error(predicted: Predictions, rows: slice, truth: NDArray[np.object_]) -> float:
    """The mean gap between confidence and accuracy, over bins of confidence (Naeini, Cooper and Hauskrecht 2015)."""
    confidence, right = predicted.confidence[rows].ravel(), (predicted.activity[rows] == truth).ravel()
    gaps = np.bincount((confidence * CONFIDENCE_BINS).astype(np.intp), confidence - right)
    return 100 * float(np.abs(gaps).sum()) / len(right)


def _damaged(case: LabelledHome, day: int, seed: int) -> LabelledHome:
    """From `day` on, some sensors are dead, one motion sensor is stuck on, and some of all other events are lost."""
    random, onset, events = np.random.default_rng(seed), case.time(day), case.events
    sensors = random.permutation(list(case.home.sensors)).tolist()
    dead = sensors[: round(DEAD_SHARE * len(sensors))]
    stuck = next(name for name in sensors[len(dead) :] if case.home.sensors[name].kind == "motion")
    gone = np.isin(np.char.lower(events.names), np.char.lower([*dead, stuck]))[events.sensor]
    kept = (events.time < onset) | (~gone & (random.random(len(events)) > LOST_SHARE))
    return replace(case, events=Events.of([*events[kept].rows(), Event(onset, stuck, State.ON)]))
