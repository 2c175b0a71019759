"""How long to wait: a discrete-time hazard model of a silence, and the wait that costs least under it.

A network with one hidden layer gives the chance that a silence ends in each step, and so `S(t)`, the chance that it
lasts beyond `t` with nothing wrong. Alerting at `t` then costs `exposure * t + price * S(t)`: the delay if someone
has collapsed, plus the chance of a false alarm. Exposure is the time for which this sign would have stayed the last
one had all been well, since that is when a collapse would be put down to it.

A check-in at `a` costs `ask_price * S(a)`, and prevents the false alarm whenever it is answered. The pair of waits
that costs least is taken, unless not asking at all costs less.

On networks as hazard models: Gensheimer and Narasimhan 2019, "A scalable discrete-time survival model for neural
networks".
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....home.check_ins import ASKING_TIME
from ....home.clock import HOUR, MINUTE
from .features import STEPS

PRIOR_FILE = Path(__file__).with_name("prior.npz")
WAITS = STEPS[1:]
LEAST_ASKED_WAIT, LEAST_WAIT, LONGEST_WAIT = 45 * MINUTE, 90 * MINUTE, int(WAITS[-1])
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
    cost = _delay_cost(survival) + price[:, None] * survival
    return WAITS[np.where(WAITS >= LEAST_WAIT, cost, np.inf).argmin(axis=1)]


def best_waits_with_asking(
    survival: NDArray[np.float64],
    price: NDArray[np.float64],
    unasked: NDArray[np.int64],
    ask_price: NDArray[np.float64],
    saving: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """(silences,) twice: seconds until a check-in, and until the alarm if it goes unanswered. Infinite is never.

    `ask_price`, and the `saving` as a share of `price`, are (silences, steps), for a check-in that is over as each step
    ends. The alarm never comes later than the `unasked` wait.
    """
    (rows, steps), delay = map(np.arange, survival.shape), _delay_cost(survival)
    latest = np.searchsorted(WAITS, unasked)
    share = ASKING_TIME / np.diff(STEPS).clip(ASKING_TIME)
    asking = ask_price * survival ** (1 - share) * np.c_[np.ones(len(rows)), survival[:, :-1]] ** share
    least = (delay + price[:, None] * survival)[rows, latest]
    ask, alarm = np.full((2, len(rows)), np.inf)
    for step in range(np.searchsorted(WAITS, LEAST_ASKED_WAIT), latest.max() + 1):
        cost = asking[:, step, None] + delay + (price * (1 - saving[:, step]))[:, None] * survival
        cost[(steps < step) | (steps > latest[:, None])] = np.inf
        better = cost.min(axis=1) < least
        least[better], ask[better] = cost[better].min(axis=1), WAITS[step] - ASKING_TIME
        alarm[better] = WAITS[cost[better].argmin(axis=1)]
    return ask, alarm


def _delay_cost(survival: NDArray[np.float64]) -> NDArray[np.float64]:
    return (_EXPOSURE[0] + survival[:, :2] @ _EXPOSURE[1:])[:, None] * (WAITS / HOUR)


@cache
def prior() -> Hazard:
    """The model that ships with Kettleon, fitted on the TIHM homes by `python -m benchmarks.refit_prior`."""
    with np.load(PRIOR_FILE) as arrays:
        return Hazard(*(arrays[name].astype(np.float64) for name in Hazard._fields))
