"""Routines as topics, by latent Dirichlet allocation (Blei, Ng and Jordan 2003).

The words are the sensors in use, and a topic is a distribution over them. One window holds too few words to be a
document, so all windows with the same sensors are pooled into one, which goes to its strongest topic.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .clustering import Floats

_ROUNDS = 20


def strongest_topics(points: Floats, weights: Floats, most: int, random: np.random.Generator) -> NDArray[np.intp]:
    """(points,), from (points, sensors) of 0 and 1 and their (points,) `weights`."""
    from sklearn.decomposition import LatentDirichletAllocation  # only when asked for: it holds 100 MB of memory

    sets, document = np.unique(points, axis=0, return_inverse=True)
    words = sets * np.bincount(document.ravel(), weights)[:, None]
    model = LatentDirichletAllocation(most, max_iter=_ROUNDS, random_state=int(random.integers(2**32)))
    return model.fit_transform(words).argmax(axis=1)[document.ravel()]
