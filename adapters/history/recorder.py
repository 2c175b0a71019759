"""The recorder's SQLite database, `home-assistant_v2.db`, which is only ever read.

Its schema has changed: times were text until version 31, and entity ids moved to `states_meta` in version 38. Rows
written before such a change are rewritten only later, so each value is taken from the newest column that holds it.
"""

from __future__ import annotations

import shutil
import sqlite3
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE
from ...home.errors import InputError
from ...home.events import Gap
from ...home.gap_reasons import RESTARTED
from ...home.limits import MAX_LINES
from ..home_assistant.stalls import SHORTEST_STALL
from .states_table import StatePool, StatesTable, Wanted

_MAGIC = b"SQLite format 3\0"
_STRETCH = 5 * MINUTE
_SAMPLED = 50  # one row in so many


def is_database(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.seekable() and file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False  # the reader of text will say why


def read_recorder(path: Path, wanted: Wanted, is_routine: Wanted) -> StatesTable:
    try:
        with _opened(path.resolve()) as database:
            database.text_factory = lambda text: text.decode(errors="replace")
            database.execute("BEGIN")  # one view of it, though Home Assistant may be writing
            return _read(path, database, wanted, is_routine)
    except sqlite3.Error as error:
        raise InputError(
            f"cannot read {path}: {error}; copy it with its -wal file, while Home Assistant is stopped"
        ) from None
    except OSError as error:
        raise InputError(f"cannot copy {path} and its -wal file to a temporary folder: {error.strerror}") from None


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    """Even to read, SQLite makes the `-wal` and `-shm` files that are missing, and then leaves them behind."""
    log, options = Path(f"{path}-wal"), "mode=ro"
    with ExitStack() as stack:
        if not log.exists():  # Home Assistant has closed it
            options += "&immutable=1"
        elif not Path(f"{path}-shm").exists():  # it was copied here with its log
            folder = stack.enter_context(TemporaryDirectory())
            shutil.copyfile(log, Path(folder, log.name))
            path = shutil.copyfile(path, Path(folder, path.name))
        yield stack.enter_context(closing(sqlite3.connect(f"{path.as_uri()}?{options}", uri=True)))


def _read(path: Path, database: sqlite3.Connection, wanted: Wanted, is_routine: Wanted) -> StatesTable:
    columns = _columns(database, "states")
    if "state" not in columns or not {"last_updated", "last_updated_ts"} & columns:
        raise InputError(f"{path} is not a Home Assistant recorder database, such as home-assistant_v2.db")
    updated = _time_of(columns, "last_updated")
    entity, join = "s.entity_id", ""
    if "metadata_id" in columns and _columns(database, "states_meta"):
        entity = "coalesce(m.entity_id, s.entity_id)" if "entity_id" in columns else "m.entity_id"
        join = "LEFT JOIN states_meta m USING (metadata_id)"

    def whose(test: str) -> str:
        """SQL for whether a row's entity passes. Python is asked once for each entity, not for each of its states."""
        by_name = f"{test}(s.entity_id)"
        by_number = f"s.metadata_id IN (SELECT metadata_id FROM states_meta WHERE {test}(entity_id))"
        if not join:
            return by_name
        return f"iif(s.metadata_id IS NULL, {by_name}, {by_number})" if "entity_id" in columns else by_number

    database.create_function("wanted", 1, lambda name: isinstance(name, str) and wanted(name), deterministic=True)
    database.create_function("is_routine", 1, lambda name: is_routine(str(name)), deterministic=True)
    chosen = whose("wanted")
    if database.execute(f"SELECT 1 FROM states s WHERE {chosen} LIMIT 1 OFFSET {MAX_LINES}").fetchone():
        raise InputError(f"{path} has over {MAX_LINES:,} states of these sensors; export the history in parts")
    rows = database.execute(
        f"SELECT {entity}, CAST(s.state AS TEXT), {'old_state_id IS NULL' if 'old_state_id' in columns else 0},"
        f" CAST(coalesce({_time_of(columns, 'last_changed', 'last_updated')}, 0) AS REAL)"
        f" FROM states s {join} WHERE {chosen} ORDER BY s.rowid"
    )
    states, time = StatePool(), array("d")
    for name, state, fresh, changed in rows:
        states.add(name, state, bool(fresh))
        time.append(changed)

    def last_state_before(moment: float) -> float | None:
        query = f"SELECT CAST({updated} AS REAL) AS time FROM states WHERE time < ? ORDER BY rowid DESC LIMIT 1"
        return next((time for (time,) in database.execute(query, (moment,))), None)

    downtime = []
    for (start, end, crashed), (restart, _, _) in pairwise(_runs(database)):
        # After a crash the recorder ends the run when it starts again; the last state is the last sign of life.
        stop = max(start, last_state_before(restart) or start) if crashed or end is None else end
        if stop < restart:
            downtime.append(Gap(stop, restart, RESTARTED))
    writing = _times_written(database, updated, whose("is_routine"))
    last_seen = last_state_before(np.inf) or -np.inf
    return StatesTable(*states.columns(), np.array(time), np.zeros(len(time), bool), *writing, last_seen, downtime)


def _times_written(
    database: sqlite3.Connection, updated: str, is_routine: str
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Of the entities that report by themselves, and of all. There may be millions, so a few in each stretch do."""
    time = f"CAST({updated} AS REAL)"
    ends = "((SELECT min(rowid) FROM states), (SELECT max(rowid) FROM states))"
    sample = database.execute(f"SELECT {time} FROM states WHERE rowid % {_SAMPLED} = 0 OR rowid IN {ends}").fetchall()
    if len(sample) > 1 and np.diff(np.sort(np.array(sample, np.float64).ravel())).max() <= SHORTEST_STALL:
        return np.empty(0), np.empty(0)  # it was never silent for long, so the rest need not be read
    stretches = database.execute(
        f"SELECT min(iif({is_routine}, {time}, NULL)), max(iif({is_routine}, {time}, NULL)), min({time}), max({time})"
        f" FROM states s GROUP BY CAST({time} / {_STRETCH} AS INTEGER)"
    )
    times = np.array(stretches.fetchall(), np.float64).reshape(-1, 4)
    routine, written = (part[np.isfinite(part)] for part in np.hsplit(times, 2))
    return routine, written


def _runs(database: sqlite3.Connection) -> list[tuple[float, float | None, bool]]:
    if not {"start", "end", "closed_incorrect"} <= _columns(database, "recorder_runs"):
        return []
    start, end = _seconds("start"), _seconds('"end"')
    query = f"SELECT {start} AS began, {end}, closed_incorrect FROM recorder_runs WHERE began NOT NULL ORDER BY began"
    return database.execute(query).fetchall()


def _columns(database: sqlite3.Connection, table: str) -> set[str]:
    query = "SELECT c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name = ?"
    return {name for (name,) in database.execute(query, (table,))}


def _time_of(columns: set[str], *names: str) -> str:
    """SQL for the first of these times that a row has, in seconds."""
    forms = [(column, sql) for name in names for column, sql in ((f"{name}_ts",) * 2, (name, _seconds(name)))]
    return f"coalesce({', '.join(sql for column, sql in forms if column in columns)}, NULL)"


def _seconds(column: str) -> str:
    """SQL for a UTC time written as text. SQLite's date functions would round it to the millisecond."""
    return f"(strftime('%s', substr({column}, 1, 19)) + CAST(substr({column}, 20, 7) AS REAL))"
