"""Judges which sensors can be believed."""

from __future__ import annotations

from ..home.alerts import FaultChange
from ..home.config import Home
from ..home.frame import Frame


class Monitor:
    def __init__(self, home: Home) -> None:
        self._home = home

    def judge(self, frame: Frame) -> tuple[Frame, list[FaultChange]]:
        return frame, []
