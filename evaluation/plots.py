"""Scores as pictures. A file's suffix chooses its format, such as .png, .svg or .pdf."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from ..home.errors import InputError
from .metrics import Score

SUFFIXES = (".png", ".svg", ".pdf")
PANELS_ACROSS = 3
_PLAIN_TEXT: Any = {"text.parse_math": False}  # a "$" in an activity's name is only a "$"


def check_format(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot tell the format of {path}; end its name with {', '.join(SUFFIXES)}")


@rc_context(_PLAIN_TEXT)
def draw_confusion(scores: Sequence[Score], path: str | Path) -> None:
    """A panel for each score, in which each true activity's row sums to one."""
    across, side = min(len(scores), PANELS_ACROSS), 4 + 0.15 * min(len(scores[0].activities), 50)
    down = -(-len(scores) // across)
    figure = Figure((across * side, down * side), layout="constrained")
    for number, score in enumerate(scores, 1):
        counts = score.confusion
        used = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1))
        shares = (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))[np.ix_(used, used)]
        names = [score.activities[activity] for activity in used]
        axes = figure.add_subplot(down, across, number)
        image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        axes.set_xticks(range(len(used)), names, rotation=90, fontsize=8)
        axes.set_yticks(range(len(used)), names, fontsize=8)
        thinned = f", {score.sensors} sensors" if score.sensors else ""
        axes.set(title=f"{_title(score)}{thinned}: {score.accuracy:.1%}", xlabel="named", ylabel="labelled")
        figure.colorbar(image, ax=axes, shrink=0.6, label="share of the labelled activity")
    _save(figure, path)


@rc_context(_PLAIN_TEXT)
def draw_thinning(scores: Sequence[Score], path: str | Path) -> None:
    """Accuracy against the number of slow room sensors, with the whole home's as a dashed line."""
    figure = Figure((7, 4.5), layout="constrained")
    axes = figure.add_subplot()
    for model in dict.fromkeys(_title(score) for score in scores):
        own = [score for score in scores if _title(score) == model]
        points = sorted((score.sensors, 100 * score.accuracy) for score in own if score.sensors)
        (line,) = axes.plot(*zip(*points, strict=True), marker="o", label=model)
        for whole in (score for score in own if not score.sensors):
            axes.axhline(100 * whole.accuracy, color=line.get_color(), linestyle="--", linewidth=1)
    axes.set_xticks(sorted({score.sensors for score in scores if score.sensors}))
    axes.set(xlabel="slow room sensors (dashed: all of the home's sensors)", ylabel="accuracy (%)", ylim=(0, 100))
    figure.legend(loc="outside right upper")
    _save(figure, path)


def _title(score: Score) -> str:
    return f"{score.home}, {score.model}" if score.home else score.model


def _save(figure: Figure, path: str | Path) -> None:
    try:
        figure.savefig(path, dpi=120)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
