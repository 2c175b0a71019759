"""Models by name. Each is imported only when asked for, so that a home with no labels never loads scikit-learn."""

from __future__ import annotations

from importlib import import_module

from ...home.errors import InputError
from ...home.spelling import suggestion
from .recogniser import Recogniser

_BUILT_IN = {
    "default": ".default:DefaultByUnit",
    "naive-bayes": ".classifiers:NaiveBayes",
    "decision-tree": ".classifiers:DecisionTree",
    "svm": ".classifiers:SupportVectorMachine",
    "nearest-neighbours": ".classifiers:NearestNeighbours",
    "neural-network": ".classifiers:NeuralNetwork",
    "forest": ".classifiers:Forest",
    "emerging-patterns": ".emerging_patterns:EmergingPatterns",
    "epsicar": ".epsicar.model:EpSicar",
    "joint-hmm": ".joint_hmm:JointHmm",
    "parallel-hmm": ".factored_hmm:ParallelHmm",
    "coupled-hmm": ".factored_hmm:CoupledHmm",
    "majority": ".baselines:Majority",
    "time-of-day": ".baselines:TimeOfDay",
}
NAMES = tuple(_BUILT_IN)
BASELINES = ("majority", "time-of-day")  # for comparison only: a config cannot choose them

_added: dict[str, type[Recogniser]] = {}


def create(name: str, seed: int = 0) -> Recogniser:
    """An unfitted model."""
    return find(name)(seed)


def find(name: str) -> type[Recogniser]:
    if name in _added:
        return _added[name]
    if name not in _BUILT_IN:
        raise InputError(f"there is no model called {name[:40]!r}; {suggestion(name, NAMES)}")
    module, _, kind = _BUILT_IN[name].partition(":")
    return getattr(import_module(module, __package__), kind)


def name_of(model: str | type[Recogniser]) -> str:
    """A class goes by its own name, under which `create` finds it in this process from now on."""
    if isinstance(model, str):
        find(model)
        return model
    _added[model.__name__] = model
    return model.__name__
