"""Models by name. Each is imported only when asked for, so that a home with no labels never loads scikit-learn."""

from __future__ import annotations

from importlib import import_module

from ...home.errors import InputError
from .recogniser import Recogniser

_BUILT_IN = {
    "default": ".default:Default",
    "naive-bayes": ".classifiers:NaiveBayes",
    "decision-tree": ".classifiers:DecisionTree",
    "svm": ".classifiers:SupportVectorMachine",
    "nearest-neighbours": ".classifiers:NearestNeighbours",
    "neural-network": ".classifiers:NeuralNetwork",
    "forest": ".classifiers:Forest",
    "emerging-patterns": ".emerging_patterns:EmergingPatterns",
    "joint-hmm": ".joint_hmm:JointHmm",
    "parallel-hmm": ".factored_hmm:ParallelHmm",
    "coupled-hmm": ".factored_hmm:CoupledHmm",
    "majority": ".baselines:Majority",
    "time-of-day": ".baselines:TimeOfDay",
}
NAMES = tuple(_BUILT_IN)


def create(name: str, seed: int = 0) -> Recogniser:
    """An unfitted model."""
    if name not in _BUILT_IN:
        raise InputError(f"there is no model called {name!r}; choose from {', '.join(NAMES)}")
    module, _, kind = _BUILT_IN[name].partition(":")
    return getattr(import_module(module, __package__), kind)(seed)
