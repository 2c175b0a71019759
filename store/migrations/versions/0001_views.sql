CREATE VIEW events AS
SELECT e.time, s.key AS sensor, s.room,
    CASE e.state WHEN 0 THEN 'off' WHEN 1 THEN 'on' ELSE e.reading END AS value,
    (SELECT c.resident FROM causes c
        WHERE c.sensor = e.sensor AND c.since <= e.time AND e.time < (SELECT clock FROM progress)
        ORDER BY c.since DESC LIMIT 1) AS resident,
    datetime(substr(e.time, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= e.time ORDER BY since DESC LIMIT 1)) AS local_time,
    date(substr(e.time, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= e.time ORDER BY since DESC LIMIT 1)) AS local_date
FROM event_rows e CROSS JOIN sensor_rows s ON s.id = e.sensor
WHERE e.state <= 2;

CREATE VIEW live_activities AS
SELECT l.resident, l.activity, l.started_at, l.ended_at, l.confidence,
    datetime(substr(l.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= l.started_at ORDER BY since DESC LIMIT 1)) AS local_start,
    datetime(substr(l.ended_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= l.ended_at ORDER BY since DESC LIMIT 1)) AS local_end,
    date(substr(l.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= l.started_at ORDER BY since DESC LIMIT 1)) AS local_date,
    round(1440 * max(julianday(coalesce(l.ended_at, (SELECT clock FROM progress))) - julianday(l.started_at), 0), 2) AS minutes
FROM live_spans l;

CREATE VIEW activities AS
SELECT a.*,
    datetime(substr(a.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.started_at ORDER BY since DESC LIMIT 1)) AS local_start,
    datetime(substr(a.ended_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.ended_at ORDER BY since DESC LIMIT 1)) AS local_end,
    date(substr(a.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.started_at ORDER BY since DESC LIMIT 1)) AS local_date,
    round(1440 * max(julianday(coalesce(a.ended_at, (SELECT clock FROM progress))) - julianday(a.started_at), 0), 2) AS minutes
FROM (
    -- The casts give all three parts the same column types, without which SQLite scans them whole.
    -- Estimates, each cut short by the first correction that starts inside it.
    SELECT e.resident, e.activity, e.started_at,
        CAST(coalesce((SELECT min(p.started_at) FROM patches p
            WHERE p.resident = e.resident AND p.started_at > e.started_at AND p.started_at < coalesce(e.ended_at, 'A')
        ), e.ended_at) AS TEXT) AS ended_at,
        e.confidence, e.category, e.room, e.together, CAST(e.evidence AS TEXT) AS evidence,
        CAST(NULL AS INTEGER) AS correction
    FROM estimates e
    WHERE e.started_at >= coalesce((SELECT p.ended_at FROM patches p
        WHERE p.resident = e.resident AND p.started_at <= e.started_at ORDER BY p.started_at DESC LIMIT 1), '')
    UNION ALL
    SELECT p.resident, p.activity, p.started_at, p.ended_at,
        CAST(1 AS REAL), p.category, CAST(NULL AS TEXT), CAST(0 AS NUMERIC), CAST('[]' AS TEXT), p.label
    FROM patches p
    UNION ALL
    -- What is left of an estimate after a correction that ends inside it.
    SELECT e.resident, e.activity, p.ended_at,
        CAST(coalesce((SELECT min(n.started_at) FROM patches n
            WHERE n.resident = e.resident AND n.started_at > p.ended_at AND n.started_at < coalesce(e.ended_at, 'A')
        ), e.ended_at) AS TEXT),
        e.confidence, e.category, e.room, e.together, CAST(e.evidence AS TEXT), CAST(NULL AS INTEGER)
    FROM patches p CROSS JOIN estimates e ON e.resident = p.resident AND e.started_at = (
        SELECT started_at FROM estimates WHERE resident = p.resident AND started_at < p.ended_at
        ORDER BY started_at DESC LIMIT 1)
    WHERE p.ended_at < coalesce(e.ended_at, 'A')
        AND NOT EXISTS (SELECT 1 FROM patches n WHERE n.resident = p.resident AND n.started_at = p.ended_at)
) a;

CREATE VIEW concurrent_activities AS
SELECT c.resident, c.activity, c.started_at, c.ended_at, c.confidence, c.category,
    datetime(substr(c.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= c.started_at ORDER BY since DESC LIMIT 1)) AS local_start,
    datetime(substr(c.ended_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= c.ended_at ORDER BY since DESC LIMIT 1)) AS local_end,
    date(substr(c.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= c.started_at ORDER BY since DESC LIMIT 1)) AS local_date,
    round(1440 * max(julianday(coalesce(c.ended_at, (SELECT clock FROM progress))) - julianday(c.started_at), 0), 2) AS minutes
FROM concurrent_spans c;

CREATE VIEW episodes AS
SELECT e.kind, e.started_at, e.ended_at,
    datetime(substr(e.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= e.started_at ORDER BY since DESC LIMIT 1)) AS local_start,
    datetime(substr(e.ended_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= e.ended_at ORDER BY since DESC LIMIT 1)) AS local_end,
    date(substr(e.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= e.started_at ORDER BY since DESC LIMIT 1)) AS local_date,
    round(1440 * max(julianday(coalesce(e.ended_at, (SELECT clock FROM progress))) - julianday(e.started_at), 0), 2) AS minutes
FROM episode_rows e;

CREATE VIEW labels AS
SELECT nullif(l.resident, '') AS resident, l.activity, l.started_at, l.ended_at, l.source, l.id,
    datetime(substr(l.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= l.started_at ORDER BY since DESC LIMIT 1)) AS local_start,
    datetime(substr(l.ended_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= l.ended_at ORDER BY since DESC LIMIT 1)) AS local_end,
    date(substr(l.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= l.started_at ORDER BY since DESC LIMIT 1)) AS local_date,
    round(1440 * max(julianday(coalesce(l.ended_at, (SELECT clock FROM progress))) - julianday(l.started_at), 0), 2) AS minutes
FROM label_rows l WHERE l.withdrawn_at IS NULL;

CREATE VIEW daily_measures AS
SELECT day, nullif(resident, '') AS resident, measure, value, coverage, usual_low, usual_high FROM measure_rows;

CREATE VIEW alerts AS
SELECT a.raised_at, a.kind, a.severity, a.resident, a.measure, a.direction, a.message,
    (SELECT min(time) FROM answer_rows WHERE alert = a.id AND kind <> 'snooze') AS acknowledged_at,
    a.resolved_at, a.resolution,
    (SELECT kind FROM answer_rows WHERE alert = a.id ORDER BY id DESC LIMIT 1) AS answer,
    (SELECT until FROM answer_rows WHERE alert = a.id AND kind = 'snooze' ORDER BY id DESC LIMIT 1) AS snoozed_until,
    a.evidence, a.id,
    datetime(substr(a.raised_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.raised_at ORDER BY since DESC LIMIT 1)) AS local_time,
    date(substr(a.raised_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.raised_at ORDER BY since DESC LIMIT 1)) AS local_date
FROM alert_rows a;

CREATE VIEW gaps AS
SELECT g.started_at, g.ended_at, g.reason,
    datetime(substr(g.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= g.started_at ORDER BY since DESC LIMIT 1)) AS local_start,
    datetime(substr(g.ended_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= g.ended_at ORDER BY since DESC LIMIT 1)) AS local_end,
    date(substr(g.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= g.started_at ORDER BY since DESC LIMIT 1)) AS local_date,
    round(1440 * max(julianday(coalesce(g.ended_at, (SELECT clock FROM progress))) - julianday(g.started_at), 0), 2) AS minutes
FROM gap_rows g;

CREATE VIEW sensors AS
SELECT s.key AS sensor, s.kind, s.room, s.object, s.owner, s.last_seen, f.fault,
    CASE WHEN f.fault IS NOT NULL THEN f.since END AS fault_since,
    datetime(substr(s.last_seen, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= s.last_seen ORDER BY since DESC LIMIT 1)) AS local_last_seen
FROM sensor_rows s LEFT JOIN fault_rows f
    ON f.sensor = s.key AND f.time = (SELECT max(time) FROM fault_rows WHERE sensor = s.key);

CREATE VIEW residents AS
SELECT r.key AS resident, r.name, r.activity, r.since, r.confidence, r.room,
    datetime(substr(r.since, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= r.since ORDER BY since DESC LIMIT 1)) AS local_since
FROM resident_rows r;

CREATE VIEW status AS
SELECT p.clock, p.failures,
    datetime(substr(p.clock, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= p.clock ORDER BY since DESC LIMIT 1)) AS local_time,
    date(substr(p.clock, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= p.clock ORDER BY since DESC LIMIT 1)) AS local_date
FROM progress p;

CREATE VIEW deliveries AS
SELECT d.time, d.alert, d.caregiver, d.channel, d.error,
    datetime(substr(d.time, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= d.time ORDER BY since DESC LIMIT 1)) AS local_time
FROM attempt_rows d;
