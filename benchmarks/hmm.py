"""Filtering two chains of 27 states each, beside hmmlearn's forward pass over the same model flattened."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kettleon.recognition.hmm.inference import forward
from kettleon.recognition.hmm.transitions import Parallel
from kettleon.recognition.models.joint_hmm import GivenLikelihoods

from .figure import Figure, best_seconds

ACTIVITIES = 27
STEPS = 1440  # a day of ticks


def run(data: Path | None) -> Iterator[Figure]:
    """Needs no data: the cost does not depend on the values. hmmlearn runs in `scaling`, its faster mode."""
    random = np.random.default_rng(0)
    chains = [random.dirichlet(np.ones(ACTIVITIES), ACTIVITIES) for _ in range(2)]
    prior = random.dirichlet(np.ones(ACTIVITIES**2))
    likelihoods = random.uniform(size=(STEPS, ACTIVITIES**2))
    factored, flat = Parallel(chains), GivenLikelihoods.of(prior, np.kron(*chains).astype(float))
    np.testing.assert_allclose(
        forward(factored, prior, likelihoods[:50])[0][-1], flat.predict_proba(likelihoods[:50])[-1]
    )

    ours = best_seconds(lambda: forward(factored, prior, likelihoods), runs=20)
    theirs = best_seconds(lambda: flat.score(likelihoods))
    yield Figure("filtering a day at 27 x 27 states", 1000 * ours, "ms")
    yield Figure("the same in hmmlearn, flattened", 1000 * theirs, "ms")
    yield Figure("filtering speed / hmmlearn's", theirs / ours, "times", floor=20, goal=60)
