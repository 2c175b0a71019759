"""The `recognition` section."""

from typing import Literal

from .section import Section

ModelName = Literal[
    "default", "naive-bayes", "decision-tree", "svm", "nearest-neighbours", "neural-network", "forest",
    "emerging-patterns", "epsicar", "joint-hmm", "parallel-hmm", "coupled-hmm",
]  # fmt: skip


class RecognitionSettings(Section):
    model: ModelName = "default"  # what learns from labels; until there are any, it makes no difference
