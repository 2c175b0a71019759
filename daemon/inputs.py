"""Reads the pipeline's inputs."""

from __future__ import annotations

from ..store.alerts import open_alerts
from ..store.answers import read_answers
from ..store.database import Store
from ..store.events import read_events
from ..store.gaps import read_gaps
from .pipeline import Inputs


def read_inputs(store: Store, start: int, end: int) -> Inputs:
    with store.reading() as connection:
        stretch = (connection, start, end)
        urgent = (alert for alert in open_alerts(connection) if alert.severity == "urgent")
        standing = [alert._replace(time=max(alert.time, start)) for alert in urgent]
        return Inputs(read_events(*stretch), read_gaps(*stretch), read_answers(*stretch), standing)
