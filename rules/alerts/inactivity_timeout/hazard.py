"""How long to wait: a discrete-time hazard model of a silence, and the wait that costs least under it.

A network with one hidden layer gives the chance that a silence ends in each step, and so `S(t)`, the chance that it
lasts beyond `t` with nothing wrong. Alerting at `t` then costs `exposure * t + price * S(t)`: the delay if someone
has collapsed, plus the chance of a false alarm. Exposure is the time for which this sign would have stayed the last
one had all been well, since that is when a collapse would be put down to it.

On networks as hazard models: Gensheimer and Narasimhan 2019, "A scalable discrete-time survival model for neural
networks".
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....home.clock import HOUR, MINUTE
from .features import STEPS

PRIOR_FILE = Path(__file__).with_name("prior.npz")
LEAST_WAIT, LONGEST_WAIT = 90 * MINUTE, int(STEPS[-1])
FALSE_ALARM_PRICE = 42_000  # in minutes of exposure times hours of delay
_EXPOSURE = np.array([2, 3, 10])  # minutes: of any sign, of one that starts a 5-minute pause, and a 15-minute one


class Hazard(NamedTuple):
    """The inputs are the features of the whole silence, then those of the step."""

    hidden: NDArray  # (inputs, units)
    hidden_bias: NDArray  # (units,)
    output: NDArray  # (units,)
    direct: NDArray  # (inputs,)
    bias: NDArray  # ()

    def survival(self, whole: NDArray[np.float64], steps: NDArray[np.float64]) -> NDArray[np.float64]:
        """(silences, steps): the chance of outlasting each step."""
        split = whole.shape[1]
        units = steps @ self.hidden[split:] + (whole @ self.hidden[:split] + self.hidden_bias)[:, None]
        direct = steps @ self.direct[split:] + (whole @ self.direct[:split] + self.bias)[:, None]
        return np.exp(-np.logaddexp(0, np.maximum(units, 0) @ self.output + direct).cumsum(axis=1))


def best_wait(survival: NDArray[np.float64], price: NDArray[np.float64]) -> NDArray[np.int64]:
    """(silences,): seconds, given each one's `price` of a false alarm."""
    exposure = _EXPOSURE[0] + survival[:, :2] @ _EXPOSURE[1:]
    waits = STEPS[1:]
    cost = exposure[:, None] * (waits / HOUR) + price[:, None] * survival
    return waits[np.where(waits >= LEAST_WAIT, cost, np.inf).argmin(axis=1)]


@cache
def prior() -> Hazard:
    """The model that ships with Kettleon, fitted on the TIHM homes by `python -m benchmarks.refit_prior`."""
    with np.load(PRIOR_FILE) as arrays:
        return Hazard(*(arrays[name].astype(np.float64) for name in Hazard._fields))
