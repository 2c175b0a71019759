import gzip
import sqlite3
from contextlib import closing

from kettleon.store.database import Store
from support.pipeline import rows
from support.released import FOLDER

MESSAGES = {
    "Dad has been out less since Friday 2 February: about 1 h 00 min a day.": "2024-02-02",
    "Dad has been out less since before Friday 22 December: about 12 min a day.": "2023-12-22",
    "Dad has been out less.": None,
}


def test_a_drift_of_the_first_format_gets_the_day_that_its_message_names(tmp_path):
    (path := tmp_path / "home.db").write_bytes(gzip.decompress((FOLDER / "0001.db.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.executemany(
            "INSERT INTO alert_rows (raised_at, topic, kind, severity, message, evidence, deliver)"
            " VALUES ('2024-02-22T12:00:00.000000Z', :text, 'drift', 'notice', :text, '[]', 0)",
            [{"text": message} for message in MESSAGES],
        )
    Store(path).close()
    assert (
        dict(rows(path, "SELECT message, date(since) FROM alerts WHERE message LIKE 'Dad has been out%'")) == MESSAGES
    )
