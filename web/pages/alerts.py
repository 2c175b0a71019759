"""Alerts: those that stand, their history, and the caregiver's answers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Row

from ...home.messages import Case
from ...store.answers import OutdatedAnswerError, UnconfirmedAnswerError, answer_alert, reopen_alert, undoable_answers
from ...store.outbox import recent_cases
from ...store.status import mended_alerts
from ...store.trends import ended_alerts, standing_alerts
from ..rendering import link
from ..visit import Visit

PAGE_LENGTH = 30

AlertId = Annotated[int, Field(ge=0, lt=2**63)]


class Query(BaseModel):
    before: AlertId | None = None
    confirm: AlertId | None = None


class Answer(BaseModel):
    alert: AlertId
    answer: Literal["acknowledge", "snooze", "expected", "new_normal", "reopen"]
    confirmed: bool = False
    back: Literal["now", "alerts"] = "alerts"


class Card(NamedTuple):
    """An alert, and what may be done about it now."""

    alert: Row[Any]  # of the `alerts` view
    case: Case | None  # while it is open
    is_mended: bool
    can_reopen: bool


def read(visit: Visit) -> dict[str, Any]:
    query = visit.parse(Query)
    ended = ended_alerts(visit.connection, query.before, PAGE_LENGTH + 1)
    return {
        "is_first_page": query.before is None,
        "confirming": query.confirm,
        "standing": standing_cards(visit) if query.before is None else [],
        "ended": cards(visit, ended[:PAGE_LENGTH]),
        "older": ended[PAGE_LENGTH - 1].id if len(ended) > PAGE_LENGTH else None,
    }


def standing_cards(visit: Visit) -> list[Card]:
    """Answering one does not move the others, so a second tap cannot land on another's button."""
    standing = cards(visit, standing_alerts(visit.connection))
    return sorted(standing, key=lambda card: (card.alert.severity != "urgent", card.is_mended, -card.alert.id))


def cards(visit: Visit, alerts: Iterable[Row[Any]]) -> list[Card]:
    connection, now = visit.connection, visit.now
    cases = {case.id: case for case in recent_cases(connection, now) if case.resolved_at is None}
    mended, undoable = mended_alerts(connection, now), undoable_answers(connection, now)
    return [Card(alert, cases.get(alert.id), alert.id in mended, alert.id in undoable) for alert in alerts]


def answer(visit: Visit) -> str:
    """The card itself shows the answer, which a passing word of thanks could not keep true."""
    form = visit.parse(Answer)
    page, number = "./" if form.back == "now" else "alerts", form.alert
    try:
        if form.answer == "reopen":
            number = reopen_alert(visit.connection, number, visit.now)
        else:
            answer_alert(visit.connection, number, form.answer, visit.now, confirmed=form.confirmed)
    except OutdatedAnswerError:
        return link(page, done="outdated")
    except UnconfirmedAnswerError:
        page = link("alerts", confirm=number)
    return f"{page}#alert-{number}"
