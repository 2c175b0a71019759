"""Alerts: those that stand, their history, and the caregiver's answers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import Row

from ...home.messages import StoredAlert
from ...store.answers import OutdatedAnswerError, UnconfirmedAnswerError, answer_alert, reopen_alert, undoable_answers
from ...store.check_ins import read_test, request_test
from ...store.outbox import read_alerts
from ...store.status import mended_alerts
from ...store.trends import ended_alerts, standing_alerts
from ..endpoints import RequestContext
from ..rendering import link

PAGE_LENGTH = 30

AlertId = Annotated[int, Field(ge=0, lt=2**63)]


class AlertsQuery(BaseModel):
    before: AlertId | None = None
    confirm: AlertId | None = None


class AnswerForm(BaseModel):
    alert: AlertId
    answer: Literal["acknowledge", "snooze", "expected", "new_normal", "reopen"]
    note: str | None = None
    confirmed: bool = False
    back: Literal["now", "alerts"] = "alerts"


class AlertCard(NamedTuple):
    """An alert, and what may be done about it now."""

    alert: Row[Any]  # of the `alerts` view
    stored: StoredAlert
    is_mended: bool
    can_reopen: bool


def read(ctx: RequestContext) -> dict[str, Any]:
    query = ctx.parse(AlertsQuery)
    ended = ended_alerts(ctx.connection, query.before, PAGE_LENGTH + 1)
    return {
        "is_first_page": query.before is None,
        "confirming": query.confirm,
        "standing": standing_cards(ctx) if query.before is None else [],
        "ended": cards(ctx, ended[:PAGE_LENGTH]),
        "older": ended[PAGE_LENGTH - 1].id if len(ended) > PAGE_LENGTH else None,
        "test": read_test(ctx.connection),
    }


def standing_cards(ctx: RequestContext) -> list[AlertCard]:
    """Answering one does not move the others, so a second tap cannot land on another's button."""
    standing = cards(ctx, standing_alerts(ctx.connection))
    return sorted(standing, key=lambda card: (card.alert.severity != "urgent", card.is_mended, -card.alert.id))


def cards(ctx: RequestContext, alerts: Sequence[Row[Any]]) -> list[AlertCard]:
    connection, now = ctx.connection, ctx.now
    stored_alerts = {stored.id: stored for stored in read_alerts(connection, [alert.id for alert in alerts])}
    mended, undoable = mended_alerts(connection, now), undoable_answers(connection, now)
    return [AlertCard(alert, stored_alerts[alert.id], alert.id in mended, alert.id in undoable) for alert in alerts]


def answer(ctx: RequestContext) -> str:
    """The card itself shows the answer, which a passing word of thanks could not keep true."""
    form = ctx.parse(AnswerForm)
    page, number = "./" if form.back == "now" else "alerts", form.alert
    give = partial(answer_alert, ctx.connection, number, now=ctx.now, author=ctx.user.name, note=form.note)
    try:
        if form.answer == "reopen":
            number = reopen_alert(ctx.connection, number, ctx.now)
        else:
            give(form.answer, confirmed=form.confirmed)
    except OutdatedAnswerError:
        is_noted = bool(form.note) and give("acknowledge").note is not None
        return link(page, done="noted" if is_noted else "outdated")
    except UnconfirmedAnswerError:
        page = link("alerts", confirm=number)
    return f"{page}#alert-{number}"


def request_check_in_test(ctx: RequestContext) -> str:
    request_test(ctx.connection, ctx.now)
    return "alerts#check-ins"
