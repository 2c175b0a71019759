"""Times the Python API on one sample home's files, in the order in which docs/research.md uses it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from .figure import Figure
from .large_home import Sample

MODEL = "naive-bayes"  # a quick one, so that the figures are the API's more than the model's
Result = TypeVar("Result")


def time_api(sample: Sample) -> Iterator[Figure]:
    from kettleon.evaluation import api  # with every model, which a mere list of the benchmarks should not wait for

    figures: list[Figure] = []

    def timed(function: Callable[..., Result], *arguments: Any) -> Result:
        started = time.perf_counter()
        result = function(*arguments)
        figures.append(Figure(f"`{function.__name__}` in Python", 1000 * (time.perf_counter() - started), "ms"))
        return result

    home = timed(api.load_config, sample.folder / "home.yaml").home
    events = timed(api.read_logs, [sample.folder / "events.txt"], home.zone).events
    labels = timed(api.read_labels, sample.folder / "labels.csv", home)
    frames = timed(api.frames_of, home, events)
    dataset = timed(api.by_tick, home, [api.Frame.join(frames)], labels)
    model = timed(api.create(MODEL).fit, dataset.sequences, len(dataset.activities))
    for predict in (model.filter, model.decode):
        timed(predict, dataset.sequences[0].rows)
    by_segment = timed(api.by_segment, timed(api.cut, events, labels), home.zone)
    timed(api.segments, by_segment, api.Trial([MODEL]))
    timed(api.forward, home, events, labels, api.Trial([MODEL]))
    yield from figures
