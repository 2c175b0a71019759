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
