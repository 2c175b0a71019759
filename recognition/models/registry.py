"""Models by name. Each is imported only when asked for, so that a home with no labels never loads scikit-learn."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec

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
    "layered-hmm": ".layered_hmm:LayeredHmm",
    "hierarchical-hmm": ".hierarchical_hmm:HierarchicalHmm",
    "crf": ".crf:Crf",
    "factorial-crf": ".factorial_crf:FactorialCrf",
    "context-lattice": ".context_lattice:ContextLattice",
    "hidden-node-bn": ".hidden_node_bn:HiddenNodeBn",
    "majority": ".baselines:Majority",
    "time-of-day": ".baselines:TimeOfDay",
}
NAMES = tuple(_BUILT_IN)
BASELINES = ("majority", "time-of-day")  # for comparison only: a config cannot choose them
_OPTIONAL = {"crf": "pycrfsuite"}  # the module that a model needs from the extra of the same name

_added: dict[str, type[Recogniser]] = {}


def create(name: str, seed: int = 0) -> Recogniser:
    """An unfitted model."""
    return find(name)(seed)


def find(name: str) -> type[Recogniser]:
    if name in _added:
        return _added[name]
    if name not in _BUILT_IN:
        raise InputError(f"there is no model called {name[:40]!r}; {suggestion(name, NAMES)}")
    if problem := missing_extra(name):
        raise InputError(problem)
    module, _, kind = _BUILT_IN[name].partition(":")
    return getattr(import_module(module, __package__), kind)


def missing_extra(name: str) -> str | None:
    """What to install, if the model needs a library that is not there."""
    if name in _OPTIONAL and not find_spec(_OPTIONAL[name]):
        return f"the model {name} needs an optional library; in Kettleon's source folder, run `pip install '.[{name}]'`"
    return None


def add(name: str, kind: type[Recogniser]) -> None:
    """From now on, `create` finds a researcher's own class under that name in this process."""
    _added[name] = kind
