"""The JSON that crosses a broker, as docs/mqtt.md gives it. Both ends use these, and neither trusts the other."""

from __future__ import annotations

import re
from datetime import UTC, date, datetime
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    PlainSerializer,
    TypeAdapter,
)

from .alerts import Severity
from .limits import LATEST
from .messages import StoredAlert

LARGEST_MESSAGE = 64 * 1024  # bytes
MOST_ALERTS, MOST_MEASURES = 20, 120
ONLINE, OFFLINE = "online", "offline"

Topic = Literal["status", "availability", "measures", "answer", "reply", "entities", "away", "visitors"]

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")  # the last ones reorder the text around them
_DATETIME = TypeAdapter(AwareDatetime)


def topic(home_id: str, name: Topic) -> str:
    return f"kettleon/{home_id}/{name}"


def _one_line(most_bytes: int) -> AfterValidator:
    return AfterValidator(lambda text: _CONTROLS.sub(" ", text).encode()[:most_bytes].decode(errors="ignore").strip())


def _seconds(written: object) -> object:
    return _DATETIME.validate_python(written).timestamp() if isinstance(written, str) else written


Word = Annotated[str, _one_line(100)]
Sentences = Annotated[str, _one_line(600)]
Time = Annotated[
    float,
    Field(ge=0, le=LATEST),
    BeforeValidator(_seconds),
    PlainSerializer(lambda seconds: datetime.fromtimestamp(seconds, UTC), when_used="json"),
]


class Payload(BaseModel):
    """Unknown keys are ignored, since a home and an overview are not upgraded together."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class SharedAlert(Payload):
    id: int = Field(ge=0, lt=2**63)
    raised_at: Time
    kind: Word
    severity: Severity
    resident: Word | None = None
    message: Sentences
    acknowledged_at: Time | None = None
    answered_by: Word | None = None
    note: Sentences | None = None  # the latest
    note_by: Word | None = None
    resolved_at: Time | None = None
    ticket: Word | None = None  # good for one answer; None if the home takes none

    @classmethod
    def of(cls, stored: StoredAlert, ticket: str | None = None) -> SharedAlert:
        alert, deciding = stored.alert, stored.deciding_answer if stored.acknowledged_at else None
        noted = next((answer for answer in reversed(stored.answers) if answer.note), None)
        return cls(
            id=stored.id,
            raised_at=alert.time,
            kind=alert.kind,
            severity=alert.severity,
            resident=alert.resident,
            message=alert.message,
            acknowledged_at=stored.acknowledged_at,
            answered_by=deciding.author if deciding else None,
            note=noted.note if noted else None,
            note_by=noted.author if noted else None,
            resolved_at=stored.resolved_at,
            ticket=ticket,
        )


class SharedStatus(Payload):
    name: Word
    verdict: Word
    summary: Sentences = ""
    time: Time | None = None
    alerts: tuple[SharedAlert, ...] = Field(default=(), max_length=MOST_ALERTS)
    more_alerts: int = Field(default=0, ge=0, lt=2**31)
    ended_alerts: tuple[SharedAlert, ...] = Field(default=(), max_length=MOST_ALERTS)


class SharedMeasure(Payload):
    day: date
    resident: Word | None = None
    whose: Word
    measure: Word
    value: FiniteFloat | None = None
    coverage: FiniteFloat
    usual_low: FiniteFloat | None = None
    usual_high: FiniteFloat | None = None
    in_words: Word
    stands_out: bool = False


class SharedMeasures(Payload):
    measures: tuple[SharedMeasure, ...] = Field(max_length=MOST_MEASURES)


class RemoteAnswer(Payload):
    alert: int = Field(ge=0, lt=2**63)
    ticket: Word
    answer: Literal["acknowledge", "snooze", "expected", "new_normal"]
    by: Annotated[Word, Field(min_length=1)]
    note: str | None = None
    confirmed: bool = False


class Reply(Payload):
    ticket: Word | None = None
    error: Sentences | None = None
