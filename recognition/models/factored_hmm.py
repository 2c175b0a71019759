"""The parallel and the coupled HMM: a chain for each resident (Chiang and others 2010).

Chiang's chains are told who caused each event. These are not. On ticks, one noisy-OR over the residents explains all
sensors; on events, a chain sees the event unless its own hidden state says that the resident had no part in it.
"""

from __future__ import annotations

from abc import abstractmethod
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from ..hmm import emissions
from ..hmm.transitions import Array, Coupled, Parallel, Transitions
from .chain import check_combinations, combinations
from .markov import MarkovRecogniser, TupleCounts, leaning_on
from .recogniser import NOT_INVOLVED


class _FactoredHmm(MarkovRecogniser):
    most_states: int  # exact inference visits every combination of the residents' activities

    @abstractmethod
    def _link(self, alone: list[Array], states: NDArray[np.intp], onward: list[Array]) -> Transitions:
        """From each chain's own transitions, the seen (tuples, residents) and each chain's moves out of those."""

    def _build(self, tally: TupleCounts) -> None:
        activities, own = zip(*(np.unique(labels, return_inverse=True) for labels in tally.tuples.T), strict=True)
        sizes = [len(known) for known in activities]
        check_combinations(sizes, self.most_states)
        members = [np.eye(size)[state] for size, state in zip(sizes, own, strict=True)]
        priors = [tally.rows @ member / tally.rows.sum() for member in members]
        onward = [tally.moves @ member for member in members]
        alone = [leaning_on(member.T @ out, prior) for member, out, prior in zip(members, onward, priors, strict=True)]
        states = np.stack(own, axis=1)

        self._labels = combinations(activities)
        self._prior = reduce(np.multiply.outer, priors).ravel()
        self._transitions = self._link(alone, states, onward)
        if tally.unit == "event":
            idle = [known == NOT_INVOLVED for known in activities]
            self._chances = emissions.fit_attributed(states, idle, tally.shown, tally.trials)
        else:
            self._chances = emissions.fit_noisy_or(states, sizes, tally.shown, tally.trials)


class ParallelHmm(_FactoredHmm):
    """What a resident does next depends only on what they do now."""

    most_states = 20_000

    def _link(self, alone: list[Array], states: NDArray[np.intp], onward: list[Array]) -> Transitions:
        return Parallel(alone)


class CoupledHmm(_FactoredHmm):
    """What a resident does next depends on what everyone does now; in a new situation, only on what they do."""

    most_states = 4_096

    def _link(self, alone: list[Array], states: NDArray[np.intp], onward: list[Array]) -> Transitions:
        sizes = [len(chain) for chain in alone]
        seen = np.ravel_multi_index(tuple(states.T), sizes)
        chains = [chain[own.ravel()] for chain, own in zip(alone, np.indices(sizes), strict=True)]
        for chain, moves in zip(chains, onward, strict=True):
            chain[seen] = leaning_on(moves, chain[seen])
        return Coupled(chains)
