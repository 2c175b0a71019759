"""The Python API for researchers: read a log, fit, predict, score, add a model. See docs/research.md."""

from __future__ import annotations

from collections.abc import Callable
from datetime import UTC, tzinfo
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ..adapters import casas, config_file, labels_file
from ..adapters.casas import Log
from ..adapters.dialect import PLAIN, Dialect
from ..adapters.text_file import Progress
from ..home.activities import Label
from ..home.config import Config, Home
from ..home.errors import InputError, KettleonError
from ..home.frame import Frame
from ..recognition.features.rows import Rows
from ..recognition.models import registry
from ..recognition.models.classifiers import Classifier
from ..recognition.models.recogniser import UNLABELLED, Labelled, Recogniser
from ..recognition.models.registry import NAMES as MODELS
from .datasets import Dataset, by_event, by_segment, by_tick, cut, frames_of
from .experiment import Experiment, Paths, as_paths, evaluate
from .metrics import Score
from .own_models import Candidate
from .plots import draw_confusion, draw_thinning
from .predictions import write_predictions
from .protocols.cross_validation import leave_one_out, segments
from .protocols.forward import forward
from .protocols.transfer import LabelledLog, transfer
from .protocols.trial import Trial
from .simulator import Scenario, simulate
from .tables import tables
from .thinning import Thinning

if TYPE_CHECKING:
    from ..recognition.tracking.sigma_point import Tracks

__all__ = [
    "MODELS", "UNLABELLED", "Classifier", "Dataset", "Dialect", "Experiment", "Frame", "KettleonError", "Labelled",
    "LabelledLog", "Log", "Recogniser", "Rows", "Scenario", "Score", "Thinning", "Trial", "by_event", "by_segment",
    "by_tick", "create", "cut", "draw_confusion", "draw_thinning", "evaluate", "forward", "frames_of", "leave_one_out",
    "load_config", "read_labels", "read_logs", "segments", "simulate", "tables", "track", "transfer",
    "write_predictions",
]  # fmt: skip


def load_config(path: str | Path) -> Config:
    """Its `home` is the description that the other functions take."""
    return config_file.load_config(Path(path))


def read_logs(
    paths: Paths, zone: tzinfo = UTC, strict: bool = False, progress: Progress | None = None, dialect: Dialect = PLAIN
) -> Log:
    """One log, or several of one home. Times that name no zone are in `zone`; with `strict`, a flawed line raises."""
    return casas.read_logs(as_paths(paths), zone, strict, progress, dialect)


def read_labels(
    path: str | Path, home: Home, dialect: Dialect = PLAIN, on_note: Callable[[str], object] = lambda note: None
) -> list[Label]:
    """A CSV of `resident,activity,start,end`, in order of start."""
    return labels_file.read_labels(Path(path), home, dialect, on_note)


def create(name: str, seed: int = 0) -> Recogniser:
    """An unfitted model: one of `MODELS`, or `module:Class`."""
    load = Candidate.of(name).load
    return load()(seed) if load else registry.create(name, seed)


def track(home: Home, frame: Frame) -> Tracks:
    """Where each resident is, by a sigma-point Kalman filter on the sensors that have a `position`."""
    if not find_spec("filterpy"):
        raise InputError("track needs an optional library; in Kettleon's source folder, run `pip install '.[kalman]'`")
    from ..recognition.tracking import sigma_point

    return sigma_point.track(home, frame)
