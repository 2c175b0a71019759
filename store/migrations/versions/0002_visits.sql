CREATE TABLE absence_rows (
    id INTEGER NOT NULL,
    resident TEXT NOT NULL,
    started_at TEXT NOT NULL,
    until TEXT,
    ended_at TEXT,
    PRIMARY KEY (id)
);

CREATE TABLE visit_rows (
    started_at TEXT NOT NULL,
    ended_at TEXT,
    name TEXT,
    departure_seen BOOLEAN NOT NULL,
    noticed_at TEXT NOT NULL,
    PRIMARY KEY (started_at)
) WITHOUT ROWID;
CREATE INDEX ix_visit_rows_noticed_at ON visit_rows (noticed_at);

CREATE VIEW visits AS
SELECT v.name, v.started_at, v.ended_at, v.departure_seen,
    CAST(round((julianday(coalesce(v.ended_at, (SELECT clock FROM progress))) - julianday(v.started_at)) * 1440) AS INTEGER) AS minutes,
    datetime(substr(v.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= v.started_at ORDER BY since DESC LIMIT 1)) AS local_start,
    datetime(substr(v.ended_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= v.ended_at ORDER BY since DESC LIMIT 1)) AS local_end,
    date(substr(v.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= v.started_at ORDER BY since DESC LIMIT 1)) AS local_date
FROM visit_rows v;
