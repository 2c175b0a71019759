"""The published tasks: the segments of twor.2009, and adlmr event by event. It takes a quarter of an hour."""

from __future__ import annotations

import time
from collections.abc import Iterator
from datetime import UTC
from pathlib import Path

import numpy as np

from kettleon.adapters.casas import read_logs
from kettleon.evaluation.datasets import by_event, by_segment
from kettleon.evaluation.protocols.cross_validation import leave_one_out, segments
from kettleon.evaluation.protocols.trial import Trial

from .figure import Figure

SEEDS = range(5)
FROM_SURVEYS = ("layered-hmm", "hierarchical-hmm", "factorial-crf", "context-lattice")
BEST_PUBLISHED = 69.9  # on adlmr
TWOR = {
    **dict.fromkeys(("naive-bayes", "decision-tree", "svm", "joint-hmm", "crf", *FROM_SURVEYS, "hidden-node-bn"), ()),
    "emerging-patterns": (78, 85),
    "default": (92, 95),
}
ADLMR_FLOORS = {"joint-hmm": 66, "parallel-hmm": 35, "coupled-hmm": 48, "crf": 68, **dict.fromkeys(FROM_SURVEYS, 50)}
ADLMR = {
    **{model: (floor, BEST_PUBLISHED) for model, floor in ADLMR_FLOORS.items()},
    "hidden-node-bn": (),
    "default": (80, 85),
}


def run(data: Path | None) -> Iterator[Figure]:
    if data is None:
        return
    twor = by_segment(read_logs([data / "casas/twor.2009/annotated"], UTC).segments)
    for model, bounds in TWOR.items():
        started = time.process_time()
        accuracy = np.mean([segments(twor, Trial([model], seed))[0].accuracy for seed in SEEDS])
        yield Figure(f"twor.2009, mean of {len(SEEDS)} seeds: {model}", 100 * float(accuracy), "% right", *bounds)
        yield Figure("  all ten folds, once", (time.process_time() - started) / len(SEEDS), "s of CPU")
    adlmr = by_event([read_logs([path], UTC) for path in sorted((data / "casas/adlmr").glob("P*.txt"))])
    for model, bounds in ADLMR.items():
        started = time.process_time()
        (score,) = leave_one_out(adlmr, Trial([model]))
        yield Figure(f"adlmr: {model}", 100 * score.accuracy, "% both right", *bounds)
        yield Figure("  live", 100 * (score.live_accuracy or 0), "% both right")
        yield Figure("  all its folds", time.process_time() - started, "s of CPU")
