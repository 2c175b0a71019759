"""From files to scores: all that `kettleon evaluate` does, so that Python and the command give one figure."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ..adapters.casas import read_logs
from ..adapters.config_file import load_config
from ..adapters.dialect import PLAIN, Dialect
from ..adapters.labels_file import read_labels
from ..daemon.recording import KnownHome, Recording, read_recording
from ..home.activities import Category
from ..home.config import Home
from ..home.errors import InputError, KettleonError
from ..home.plain_text import printable
from ..home.spelling import listed, suggestion
from ..recognition.models.registry import BASELINES, NAMES, missing_extra
from . import datasets
from .metrics import Score
from .protocols.cross_validation import plan_leave_one_out, plan_segments
from .protocols.forward import plan_forward
from .protocols.transfer import CARRIED, LabelledLog, check_carried, plan_transfer
from .protocols.trial import Plan, Trial
from .published import LEAST_SEGMENTS
from .thinning import Thinning

USUAL_MODELS = ("default", "joint-hmm")
MODELS_FOR_TWO = ("parallel-hmm", "coupled-hmm")  # they follow every combination of the residents' activities

Paths = str | Path | Iterable[str | Path]


def as_paths(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(path) for path in paths]


class HomeFiles(NamedTuple):
    logs: list[Path]
    config: Path | None
    labels: Path | None

    @classmethod
    def of(cls, logs: Paths, config: str | Path | None, labels: str | Path | None) -> HomeFiles:
        """A single folder stands for the files in it, named as the simulator names them."""
        paths, config, labels = as_paths(logs), Path(config) if config else None, Path(labels) if labels else None
        if len(paths) != 1 or not paths[0].is_dir():
            return cls(paths, config, labels)
        log, own_config, own_labels = (paths[0] / name for name in ("events.txt", "home.yaml", "labels.csv"))
        if not log.exists():
            raise InputError(f"{paths[0]} is a folder with no events.txt; name the logs themselves")
        if labels:
            raise InputError(f"the labels of a folder are its labels.csv; to use {labels}, name the log {log} itself")
        return cls([log], own_config if own_config.exists() else config, own_labels if own_labels.exists() else None)

    def home(self) -> Home:
        return load_config(self.config).home if self.config else Home()

    def recording(self, dialect: Dialect) -> Recording:
        return read_recording(self.logs, self.labels, KnownHome(self.home()), dialect)


@dataclass(frozen=True)
class Experiment:
    """What to score models on. Each field is the option of `kettleon evaluate` that has its name."""

    logs: Paths  # of one home, or else a folder for each home
    protocol: str
    _: KW_ONLY
    config: str | Path | None = None
    labels: str | Path | None = None
    train_days: int | None = None
    thin: Sequence[int] = ()
    paper: bool = False
    source_log: Paths = ()
    source_config: str | Path | None = None
    source_labels: str | Path | None = None
    skip_days: int = 0
    dialect: Dialect = PLAIN

    def __post_init__(self) -> None:
        for name in ("logs", "source_log"):
            object.__setattr__(self, name, as_paths(getattr(self, name)))  # a glob can be gone through only once
        protocol, thin = self.protocol, self.thin
        for wrong, message in (
            (protocol not in _PROTOCOLS, f"there is no protocol {protocol!r}; {suggestion(protocol, _PROTOCOLS)}"),
            (not self.logs, "no log is given"),
            (self.paper and (protocol != "segments" or thin), "--paper needs --protocol segments, and no --thin"),
            (self.train_days and protocol != "forward", "--train-days needs --protocol forward"),
            (thin and protocol not in ("segments", "forward"), "--thin needs --protocol segments or forward"),
            (
                any((self.source_log, self.source_config, self.source_labels, self.skip_days))
                and protocol != "transfer",
                "--source-log, --source-config, --source-labels and --skip-days need --protocol transfer",
            ),
        ):
            if wrong:
                raise InputError(message)

    @property
    def homes(self) -> dict[str | None, HomeFiles]:
        """By their folders; a home that is given by its logs has no name."""
        logs = as_paths(self.logs)
        if not (folders := [path for path in logs if path.is_dir()]):
            return {None: HomeFiles.of(logs, self.config, self.labels)}
        if len(folders) < len(logs):
            raise InputError(f"{folders[0]} is a folder; give either the logs of one home, or a folder for each home")
        if len({path.resolve() for path in folders}) < len(folders):
            raise InputError("a home is named twice, so it would count twice in the mean")
        return {str(folder): HomeFiles.of(folder, self.config, self.labels) for folder in folders}

    @property
    def source(self) -> HomeFiles:
        return HomeFiles.of(self.source_log, self.source_config, self.source_labels)

    @property
    def inputs(self) -> list[Path | None]:
        return [path for own in (*self.homes.values(), self.source) for path in (*own.logs, own.config, own.labels)]


class _Prepared(NamedTuple):
    plans: list[Plan]
    notes: list[str]
    residents: int = 0  # where the choice of models depends on it


def print_note(note: str) -> None:
    print(printable(note), file=sys.stderr)


def evaluate(
    experiment: Experiment, trial: Trial | None = None, on_note: Callable[[str], object] = print_note
) -> list[Score]:
    """The command's scores, by home and then by model. `on_note` is told what was repaired or assumed in the files."""
    trial = trial or Trial()
    if experiment.protocol == "transfer":
        check_carried(trial)
    plans, residents = [], 0
    for name, files in experiment.homes.items():
        try:
            prepared = _PROTOCOLS[experiment.protocol](experiment, files, trial.seed)
        except KettleonError as error:
            if name is None:
                raise
            raise InputError(f"in the home {name}, {error}") from error
        for note in prepared.notes:
            on_note(f"{name}: {note}" if name else note)
        plans += [plan.tagged(home=name) for plan in prepared.plans]
        residents = max(residents, prepared.residents)
    return replace(trial, models=trial.models or _usual_models(experiment.protocol, residents, on_note)).run(plans)


def installed_models(on_note: Callable[[str], object] = print_note) -> list[str]:
    """Every built-in model but those whose optional library is missing."""
    problems = {name: missing_extra(name) for name in NAMES}
    for problem in filter(None, problems.values()):
        on_note(f"Left out: {problem}")
    return [name for name, problem in problems.items() if not problem]


def _usual_models(protocol: str, residents: int, on_note: Callable[[str], object]) -> list[str]:
    if protocol == "segments":
        return installed_models(on_note)
    if protocol == "transfer":
        return [CARRIED]  # it brings its own baseline
    return [*USUAL_MODELS, *(MODELS_FOR_TWO if residents <= 2 else ()), *BASELINES]


def _segments(experiment: Experiment, files: HomeFiles, seed: int) -> _Prepared:
    home = files.home()
    log = read_logs(files.logs, home.zone, dialect=experiment.dialect)
    notes = log.report.lines()
    given = read_labels(files.labels, home, experiment.dialect, notes.append) if files.labels else []
    segments = datasets.cut(log.events, [*(segment.label for segment in log.segments), *given])
    whole = datasets.by_segment(segments, home.zone)
    plans = [plan_segments(whole, seed)]
    if experiment.paper:
        sets = {least: datasets.by_segment(segments, home.zone, least) for least in LEAST_SEGMENTS}
        plans = [plan_segments(dataset, seed).tagged(at_least=least) for least, dataset in sets.items()]
    for count in experiment.thin:
        thinning = Thinning(home, log.events, count)
        thinned = [segment._replace(events=thinning.apply(segment.events)) for segment in segments]
        plans.append(plan_segments(datasets.by_segment(thinned, home.zone), seed).tagged(sensors=count))
    lone = [name for name, count in whole.examples.items() if count == 1]
    return _Prepared(plans, notes + _unlearned_note(lone, "only one segment"))


def _leave_one_out(experiment: Experiment, files: HomeFiles, seed: int) -> _Prepared:
    if len({path.resolve() for path in files.logs}) < len(files.logs):
        raise InputError("a log is named twice, so it would be tested on a model that had learned it")
    home, notes = files.home(), []
    logs = [read_logs([path], home.zone, dialect=experiment.dialect) for path in files.logs]
    given = read_labels(files.labels, home, experiment.dialect, notes.append) if files.labels else []
    dataset = datasets.by_event(logs, home.zone, given)
    held = [set(sequence.labels.ravel().tolist()) for sequence in dataset.sequences]
    lone = [name for number, name in enumerate(dataset.activities) if sum(number in own for own in held) == 1]
    notes += _unlearned_note(lone, "examples in only one log")
    return _Prepared([plan_leave_one_out(dataset)], notes, len(dataset.residents))


def _forward(experiment: Experiment, files: HomeFiles, seed: int) -> _Prepared:
    recording = files.recording(experiment.dialect)
    home, events, labels = recording.home, recording.events, recording.labels
    plans = [plan_forward(home, events, labels, experiment.train_days)]
    for count in experiment.thin:
        thin = Thinning(home, events, count)
        plans.append(plan_forward(thin.home, thin.apply(events), labels, experiment.train_days).tagged(sensors=count))
    return _Prepared(plans, recording.notes, len(home.residents))


def _transfer(experiment: Experiment, files: HomeFiles, seed: int) -> _Prepared:
    if not experiment.source_log:
        raise InputError("transfer learns in another home; name its log with --source-log")
    if {path.resolve() for path in files.logs} & {path.resolve() for path in experiment.source.logs}:
        raise InputError("--source-log is also the log to score, so the model would have learned it; use forward")
    try:
        source = experiment.source.recording(experiment.dialect)
    except KettleonError as error:
        raise InputError(f"in the source home, {error}") from error
    target = files.recording(experiment.dialect)
    teacher, pupil = (LabelledLog(own.home, own.events, own.labels) for own in (source, target))
    notes = [*(f"Source home: {note}" for note in source.notes), *target.notes]
    if source.labels:
        known = {*Category, *(label.activity for label in source.labels)}
        notes += _unlearned_note(
            sorted({label.activity for label in target.labels} - known), "no label in the source home"
        )
    return _Prepared([plan_transfer(teacher, pupil, experiment.skip_days)], notes)


_PROTOCOLS = {"segments": _segments, "leave-one-out": _leave_one_out, "forward": _forward, "transfer": _transfer}


def _unlearned_note(activities: Sequence[str], reason: str) -> list[str]:
    note = f"With {reason}, these are unknown to the model that is tested on them: {listed(activities)}"
    return [note] if activities else []
