"""What really happened, to score answers against."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Track:
    """A name, such as a room's, that holds from each start until the next."""

    def __init__(self) -> None:
        self._starts = array("d")
        self._names: list[str] = []

    def extend(self, changes: Iterable[tuple[float, str]]) -> None:
        for start, name in changes:
            if not self._names or name != self._names[-1]:
                self._starts.append(round(start, 3))
                self._names.append(str(name))

    def at(self, times: ArrayLike) -> NDArray[np.str_]:
        return np.array(self._names)[np.searchsorted(self._starts, times, "right").clip(1) - 1]

    def spans(self, until: float) -> Iterator[tuple[str, float, float]]:
        for name, start, end in zip(self._names, self._starts, [*self._starts[1:], until], strict=True):
            if start < min(end, until):
                yield name, start, min(end, until)
