ALTER TABLE answer_rows ADD COLUMN raised_at TEXT;
UPDATE answer_rows SET raised_at = (SELECT raised_at FROM alert_rows WHERE id = answer_rows.alert);

ALTER TABLE alert_rows ADD COLUMN since TEXT;
DROP VIEW alerts;
CREATE VIEW alerts AS
SELECT a.raised_at, a.kind, a.severity, a.resident, a.measure, a.direction, a.message,
    (SELECT min(time) FROM answer_rows WHERE alert = a.id AND kind <> 'snooze') AS acknowledged_at,
    a.resolved_at, a.resolution,
    (SELECT kind FROM answer_rows WHERE alert = a.id ORDER BY id DESC LIMIT 1) AS answer,
    (SELECT until FROM answer_rows WHERE alert = a.id AND kind = 'snooze' ORDER BY id DESC LIMIT 1) AS snoozed_until,
    a.evidence, a.id,
    datetime(substr(a.raised_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.raised_at ORDER BY since DESC LIMIT 1)) AS local_time,
    date(substr(a.raised_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.raised_at ORDER BY since DESC LIMIT 1)) AS local_date,
    a.since
FROM alert_rows a;

ALTER TABLE sensor_rows ADD COLUMN doubt TEXT;
ALTER TABLE sensor_rows ADD COLUMN doubt_since TEXT;
UPDATE sensor_rows SET (doubt, doubt_since) = (
    SELECT fault, CASE WHEN fault IS NOT NULL THEN since END FROM fault_rows
    WHERE sensor = sensor_rows.key ORDER BY time DESC LIMIT 1);

CREATE VIEW resident_cards AS
-- The `residents` view, as the page, `status` and Home Assistant show it.
-- While an alert says where someone may be, or that nothing is known of them, no other activity is claimed for them.
-- One that names nobody may be about any of them, unless one is believed to be just where it says.
WITH claims AS (
    SELECT resident,
        CASE kind WHEN 'overstay' THEN 'bathroom' WHEN 'not_up' THEN 'sleeping' WHEN 'inactivity' THEN 'unknown' ELSE 'away' END AS activity
    FROM alert_rows
    WHERE resolved_at IS NULL AND kind IN ('inactivity', 'not_up', 'overstay', 'night_exit', 'not_returned')
), doubted AS (
    SELECT r.key FROM resident_rows r JOIN claims c ON r.activity <> c.activity AND CASE
        WHEN c.resident IS NOT NULL THEN c.resident = r.key
        ELSE c.activity = 'unknown' OR c.activity NOT IN (SELECT activity FROM resident_rows WHERE activity IS NOT NULL) END
), beliefs AS (
    SELECT *, key NOT IN doubted AS holds FROM resident_rows
)
SELECT b.key AS resident, b.name, CASE WHEN holds THEN b.activity ELSE 'unknown' END AS activity,
    CASE WHEN holds THEN b.since END AS since, CASE WHEN holds THEN b.confidence ELSE 0.0 END AS confidence,
    CASE WHEN holds THEN b.room END AS room
FROM beliefs b;

ALTER TABLE attempt_rows ADD COLUMN moot BOOLEAN DEFAULT 0 NOT NULL;
UPDATE attempt_rows SET moot = 1 WHERE error LIKE 'no connection to Home Assistant%';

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

CREATE TABLE learned (
    kind TEXT NOT NULL,
    time TEXT NOT NULL,
    since TEXT NOT NULL,
    version INTEGER NOT NULL,
    about JSON NOT NULL,
    content BLOB,
    PRIMARY KEY (kind, time)
);

CREATE TABLE cached (
    kind TEXT NOT NULL,
    time TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (kind, time)
);

ALTER TABLE progress ADD COLUMN forgotten_before TEXT;
ALTER TABLE progress ADD COLUMN loss TEXT;
ALTER TABLE progress ADD COLUMN loss_noticed_at TEXT;

-- A pickled model is fitted again from its labels. Unless it was erased, a missing first label went with `keep_days`.
-- A pickle of 100 bytes or less holds no model.
UPDATE progress SET loss_noticed_at = clock,
    loss = 'What older labels taught could not be carried through this upgrade, because `keep_days` had removed them. Correct those activities again.'
WHERE (SELECT length(content) FROM cache WHERE kind = 'model' ORDER BY time DESC LIMIT 1) > 100
    AND NOT EXISTS (SELECT 1 FROM label_rows WHERE id = 1)
    AND NOT (EXISTS (SELECT 1 FROM label_rows) AND EXISTS (SELECT 1 FROM gap_rows WHERE reason = 'erased'));

DROP TABLE cache;

ALTER TABLE measure_rows ADD COLUMN corrected BOOLEAN DEFAULT '0' NOT NULL;
ALTER TABLE measure_rows ADD COLUMN uncorrected FLOAT;
CREATE INDEX corrected_measures ON measure_rows (day) WHERE corrected = 1;

ALTER TABLE label_rows ADD COLUMN file TEXT;

CREATE TABLE move_rows (
    id INTEGER NOT NULL PRIMARY KEY,
    time TEXT NOT NULL,
    resident TEXT NOT NULL,
    name TEXT NOT NULL,
    moved_in BOOLEAN NOT NULL,
    origin TEXT NOT NULL
);

-- Those who have left the config, and whose results are still there.
INSERT INTO move_rows (time, resident, name, moved_in, origin)
SELECT max(coalesce(e.ended_at, p.clock)), e.resident, e.resident, 0, p.origin
FROM estimates e, progress p
WHERE e.resident NOT IN (SELECT "key" FROM resident_rows) AND p.clock IS NOT NULL AND p.origin IS NOT NULL
    AND e.resident NOT GLOB 'r[0-9]' -- a guess, for a log with no config
GROUP BY e.resident;

ALTER TABLE label_rows ADD COLUMN batch INTEGER;
ALTER TABLE label_rows ADD COLUMN kind TEXT;
ALTER TABLE label_rows ADD COLUMN routine TEXT;
ALTER TABLE label_rows ADD COLUMN learn BOOLEAN;
ALTER TABLE label_rows ADD COLUMN spelling TEXT;
ALTER TABLE label_rows ADD COLUMN evidence JSON;
ALTER TABLE label_rows ADD COLUMN room TEXT;
ALTER TABLE label_rows ADD COLUMN together BOOLEAN;
CREATE INDEX labels_by_batch ON label_rows (batch) WHERE batch IS NOT NULL;

UPDATE label_rows SET batch = id, kind = 'corrected', learn = 0, evidence = '[]', together = 0
WHERE source = 'correction';

-- A change of person was saved as two rows in a row: `unknown` for the one, then the activity for the other.
UPDATE label_rows SET batch = id - 1
WHERE source = 'correction' AND activity != 'unknown' AND EXISTS (
    SELECT 1 FROM label_rows half
    WHERE half.id = label_rows.id - 1 AND half.source = 'correction' AND half.activity = 'unknown'
        AND half.resident != label_rows.resident AND half.known_at = label_rows.known_at
        AND half.started_at = label_rows.started_at AND half.ended_at = label_rows.ended_at);

UPDATE label_rows SET batch = named.batch, kind = 'named', routine = named.routine, learn = 1
FROM (
    SELECT own.value AS id, n."key" AS routine, n.activity, min(own.value) OVER (PARTITION BY n."key") AS batch
    FROM routine_names n, json_each(n.corrections) own
) named
WHERE label_rows.id = named.id AND label_rows.activity = named.activity AND label_rows.source = 'correction';

ALTER TABLE routine_names RENAME TO old_routine_names;
CREATE TABLE routine_names (
    "key" TEXT NOT NULL,
    sensors JSON NOT NULL,
    PRIMARY KEY ("key")
);
INSERT INTO routine_names SELECT "key", sensors FROM old_routine_names;
DROP TABLE old_routine_names;

ALTER TABLE patches ADD COLUMN kind TEXT DEFAULT 'corrected' NOT NULL;
ALTER TABLE patches ADD COLUMN evidence JSON DEFAULT '[]' NOT NULL;
ALTER TABLE patches ADD COLUMN room TEXT;
ALTER TABLE patches ADD COLUMN together BOOLEAN DEFAULT 0 NOT NULL;
UPDATE patches SET kind = 'named' WHERE label IN (SELECT id FROM label_rows WHERE kind = 'named');

DROP VIEW activities;
CREATE VIEW activities AS
SELECT a.resident, a.activity, a.started_at, a.ended_at, a.confidence, a.category, a.room, a.together, a.evidence, a.correction,
    datetime(substr(a.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.started_at ORDER BY since DESC LIMIT 1)) AS local_start,
    datetime(substr(a.ended_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.ended_at ORDER BY since DESC LIMIT 1)) AS local_end,
    date(substr(a.started_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.started_at ORDER BY since DESC LIMIT 1)) AS local_date,
    round(1440 * max(julianday(coalesce(a.ended_at, (SELECT clock FROM progress))) - julianday(a.started_at), 0), 2) AS minutes,
    a.correction_kind
FROM (
    -- The casts give all three parts the same column types, without which SQLite scans them whole.
    -- Estimates, each cut short by the first correction that starts inside it.
    SELECT e.resident, e.activity, e.started_at,
        CAST(coalesce((SELECT min(p.started_at) FROM patches p
            WHERE p.resident = e.resident AND p.started_at > e.started_at AND p.started_at < coalesce(e.ended_at, 'A')
        ), e.ended_at) AS TEXT) AS ended_at,
        e.confidence, e.category, e.room, e.together, CAST(e.evidence AS TEXT) AS evidence,
        CAST(NULL AS INTEGER) AS correction, CAST(NULL AS TEXT) AS correction_kind
    FROM estimates e
    WHERE e.started_at >= coalesce((SELECT p.ended_at FROM patches p
        WHERE p.resident = e.resident AND p.started_at <= e.started_at ORDER BY p.started_at DESC LIMIT 1), '')
    UNION ALL
    SELECT p.resident, p.activity, p.started_at, p.ended_at,
        CAST(1 AS REAL), p.category, p.room, p.together, CAST(p.evidence AS TEXT), p.label, p.kind
    FROM patches p
    UNION ALL
    -- What is left of an estimate after a correction that ends inside it.
    SELECT e.resident, e.activity, p.ended_at,
        CAST(coalesce((SELECT min(n.started_at) FROM patches n
            WHERE n.resident = e.resident AND n.started_at > p.ended_at AND n.started_at < coalesce(e.ended_at, 'A')
        ), e.ended_at) AS TEXT),
        e.confidence, e.category, e.room, e.together, CAST(e.evidence AS TEXT), CAST(NULL AS INTEGER), CAST(NULL AS TEXT)
    FROM patches p CROSS JOIN estimates e ON e.resident = p.resident AND e.started_at = (
        SELECT started_at FROM estimates WHERE resident = p.resident AND started_at < p.ended_at
        ORDER BY started_at DESC LIMIT 1)
    WHERE p.ended_at < coalesce(e.ended_at, 'A')
        AND NOT EXISTS (SELECT 1 FROM patches n WHERE n.resident = p.resident AND n.started_at = p.ended_at)
) a;

-- Until now only its words said when a drift began: "since Friday 2 February:". It is set to that day's noon.
WITH RECURSIVE
    ago(days) AS (SELECT 0 UNION ALL SELECT days + 1 FROM ago WHERE days < 363),
    months(number, name) AS (VALUES ('01', 'January'), ('02', 'February'), ('03', 'March'), ('04', 'April'), ('05', 'May'), ('06', 'June'),
        ('07', 'July'), ('08', 'August'), ('09', 'September'), ('10', 'October'), ('11', 'November'), ('12', 'December'))
UPDATE alert_rows SET since = (
    SELECT strftime('%Y-%m-%dT%H:%M:%S.000000Z', day, '+12 hours', -CAST(shift AS INTEGER) || ' seconds')
    FROM (
        SELECT date(substr(alert_rows.raised_at, 1, 19), shift, -days || ' days') AS day, shift
        FROM ago, (SELECT shift FROM utc_offsets WHERE since <= alert_rows.raised_at ORDER BY since DESC LIMIT 1)
    ) JOIN months ON number = substr(day, 6, 2)
    WHERE instr(alert_rows.message, 'day ' || CAST(substr(day, 9) AS INTEGER) || ' ' || name || ':')
)
WHERE kind = 'drift';

CREATE TABLE pattern_rows (
    noticed TEXT NOT NULL,
    topic TEXT NOT NULL,
    day TEXT NOT NULL,
    phase TEXT NOT NULL,
    value INTEGER,
    resident TEXT,
    pattern TEXT NOT NULL,
    direction TEXT NOT NULL,
    unit TEXT NOT NULL,
    evidence JSON NOT NULL,
    judged_at TEXT NOT NULL,
    PRIMARY KEY (noticed, topic, day)
) WITHOUT ROWID;

CREATE VIEW habit_change_days AS
SELECT noticed AS noticed_on, resident, pattern, direction, day, phase, value, unit
FROM pattern_rows
WHERE (noticed, topic) NOT IN (SELECT noticed, topic FROM pattern_rows WHERE phase = 'withdrawn');

CREATE VIEW habit_changes AS
SELECT noticed AS noticed_on, resident, pattern, direction, unit,
    min(day) FILTER (WHERE phase <> 'before') AS since,
    max(day) FILTER (WHERE phase = 'over') AS ended_on,
    count(*) FILTER (WHERE phase = 'before') AS days_before,
    round(avg(value) FILTER (WHERE phase = 'before'), 1) AS mean_before,
    count(*) FILTER (WHERE phase <> 'before') AS days_after,
    round(avg(value) FILTER (WHERE phase <> 'before'), 1) AS mean_after,
    evidence
FROM pattern_rows
GROUP BY noticed, topic
HAVING NOT max(phase = 'withdrawn');

ALTER TABLE sensor_rows ADD COLUMN edges_only BOOLEAN;
ALTER TABLE sensor_rows ADD COLUMN inverted BOOLEAN;
ALTER TABLE sensor_rows ADD COLUMN strays_an_hour FLOAT;
ALTER TABLE sensor_rows ADD COLUMN scheduled_minutes INTEGER;
ALTER TABLE sensor_rows ADD COLUMN twin_of TEXT;

DROP VIEW sensors;
CREATE VIEW sensors AS
-- What each sensor has said since the pipeline's last tick, so that losing one, or having it back, shows at once.
WITH news AS (
    SELECT sensor, state = 3 AS lost, max(time) AS time FROM event_rows
    WHERE time >= (SELECT clock FROM progress)
        AND time < (SELECT strftime('%Y-%m-%dT%H:%M', clock, '+10 minutes') FROM progress)
    GROUP BY sensor
), present AS (
    SELECT s.*,
        CASE WHEN n.lost THEN 'unavailable' WHEN n.lost = 0 AND s.doubt = 'unavailable' THEN NULL ELSE s.doubt END AS trouble,
        CASE WHEN n.lost AND s.doubt IS NOT 'unavailable' THEN n.time ELSE s.doubt_since END AS trouble_since
    FROM sensor_rows s LEFT JOIN news n ON n.sensor = s.id
)
SELECT s.key AS sensor, s.kind, s.room, s.object, s.owner, s.last_seen, f.fault,
    CASE WHEN f.fault IS NOT NULL THEN f.since END AS fault_since,
    datetime(substr(s.last_seen, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= s.last_seen ORDER BY since DESC LIMIT 1)) AS local_last_seen,
    CASE WHEN s.kind IS NOT NULL THEN coalesce(
        s.trouble, nullif(f.fault, 'unavailable'), CASE WHEN s.last_seen IS NULL THEN 'unheard' ELSE 'working' END) END AS state,
    CASE WHEN s.kind IS NULL THEN NULL WHEN s.trouble IS NOT NULL THEN s.trouble_since
        WHEN f.fault <> 'unavailable' THEN f.since END AS state_since,
    s.edges_only, s.inverted, s.strays_an_hour, s.scheduled_minutes, s.twin_of
FROM present s LEFT JOIN fault_rows f
    ON f.sensor = s.key AND f.time = (SELECT max(time) FROM fault_rows WHERE sensor = s.key);

CREATE TABLE device_rows (
    sensor INTEGER NOT NULL PRIMARY KEY REFERENCES sensor_rows (id),
    unit TEXT,
    battery_low BOOLEAN
);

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

ALTER TABLE progress ADD COLUMN live_since TEXT;
ALTER TABLE service_row ADD COLUMN test_requested_at TEXT;
ALTER TABLE service_row ADD COLUMN test_errors JSON;
