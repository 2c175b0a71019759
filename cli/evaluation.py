"""Turns the arguments of `kettleon evaluate` into runs of a protocol, and their scores into tables and plots."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..adapters.casas import Log, read_logs
from ..adapters.dialect import Dialect
from ..adapters.labels_file import read_labels
from ..adapters.private_file import replacing
from ..evaluation import datasets
from ..evaluation.metrics import Score
from ..evaluation.protocols import cross_validation
from ..evaluation.protocols.forward import forward
from ..evaluation.protocols.transfer import CARRIED, LabelledLog, transfer
from ..evaluation.protocols.trial import Trial
from ..evaluation.published import LEAST_SEGMENTS, published
from ..evaluation.thinning import Thinning
from ..home.activities import Category, Label
from ..home.config import Home
from ..home.errors import InputError, KettleonError
from ..home.spelling import listed, same_word
from ..recognition.models.registry import BASELINES, NAMES
from .known_home import KnownHome
from .recording import Recording, read_recording
from .terminal import table

USUAL_MODELS = ("default", "joint-hmm")
MODELS_FOR_TWO = ("parallel-hmm", "coupled-hmm")  # they follow every combination of the residents' activities
MODELS_OF = {"segments": NAMES, "transfer": (CARRIED,)}


class EvaluationRequest(NamedTuple):
    logs: Sequence[Path]
    labels: Path | None
    home: Home
    dialect: Dialect
    thin: Sequence[int] = ()
    train_days: int | None = None
    paper: bool = False
    source: EvaluationRequest | None = None  # the home that teaches, for transfer
    skip_days: int = 0

    def log(self, paths: Sequence[Path]) -> Log:
        return read_logs(paths, self.home.zone, dialect=self.dialect)

    def given_labels(self) -> list[Label]:
        return read_labels(self.labels, self.home, self.dialect) if self.labels else []

    def recording(self) -> Recording:
        return read_recording(self.logs, self.labels, KnownHome(self.home), self.dialect)


class ProtocolRun(NamedTuple):
    protocol: Callable[[Trial], list[Score]]
    sensors: int | None = None
    residents: int = 0  # where the choice of models depends on it


def model_names(option: str | None, protocol: str, residents: int) -> list[str]:
    if option is None:
        return list(MODELS_OF.get(protocol, USUAL_MODELS + (MODELS_FOR_TWO if residents <= 2 else ())))
    names = [same_word(name.strip(), [*NAMES, "all"]) for name in option.split(",")]
    return list(NAMES) if "all" in names else names


def counts(option: str | None) -> list[int]:
    if option is not None and not re.fullmatch(r"[0-9]{1,4}(, ?[0-9]{1,4})*", option):
        raise InputError("--thin takes numbers of sensors with commas between them, such as 1,2,3")
    return sorted({int(count) for count in option.split(",")}) if option else []


def score(runs: Sequence[ProtocolRun], trial: Trial, on_progress: Callable[[float], object]) -> list[Score]:
    scores = []
    for done, run in enumerate(runs):
        part = replace(trial, on_progress=lambda share, done=done: on_progress((done + share) / len(runs)))
        scores += [replace(score, sensors=run.sensors) for score in run.protocol(part)]
    return scores


def draw(scores: Sequence[Score], confusion: Path | None, plot: Path | None) -> None:
    if confusion or plot:
        from ..evaluation import plots  # matplotlib is slow to load

        if confusion:
            with replacing(confusion) as draft:
                plots.draw_confusion([score for score in scores if score.model not in BASELINES] or scores, draft)
        if plot:
            with replacing(plot) as draft:
                plots.draw_thinning(scores, draft)


def _segments(request: EvaluationRequest) -> tuple[list[ProtocolRun], list[str]]:
    log, zone = request.log(request.logs), request.home.zone
    segments = [*log.segments, *datasets.cut(log.events, request.given_labels())]
    sizes = LEAST_SEGMENTS if request.paper else (1,)
    sets = [datasets.by_segment(segments, zone, at_least) for at_least in sizes]
    runs = [ProtocolRun(partial(cross_validation.segments, dataset)) for dataset in sets]
    for count in request.thin:
        thinning = Thinning(request.home, log.events, count)
        thinned = [segment._replace(events=thinning.apply(segment.events)) for segment in segments]
        runs.append(ProtocolRun(partial(cross_validation.segments, datasets.by_segment(thinned, zone)), count))
    lone = [name for name, count in sets[0].examples.items() if count == 1]
    return runs, log.report.lines() + _unlearned_note(lone, "only one segment")


def _leave_one_out(request: EvaluationRequest) -> tuple[list[ProtocolRun], list[str]]:
    if len({path.resolve() for path in request.logs}) < len(request.logs):
        raise InputError("a log is named twice, so it would be tested on a model that had learned it")
    logs = [request.log([path]) for path in request.logs]
    dataset = datasets.by_event(logs, request.home.zone, request.given_labels())
    held = [set(sequence.labels.ravel().tolist()) for sequence in dataset.sequences]
    lone = [name for number, name in enumerate(dataset.activities) if sum(number in own for own in held) == 1]
    run = ProtocolRun(partial(cross_validation.leave_one_out, dataset), residents=len(dataset.residents))
    return [run], _unlearned_note(lone, "examples in only one log")


def _forward(request: EvaluationRequest) -> tuple[list[ProtocolRun], list[str]]:
    recording = request.recording()
    home, events, labels, notes = recording.home, recording.events, recording.labels, recording.notes
    runs = [
        ProtocolRun(
            partial(forward, home, events, labels, train_days=request.train_days), residents=len(home.residents)
        )
    ]
    for count in request.thin:
        thin = Thinning(home, events, count)
        runs.append(
            ProtocolRun(partial(forward, thin.home, thin.apply(events), labels, train_days=request.train_days), count)
        )
    return runs, notes


def _transfer(request: EvaluationRequest) -> tuple[list[ProtocolRun], list[str]]:
    if not request.source:
        raise InputError("transfer learns in another home; name its log with --source-log")
    if {path.resolve() for path in request.logs} & {path.resolve() for path in request.source.logs}:
        raise InputError("--source-log is also the log to score, so the model would have learned it; use forward")
    try:
        source = request.source.recording()
    except KettleonError as error:
        raise InputError(f"in the source home, {error}") from error
    target = request.recording()
    teacher, pupil = (LabelledLog(own.home, own.events, own.labels) for own in (source, target))
    notes = [*(f"Source home: {note}" for note in source.notes), *target.notes]
    if source.labels:
        known = {*Category, *(label.activity for label in source.labels)}
        notes += _unlearned_note(
            sorted({label.activity for label in target.labels} - known), "no label in the source home"
        )
    return [ProtocolRun(partial(transfer, teacher, pupil, skip_days=request.skip_days))], notes


PROTOCOLS = {"segments": _segments, "leave-one-out": _leave_one_out, "forward": _forward, "transfer": _transfer}


def _unlearned_note(activities: Sequence[str], reason: str) -> list[str]:
    note = f"With {reason}, these are unknown to the model that is tested on them: {listed(activities)}"
    return [note] if activities else []


def score_tables(scores: Sequence[Score]) -> Iterator[str]:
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


def table_beside_paper(scores: Sequence[Score]) -> Iterator[str]:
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
