"""How long a motion sensor stays on after the last movement that it saw. Makes and settings differ."""

from __future__ import annotations

from bisect import insort
from collections import deque

from ..home.clock import MINUTE

HOLD = 2 * MINUTE  # assumed until a sensor has shown its own
REMEMBERED = 400  # times on: a week or so, after which a changed setting has been learned
GLITCHES = 2  # so many of them may have been cut short


class Hold:
    """A single movement keeps a sensor on for just its hold, so that is about the shortest time for which it is on."""

    def __init__(self) -> None:
        self._in_order: deque[float] = deque()
        self._by_length: list[float] = []

    @property
    def seconds(self) -> float:
        return self._by_length[GLITCHES] if len(self._by_length) > GLITCHES else HOLD

    def last_movement(self, on: float, off: float) -> float:
        """Of a sensor that went on and off at these times, from which it also learns."""
        self._note(off - on)
        return max(on, off - self.seconds)

    def _note(self, seconds_on: float) -> None:
        self._in_order.append(seconds_on)
        insort(self._by_length, seconds_on)
        if len(self._in_order) > REMEMBERED:
            self._by_length.remove(self._in_order.popleft())
