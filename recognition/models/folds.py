"""Cross-validation folds: for scoring a model, and for a model to choose its own settings."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def dealt(labels: NDArray[np.intp], folds: int, seed: int) -> NDArray[np.intp]:
    """Each example's fold. As in WEKA, they are shuffled, grouped by class and dealt out, so any class size will do."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return np.argsort(shuffled[np.argsort(labels[shuffled], kind="stable")]) % folds


def in_blocks(examples: int, folds: int) -> NDArray[np.intp]:
    """Each example's fold, for rows that follow one another: shuffled, they would be tested on their neighbours."""
    return np.arange(examples) * folds // examples
