"""The forms that correct an activity or a person, undo that, and answer or skip a question."""

from __future__ import annotations

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from ...home.activities import CorrectionKind, Label
from ...home.clock import local, moments_showing
from ...store.corrections import Saved, Slip, SlipError, correct
from ...store.labels import withdraw_corrections
from ...store.questions import dismiss_question
from ..notices import Number
from ..rendering import link
from ..visit import Seconds, Visit
from .day import Place
from .selection import Typed


class Origin(Place):
    """Where the form was, and so where to return."""

    back: Literal["now", "day"] = "day"

    def address(self, **notice: object) -> str:
        return link("./", **notice) + "#questions" if self.back == "now" else super().address(**notice)


class Stretch(BaseModel):
    resident: str
    start: Seconds
    end: Seconds


class Correction(Stretch, Typed):
    really: str | None = None  # who it was, if not `resident`


class Undo(BaseModel):
    undo: Number


def save(visit: Visit) -> str:
    form, origin = visit.parse(Correction), visit.parse(Origin)
    try:
        start = _moved(visit, form.start, form.typed_start, form.start_fold)
        end = _moved(visit, form.end, form.typed_end, form.end_fold)
        label = Label(form.really or form.resident, form.activity or "", start, end)
        saved = correct(
            visit.connection, visit.home, label, form.resident, was=(form.start, form.end), learn=form.learn
        )
    except SlipError as error:
        if form.typed_start is None:
            raise
        return link("day", **origin.fields(), **form.model_dump(mode="json"), slip=error.slip.name) + "#typed"
    return origin.address(done=_thanks(saved), undo=saved.number)


def undo(visit: Visit) -> str:
    withdraw_corrections(visit.connection, [visit.parse(Undo).undo])
    return visit.parse(Origin).address(done="undone")


def skip_question(visit: Visit) -> str:
    question = visit.parse(Stretch)
    dismiss_question(visit.connection, question.resident, question.start)
    return Origin(back="now").address(done="skipped")


def _moved(visit: Visit, moment: float, typed: datetime | None, fold: int | None) -> float:
    """A time that was left alone keeps its seconds."""
    if typed is None:
        return moment
    shown, moments = local(moment, visit.home.zone), moments_showing(typed, visit.home.zone)
    if typed == shown.replace(tzinfo=None, second=0, microsecond=0) and (
        len(moments) == 1 or fold in (None, shown.fold)
    ):
        return moment
    if not moments:
        raise SlipError(Slip.SKIPPED)
    if len(moments) > 1 and fold is None:
        raise SlipError(Slip.TWICE)
    return moments[-1 if fold else 0]


def _thanks(saved: Saved) -> str:
    """The key of the notice that is true of it."""
    return "once" if not saved.teaches else "confirmed" if saved.kind == CorrectionKind.CONFIRMED else "corrected"
