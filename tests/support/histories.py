"""Home Assistant's history files, written from (seconds, entity, state) rows."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from kettleon.home.config import Home, Resident, Sensor

START = datetime(2024, 3, 4, tzinfo=UTC).timestamp()
HALL, DOOR, KETTLE = "binary_sensor.hall_motion", "binary_sensor.front_door", "sensor.kettle"
HOME = Home(
    residents={"mum": Resident()},
    sensors={HALL: Sensor(kind="motion"), DOOR: Sensor(kind="door", object="exit"), KETTLE: Sensor(kind="appliance")},
)
SCHEMAS = (25, 32, 41, 53)


def _text(seconds):
    return f"{datetime.fromtimestamp(START + seconds, UTC):%Y-%m-%d %H:%M:%S.%f}"


def write_csv(path, rows):
    """Grouped by entity, as the History page writes it."""
    lines = [f"{e},{state},{_text(t)[:-3].replace(' ', 'T')}Z" for t, e, state in sorted(rows, key=lambda row: row[1])]
    path.write_text("\n".join(["entity_id,state,last_changed", *lines, ""]))
    return path


def write_recorder(path, rows, schema=53, runs=()):
    """`runs` are (start, end, crashed). A state that repeats within a run is a change of attributes."""
    times = "last_changed DATETIME, last_updated DATETIME" + ", last_changed_ts FLOAT, last_updated_ts FLOAT" * (
        schema > 30
    )
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(f"""
            CREATE TABLE states (state_id INTEGER PRIMARY KEY, entity_id VARCHAR(255), state VARCHAR(255), {times},
                old_state_id INTEGER {", metadata_id INTEGER" * (schema > 37)});
            CREATE TABLE recorder_runs (run_id INTEGER PRIMARY KEY, start DATETIME, "end" DATETIME, closed_incorrect);
            {"CREATE TABLE states_meta (metadata_id INTEGER PRIMARY KEY, entity_id VARCHAR(255));" * (schema > 37)}
        """)
        for start, end, crashed in runs:
            database.execute(
                "INSERT INTO recorder_runs VALUES (NULL,?,?,?)", (_text(start), end and _text(end), crashed)
            )
        entities = {entity: number for number, entity in enumerate(dict.fromkeys(row[1] for row in rows), 1)}
        if schema > 37:
            database.executemany("INSERT INTO states_meta (entity_id, metadata_id) VALUES (?,?)", entities.items())
        before = {}
        for number, (time, entity, state) in enumerate(sorted(rows), 1):
            run = sum(start <= time for start, _, _ in runs)
            old_id, old_state, changed = before.get((entity, run), (None, None, None))
            changed = changed if state == old_state else time
            before[entity, run] = number, state, changed
            row = {"state": state, "old_state_id": old_id}
            row |= {"metadata_id": entities[entity]} if schema > 37 else {"entity_id": entity}
            if schema > 30:
                row |= {
                    "last_updated_ts": START + time,
                    "last_changed_ts": None if changed == time else START + changed,
                }
            else:
                row |= {"last_updated": _text(time), "last_changed": _text(changed)}
            database.execute(
                f"INSERT INTO states ({','.join(row)}) VALUES ({','.join('?' * len(row))})", [*row.values()]
            )
    return path
