"""The routines that discovery last found, and the names that the family gave them."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column, Connection, LargeBinary, Table, Text, select

from ..home.activities import Label
from ..home.config import Home
from ..home.errors import InputError
from ..home.routines import Discovery, Routine
from ..home.spelling import activity_key
from .labels import add_corrections, withdraw_corrections
from .overlay import Overlay
from .tables import metadata
from .timeline import Account, read_activities

discoveries = Table("discoveries", metadata, Column("found", LargeBinary, nullable=False))  # one row, of JSON
routine_names = Table(
    "routine_names",
    metadata,
    Column("key", Text, primary_key=True),
    Column("activity", Text, nullable=False),
    Column("sensors", JSON, nullable=False),
    Column("corrections", JSON, nullable=False),
)

_NEARLY_AS_LIKELY = 0.8  # a resident who fits an occurrence this well, beside the best, shared in it


class Naming(NamedTuple):
    key: str
    activity: str
    sensors: list[str]
    corrections: list[int]


def save_discovery(connection: Connection, discovery: Discovery) -> None:
    connection.execute(discoveries.delete())
    connection.execute(discoveries.insert(), {"found": TypeAdapter(Discovery).dump_json(discovery)})


def read_discovery(connection: Connection) -> Discovery:
    found = connection.scalar(select(discoveries.c.found))
    return TypeAdapter(Discovery).validate_json(found) if found else Discovery([], [])


def read_namings(connection: Connection) -> dict[str, Naming]:
    return {row.key: Naming(*row) for row in connection.execute(select(routine_names))}


def name_routine(connection: Connection, home: Home, key: str, name: str, resident: str | None = None) -> Naming:
    """Labels its occurrences, beneath the corrections that stand. With no `resident`, each goes to whoever it was."""
    routine = next((routine for routine in read_discovery(connection).routines if routine.key == key), None)
    if routine is None:
        raise InputError("that routine is not among those found now; look at the list again")
    activity = activity_key(name)
    unname_routine(connection, key)
    period = (routine.occurrences[0][0], routine.occurrences[-1][1])
    candidates = [home.find_resident(resident)] if resident else _candidates(home, routine)
    accounts = {who: read_activities(connection, who, *period) for who in candidates}
    standing: Overlay[None] = Overlay()
    for account in (account for own in accounts.values() for account in own if account.correction):
        standing.lay(Label(account.resident, account.activity, account.start, account.end), None)
    labels = [
        piece
        for start, end in routine.occurrences
        for who in _doers(routine, accounts, start, end)
        for piece in standing.uncovered(Label(who, activity, start, end))
    ]
    if not labels:
        raise InputError("none of its times could be labelled: say who does it, or undo the corrections that cover it")
    naming = Naming(key, activity, list(routine.sensors), add_corrections(connection, labels))
    connection.execute(routine_names.insert(), naming._asdict())
    return naming


def unname_routine(connection: Connection, key: str) -> bool:
    """Withdraws the labels that naming made. Returns whether it had a name."""
    removed = routine_names.delete().where(routine_names.c.key == key).returning(routine_names.c.corrections)
    corrections = connection.scalar(removed)
    if corrections is not None:
        withdraw_corrections(connection, corrections)
    return corrections is not None


def _candidates(home: Home, routine: Routine) -> list[str]:
    owners = {home.sensors[sensor].owner for sensor in routine.sensors if sensor in home.sensors}
    return [resident for resident in home.residents if resident in owners] or list(home.residents)


def _doers(routine: Routine, accounts: dict[str, list[Account]], start: float, end: float) -> list[str]:
    """Those whom recognition best ties to the routine's sensors, or else to its room, in that time."""
    fit = {who: sum(_ties(routine, own, start, end)) for who, own in accounts.items()}
    best = max(fit.values(), default=0)
    return [who for who in fit if len(fit) == 1 or fit[who] >= _NEARLY_AS_LIKELY * best > 0]


def _ties(routine: Routine, accounts: Sequence[Account], start: float, end: float) -> Iterator[float]:
    first = bisect_right(accounts, start, key=lambda account: account.end)
    for account in accounts[first : bisect_left(accounts, end, key=lambda account: account.start)]:
        by_sensor = not set(routine.sensors).isdisjoint(account.evidence)
        by_room = routine.room is not None and account.room == routine.room
        yield (min(account.end, end) - max(account.start, start)) * (2 * by_sensor + by_room)
