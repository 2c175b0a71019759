"""Reads the pipeline's inputs, among them what earlier runs learned."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from ..home.errors import log_failure
from ..rules.learned import Learned
from ..store.absences import read_absences
from ..store.alerts import open_alerts
from ..store.answers import read_answers
from ..store.database import Store
from ..store.devices import read_units
from ..store.events import read_events
from ..store.gaps import read_gaps
from ..store.learned import LearnedRecord, list_learned, read_learned
from ..store.measures import read_corrected
from ..store.progress import read_progress
from .pipeline import Inputs


def read_inputs(store: Store, start: int, end: int) -> Inputs:
    with store.reading() as connection:
        stretch = (connection, start, end)
        urgent = (alert for alert in open_alerts(connection) if alert.severity == "urgent")
        standing = [alert._replace(time=max(alert.time, start)) for alert in urgent]
        learned = dict(_readable(connection, list_learned(connection, "rules", start, end)))
        observed = read_events(*stretch), read_gaps(*stretch), read_answers(*stretch)
        inputs = Inputs(*observed, standing, learned, read_corrected(connection), read_units(connection))
        inputs = inputs._replace(absences=read_absences(*stretch))
        live_since = read_progress(connection).live_since
        return inputs if live_since is None else inputs._replace(live_since=live_since)


def learned_by(connection: Connection, time: float) -> Learned | None:
    """What a pipeline that starts then should recall."""
    newest_first = reversed(list_learned(connection, "rules", until=time))
    return next((learned for _, learned in _readable(connection, newest_first)), None)


def _readable(connection: Connection, records: Iterable[LearnedRecord]) -> Iterator[tuple[int, Learned]]:
    """A damaged week is learned again from the one before."""
    for record in records:
        content = read_learned(connection, "rules", record.time) or b""
        try:
            learned = Learned.decode(record.version, content)
        except Exception as error:
            log_failure("reading what was learned", error)
        else:
            yield int(record.time), learned
