"""Scores as tables of percentages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..evaluation.protocols.paper import published
from ..evaluation.protocols.scores import Score
from ..recognition.models.registry import BASELINES
from .terminal import table


def report(scores: Sequence[Score]) -> Iterator[str]:
    """Each model's figures, then each activity's F1."""
    rows = [_figures(score, thinned=any(score.sensors for score in scores)) for score in scores]
    yield from table(list(rows[0]), [list(row.values()) for row in rows])
    whole = [score for score in scores if not score.sensors]
    by_model = {score.model: score.per_activity for score in whole if score.model not in BASELINES}
    if by_model:
        yield ""
        yield from table(
            ["F1 of activity", "examples", *by_model],
            [
                [name, first.examples, *(_percent(own[name].f1) for own in by_model.values())]
                for name, first in whole[0].per_activity.items()
            ],
        )


def beside_paper(scores: Sequence[Score]) -> Iterator[str]:
    """Accuracy on each of the three sets of activities."""
    by_model: dict[str, list[Score]] = {}
    for score in scores:
        by_model.setdefault(score.model, []).append(score)
    sets = by_model[scores[0].model]
    yield from table(
        ["model", *(title for score in sets for title in (f"{len(score.activities)} activities", "paper"))],
        [
            [model, *(_percent(figure) for score in own for figure in (score.accuracy, published(score)))]
            for model, own in by_model.items()
        ],
    )
    yield ""
    yield "paper: Phua, Sim and Biswas 2011, table 2. It is given only where the sets are those of twor.2009."


def _figures(score: Score, thinned: bool) -> dict[str, str | float | None]:
    shares = {"accuracy": score.accuracy, "macro-F1": score.macro_f1, "live accuracy": score.live_accuracy}
    shares |= {f"{resident} right": share for resident, share in score.per_resident.items()}
    head = {"model": score.model} | ({"sensors": score.sensors or "all"} if thinned else {})
    return head | {title: _percent(share) for title, share in shares.items() if share is not None}


def _percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 1)
