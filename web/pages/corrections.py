"""The forms that correct an activity or a person, undo that, and answer or skip a question."""

from __future__ import annotations

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, NaiveDatetime

from ...home.activities import Label
from ...store.corrections import correct
from ...store.labels import withdraw_corrections
from ...store.questions import dismiss_question
from ..notices import Notice, undo_code
from ..rendering import link
from ..visit import Day, Seconds, Visit
from .day import Part


class Origin(BaseModel):
    """Where the form was, and so where to return."""

    back: Literal["now", "day"] = "day"
    date: Day | None = None
    part: Part | None = None

    def address(self, **notice: str) -> str:
        return link("./", **notice) if self.back == "now" else link("day", date=self.date, part=self.part, **notice)


class Stretch(BaseModel):
    resident: str
    start: Seconds
    end: Seconds


class Correction(Stretch):
    activity: str
    really: str | None = None  # who it was, if not `resident`
    learn: bool = False
    typed_start: NaiveDatetime | None = None
    typed_end: NaiveDatetime | None = None


def save(visit: Visit) -> str:
    form = visit.parse(Correction)
    start, end = _moved(visit, form.start, form.typed_start), _moved(visit, form.end, form.typed_end)
    label = Label(form.really or form.resident, form.activity, start, end)
    saved = correct(
        visit.connection, visit.home, label, instead_of=form.resident if form.really else None, learn=form.learn
    )
    return visit.parse(Origin).address(done="corrected", undo=undo_code([saved.number]))


def undo(visit: Visit) -> str:
    withdraw_corrections(visit.connection, visit.parse(Notice).corrections)
    return visit.parse(Origin).address(done="undone")


def skip_question(visit: Visit) -> str:
    question = visit.parse(Stretch)
    dismiss_question(visit.connection, question.resident, question.start)
    return link("./", done="skipped")


def _moved(visit: Visit, moment: float, typed: datetime | None) -> float:
    """A time that was left alone stays exact, even in the hour that the clocks repeat."""
    if typed is None or typed.isoformat(timespec="minutes") == visit.say.for_input(moment):
        return moment
    return typed.replace(tzinfo=visit.home.zone).timestamp()
