"""Every scored answer as a row of a CSV file, for analyses that the scores do not make."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..adapters.private_file import replacing
from ..home.spreadsheet import safe_cell
from ..recognition.models.recogniser import UNLABELLED
from ..store.moments import to_text
from .metrics import Score

COLUMNS = ("home", "model", "sensors", "at_least", "fold", "row", "time", "resident", "label", "predicted", "live")


def write_predictions(scores: Sequence[Score], path: str | Path) -> None:
    """A line for each model, row and labelled resident. Only its owner may read the file, as it holds their days."""
    with replacing(Path(path)) as draft:
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(COLUMNS)
            writer.writerows(map(safe_cell, line) for score in scores for line in _lines(score))


def _lines(score: Score) -> Iterator[tuple[object, ...]]:
    for row, resident in np.argwhere(score.truth != UNLABELLED).tolist():
        names = (
            None if answers is None else score.activities[answers[row, resident]]
            for answers in (score.truth, score.guesses, score.live_guesses)
        )
        fold = None if score.fold is None else score.fold[row]
        time = None if score.times is None else to_text(float(score.times[row]))
        yield score.home, score.model, score.sensors, score.at_least, fold, row, time, score.residents[resident], *names
