"""Scores as the tables that `kettleon evaluate` prints."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from statistics import mean
from typing import TypeVar

from ..home.plain_text import printable, table
from ..recognition.models.registry import BASELINES
from .metrics import Score

_Key = TypeVar("_Key")


def tables(scores: Sequence[Score]) -> str:
    """The text that the command prints for these scores: each home's tables, and then the mean of several homes."""
    by_home, blocks = _grouped(scores, lambda score: score.home), []
    for home, own in by_home.items():
        heading = [printable(home), ""] if home else []
        blocks.append([*heading, *(_beside_paper(own) if own[0].at_least else _of_one_home(own))])
    if len(by_home) > 1:
        blocks.append([f"Mean of {len(by_home)} homes", "", *_over_homes(scores)])
    return "\n\n".join("\n".join(block) for block in blocks)


def _of_one_home(scores: Sequence[Score]) -> Iterator[str]:
    """Each model's figures, then each activity's F1."""
    yield from _table([_head(score, scores) | _figures(score) for score in scores])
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


def _beside_paper(scores: Sequence[Score]) -> Iterator[str]:
    """Accuracy on each of the three sets of activities."""
    by_model = _grouped(scores, lambda score: score.model)
    sets = by_model[scores[0].model]
    yield from table(
        ["model", *(title for score in sets for title in (f"{len(score.activities)} activities", "paper"))],
        [
            [model, *(_percent(figure) for score in own for figure in (score.accuracy, score.published))]
            for model, own in by_model.items()
        ],
    )
    yield ""
    yield "paper: Phua, Sim and Biswas 2011, table 2. It is given only where the sets are those of twor.2009."


def _over_homes(scores: Sequence[Score]) -> Iterator[str]:
    """Each home counts alike, however long its log."""
    rows = []
    for own in _grouped(scores, lambda score: (score.model, score.sensors, score.at_least)).values():
        accuracies = [score.accuracy for score in own]
        shares = {"accuracy": mean(accuracies), "macro-F1": mean(score.macro_f1 for score in own)}
        shares |= {"worst home": min(accuracies), "best home": max(accuracies)}
        rows.append(_head(own[0], scores) | {title: _percent(share) for title, share in shares.items()})
    return _table(rows)


def _head(score: Score, among: Sequence[Score]) -> dict[str, object]:
    head: dict[str, object] = {"model": score.model}
    if any(other.sensors for other in among):
        head["sensors"] = score.sensors or "all"
    return head | ({"least segments": score.at_least} if score.at_least else {})


def _figures(score: Score) -> dict[str, object]:
    shares = {"accuracy": score.accuracy, "macro-F1": score.macro_f1, "live accuracy": score.live_accuracy}
    shares |= {f"{resident} right": share for resident, share in score.per_resident.items()}
    figures: dict[str, object] = {title: _percent(share) for title, share in shares.items() if share is not None}
    if interval := score.interval:
        figures["95% interval of accuracy"] = " to ".join(str(_percent(bound)) for bound in interval)
    return figures


def _table(rows: Sequence[dict[str, object]]) -> Iterator[str]:
    return table(list(rows[0]), [[row.get(title) for title in rows[0]] for row in rows])


def _grouped(scores: Sequence[Score], key: Callable[[Score], _Key]) -> dict[_Key, list[Score]]:
    groups: dict[_Key, list[Score]] = {}
    for score in scores:
        groups.setdefault(key(score), []).append(score)
    return groups


def _percent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 1)
