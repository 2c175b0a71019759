"""Labelled recordings as rows: one for each segment, event or tick."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo

import numpy as np
from numpy.typing import NDArray

from ..adapters.casas import Log, Segment
from ..adapters.casas.log import LoggedEvents
from ..home.activities import Label
from ..home.clock import DAY, local, tick_after, tick_floor
from ..home.config import Home
from ..home.errors import InputError
from ..home.events import Events, State
from ..home.frame import Edges, Frame
from ..recognition.features import names
from ..recognition.features.events import event_rows
from ..recognition.features.segments import segment_rows
from ..recognition.features.ticks import TickFeatures
from ..recognition.models.recogniser import NOT_INVOLVED, UNLABELLED, Labelled
from ..sensors.recording import judged_frames

HOUSEHOLD = "household"
NO_PART = "(none)"  # the name of NOT_INVOLVED
MOST_CELLS = 30_000_000  # events times sensors: about 1 GB of rows
MOST_ACTIVITIES = 120
NO_LABELS = "there are no labels: the log has no marks such as 'R1_Sleep begin'; give a CSV of them with --labels"


@dataclass(frozen=True)
class Dataset:
    """A segment has one label for the whole home, so its activity's name says whose it is."""

    sequences: list[Labelled]
    sensors: tuple[str, ...]
    residents: tuple[str, ...]
    activities: tuple[str, ...]
    owners: tuple[str, ...] = ()  # of each activity, for segments
    times: NDArray[np.float64] | None = None  # of the rows of all sequences, in seconds since 1970
    sources: tuple[str, ...] = ()  # the log of each sequence, for events

    def __post_init__(self) -> None:
        if len(self.activities) > MOST_ACTIVITIES:
            raise InputError(
                f"the labels name {len(self.activities)} activities; merge them to {MOST_ACTIVITIES} or fewer"
            )

    @property
    def feature_names(self) -> list[str]:
        """Of the columns that a `Classifier` is given."""
        return names.feature_names(self.sequences[0].rows.unit, self.sensors)

    @property
    def value_names(self) -> list[str]:
        """Of the columns of `rows.values`."""
        return names.value_names(self.sequences[0].rows.unit, self.sensors)

    @property
    def frequency_names(self) -> list[str]:
        """Of the columns of `rows.frequencies`."""
        return names.frequency_names(self.sensors)

    @property
    def examples(self) -> Counter[str]:
        """Rows for each activity."""
        labels = np.concatenate([sequence.labels for sequence in self.sequences])
        return Counter(self.activities[label] for label in labels[labels != UNLABELLED].tolist())


def cut(events: Events, labels: Sequence[Label]) -> list[Segment]:
    """A segment for each label: the lines that it marks in the log or, for any other, every event of its time.

    Marked segments may overlap in time, and each keeps only its own lines. They come first, as `log.segments` has them.
    """
    marked = events.segments if isinstance(events, LoggedEvents) else []
    wanted, marks = set(labels), {segment.label for segment in marked}
    # `log.labels` lacks the marks that last no time, so whoever asks for all of it is given those too.
    if not (wanted & marks and all(label in wanted for label in marks if label.start < label.end)):
        marked = [segment for segment in marked if segment.label in wanted]
    return marked + [Segment(label, events.between(label.start, label.end)) for label in labels if label not in marks]


def by_segment(segments: Sequence[Segment], zone: tzinfo = UTC, at_least: int = 1) -> Dataset:
    """A row for each segment. Activities with fewer than `at_least` segments are left out."""
    if not segments:
        raise InputError(NO_LABELS)
    counts = Counter(_key(segment.label) for segment in segments)
    keys = sorted(key for key, count in counts.items() if count >= at_least)
    if len(keys) < 2:
        raise InputError(
            f"fewer than two activities have at least {at_least} segment(s): there is nothing to tell apart"
        )
    segments = [segment for segment in segments if _key(segment.label) in keys]
    sensors = _sensors([segment.events for segment in segments])
    times = np.array([segment.label.start for segment in segments])
    starts = _time_of_day(times, zone)
    rows = segment_rows([_edges(segment.events, sensors) for segment in segments], len(sensors), starts.tolist())
    labels = np.array([[keys.index(_key(segment.label))] for segment in segments])
    activities = tuple(f"{owner} {activity}" for owner, activity in keys)
    owners = tuple(owner for owner, _ in keys)
    return Dataset([Labelled(rows, labels)], sensors, (HOUSEHOLD,), activities, owners, times)


def by_event(logs: Sequence[Log], zone: tzinfo = UTC, labels: Sequence[Label] = ()) -> Dataset:
    """A sequence for each log. An event has the labels on its own line or, in a log with none, those of its time."""
    sensors = _sensors([log.events for log in logs])
    if (events := sum(len(log.events) for log in logs)) * len(sensors) > MOST_CELLS:
        raise InputError(
            f"{events:,} events of {len(sensors)} sensors are too many to score one by one (the limit is "
            f"{MOST_CELLS // len(sensors):,}); give fewer logs, or use --protocol forward"
        )
    marks = [_marks(log, labels) for log in logs]
    residents = sorted({resident for own in marks for _, resident, _ in own})
    if not residents:
        raise InputError(NO_LABELS)
    activities = [NO_PART, *sorted({activity for own in marks for _, _, activity in own})]
    sequences, times = [], []
    for log, own in zip(logs, marks, strict=True):
        truth = np.full((len(log.events), len(residents)), NOT_INVOLVED)
        for rows, resident, activity in own:
            truth[rows, residents.index(resident)] = activities.index(activity)
        happened = log.events.state <= State.READING
        edges = _edges(log.events, sensors)
        sequences.append(Labelled(event_rows(edges, len(sensors), _time_of_day(edges.time, zone)), truth[happened]))
        times.append(edges.time)
    sources = tuple(" ".join(map(str, log.report.paths)) for log in logs)
    return Dataset(sequences, sensors, tuple(residents), tuple(activities), (), np.concatenate(times), sources)


def frames_of(home: Home, events: Events, end: int | None = None) -> list[Frame]:
    """Up to the tick `end` or else the last event, cut at each review, with the sensors' health judged."""
    return list(judged_frames(home, events, (), tick_floor(events.time[0]), end or tick_after(events.time[-1])))


def by_tick(home: Home, frames: Sequence[Frame], labels: Sequence[Label]) -> Dataset:
    """A sequence for each frame."""
    if not labels:
        raise InputError(NO_LABELS)
    activities = tuple(sorted({label.activity for label in labels}))
    sequences = []
    for frame in frames:
        truth = labels_at(frame.ends, labels, tuple(home.residents), activities)
        truth[frame.blind] = UNLABELLED
        sequences.append(Labelled(TickFeatures(len(home.sensors)).advance(frame), truth))
    times = np.concatenate([frame.ends for frame in frames], dtype=np.float64)
    return Dataset(sequences, tuple(home.sensors), tuple(home.residents), activities, (), times)


def labels_at(
    times: NDArray[np.int64], labels: Sequence[Label], residents: Sequence[str], activities: Sequence[str]
) -> NDArray[np.intp]:
    """(times, residents). Where labels overlap the later holds. The household's count only if one lives alone."""
    truth = np.full((len(times), len(residents)), UNLABELLED)
    for label in sorted(labels, key=lambda label: label.start):
        resident = label.resident or (residents[0] if len(residents) == 1 else None)
        if resident in residents:
            first, last = np.searchsorted(times, [label.start, label.end])
            truth[first:last, residents.index(resident)] = activities.index(label.activity)
    return truth


def _key(label: Label) -> tuple[str, str]:
    return label.resident or HOUSEHOLD, label.activity


def _marks(log: Log, labels: Sequence[Label]) -> list[tuple[int | slice, str, str]]:
    """(rows of the log's events, resident, activity)"""
    on_lines = [(row, tag.resident, tag.activity) for row, tags in enumerate(log.annotations) for tag in tags]
    in_time = [
        (slice(*np.searchsorted(log.events.time, [start, np.nextafter(end, np.inf)])), resident, activity)
        for resident, activity, start, end in sorted([*log.labels, *labels], key=lambda label: label.start)
    ]
    return [(rows, resident or HOUSEHOLD, activity) for rows, resident, activity in on_lines or in_time]


def _sensors(recordings: Sequence[Events]) -> tuple[str, ...]:
    return tuple(sorted({name for events in recordings for name in events.names}))


def _edges(events: Events, sensors: tuple[str, ...]) -> Edges:
    """The events as they were written, as the literature counts them: no config applies, and a reading is an "on"."""
    events = events[events.state <= State.READING]
    return Edges(events.time, np.searchsorted(sensors, events.names)[events.sensor], events.state != State.OFF)


def _time_of_day(moments: NDArray[np.float64], zone: tzinfo) -> NDArray[np.float64]:
    return np.array([local(moment, zone).replace(tzinfo=UTC).timestamp() % DAY for moment in moments])
