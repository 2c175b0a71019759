"""Alerts: those that stand, their history, and the caregiver's answers."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from ...home.messages import SNOOZE
from ...store.answers import answer_alert
from ...store.outbox import read_case
from ...store.trends import ended_alerts, standing_alerts
from ..rendering import link
from ..visit import Visit

PAGE_LENGTH = 30

AlertId = Annotated[int, Field(ge=0, lt=2**63)]


class Query(BaseModel):
    before: AlertId | None = None


class Answer(BaseModel):
    alert: AlertId
    answer: Literal["acknowledge", "snooze", "expected", "new_normal"]
    back: Literal["now", "alerts"] = "alerts"


def read(visit: Visit) -> dict[str, Any]:
    before = visit.parse(Query).before
    ended = ended_alerts(visit.connection, before, PAGE_LENGTH + 1)
    return {
        "is_first_page": before is None,
        "standing": standing_alerts(visit.connection) if before is None else [],
        "ended": ended[:PAGE_LENGTH],
        "older": ended[PAGE_LENGTH - 1].id if len(ended) > PAGE_LENGTH else None,
    }


def answer(visit: Visit) -> str:
    form = visit.parse(Answer)
    severity = read_case(visit.connection, form.alert).alert.severity
    until = visit.now + SNOOZE[severity] if form.answer == "snooze" else None
    answer_alert(visit.connection, form.alert, form.answer, visit.now, until)
    return link("./" if form.back == "now" else "alerts", done=form.answer)
