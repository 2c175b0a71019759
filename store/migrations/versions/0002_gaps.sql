CREATE TABLE downtime_rows (
    started_at TEXT NOT NULL,
    ended_at TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (started_at)
) WITHOUT ROWID;

CREATE VIEW downtime AS
SELECT d.started_at, d.ended_at, d.reason,
    datetime(substr(d.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= d.started_at ORDER BY since DESC LIMIT 1)) AS local_start,
    datetime(substr(d.ended_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= d.ended_at ORDER BY since DESC LIMIT 1)) AS local_end,
    date(substr(d.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= d.started_at ORDER BY since DESC LIMIT 1)) AS local_date,
    round(1440 * (julianday(d.ended_at) - julianday(d.started_at)), 2) AS minutes
FROM downtime_rows d;
