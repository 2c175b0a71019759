"""What residents do beside their main activity, or have broken off. It needs no labels.

The main activity is known, and the other is found by rule in two ways: it is taken up again soon after (interleaved),
or an object that only it explains is in use meanwhile (concurrent). `models/epsicar` learns both from labels instead.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..home.activities import Category, Span
from ..home.clock import MINUTE, TICK
from ..home.config import COOKERS, Home, Sensor
from ..home.frame import Frame
from ..home.roles import Role, role_of
from ..home.runs import runs
from .activity.activity_states import USED_FOR

RESUMABLE = (Category.COOKING, Category.EATING, Category.RELAXING, Category.WORKING, Category.OTHER)
LONGEST_BREAK = 10 * MINUTE
MOST_IN_A_BREAK = 3  # spans: the errand, and the way there and back
LEAST_COVERAGE = 0.5  # of the window from its start to its end, by the activity that was broken off
LEAST_TICKS = {"tv": 3, "pillbox": 1} | dict.fromkeys(COOKERS, 3)  # what can be in use during something else

_NOT_ABOUT = (Category.SLEEPING, Category.AWAY, Category.UNKNOWN)


def find_concurrent(home: Home, frame: Frame, spans: Sequence[Span]) -> list[Span]:
    """`spans` are the main activities over the ticks of `frame`. A resident's spans of one activity never overlap."""
    own = {resident: [span for span in spans if span.resident == resident] for resident in home.residents}
    found = [span for main in own.values() for span in broken_off(main)]
    in_use = ((frame.held > 0) | (frame.rises > 0)) & frame.trusted
    for column, (key, sensor) in enumerate(home.sensors.items()):
        if sensor.object in LEAST_TICKS and role_of(sensor) is not Role.MOTION:
            for start, end in (frame.start + TICK * np.array(runs(in_use[:, column])).T).tolist():
                if end - start >= LEAST_TICKS[sensor.object] * TICK:
                    during = [span for span in spans if span.start < end and span.end > start]
                    found += _beside(key, sensor, home.owner(sensor), start, end, during)
    return _merged(found)


def broken_off(spans: Sequence[Span]) -> Iterator[Span]:
    """From one resident's spans in time order: each activity that they came back to, for the time of the break."""
    for number, before in enumerate(spans):
        if before.category not in RESUMABLE or before.activity == Category.OTHER:
            continue
        had_errand = False  # a stretch of nameless `other` is more often a lapse of the recogniser
        for after in spans[number + 1 : number + 2 + MOST_IN_A_BREAK]:
            pause = after.start - before.end
            if pause > LONGEST_BREAK or after.category in (Category.SLEEPING, Category.UNKNOWN):
                break
            if after.activity == before.activity:
                if had_errand and 0 < pause <= (1 - LEAST_COVERAGE) * (after.end - before.start):
                    sure = round(before.confidence * after.confidence, 2)
                    yield before._replace(start=before.end, end=after.start, confidence=sure, together=False)
                break
            had_errand |= after.activity != Category.OTHER


def _beside(key: str, sensor: Sensor, owner: str | None, start: int, end: int, during: Sequence[Span]) -> list[Span]:
    """Who was using an object from `start` to `end` while their main activity, in `during`, was another."""
    category = USED_FOR[sensor.object or ""]
    doers = [span for span in during if span.category is category]
    others = [span for span in during if span.category not in (category, *_NOT_ABOUT)]
    if sensor.object == "tv":
        # A name such as `watching_tv` already says it all.
        users = [span for span in others if span.room == sensor.room and "tv" not in span.activity.split("_")]
    elif sensor.object in COOKERS:
        users = [span for span in others if span.resident == _last_cook(doers, span)]
    else:
        users = [span for span in others if span.resident == owner and not doers]
    names = {span.resident: span.activity for span in doers}
    return [
        Span(
            span.resident,
            names.get(span.resident, category.value),
            category,
            max(span.start, start),
            min(span.end, end),
            span.confidence,
            (key,),
            sensor.room,
        )
        for span in users
    ]


def _last_cook(cooking: Sequence[Span], span: Span) -> str | None:
    """Whose the pot is during `span`: theirs who last stood at it, unless somebody still does."""
    latest = max((cook for cook in cooking if cook.start < span.end), key=lambda cook: cook.end, default=None)
    return latest.resident if latest and latest.end <= span.start else None


def _merged(spans: Sequence[Span]) -> list[Span]:
    """Joins a resident's spans of one activity that touch, and puts all in order of start."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.resident, span.activity, span.start)):
        if merged and (last := merged[-1])[:2] == span[:2] and span.start <= last.end:
            merged[-1] = last._replace(end=max(last.end, span.end), confidence=max(last.confidence, span.confidence))
        else:
            merged.append(span)
    return sorted(merged, key=lambda span: span.start)
