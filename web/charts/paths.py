"""SVG paths on a grid of cells. One path stands for what would be thousands of elements."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def runs(cells: NDArray[np.bool_], height: float = 1) -> str:
    """Fills the true cells of a (rows, columns) grid. `height` under 1 leaves a space between the rows."""
    steps = np.diff(cells.astype(np.int8), prepend=0, append=0)
    (rows, starts), (_, ends) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    boxes = zip(starts.tolist(), rows.tolist(), (ends - starts).tolist(), strict=True)
    return "".join(f"M{left} {top}h{width}v{height}h-{width}z" for left, top, width in boxes)
