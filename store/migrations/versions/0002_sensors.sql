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
