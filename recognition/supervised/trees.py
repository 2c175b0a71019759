"""Extra trees (Geurts and others 2006) on the networks' inputs and on per-activity frequency features.

scikit-learn grows them. They are kept and walked as plain arrays, so that using them needs only numpy.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .context_features import FREQUENCIES, MEASURES
from .network import DEAD_SHARE, UNTRUSTED_SHARE, Examples, Floats, normalised
from .sample_weights import resample

MOST_LEAVES, SMALLEST_LEAF = 512, 3
TRIED_SHARE, MOST_TRIED = 0.15, 20  # of the inputs, at each split
MOST_EXAMPLES = 12_000
DAMAGED_SHARE = 0.3  # of the examples, in which sensors fail as they do for the networks
MISSING = -0.1  # just below every measure: cuts fall at random, and few should be spent on setting it apart
FEWEST_SIGHTINGS = 10  # of an activity, for it to have frequency features
FAINT_USE = 0.05  # less than this is typical of nothing
STRIDE = 4  # levels that are walked before the rows that have reached a leaf are set aside
WHOLE = 255  # a leaf's shares are kept in so many parts


@dataclass(frozen=True)
class Trees:
    """The nodes of all trees, in one list. A leaf is its own child."""

    used: NDArray[np.intp]  # among the inputs
    sensors: NDArray[np.intp]  # (sensors, frequencies): the inputs that say how much each is in use
    profiles: Floats  # (sensors, activities of each resident in turn): the share of each in a sensor's use
    roots: NDArray[np.int32]  # (trees,)
    feature: NDArray[np.int32]  # (nodes,)
    threshold: Floats  # (nodes,)
    children: NDArray[np.int32]  # (nodes, 2): at or under the threshold, and over it
    leaf: NDArray[np.int32]  # (nodes,): a leaf's row in `shares`
    shares: NDArray[np.uint8]  # (leaves, residents, activities)

    def predict(self, inputs: Floats) -> NDArray[np.float64]:
        """(rows, residents, activities)"""
        features = _features(inputs, self.used, self.sensors, self.profiles).T.ravel()
        nodes, starts = np.repeat(self.roots, len(inputs)), self.feature * len(inputs)  # each tree's for every row
        walking, at = np.arange(len(nodes)), nodes.copy()
        rows = walking % len(inputs)
        while len(walking):
            for _ in range(STRIDE):
                is_over = features.take(starts.take(at) + rows) > self.threshold.take(at)
                at = self.children.take(2 * at + is_over)
            nodes[walking], goes_on = at, self.children.take(2 * at) != at
            walking, at, rows = walking[goes_on], at[goes_on], rows[goes_on]
        reached = self.leaf[nodes].reshape(len(self.roots), len(inputs))
        return normalised(self.shares.take(reached, axis=0).sum(axis=0, dtype=np.int32) + 1e-3)


def grow(examples: Examples, count: int, random: np.random.Generator) -> Trees:
    # These are slow to load, and large: only training pays for them.
    from scipy.sparse import csc_array
    from sklearn.ensemble import ExtraTreesClassifier

    rows, counts = resample(examples.chances, MOST_EXAMPLES, random)
    inputs, targets = examples.inputs[rows], examples.targets[rows] * counts[:, None, None].astype(np.float32)
    sensors = _frequency_inputs(examples.sources)
    profiles = _profiles(np.fmax(inputs[:, sensors[:, 0]], 0), targets)
    _damage(inputs, examples.sources, random)
    features = _features(inputs, examples.used, sensors, profiles)
    del inputs
    names = targets.argmax(axis=2)
    tried: Any = min(int(TRIED_SHARE * features.shape[1]), MOST_TRIED)  # the library is typed as taking only a name
    grown = ExtraTreesClassifier(
        count,
        criterion="entropy",
        max_leaf_nodes=MOST_LEAVES,
        min_samples_leaf=SMALLEST_LEAF,
        max_features=tried,
        random_state=int(random.integers(2**31)),
    ).fit(features, names if names.shape[1] > 1 else names[:, 0], counts)

    trees = [estimator.tree_ for estimator in grown.estimators_]
    sizes = [tree.node_count for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
    is_leaf = children[:, 0] < 0
    children += np.repeat(roots, sizes)[:, None]
    children[is_leaf] = np.flatnonzero(is_leaf)[:, None]
    leaf = np.maximum(is_leaf.cumsum() - 1, 0)
    # The library takes only hard labels and one weight an example, so the leaves are filled from the real targets.
    reached = leaf[grown.apply(features) + roots].ravel()
    in_leaves = csc_array((np.ones(len(reached), np.float32), reached, count * np.arange(len(rows) + 1)))
    totals = (in_leaves @ targets.reshape(len(rows), -1)).reshape(-1, *targets.shape[1:])
    return Trees(
        examples.used,
        sensors,
        profiles,
        roots.astype(np.int32),
        np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
        np.concatenate([tree.threshold for tree in trees]).astype(np.float32),
        children.astype(np.int32),
        leaf.astype(np.int32),
        np.rint(WHOLE * normalised(totals + 1e-9)).astype(np.uint8),
    )


def _frequency_inputs(sources: NDArray[np.intp]) -> NDArray[np.intp]:
    own = np.flatnonzero(sources >= 0)
    return own[np.isin(own % MEASURES, FREQUENCIES)].reshape(sources.max() + 1, -1)


def _profiles(use: Floats, targets: Floats) -> Floats:
    """From (examples, sensors) `use`."""
    seen = targets.sum(axis=0)
    mean = np.tensordot(use, targets, (0, 0)) / (seen + FEWEST_SIGHTINGS)
    return normalised(mean + 1e-9)[:, seen >= FEWEST_SIGHTINGS]


def _features(inputs: Floats, used: NDArray[np.intp], sensors: NDArray[np.intp], profiles: Floats) -> Floats:
    """The inputs that are used, and for each activity the share of the sensors' recent use that is typical of it."""
    use = np.fmax(inputs.T[sensors.T], 0, dtype=np.float64)  # a missing input counts as silent
    typical = profiles.T @ use
    typical /= use.sum(axis=1, keepdims=True) + FAINT_USE
    features = np.vstack([inputs.T[used], typical.reshape(-1, len(inputs))], dtype=np.float32, casting="same_kind").T
    features[np.isnan(features)] = MISSING
    return features


def _damage(inputs: Floats, sources: NDArray[np.intp], random: np.random.Generator) -> None:
    """In place, since the table is large."""
    rows = np.flatnonzero(random.random(len(inputs)) < DAMAGED_SHARE)
    luck = random.random((len(rows), sources.max() + 1), np.float32)
    factor = np.where(luck < UNTRUSTED_SHARE, np.float32(np.nan), luck >= UNTRUSTED_SHARE + DEAD_SHARE)
    inputs[rows] *= np.pad(factor, [(0, 0), (0, 1)], constant_values=1)[:, sources]
