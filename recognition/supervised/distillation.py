"""Hands on what labels taught after they have been deleted: the old model labels recent days for the new one.

This is learning without forgetting (Li and Hoiem 2016), with as many stand-ins for each name as it has lost labels.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from ...home.activities import Label
from ...home.clock import TICK
from ...sensors.recording import JudgedPast
from .adapted import without_misread
from .model import Model
from .training_days import replay_days


def stand_in_labels(past: JudgedPast, model: Model, wanted: Mapping[str, int]) -> list[Label]:
    """For each name, so many of the spans that `model` gives it: those that hold the most of its belief."""
    spans = sorted(_spans(past, model), key=lambda span: -span[1])
    return [
        label for name, count in wanted.items() for label in [one for one, _ in spans if one.activity == name][:count]
    ]


def _spans(past: JudgedPast, model: Model) -> Iterator[tuple[Label, float]]:
    home = past.home
    model = without_misread(model, past.findings, home)
    for day in replay_days(past):
        scene = day.later
        times = (scene.frame.start + scene.instants * TICK).tolist()
        for resident, chances in zip(home.residents, model.recognise(scene)[0].swapaxes(0, 1), strict=True):
            said = chances.argmax(axis=1)
            for first, last in pairwise([*np.flatnonzero(np.diff(said, prepend=-1)).tolist(), len(said)]):
                label = Label(resident, model.vocabulary.names[said[first]], times[first], times[last - 1] + TICK)
                yield label, float(chances[first:last, said[first]].sum())
