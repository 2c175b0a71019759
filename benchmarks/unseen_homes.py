"""What a family gets with no labels and default settings, in recorded homes other than ARAS and TIHM.

The priors and thresholds were fitted on those two sets, though the code was improved while looking at these.
Each home here is replayed into a database, and scored from its
public views from the first minute on. Only labelled minutes count, which are mostly those asleep or out. No categories
are merged, and `unknown` is wrong. The labels record no emergency, so every urgent alert counts as a false one.
"""

from __future__ import annotations

import sqlite3
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import f1_score

from kettleon.daemon.replay import replay
from kettleon.evaluation.simulator import Scenario
from kettleon.home.activities import Category, Label
from kettleon.home.clock import DAY, TICK
from kettleon.store.database import Store
from kettleon.store.moments import from_text
from kettleon.store.progress import read_progress

from .alerting.baselines import timer
from .figure import Figure
from .labelled_home import LabelledHome, percent_wrong
from .recorded_home import RecordedHome

MEANINGS = {"go_to_bed": Category.SLEEPING.value}  # in van Kasteren's labels it covers the whole night
TIMER_HOURS = 4
BY_ROOM = {"bedroom": Category.SLEEPING, "bathroom": Category.BATHROOM, "kitchen": Category.COOKING}


class Replayed(NamedTuple):
    live: NDArray[np.object_]  # (minutes, residents)
    hindsight: NDArray[np.object_]
    urgent: Counter[str]  # by kind


def run(data: Path | None) -> Iterator[Figure]:
    urgent, timed_out, months = Counter[str](), 0, 0.0
    for case in _homes(data):
        said, recording = replayed(case), RecordedHome(case.name, case.home, case.events)
        yield from minutes_wrong(case, said)
        days = (recording.end - recording.start) / DAY
        yield Figure(f"{case.name}: false urgent alerts in {days:.0f} days", said.urgent.total(), "")
        urgent, months = urgent + said.urgent, months + days / 30
        timed_out += np.count_nonzero(np.diff(case.events.time) > timer(recording, TIMER_HOURS)[:-1])
    if months:
        yield Figure(f"false urgent alerts of every kind, in {months:.1f} months", urgent.total() / months, "a month")
        for kind, count in urgent.most_common():
            yield Figure(f"  {kind}", count / months, "a month")
        yield Figure(f"false alerts of a {TIMER_HOURS}-hour daytime timer", timed_out / months, "a month")


def replayed(case: LabelledHome) -> Replayed:
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch, "home.db")
        with Store(database, "create") as store:
            replay(store, case.home, case.events)
            with store.reading() as connection:
                if failures := read_progress(connection).failures:
                    raise RuntimeError(f"{', '.join(failures)} failed in the replay of {case.name}")
        with closing(sqlite3.connect(database)) as reader:
            urgent = Counter(kind for (kind,) in reader.execute("SELECT kind FROM alerts WHERE severity = 'urgent'"))
            return Replayed(_minutes(case, reader, "live_activities"), _minutes(case, reader, "activities"), urgent)


def minutes_wrong(case: LabelledHome, said: Replayed) -> Iterator[Figure]:
    instants = case.frame.ends - TICK
    recorded = (instants > case.events.time[0]) & (instants <= case.events.time[-1])
    scored = recorded & (case.true_categories != Category.UNKNOWN).all(axis=1)
    truth = case.true_categories[scored].astype(str)
    yield Figure(f"{case.name}: minutes with a label", 100 * scored.sum() / recorded.sum(), "%")
    for how, minutes in {"live": said.live, "last sensor": _last_sensor(case), "hindsight": said.hindsight}.items():
        guesses, what = minutes[scored].astype(str), f"{case.name}, {how}"
        f1 = f1_score(truth.ravel(), guesses.ravel(), labels=np.unique(truth), average="macro")
        yield Figure(f"{what}: minutes wrong", percent_wrong(guesses, truth), "%")
        yield Figure(f"{what}: macro-F1", 100 * float(f1), "%")


def _homes(data: Path | None) -> Iterator[LabelledHome]:
    """Van Kasteren's houses, or without `data` a simulated one."""
    if data is None:
        yield LabelledHome.simulated(Scenario(residents=1))
        return
    for case in map(LabelledHome.read, sorted(data.glob("homes/kasteren-*"))):
        labels = [label._replace(activity=MEANINGS.get(label.activity, label.activity)) for label in case.labels]
        yield replace(case, labels=labels)


def _minutes(case: LabelledHome, reader: sqlite3.Connection, view: str) -> NDArray[np.object_]:
    spans = [
        Label(resident, activity, from_text(start), from_text(end) if end else case.frame.end)
        for resident, activity, start, end in reader.execute(
            f"SELECT resident, activity, started_at, ended_at FROM {view} ORDER BY started_at"
        )
    ]
    return case.grid(spans, [span.activity for span in spans], Category.UNKNOWN.value)


def _last_sensor(case: LabelledHome) -> NDArray[np.object_]:
    """The baseline, also live: out if an outer door changed last, and otherwise by the room of the sensor that did."""
    home, edges = case.home, case.frame.edges
    suggests = [
        Category.AWAY if sensor.object == "exit" else BY_ROOM.get(home.room_kind(sensor), Category.OTHER)
        for sensor in home.sensors.values()
    ]
    last = edges.sensor[edges.time.searchsorted(case.frame.ends - TICK).clip(1) - 1]
    return np.array(suggests, object)[last, None].repeat(len(home.residents), axis=1)
