import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from kettleon.store.database import Store
from kettleon.store.outbox import failing_channels


def test_an_outage_that_the_first_release_recorded_is_not_held_against_the_channel(tmp_path):
    path = tmp_path / "home.db"
    path.write_bytes(gzip.decompress((Path(__file__).parent / "released" / "0001.db.gz").read_bytes()))
    errors = {"notify.phone": "no connection to Home Assistant at http://127.0.0.1", "mailto #2": "the service refused"}
    with closing(sqlite3.connect(path)) as database, database:
        database.executemany(
            "INSERT INTO attempt_rows (letter, time, caregiver, channel, round, error)"
            " VALUES ('note', '2027-01-01T00:00:00.000000Z', 'carl', ?, 0, ?)",
            errors.items(),
        )
    with Store(path, "create") as store, store.reading() as connection:
        failing = [attempt.step for attempt in failing_channels(connection, 0) if attempt.step.caregiver == "carl"]
    assert failing == [("carl", "mailto #2")]
