"""Train on the past and test on the future, minute by minute, with the very stages that the daemon runs."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from numpy.typing import NDArray

from ...daemon.history import choose_labels
from ...health.recording import judged_frames
from ...home.activities import Category, Label
from ...home.clock import TICK, at_local, local, next_review, tick_after, tick_floor
from ...home.config import Home
from ...home.errors import InputError
from ...home.events import Events
from ...home.frame import Frame
from ...recognition import learning
from ...recognition.models.recogniser import UNLABELLED
from ...recognition.stage import Recognition
from .datasets import NO_LABELS, labels_at
from .scores import Score
from .trial import Trial

TRAINING_SHARE = 0.7


def forward(
    home: Home, events: Events, labels: Sequence[Label], trial: Trial, train_days: int | None = None
) -> list[Score]:
    """Labels that end within the first `train_days` labelled days teach; every labelled minute after them is scored.

    By default those are 70% of the days. The daemon seeds its own training, so `trial.seed` plays no part.
    """
    labels = [label for label in labels if label.end > events.time[0] and label.start <= events.time[-1]]
    if not labels:
        raise InputError(NO_LABELS + ", and check that their times fall within the log's")
    end = tick_after(min(max(label.end for label in labels), events.time[-1]))
    split = _split(home, max(min(label.start for label in labels), events.time[0]), end, train_days)
    taught = choose_labels([label for label in labels if label.end <= split])
    activities = tuple(sorted({*Category, *(label.activity for label in labels)}))
    truth = labels_at(np.arange(split, end, TICK), labels, tuple(home.residents), activities)
    if not taught or (truth == UNLABELLED).all():
        missing = "resident has a label after" if taught else "label ends before"
        raise InputError(
            f"no {missing} {local(split, home.zone):%Y-%m-%d %H:%M}, where training ends and testing starts; "
            "forward needs labels on at least two days, and --train-days moves the cut"
        )
    results = trial.run(_live_through, [(home, frames_of(home, events, end), taught, split, activities)])
    return [
        Score(name, tuple(map(str, activities)), truth, final, tuple(home.residents), live)
        for name, ((final, live),) in results.items()
    ]


def frames_of(home: Home, events: Events, end: int | None = None) -> list[Frame]:
    """Up to the tick `end` or else the last event, cut at each review, with the sensors' health judged."""
    return list(judged_frames(home, events, (), tick_floor(events.time[0]), end or tick_after(events.time[-1])))


def _split(home: Home, start: float, end: float, train_days: int | None) -> int:
    first, last = (local(moment, home.zone).date() for moment in (start, end - 1))
    days = (last - first).days + 1
    return at_local(first + timedelta(min(train_days or round(TRAINING_SHARE * days), days)), 0, home.zone)


def _live_through(
    name: str, home: Home, frames: Sequence[Frame], taught: Sequence[Label], split: int, activities: tuple[str, ...]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """(minutes from `split`, residents) answers with hindsight, and live."""
    home = home.model_copy(update={"recognition": home.recognition.model_copy(update={"model": name})})
    model = learning.fit(home, [Frame.join([frame for frame in frames if frame.end <= split])], taught, None)
    stage, residents = Recognition(home), tuple(home.residents)
    minutes = np.arange(split, frames[-1].end, TICK)
    final, live = np.full((2, len(minutes), len(residents)), activities.index(Category.UNKNOWN))
    for frame in frames:
        current = model if frame.end >= split else None  # the frame that ends at the split gives its first answer
        beliefs = stage.advance(frame, current)
        at_review = frame.end == next_review(frame.start, home.zone)
        account = stage.review(current) if at_review else stage.hindsight(current)
        scored = np.isin(frame.ends, minutes)
        names = np.array([activities.index(name) for name in beliefs.names])
        live[np.searchsorted(minutes, frame.ends[scored])] = names[beliefs.activity[scored]]
        spans = [Label(span.resident, span.activity, span.start, span.end) for span in account.spans]
        revised = slice(*np.searchsorted(minutes, [account.start, account.end]))
        final[revised] = labels_at(minutes[revised], spans, residents, activities)
    return final, live
