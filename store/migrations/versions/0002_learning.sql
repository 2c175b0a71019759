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

-- A pickled model is fitted again from its labels, if they are still there. A pickle this short holds no model.
UPDATE progress SET loss_noticed_at = clock,
    loss = 'What labels taught before this upgrade cannot be used, and `keep_days` has removed those labels. Correct those activities again.'
WHERE (SELECT length(content) FROM cache WHERE kind = 'model' ORDER BY time DESC LIMIT 1) > 100
    AND NOT EXISTS (SELECT 1 FROM label_rows WHERE known_at < (SELECT max(time) FROM cache WHERE kind = 'model'));

DROP TABLE cache;

ALTER TABLE measure_rows ADD COLUMN corrected BOOLEAN DEFAULT '0' NOT NULL;
ALTER TABLE measure_rows ADD COLUMN uncorrected FLOAT;
CREATE INDEX corrected_measures ON measure_rows (day) WHERE corrected = 1;
