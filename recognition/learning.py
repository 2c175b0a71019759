"""When to learn from labels, and what."""

from __future__ import annotations

from collections.abc import Sequence

from ..home.activities import Label
from ..home.clock import DAY
from ..home.config import Home
from ..home.frame import Frame

GROWTH = 1.5


class Model:
    """What a home's labels have taught."""


def is_due(
    labelled_seconds: float, fitted_seconds: float, changed_at: float, fitted_at: float | None, now: float
) -> bool:
    return fitted_at is None or labelled_seconds >= GROWTH * fitted_seconds or now - changed_at >= DAY


def fit(home: Home, frames: Sequence[Frame], labels: Sequence[Label], previous: Model | None) -> Model | None:
    return previous
