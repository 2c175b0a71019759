"""Table 2 of Phua, Sim and Biswas 2011, "Multiple people activity recognition using simple sensors"."""

from __future__ import annotations

# The segments that an activity needs to be in each of the three sets. The paper says "at least 40" of the last, but
# the three activities that it lists are those with more than 40.
LEAST_SEGMENTS = (1, 20, 41)

_ACCURACY = {  # by a set's activities and segments, which tell twor.2009 from any other log
    (16, 502): {"naive-bayes": 0.779, "decision-tree": 0.765, "svm": 0.759},
    (13, 490): {"naive-bayes": 0.808, "decision-tree": 0.757, "svm": 0.759},
    (3, 148): {"naive-bayes": 1.0, "decision-tree": 1.0, "svm": 0.959},
}


def published(model: str, activities: int, segments: int) -> float | None:
    """The paper's accuracy, with WEKA, for the same model and set. It is only ever shown beside ours."""
    return _ACCURACY.get((activities, segments), {}).get(model)
