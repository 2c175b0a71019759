"""False alarms, and the delay after a collapse, beside a timer and learned thresholds.

Collapses are synthetic: a real recording is cut short, or a simulated resident stops. Each recorded home is judged by
a prior that was fitted without it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kettleon.daemon.pipeline import Pipeline
from kettleon.evaluation.backtest import alerts_raised
from kettleon.evaluation.simulator import Absence, Fault, Scenario, simulate
from kettleon.home.clock import DAY, HOUR
from kettleon.rules.alerts.inactivity_timeout.hazard import Hazard

from .alerting import baselines, check_ins, prior
from .alerting.emergencies import EMERGENCIES, ON_DAY, try_out
from .alerting.trials import COLLAPSE, SILENCE_KINDS, Exposure, collapses, measure, watched
from .figure import Figure
from .recorded_home import RecordedHome

FOLDS = 7
PEERS = (("timer", baselines.timer, (4, 5)), ("learned thresholds", baselines.learned_thresholds, (1.5, 2.2)))
HOUSEHOLDS = {
    "one resident": Scenario(residents=1),
    "one resident, seven pulse sensors": Scenario(residents=1, sensors=7, pulse=True),
    "one resident and a cat": Scenario(residents=1, pet=True),
    "two residents": Scenario(residents=2),
    "two residents and a cat": Scenario(residents=2, pet=True),
    "two residents, one away for nine days, and a cat": Scenario(
        residents=2, pet=True, absences=[Absence(12, 9, "dad")]
    ),
    "three residents": Scenario(residents=3),
}
GHOSTS = Fault("ghosts", "hall_motion", ON_DAY)
STRICKEN = (
    ("one resident", HOUSEHOLDS["one resident"], ("wherever they are, by day", "on entering the bathroom")),
    ("a sensor fires by itself", Scenario(residents=1, faults=[GHOSTS]), ("wherever they are, by day",)),
    *(
        (name, HOUSEHOLDS[name], tuple(EMERGENCIES))
        for name in ("one resident and a cat", "two residents", "two residents and a cat")
    ),
    ("three residents", HOUSEHOLDS["three residents"], ("wherever they are, by day", "beside the bed at night")),
)
SIMULATED_MONTHS, SIMULATED_COLLAPSES = 24, 42


def run(data: Path | None) -> Iterator[Figure]:
    if data:
        if alone := [RecordedHome.read(folder) for folder in sorted(data.glob("homes/tihm-*"))]:
            yield from _left_out(alone)
        for folder in sorted(data.glob("homes/aras-*")):
            severities = _severities(RecordedHome.read(folder))
            yield Figure(f"{folder.name}: urgent alerts", severities["urgent"], "")
            yield Figure(f"{folder.name}: notices", severities["notice"], "")
    yield from _simulated_months()
    yield from _simulated_emergencies()


def _left_out(recordings: Sequence[RecordedHome]) -> Iterator[Figure]:
    examples = [prior.examples(recording, seed) for seed, recording in enumerate(recordings)]
    cases = [collapses(recording, np.random.default_rng(seed)) for seed, recording in enumerate(recordings)]
    priors = [prior.fit([home for n, home in enumerate(examples) if n % FOLDS != fold]) for fold in range(FOLDS)]
    results = [measure(recording, cases[n], priors[n % FOLDS]) for n, recording in enumerate(recordings)]

    settled = Exposure.join([result.settled for result in results])
    yield Figure("TIHM: watched after the first two weeks", settled.months, "home-months")
    yield Figure("false alarms about silence", settled.rate(kinds=SILENCE_KINDS), "a month", 1.5, 1)
    yield Figure("urgent alerts of any kind", settled.rate(severities=("urgent",)), "a month", 2.5, 1.5)
    for kind in sorted({alert.kind for alert in settled.alerts}):
        yield Figure(f"  {kind}", settled.rate(kinds=(kind,)), "a month")
    settling = Exposure.join([result.settling for result in results])
    yield Figure("urgent alerts in the first two weeks", settling.rate(severities=("urgent",)), "a month")
    for case in cases[0]:
        hours = np.concatenate([result.hours[case] for result in results])
        yield from _delays(f"collapse {case}", hours, *((4.5, 3.3, 5) if case == "by day" else (None, None, 15)))
    yield from _asking_first(recordings, cases, [priors[n % FOLDS] for n in range(len(recordings))])
    yield from _peers(recordings, cases)


def _asking_first(
    recordings: Sequence[RecordedHome], cases: Sequence[Mapping[str, NDArray[np.float64]]], priors: Sequence[Hazard]
) -> Iterator[Figure]:
    results = [
        measure(check_ins.with_speaker(one), own, hazard)
        for one, own, hazard in zip(recordings, cases, priors, strict=True)
    ]
    settled = Exposure.join([result.settled for result in results])
    false, at_night = np.sum(
        [check_ins.tally(one, result.settled.alerts) for one, result in zip(recordings, results, strict=True)], axis=0
    )
    yield Figure("asking first: false alarms, with answers assumed", false / settled.months, "a month", 1.5, 1)
    yield Figure("asking first: check-ins", settled.rate(kinds=("check_in",)), "a month", 20, 10)
    yield Figure("asking first: check-ins at night", at_night / settled.months, "a month", 1.5, 0.5)
    for case in cases[0]:
        hours = np.concatenate([result.hours[case] for result in results])
        yield from _delays(f"asking first: collapse {case}", hours, *((2.4, 1.5) if case == "by day" else ()))


def _peers(recordings: Sequence[RecordedHome], cases: Sequence[Mapping[str, NDArray[np.float64]]]) -> Iterator[Figure]:
    for name, peer, settings in PEERS:
        for setting in settings:
            false, months, hours = 0, 0.0, []
            for recording, own in zip(recordings, cases, strict=True):
                waits, times = peer(recording, setting), recording.events.time
                pauses, counted = np.diff(times, append=np.inf), watched(recording)[1]
                false += np.count_nonzero((pauses > waits) & counted)
                months += pauses[counted].sum() / (30 * DAY)
                hours.append(waits[np.searchsorted(times, own["by day"], side="right") - 1] / HOUR)
            yield Figure(f"{name} {setting}: false alarms", false / months, "a month")
            yield from _delays(f"{name} {setting}: collapse by day", np.concatenate(hours))


def _simulated_months() -> Iterator[Figure]:
    for name, scenario in HOUSEHOLDS.items():
        homes = (simulate(replace(scenario, days=30, seed=seed)) for seed in range(SIMULATED_MONTHS))
        severities = sum((_severities(RecordedHome(name, home.home, home.events)) for home in homes), Counter())
        yield Figure(f"simulated, {name}: urgent alerts", severities["urgent"] / SIMULATED_MONTHS, "a month")
        yield Figure(f"simulated, {name}: notices", severities["notice"] / SIMULATED_MONTHS, "a month")


def _simulated_emergencies() -> Iterator[Figure]:
    for household, scenario, names in STRICKEN:
        trials = [try_out(replace(scenario, seed=seed), names) for seed in range(SIMULATED_COLLAPSES)]
        for name in names:
            what = f"simulated, {household}, {name}"
            urgently, at_all = np.array([trial[name] for trial in trials if name in trial]).T
            yield from _delays(what, urgently)
            if scenario.residents > 1:
                yield Figure(f"{what}: not even a notice", 100 * float(np.isinf(at_all).mean()), "%")
            if EMERGENCIES[name].room == "bathroom":
                yield Figure(f"{what}: told within an hour", 100 * float(np.mean(urgently < 1)), "%")


def _severities(recording: RecordedHome) -> Counter[str]:
    alerts = alerts_raised(
        Pipeline(recording.home, recording.start, recognising=False), recording.events, recording.end
    )
    return Counter(alert.severity for alert in alerts)


def _delays(
    what: str,
    hours: NDArray[np.float64],
    floor: float | None = None,
    goal: float | None = None,
    missed: float | None = None,
) -> Iterator[Figure]:
    """A missed collapse counts as the whole length of the trial."""
    most = COLLAPSE / HOUR
    yield Figure(f"{what}: mean delay of {len(hours)}", float(np.minimum(hours, most).mean()), "h", floor, goal)
    yield Figure(f"{what}: missed", 100 * float(np.mean(hours >= most)), "%", missed, None if missed is None else 0)
