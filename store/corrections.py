"""Corrections as the family makes them, on the page or with `kettleon label`, and the questions that ask for them.

A correction is checked before it is stored, and answers any question whose time it touches.
"""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, exists, select

from ..home.activities import Category, CorrectionKind, Label, Question
from ..home.activity_names import FORMS, category_names, name_for, title_of
from ..home.clock import DAY, TICK
from ..home.config import Home
from ..home.errors import InputError
from ..home.limits import MAX_NAME_LENGTH
from .estimates import question_rows
from .labels import IS_STANDING_CORRECTION, add_corrections, categories_of, label_rows, once_only_names, patches
from .progress import read_progress
from .residents import resident_rows
from .timeline import ActivityRow, read_activities, read_whole_activities

LONGEST_CORRECTION_DAYS = 31  # long enough for a stay in hospital; anything longer is a slip in the date
_RECENT_LABELS = 2000

REMEMBERED_FOR = 2 * DAY  # after that, nobody recalls who made lunch
MOST_AT_ONCE = 3


class Mistake(StrEnum):
    """What can be wrong with a correction as it was typed."""

    BACKWARDS = "the end must come after the start"
    TOO_LONG = f"a correction covers at most {LONGEST_CORRECTION_DAYS} days; check the dates"
    UNRECORDED = "nothing was recorded at that time; check the dates"
    NAMELESS = f"the activity needs a name, of at most {MAX_NAME_LENGTH} printable characters"
    SKIPPED = "the clocks went forward over that time, so it never came"
    TWICE = "the clocks went back that night and showed that time twice; choose which is meant"


class MistakeError(InputError):
    def __init__(self, slip: Mistake) -> None:
        super().__init__(slip.value)
        self.slip = slip


class SavedCorrection(NamedTuple):
    number: int  # undoes all of it
    label: Label  # as stored
    kind: CorrectionKind
    teaches: bool


class ListedCorrection(NamedTuple):
    number: int
    label: Label  # of a naming: from its first time to its last
    kind: CorrectionKind


def correct(
    connection: Connection,
    home: Home,
    label: Label,
    instead_of: str | None = None,
    *,
    was: tuple[float, float] | None = None,
    learn: bool = False,
) -> SavedCorrection:
    """Saves what somebody says happened, or changes nothing if just that is saved already.

    What the resident `instead_of` did in that time becomes unknown. `was` is the time that the span had before:
    whatever of it still shows this activity outside the label becomes unknown too.
    """
    name, spellings = resolve_name(connection, label.activity)
    label = _within_record(connection, label)
    label = label._replace(resident=label.resident and home.find_resident(label.resident), activity=name)
    taken_for = home.find_resident(instead_of) if instead_of else label.resident
    denied = [label._replace(resident=taken_for)] if taken_for != label.resident else []
    if was and taken_for and name != Category.UNKNOWN:
        denied += _cut_off(connection, label._replace(resident=taken_for), *was)
    labels = [*(each._replace(activity=Category.UNKNOWN) for each in denied), label]

    repeated = _saved_already(connection, labels, spellings.get(name), learn)
    if repeated:
        number, kind = repeated
    else:
        shown = read_activities(connection, label.resident, label.start, label.end) if label.resident else []
        alike = [span for span in shown if span.activity == name]
        kind = CorrectionKind.CONFIRMED if not denied and _is_as_shown(label, alike) else CorrectionKind.CORRECTED
        reasons = {label: max(alike, key=lambda span: span.end - span.start).reasons} if alike else {}
        number, *_ = add_corrections(connection, labels, kind, reasons=reasons, spellings=spellings, learn=learn)
    return SavedCorrection(number, label, kind, name not in {Category.UNKNOWN, *once_only_names(connection)})


def extent(connection: Connection, label: Label) -> tuple[float, float]:
    """From when to when the label's resident is shown doing its activity without a break, in and around its time."""
    clock, (start, end) = read_progress(connection).clock or 0, label[2:]
    while True:
        spans = read_whole_activities(connection, label.resident or "", start - 1, end + 1, clock)
        times = [start, end, *(time for span in spans if span.activity == label.activity for time in span[3:5])]
        if (min(times), max(times)) == (start, end):
            return start, end
        start, end = min(times), max(times)


def resolve_name(connection: Connection, typed: str) -> tuple[str, dict[str, str]]:
    """The activity that the words stand for, and the spellings with theirs added if it has capitals of its own."""
    try:
        name = name_for(typed, known_activities(connection))
    except InputError:
        raise MistakeError(Mistake.NAMELESS) from None
    spellings, words = read_spellings(connection), " ".join(typed.replace("_", " ").split())
    # A phone gives every first word a capital, so that one says nothing.
    if name not in tuple(Category) and words[1:] != words[1:].lower() and words != title_of(name):
        spellings[name] = words
    return name, spellings


def read_spellings(connection: Connection) -> dict[str, str]:
    """For `title_of`. The latest spelling of a name holds."""
    spelt = select(*label_rows.c["activity", "spelling"]).where(IS_STANDING_CORRECTION)
    rows = connection.execute(spelt.where(label_rows.c.spelling.is_not(None)).order_by(label_rows.c.batch))
    return {row.activity: row.spelling for row in rows}


def known_activities(connection: Connection) -> list[str]:
    """The basic activities, then the names that labels and corrections have lately used."""
    standing = select(*label_rows.c["activity", "source"]).where(label_rows.c.withdrawn_at.is_(None))
    named = set(connection.execute(standing.order_by(label_rows.c.id.desc()).limit(_RECENT_LABELS)))
    # A file may have an activity `out` of its own. In a correction, that could only have meant `away`.
    own = sorted({name for name, source in named if source == "file" or name_for(name) == name} - set(Category))
    forms = [name for name in own if any(name in forms for forms in FORMS.values())]
    meant = categories_of(connection, [Label(None, name, 0, 0) for name in forms]) if forms else {}
    labelled = {name: Category(meant.get(name, name)) for name, _ in named if name in (*forms, *Category)}
    basic = [name for category, name in category_names(labelled).items() if category != Category.UNKNOWN]
    return [*basic, *(name for name in own if name not in basic)]


def recent_corrections(connection: Connection, most: int) -> list[ListedCorrection]:
    """The standing ones, newest first, each by what it says rather than by what it made unknown."""
    numbers = select(label_rows.c.batch).distinct().where(IS_STANDING_CORRECTION).order_by(label_rows.c.batch.desc())
    listed = []
    for number in connection.scalars(numbers.limit(most)).all():
        rows = connection.execute(select(label_rows).where(IS_STANDING_CORRECTION, label_rows.c.batch == number)).all()
        said = [row for row in rows if row.activity != Category.UNKNOWN] or rows
        residents = ", ".join(sorted({row.resident for row in said}))
        times = min(row.started_at for row in said), max(row.ended_at for row in said)
        listed.append(
            ListedCorrection(number, Label(residents or None, said[0].activity, *times), CorrectionKind(said[0].kind))
        )
    return listed


def _within_record(connection: Connection, label: Label) -> Label:
    if label.end <= label.start:
        raise MistakeError(Mistake.BACKWARDS)
    if label.end - label.start > LONGEST_CORRECTION_DAYS * DAY:
        raise MistakeError(Mistake.TOO_LONG)
    progress = read_progress(connection)
    present = (progress.clock or 0) + TICK
    if label.end <= (progress.origin or 0) or label.start >= present:
        raise MistakeError(Mistake.UNRECORDED)
    return label._replace(end=min(label.end, present))  # one that ran on would hide what happens next


def _cut_off(connection: Connection, label: Label, start: float, end: float) -> list[Label]:
    """The parts of the time from `start` to `end` that lie outside the label, and show its activity."""
    end = min(end, read_progress(connection).clock or 0)
    return [
        label._replace(start=span.start, end=span.end)
        for first, last in ((start, min(end, label.start)), (max(start, label.end), end))
        if first < last
        for span in read_activities(connection, label.resident or "", first, last)
        if span.activity == label.activity
    ]


def _is_as_shown(label: Label, alike: list[ActivityRow]) -> bool:
    is_whole = sum(span.end - span.start for span in alike) >= label.end - label.start
    return is_whole and all(span.correction_kind != CorrectionKind.CORRECTED for span in alike)


def _saved_already(
    connection: Connection, labels: list[Label], spelling: str | None, learn: bool
) -> tuple[int, CorrectionKind] | None:
    """The number and kind of the one correction that shows all these labels just so, as after a double tap."""
    query = select(*label_rows.c["batch", "kind", "spelling", "learn"]).where(
        label_rows.c.id == patches.c.label,
        label_rows.c.routine.is_(None),
        patches.c.started_at == label_rows.c.started_at,
        patches.c.ended_at == label_rows.c.ended_at,
    )
    found = [
        connection.execute(query.filter_by(resident=who, activity=name, started_at=start, ended_at=end)).first()
        for who, name, start, end in labels
    ]
    last = found[-1]
    if last and all(row and row.batch == last.batch for row in found) and last.spelling == spelling:
        return (last.batch, CorrectionKind(last.kind)) if last.learn or not learn else None
    return None


def open_questions(connection: Connection, clock: float) -> list[Question]:
    """Newest first."""
    asked = question_rows.c
    answered = exists().where(
        patches.c.resident == asked.resident,
        patches.c.started_at < asked.ended_at,
        patches.c.ended_at > asked.started_at,
    )
    query = select(*asked["resident", "activity", "started_at", "ended_at"]).where(
        asked.started_at >= clock - REMEMBERED_FOR,
        asked.resident.in_(select(resident_rows.c.key)),
        ~asked.dismissed,
        ~answered,
    )
    return [Question(*row) for row in connection.execute(query.order_by(asked.started_at.desc()).limit(MOST_AT_ONCE))]


def dismiss_question(connection: Connection, resident: str, start: float) -> None:
    same = (question_rows.c.resident == resident) & (question_rows.c.started_at == start)
    connection.execute(question_rows.update().where(same).values(dismissed=True))
