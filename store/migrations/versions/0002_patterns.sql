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
