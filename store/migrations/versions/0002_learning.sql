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
