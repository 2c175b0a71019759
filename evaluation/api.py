"""The Python API for researchers: read a log, fit, predict, score, add a model. See docs/research.md."""

from ..adapters.casas import Log, read_logs
from ..adapters.config_file import load_config
from ..adapters.dialect import Dialect
from ..adapters.labels_file import read_labels
from ..home.errors import KettleonError
from ..home.frame import Frame
from ..recognition.features.rows import Rows
from ..recognition.models.classifiers import Classifier
from ..recognition.models.recogniser import UNLABELLED, Labelled, Recogniser
from ..recognition.models.registry import NAMES as MODELS
from ..recognition.models.registry import create
from .datasets import Dataset, by_event, by_segment, by_tick, cut, frames_of
from .metrics import Score
from .plots import draw_confusion, draw_thinning
from .protocols.cross_validation import leave_one_out, segments
from .protocols.forward import forward
from .protocols.transfer import LabelledLog, transfer
from .protocols.trial import Trial
from .simulator import Scenario, simulate
from .thinning import Thinning

__all__ = [
    "MODELS", "UNLABELLED", "Classifier", "Dataset", "Dialect", "Frame", "KettleonError", "Labelled", "LabelledLog",
    "Log", "Recogniser", "Rows", "Scenario", "Score", "Thinning", "Trial", "by_event", "by_segment", "by_tick",
    "create", "cut", "draw_confusion", "draw_thinning", "forward", "frames_of", "leave_one_out", "load_config",
    "read_labels", "read_logs", "segments", "simulate", "transfer",
]  # fmt: skip
