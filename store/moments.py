"""Times as stored: UTC ISO-8601 text of one fixed width, so that users' own filters on a view can use its index."""

from __future__ import annotations

from datetime import UTC, datetime
from functools import lru_cache

from sqlalchemy import Dialect, Text, TypeDecorator

DAWN_OF_TIME, END_OF_TIME = 0.0, 2.0**33


@lru_cache(maxsize=32)  # one span ends as the next begins
def to_text(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="microseconds")[:-6] + "Z"


def from_text(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


class Moment(TypeDecorator[float]):
    """A column that Python sees as seconds since 1970."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: float | None, dialect: Dialect) -> str | None:
        return None if value is None else to_text(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> float | None:
        return None if value is None else from_text(value)
