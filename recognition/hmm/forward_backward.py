"""The forward-backward algorithm (Rabiner 1989), which every hidden Markov model in the project runs on.

A model says how a belief moves from one step to the next, and how well each state fits what was seen. A belief may have
any shape, so a model of several residents need never build their joint transition matrix.
"""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray


class Trellis(ABC):
    """A hidden Markov model unrolled over so many `steps`, with their observations.

    `push` and `pull` may return a buffer that their next call uses again.
    """

    steps: int
    normalise_every = 1  # steps. More saves time, where no step can fit very badly.
    elapsed = 0  # steps before these, so that normalising falls on the same steps however they are batched

    @abstractmethod
    def push(self, step: int, belief: NDArray) -> NDArray:
        """The belief before the step, carried into it: `belief @ matrix`."""

    @abstractmethod
    def pull(self, step: int, future: NDArray) -> NDArray:
        """The chance of what is seen from this step on, carried back to the one before: `matrix @ future`."""

    @abstractmethod
    def likelihood(self, step: int) -> NDArray:
        """The chance of the step's observation in each state, up to a factor."""

    @abstractmethod
    def normalise(self, values: NDArray) -> None:
        """Makes them sum to one, in place, so that they do not underflow."""

    def forward(self, belief: NDArray) -> NDArray:
        """(steps, *belief.shape): the belief in each step given those so far, from the one before them all."""
        beliefs = np.empty((self.steps, *belief.shape), belief.dtype)
        multiply, every, due = np.multiply, self.normalise_every, -self.elapsed % self.normalise_every
        for step, filtered in enumerate(beliefs):
            belief = multiply(self.push(step, belief), self.likelihood(step), filtered)
            if step % every == due:
                self.normalise(belief)
        return beliefs

    def backward(self, beliefs: NDArray) -> None:
        """Turns what `forward` gave, in place, into the beliefs given all the steps, each up to a factor."""
        future = np.ones(beliefs.shape[1:], beliefs.dtype)
        every, due = self.normalise_every, -self.elapsed % self.normalise_every
        for step, earlier in zip(range(self.steps - 1, 0, -1), beliefs[-2::-1], strict=True):
            future *= self.likelihood(step)
            if step % every == due:
                self.normalise(future)
            future = self.pull(step, future)
            earlier *= future
