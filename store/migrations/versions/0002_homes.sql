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
