"""The published tasks: the segments of twor.2009, and adlmr event by event. It takes several minutes."""

from __future__ import annotations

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
TWOR = {"naive-bayes": (), "decision-tree": (), "svm": (), "emerging-patterns": (78, 85), "default": (92, 95)}
# The HMMs' goal is the best published figure.
ADLMR = {"joint-hmm": (66, 69.9), "parallel-hmm": (35, 69.9), "coupled-hmm": (48, 69.9), "default": (80, 85)}


def run(data: Path | None) -> Iterator[Figure]:
    if data is None:
        return
    twor = by_segment(read_logs([data / "casas/twor.2009/annotated"], UTC).segments)
    for model, bounds in TWOR.items():
        accuracy = np.mean([segments(twor, Trial([model], seed))[0].accuracy for seed in SEEDS])
        yield Figure(f"twor.2009, mean of {len(SEEDS)} seeds: {model}", 100 * float(accuracy), "% right", *bounds)
    adlmr = by_event([read_logs([path], UTC) for path in sorted((data / "casas/adlmr").glob("P*.txt"))])
    for model, bounds in ADLMR.items():
        (score,) = leave_one_out(adlmr, Trial([model]))
        yield Figure(f"adlmr: {model}", 100 * score.accuracy, "% both right", *bounds)
