"""`kettleon replay` with labels, start-up and every fit included, beside a trained forest asked once per event."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.clock import TICK
from kettleon.recognition.features.ticks import TickFeatures

from .figure import Figure, best_seconds
from .labelled_home import LabelledHome, labelled_homes
from .processes import KETTLEON, cost_of

ASKED = 200  # events that the forest is timed on


def run(data: Path | None) -> Iterator[Figure]:
    case = next(labelled_homes(data))
    with tempfile.TemporaryDirectory() as scratch:
        folder = data / "homes" / case.name if data else Path(scratch)
        if not data:
            simulate(Scenario(days=case.days)).write(folder)
        files = (folder / "events.txt", "--config", folder / "home.yaml", "--labels", folder / "labels.csv")
        cost = cost_of(*KETTLEON, "replay", *files, "--db", Path(scratch, "home.db"))
    ours, theirs = len(case.events) / cost.seconds, _forest_rate(case)
    yield Figure(f"{case.days} labelled days of {case.name}", cost.seconds, "s")
    yield Figure("peak memory", cost.megabytes, "MB")
    yield Figure("replay", ours, "events a second")
    yield Figure("forest, with neither features nor training counted", theirs, "events a second")
    yield Figure("replay with labels beside the forest", ours / theirs, "times as fast", 10, 50)


def _forest_rate(case: LabelledHome) -> float:
    """One forest for one resident, as large as that of the CASAS activity learner."""
    from sklearn.ensemble import RandomForestClassifier

    values = TickFeatures(len(case.home.sensors)).advance(case.frame).values
    forest = RandomForestClassifier(80, criterion="entropy", min_samples_split=20, random_state=0)
    forest.fit(values[:-1], case.truth[1:, 0].astype(str))
    rows = ((case.events.time[-ASKED:] - case.frame.start) // TICK).astype(np.intp)
    return ASKED / best_seconds(lambda: [forest.predict(values[row : row + 1]) for row in rows])
