"""The routines that discovery last found, and the names that the family gave them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column, Connection, LargeBinary, Table, Text, func, select

from ..home.activities import Category, CorrectionKind, Label
from ..home.config import Home
from ..home.errors import InputError
from ..home.routines import RESOLUTION, Discovery, Routine
from .corrections import resolve_name
from .database import metadata
from .labels import IS_STANDING_CORRECTION, Reasons, add_corrections, label_rows, withdraw_corrections
from .timeline import ActivityRow, read_activities

discoveries = Table("discoveries", metadata, Column("found", LargeBinary, nullable=False))  # one row, of JSON
routine_names = Table(
    "routine_names",
    metadata,
    Column("key", Text, primary_key=True),
    Column("sensors", JSON, nullable=False),
)

_NEARLY_AS_LIKELY = 0.8  # a resident who fits an occurrence this well, beside the best, shared in it
_EASILY_MISTAKEN = {Category.RELAXING, Category.WORKING, Category.EATING, Category.OTHER, Category.UNKNOWN}


class Naming(NamedTuple):
    key: str
    activity: str
    sensors: list[str]
    number: int  # of its correction
    labels: int


def save_discovery(connection: Connection, discovery: Discovery) -> None:
    connection.execute(discoveries.delete())
    connection.execute(discoveries.insert(), {"found": TypeAdapter(Discovery).dump_json(discovery)})


def read_discovery(connection: Connection) -> Discovery:
    found = connection.scalar(select(discoveries.c.found))
    return TypeAdapter(Discovery).validate_json(found) if found else Discovery([], [])


def read_namings(connection: Connection) -> dict[str, Naming]:
    """A naming lasts as long as any of its labels stands."""
    labelled = label_rows.c
    query = select(routine_names.c.key, labelled.activity, routine_names.c.sensors, labelled.batch, func.count())
    query = query.where(labelled.routine == routine_names.c.key, labelled.activity != Category.UNKNOWN)
    rows = connection.execute(query.where(IS_STANDING_CORRECTION).group_by(labelled.batch))
    return {row.key: Naming(*row) for row in rows}


def name_routine(connection: Connection, home: Home, key: str, name: str, resident: str | None = None) -> Naming:
    """Renames the routine's own activity in each of its occurrences. Whatever else was done meanwhile stays, and so
    do corrections. With no `resident`, each occurrence stays with whoever it was."""
    routine = next((routine for routine in read_discovery(connection).routines if routine.key == key), None)
    if routine is None:
        raise InputError("that routine is not among those found now; look at the list again")
    activity, spellings = resolve_name(connection, name)
    if activity == Category.UNKNOWN:
        raise InputError("say what the routine is; one that is not known needs no name")
    always = home.find_resident(resident) if resident else None
    unname_routine(connection, key)
    period = (routine.occurrences[0][0], routine.occurrences[-1][1])
    residents = [who for who in home.residents if who == always or who in _candidates(home, routine)]
    accounts = {who: read_activities(connection, who, *period) for who in residents}
    occurrences = [
        {who: _during(own, *times, slack=RESOLUTION) for who, own in accounts.items()} for times in routine.occurrences
    ]
    own = _own_activity(routine, [span for each in occurrences for spans in each.values() for span in spans])
    reasons: dict[Label, Reasons] = {}
    renamed: list[Label] = []
    for occurrence in occurrences:
        done = _doers(routine, {who: [span for span in spans if own(span)] for who, spans in occurrence.items()})
        renamed += [Label(who, activity, span.start, span.end) for who in done for span in done[who]]
        if always and always not in done and done:
            reasons |= _handed_over(activity, next(iter(done.values())), occurrence[always])
        else:
            spans = (span for who in done if always in (None, who) for span in done[who] if not span.correction)
            reasons |= {Label(span.resident, activity, span.start, span.end): span.reasons for span in spans}
    if not reasons:
        raise InputError("none of its times could be labelled: say who does it, or undo the corrections that cover it")
    add_corrections(
        connection,
        list(reasons),
        CorrectionKind.NAMED,
        reasons=reasons,
        spellings=spellings,
        routine=key,
        renamed=renamed,
    )
    connection.execute(routine_names.insert().prefix_with("OR REPLACE"), {"key": key, "sensors": routine.sensors})
    return read_namings(connection)[key]


def unname_routine(connection: Connection, key: str) -> bool:
    """Withdraws the labels that naming made. Returns whether it had a name."""
    batches = select(label_rows.c.batch).distinct().where(IS_STANDING_CORRECTION, label_rows.c.routine == key)
    numbers = connection.scalars(batches).all()
    return bool(numbers and withdraw_corrections(connection, numbers))


def _candidates(home: Home, routine: Routine) -> list[str]:
    owners = {home.sensors[sensor].owner for sensor in routine.sensors if sensor in home.sensors}
    return [resident for resident in home.residents if resident in owners] or list(home.residents)


def _during(spans: Sequence[ActivityRow], start: float, end: float, slack: float = 0) -> list[ActivityRow]:
    """Of spans in order, the parts in that time. One that reaches out by less than `slack` is not cut."""
    first = bisect_right(spans, start, key=lambda span: span.end)
    return [
        span._replace(
            start=span.start if span.start > start - slack else start, end=span.end if span.end < end + slack else end
        )
        for span in spans[first : bisect_left(spans, end, key=lambda span: span.start)]
    ]


def _own_activity(routine: Routine, spans: Sequence[ActivityRow]) -> Callable[[ActivityRow], bool]:
    """Tells the activity that is best tied to the routine, under its name or that of its category."""
    alike: dict[tuple[str, str], list[ActivityRow]] = defaultdict(list)
    for span in spans:
        if span.category != Category.UNKNOWN and span.correction_kind != CorrectionKind.CORRECTED:
            alike[span.activity, span.category].append(span)
    names = max(alike, key=lambda names: _ties(routine, alike[names]), default=())
    return lambda span: span.activity in names


def _doers(routine: Routine, spans: dict[str, list[ActivityRow]]) -> dict[str, list[ActivityRow]]:
    """Of each resident's spans, those of whoever is best tied to the routine, and of any who are nearly as well."""
    ties = {who: _ties(routine, own) for who, own in spans.items()}
    fit = {who: 2 * by_sensor + by_room for who, (by_sensor, by_room, _) in ties.items()}
    best = max(fit.values(), default=0)
    return {
        who: own for who, own in spans.items() if own and (len(fit) == 1 or fit[who] >= _NEARLY_AS_LIKELY * best > 0)
    }


def _ties(routine: Routine, spans: Sequence[ActivityRow]) -> tuple[float, float, float]:
    """The seconds for which the routine's sensors spoke, those in its room, and all of them."""
    return (
        sum(span.end - span.start for span in spans if not set(routine.sensors).isdisjoint(span.evidence)),
        sum(span.end - span.start for span in spans if routine.room is not None and span.room == routine.room),
        sum(span.end - span.start for span in spans),
    )


def _handed_over(
    activity: str, mistaken: Sequence[ActivityRow], instead: Sequence[ActivityRow]
) -> dict[Label, Reasons]:
    """Gives one resident's `mistaken` spans to the resident of `instead`, where little showed what that one did."""
    labels = {}
    for span in (span for span in mistaken if not span.correction):
        for part in _during(instead, span.start, span.end):
            if not part.correction and part.category in _EASILY_MISTAKEN:
                labels[Label(span.resident, Category.UNKNOWN, part.start, part.end)] = Reasons()
                labels[Label(part.resident, activity, part.start, part.end)] = span.reasons
    return labels
