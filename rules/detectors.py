"""The detectors that watch a home."""

from __future__ import annotations

from ..home.config import Home
from .detector import Detector
from .habits import Habits


def build(home: Home) -> list[Detector]:
    return [Habits(home)]
