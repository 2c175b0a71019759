"""Lets any recogniser of the registry stand in for the personal model."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...sensors.wiring import Findings
from ..features.rows import Rows
from ..features.ticks import TickFeatures
from ..hmm.transitions import Array
from ..models import registry
from ..models.recogniser import UNLABELLED, Labelled, Recogniser
from ..occupancy_evidence import Leeway
from .context_features import REACH, Scene
from .training_set import TrainingSet
from .vocabulary import Vocabulary

MOST_DAYS = 30  # the newest; some of these models grow with their examples


@dataclass(frozen=True)
class RegistryModel:
    vocabulary: Vocabulary
    serial: int
    taught_until: int
    findings: Findings
    leeway: Leeway
    recogniser: Recogniser

    @classmethod
    def learn(cls, name: str, training: TrainingSet, serial: int) -> RegistryModel:
        """The label-free model stands in for labels in the categories that none of a resident's labels belongs to."""
        vocabulary, activity = training.vocabulary, training.completed
        for own, labelled in zip(activity.T, training.labelled.T, strict=True):
            covered = vocabulary.membership[np.unique(own[labelled])].sum(axis=0) > 0
            own[~labelled] = np.where(covered[own[~labelled]], UNLABELLED, own[~labelled])
        sequences = [Labelled(_rows(day.live), activity[day.rows]) for day in training.days[-MOST_DAYS:]]
        recogniser = registry.create(name).fit(sequences, len(vocabulary.names))
        return cls(vocabulary, serial, training.taught_until, training.findings, training.leeway, recogniser)

    def recognise(self, scene: Scene, state: Any = None) -> tuple[Array, Any]:
        if scene.hindsight:
            return self.recogniser.smooth(_rows(scene)), None
        return self.recogniser.filter(_rows(scene), state)


def _rows(scene: Scene) -> Rows:
    """Ages stop at `REACH`, so that the rows are the same however much further back the frame happens to go."""
    rows = TickFeatures(scene.frame.held.shape[1]).advance(scene.frame)[scene.ticks]
    np.minimum(rows.measures, REACH, out=rows.measures)
    return rows
