"""The arguments of `kettleon evaluate` that are lists, and where its output goes."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from ..adapters.private_file import replacing
from ..evaluation.experiment import installed_models
from ..evaluation.metrics import Score
from ..home.errors import InputError
from ..home.spelling import same_word
from ..recognition.models.registry import BASELINES, NAMES

_STDOUT, _STDERR = 1, 2


def model_names(option: str | None, with_baselines: bool) -> list[str]:
    """None at all leaves the choice to the protocol."""
    if option is None:
        return []
    names = [same_word(name.strip(), [*NAMES, "all"]) for name in option.split(",")]
    names = [each for name in names for each in (installed_models() if name == "all" else [name])]
    return [*names, *BASELINES] if with_baselines else names


def counts(option: str | None) -> list[int]:
    if option is not None and not re.fullmatch(r"[0-9]{1,4}(, ?[0-9]{1,4})*", option):
        raise InputError("--thin takes numbers of sensors with commas between them, such as 1,2,3")
    return sorted({int(count) for count in option.split(",")}) if option else []


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """What a model prints, in this process or in a worker that it starts, must not end up in the JSON."""
    original = os.dup(_STDOUT)
    os.dup2(_STDERR, _STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(original, _STDOUT)
        os.close(original)


def draw(scores: Sequence[Score], confusion: Path | None, plot: Path | None) -> None:
    if confusion or plot:
        from ..evaluation import plots  # matplotlib is slow to load

        if confusion:
            with replacing(confusion) as draft:
                plots.draw_confusion([score for score in scores if score.model not in BASELINES] or scores, draft)
        if plot:
            with replacing(plot) as draft:
                plots.draw_thinning(scores, draft)
