DROP VIEW events;

CREATE VIEW events AS
SELECT e.time, s.key AS sensor, s.room,
    CASE e.state WHEN 0 THEN 'off' WHEN 1 THEN 'on' ELSE e.reading END AS value,
    (SELECT c.resident FROM causes c
        WHERE c.sensor = e.sensor AND c.since <= e.time AND e.time < (SELECT clock FROM progress)
        ORDER BY c.since DESC LIMIT 1) AS resident,
    datetime(substr(e.time, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= e.time ORDER BY since DESC LIMIT 1)) AS local_time,
    date(substr(e.time, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= e.time ORDER BY since DESC LIMIT 1)) AS local_date,
    CAST(CASE e.state WHEN 2 THEN e.reading ELSE e.state END AS REAL) AS numeric_value
FROM event_rows e CROSS JOIN sensor_rows s ON s.id = e.sensor
WHERE e.state <= 2;

ALTER TABLE progress ADD COLUMN home_id TEXT;
UPDATE progress SET home_id = lower(hex(randomblob(4)));

ALTER TABLE answer_rows ADD COLUMN author TEXT;
ALTER TABLE answer_rows ADD COLUMN note TEXT;

DROP VIEW alerts;
CREATE VIEW alerts AS
-- `answer` is the one that counts: that which closed the alert, or else the first to acknowledge it, or else the latest snooze.
SELECT a.raised_at, a.kind, a.severity, a.resident, a.measure, a.direction, a.message,
    (SELECT min(time) FROM answer_rows WHERE alert = a.id AND kind <> 'snooze') AS acknowledged_at,
    a.resolved_at, a.resolution, deciding.kind AS answer,
    (SELECT until FROM answer_rows WHERE alert = a.id AND kind = 'snooze' ORDER BY id DESC LIMIT 1) AS snoozed_until,
    a.evidence, a.id,
    datetime(substr(a.raised_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.raised_at ORDER BY since DESC LIMIT 1)) AS local_time,
    date(substr(a.raised_at, 1, 19), (SELECT shift FROM utc_offsets WHERE since <= a.raised_at ORDER BY since DESC LIMIT 1)) AS local_date,
    a.since, deciding.author AS answered_by, noted.note, noted.author AS note_by
FROM alert_rows a
LEFT JOIN answer_rows deciding ON deciding.id = (
    SELECT id FROM answer_rows WHERE alert = a.id
    ORDER BY kind = 'snooze', kind = 'acknowledge', CASE kind WHEN 'snooze' THEN -id ELSE id END LIMIT 1)
LEFT JOIN answer_rows noted ON noted.id = (SELECT max(id) FROM answer_rows WHERE alert = a.id AND note IS NOT NULL);

ALTER TABLE service_row ADD COLUMN recipients JSON DEFAULT '[]' NOT NULL;
