"""The forms that correct an activity or a person, undo that, and answer or skip a question."""

from __future__ import annotations

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from ...home.activities import CorrectionKind, Label
from ...home.clock import local, moments_showing
from ...store.corrections import Mistake, MistakeError, SavedCorrection, correct, dismiss_question
from ...store.labels import withdraw_corrections
from ..endpoints import Number, RequestContext, Seconds
from ..rendering import link
from .day import DayPosition
from .selection import EditForm


class Origin(DayPosition):
    """Where the form was, and so where to return."""

    back: Literal["now", "day"] = "day"

    def address(self, **notice: object) -> str:
        return link("./", **notice) + "#questions" if self.back == "now" else super().address(**notice)


class SpanForm(BaseModel):
    resident: str
    start: Seconds
    end: Seconds


class Correction(SpanForm, EditForm):
    really: str | None = None  # who it was, if not `resident`


class Undo(BaseModel):
    undo: Number


def save(ctx: RequestContext) -> str:
    form, origin = ctx.parse(Correction), ctx.parse(Origin)
    try:
        start = _moved(ctx, form.start, form.typed_start, form.start_fold)
        end = _moved(ctx, form.end, form.typed_end, form.end_fold)
        label = Label(form.really or form.resident, form.activity or "", start, end)
        saved = correct(ctx.connection, ctx.home, label, form.resident, was=(form.start, form.end), learn=form.learn)
    except MistakeError as error:
        if form.typed_start is None:
            raise
        return link("day", **origin.fields(), **form.model_dump(mode="json"), slip=error.slip.name) + "#typed"
    return origin.address(done=_thanks(saved), undo=saved.number)


def undo(ctx: RequestContext) -> str:
    withdraw_corrections(ctx.connection, [ctx.parse(Undo).undo])
    return ctx.parse(Origin).address(done="undone")


def skip_question(ctx: RequestContext) -> str:
    question = ctx.parse(SpanForm)
    dismiss_question(ctx.connection, question.resident, question.start)
    return Origin(back="now").address(done="skipped")


def _moved(ctx: RequestContext, moment: float, typed: datetime | None, fold: int | None) -> float:
    """A time that was left alone keeps its seconds."""
    if typed is None:
        return moment
    shown, moments = local(moment, ctx.home.zone), moments_showing(typed, ctx.home.zone)
    if typed == shown.replace(tzinfo=None, second=0, microsecond=0) and (
        len(moments) == 1 or fold in (None, shown.fold)
    ):
        return moment
    if not moments:
        raise MistakeError(Mistake.SKIPPED)
    if len(moments) > 1 and fold is None:
        raise MistakeError(Mistake.TWICE)
    return moments[-1 if fold else 0]


def _thanks(saved: SavedCorrection) -> str:
    """The key of the notice that is true of it."""
    return "once" if not saved.teaches else "confirmed" if saved.kind == CorrectionKind.CONFIRMED else "corrected"
