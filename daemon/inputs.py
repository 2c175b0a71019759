"""Reads the pipeline's inputs."""

from __future__ import annotations

from ..store.answers import read_answers
from ..store.database import Store
from ..store.events import read_events
from ..store.gaps import read_gaps
from .pipeline import Inputs


def read_inputs(store: Store, start: int, end: int) -> Inputs:
    with store.reading() as connection:
        stretch = (connection, start, end)
        return Inputs(read_events(*stretch), read_gaps(*stretch), read_answers(*stretch))
