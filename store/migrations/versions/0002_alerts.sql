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
