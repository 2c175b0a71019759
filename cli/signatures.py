"""Finds labelled time for `kettleon patterns`, and puts what is learned from it into words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..adapters.casas import read_logs
from ..adapters.config_file import load_config
from ..adapters.dialect import Dialect
from ..daemon.history import choose_labels, frames_around
from ..daemon.recording import KnownHome, read_recording
from ..evaluation.datasets import Dataset, by_segment, by_tick, frames_of
from ..home.activities import Category, Label
from ..home.clock import DAY
from ..home.config import Home
from ..home.errors import InputError
from ..home.frame import Frame
from ..recognition.features.names import feature_names
from ..recognition.models.classifiers import DecisionTree
from ..recognition.models.emerging_patterns import EmergingPatterns, Signature
from ..sensors.recording import as_learned
from ..store.database import Store
from ..store.description import read_home
from ..store.labels import read_labels
from ..store.progress import read_progress
from ..store.timeline import read_activities
from .replay import progress_bar

RECOGNISED_DAYS = 28


class Source(NamedTuple):
    home: Home
    dataset: Dataset
    notes: list[str]


def from_logs(logs: Sequence[Path], labels: Path | None, config: Path | None, dialect: Dialect) -> Source:
    """The segments marked in the logs or, with a labels file, every labelled minute."""
    home = load_config(config).home if config else Home()
    if labels is None:
        log = read_logs(logs, home.zone, dialect=dialect)
        return Source(home, by_segment(log.segments, home.zone), log.report.lines())
    with progress_bar("Reading") as on_progress:
        recording = read_recording(logs, labels, KnownHome(home), dialect, on_progress=on_progress)
    frame = Frame.join(frames_of(recording.home, recording.events))
    return Source(recording.home, by_tick(recording.home, [frame], recording.labels), recording.notes)


def from_database(path: Path) -> Source:
    """Labels and corrections. Those who have fewer than two labelled activities get Kettleon's own estimates."""
    with Store(path, "read") as store, store.reading() as connection:
        home, now = read_home(connection), int(read_progress(connection).clock or 0)
        labels, notes = choose_labels(read_labels(connection, now)), []
        for resident in home.residents:
            if len({label.activity for label in labels if label.resident == resident}) < 2:
                spans = read_activities(connection, resident, now - RECOGNISED_DAYS * DAY, now)
                known = (span for span in spans if span.category != Category.UNKNOWN)
                labels += [Label(resident, span.activity, span.start, span.end) for span in known]
                notes.append(f"Too few labels for {home.resident_name(resident)}: using Kettleon's own estimates.")
        frames = frames_around(connection, home, sorted(labels, key=lambda label: label.start), now)
    if not frames:
        raise InputError(f"{path} has no activities yet; `kettleon replay` or `kettleon run` adds them")
    return Source(home, by_tick(home, as_learned(home, frames).frames, labels), notes)


def in_words(source: Source, top: int) -> Iterator[str]:
    home, dataset, _ = source
    model = EmergingPatterns().fit(dataset.sequences, len(dataset.activities))
    unit = "times" if dataset.owners else "minutes"
    by_resident: dict[str, dict[str, list[Signature]]] = {}
    for signature in model.signatures(_sensor_names(source), top):
        name = dataset.activities[signature.activity]
        resident = dataset.owners[signature.activity] if dataset.owners else dataset.residents[signature.resident]
        by_resident.setdefault(resident, {}).setdefault(name.removeprefix(f"{resident} "), []).append(signature)
    if not by_resident:
        yield "Nothing sets any activity apart yet: that takes at least two activities, with two examples of each."
    for resident, activities in by_resident.items():
        yield home.resident_name(resident)
        for activity, signatures in activities.items():
            yield f"  {activity.replace('_', ' ')}"
            for _, _, facts, support, background in signatures:
                yield f"    {', and '.join(facts)} ({support:.0%} of these {unit}, {background:.0%} of others)"


def tree_rules(source: Source) -> Iterator[str]:
    home, dataset, _ = source
    tree = DecisionTree().fit(dataset.sequences, len(dataset.activities))
    features = feature_names(dataset.sequences[0].rows.unit, _sensor_names(source))
    for resident in tree.estimators:
        yield home.resident_name(dataset.residents[resident])
        yield from tree.rules(features, dataset.activities, resident).splitlines()


def _sensor_names(source: Source) -> list[str]:
    """In plain words, with the id too where the words fit several sensors."""
    words = [source.home.sensor_name(key) for key in source.dataset.sensors]
    uses = Counter(words)
    return [f"{own} {key}" if uses[own] > 1 else own for own, key in zip(words, source.dataset.sensors, strict=True)]
