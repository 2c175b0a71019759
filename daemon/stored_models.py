"""Keeps what labels taught: the default model as data in the database, and a library's model in the cache."""

from __future__ import annotations

import logging
from typing import NamedTuple

from sqlalchemy import Connection

from ..home.clock import DAY
from ..home.config import Home
from ..home.errors import log_failure
from ..recognition.models.registry import missing_extra
from ..recognition.supervised import stored
from ..recognition.supervised.adapted import adapt
from ..recognition.supervised.model import Model, PersonalModel
from ..store import cache, learned
from ..store.learned import LearnedRecord
from .snapshots import code_fingerprint, pack, recognition_fingerprint, unpack

log = logging.getLogger(__name__)

FORTNIGHT, MOST_FORTNIGHTS = 14 * DAY, 4  # one model is kept from each, for `erase` to go back to
UNUSABLE = (
    "What labels taught cannot be used: the sensors or residents have changed too much, or the model cannot be read."
    " Those labels were too old to be kept. Name any replaced sensor in Settings, or correct the activities again."
)


class LabelSummary(NamedTuple):
    """The labels of one name."""

    since: float
    labels: int


class ModelInfo(NamedTuple):
    """What a model was made from. It is stored as a JSON object, so a new field needs a default."""

    model: str
    description: str
    sensors: list[str]
    residents: list[str]
    labelled_seconds: float
    lessons: dict[str, LabelSummary]  # empty if the labels taught nothing, and there is no model

    @classmethod
    def new(cls, home: Home, labelled_seconds: float, lessons: dict[str, LabelSummary]) -> ModelInfo:
        keys = list(home.sensors), list(home.residents)
        return cls(home.recognition.model, recognition_fingerprint(home), *keys, labelled_seconds, lessons)

    @classmethod
    def of(cls, record: LearnedRecord) -> ModelInfo:
        about = cls(**record.about)
        return about._replace(lessons={name: LabelSummary(*lesson) for name, lesson in about.lessons.items()})


def newest_record(connection: Connection, cutoff: float | None = None) -> LearnedRecord | None:
    return next(reversed(learned.list_learned(connection, "model", until=cutoff)), None)


def load_model(connection: Connection, home: Home, record: LearnedRecord | None) -> Model | None:
    """For the home as it is described now. None if there is none, or it cannot be used."""
    model = record and load_as_taught(connection, record)
    return adapt(model, record.about["sensors"], record.about["residents"], home) if record and model else None


def load_as_taught(connection: Connection, record: LearnedRecord) -> Model | None:
    try:
        if content := learned.read_learned(connection, "model", record.time):
            return stored.decode(record.version, content)
        pickled = cache.read_cached(connection, "model", record.time, code_fingerprint())
        return unpack(pickled) if pickled else None
    except Exception as error:
        log_failure("reading the taught model", error)
        return None


def save_model(connection: Connection, cutoff: int, about: ModelInfo, model: Model | None) -> None:
    since = min((lesson.since for lesson in about.lessons.values()), default=cutoff)
    content = stored.encode(model) if isinstance(model, PersonalModel) else None
    _thin_out(connection, cutoff)
    learned.save_learned(connection, "model", LearnedRecord(cutoff, since, stored.VERSION, about._asdict()), content)
    if model and not content:
        cache.save_cached(connection, "model", cutoff, code_fingerprint(), pack(model))


def review_models(connection: Connection, home: Home) -> None:
    """Drops those that are better fitted again from their labels, and reports one that is lost or cannot be fitted."""
    if problem := missing_extra(home.recognition.model):
        log.warning("The home is watched, but labels teach nothing new: %s", problem)
    records, description = learned.list_learned(connection, "model"), recognition_fingerprint(home)
    is_lost = bool(records and records[-1].about["lessons"]) and not load_model(connection, home, records[-1])
    outdated = (record for record in records if is_lost or record.about["description"] != description)
    replaceable = [record.time for record in outdated if not learned.is_irreplaceable(connection, record)]
    learned.drop_learned(connection, "model", replaceable)
    if is_lost and records[-1].time not in replaceable:
        learned.note_loss(connection, UNUSABLE)
    else:
        learned.withdraw_loss(connection, UNUSABLE)


def _thin_out(connection: Connection, cutoff: int) -> None:
    """Of the models before `cutoff`, the latest is still in use."""
    times = [record.time for record in learned.list_learned(connection, "model", until=cutoff)]
    last_of_each = list({time // FORTNIGHT: time for time in times}.values())
    learned.drop_learned(connection, "model", set(times) - set(last_of_each[-MOST_FORTNIGHTS:]))
