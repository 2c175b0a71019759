"""Exact inference, against hmmlearn on the same model written out in full."""

import numpy as np
from hmmlearn.base import BaseHMM

from kettleon.recognition.activity.activity_states import StateSpace
from kettleon.recognition.activity.channels import Cues
from kettleon.recognition.activity.coupling import coupling
from kettleon.recognition.activity.exact_inference import ExactInference
from kettleon.recognition.activity.history import Steps
from kettleon.recognition.activity.noisy_or import TEMPER, NoisyOr
from kettleon.recognition.hmm.factorial import StepTransitions
from support.label_free import flat

TICKS = 30


class GivenLogLikelihoods(BaseHMM):
    def _compute_log_likelihood(self, X):  # noqa: N803
        return X


def test_filtering_and_smoothing_match_the_flattened_model():
    space, random = StateSpace(flat()), np.random.default_rng(0)
    emissions, terms, size = NoisyOr(space), coupling(space), space.shape[1]
    asked = random.random((TICKS, len(emissions.uncaused))) < 0.3
    cues = Cues(asked, asked & (random.random(asked.shape) < 0.05))
    first, chains = random.dirichlet(np.ones(size), 2), random.dirichlet(np.ones(size), (2, size))
    moves = StepTransitions(chains[None], np.zeros(TICKS, np.intp))

    mum, dad = 1 - emissions.caused
    silent = (mum[:, None] * dad * (1 - emissions.uncaused)).reshape(size**2, -1)
    log_fits = TEMPER * (cues.yes @ np.log(1 - silent).T + (cues.asked & ~cues.yes) @ np.log(silent).T)
    log_fits += (terms[0, 1] + terms[0, 0].diagonal()[:, None] + terms[1, 1].diagonal()).ravel()
    oracle = GivenLogLikelihoods(size**2)
    oracle.transmat_ = np.kron(*chains)
    oracle.startprob_ = np.kron(*first) @ oracle.transmat_

    def expected(ticks):
        pairs = oracle.predict_proba(log_fits[:ticks]).reshape(ticks, size, size)
        return np.stack([pairs.sum(axis=2), pairs.sum(axis=1)], axis=1)

    joint = ExactInference(emissions, terms)
    steps = Steps.tick_by_tick(cues, moves, np.zeros((TICKS, 2), bool))
    _, filtered = joint.filter(joint.begin(first), steps, tick=0)
    np.testing.assert_allclose(filtered[11], expected(12)[-1], atol=0.005)
    np.testing.assert_allclose(joint.smooth(first, steps, None), expected(TICKS), atol=0.005)
