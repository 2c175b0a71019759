"""Steps that look alike share their tables, and this finds them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def distinct(rows: NDArray) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each distinct row first comes, and which of those each row is. Far faster than `unique` along an axis."""
    as_text = np.ascontiguousarray(rows).view(f"S{rows.shape[1] * rows.itemsize}").ravel()
    _, first, which = np.unique(as_text, return_index=True, return_inverse=True)
    return first, which
