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
