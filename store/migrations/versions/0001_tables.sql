CREATE TABLE alert_rows (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    raised_at TEXT NOT NULL,
    topic TEXT NOT NULL,
    kind TEXT NOT NULL,
    severity TEXT NOT NULL,
    message TEXT NOT NULL,
    resident TEXT,
    measure TEXT,
    direction TEXT,
    evidence JSON NOT NULL,
    deliver BOOLEAN NOT NULL,
    resolved_at TEXT,
    resolution TEXT
);
CREATE INDEX ix_alert_rows_raised_at ON alert_rows (raised_at);
CREATE UNIQUE INDEX one_open_alert_a_topic ON alert_rows (topic) WHERE resolved_at IS NULL;

CREATE TABLE cache (
    kind TEXT NOT NULL,
    time TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (kind, time)
);

CREATE TABLE causes (
    sensor INTEGER NOT NULL,
    since TEXT NOT NULL,
    resident TEXT,
    PRIMARY KEY (sensor, since)
) WITHOUT ROWID;

CREATE TABLE concurrent_spans (
    started_at TEXT NOT NULL,
    resident TEXT NOT NULL,
    activity TEXT NOT NULL,
    ended_at TEXT,
    category TEXT NOT NULL,
    confidence FLOAT NOT NULL,
    evidence JSON NOT NULL,
    room TEXT,
    together BOOLEAN NOT NULL,
    PRIMARY KEY (started_at, resident, activity)
) WITHOUT ROWID;
CREATE INDEX concurrent_by_end ON concurrent_spans (ended_at);

CREATE TABLE description (
    home TEXT NOT NULL
);

CREATE TABLE discoveries (
    found BLOB NOT NULL
);

CREATE TABLE episode_rows (
    started_at TEXT NOT NULL,
    kind TEXT NOT NULL,
    ended_at TEXT,
    PRIMARY KEY (started_at, kind)
) WITHOUT ROWID;
CREATE INDEX episodes_by_end ON episode_rows (ended_at);

CREATE TABLE estimates (
    started_at TEXT NOT NULL,
    resident TEXT NOT NULL,
    activity TEXT NOT NULL,
    ended_at TEXT,
    category TEXT NOT NULL,
    confidence FLOAT NOT NULL,
    evidence JSON NOT NULL,
    room TEXT,
    together BOOLEAN NOT NULL,
    PRIMARY KEY (started_at, resident)
) WITHOUT ROWID;

CREATE TABLE fault_rows (
    sensor TEXT NOT NULL,
    time TEXT NOT NULL,
    fault TEXT,
    since TEXT NOT NULL,
    PRIMARY KEY (sensor, time)
) WITHOUT ROWID;

CREATE TABLE gap_rows (
    started_at TEXT NOT NULL,
    reason TEXT NOT NULL,
    ended_at TEXT,
    PRIMARY KEY (started_at, reason)
) WITHOUT ROWID;
CREATE INDEX gaps_by_end ON gap_rows (ended_at);

CREATE TABLE label_rows (
    id INTEGER NOT NULL,
    resident TEXT NOT NULL,
    activity TEXT NOT NULL,
    started_at TEXT NOT NULL,
    ended_at TEXT NOT NULL,
    source TEXT NOT NULL,
    category TEXT,
    known_at TEXT NOT NULL,
    withdrawn_at TEXT,
    PRIMARY KEY (id)
);
CREATE INDEX labels_by_knowledge ON label_rows (known_at);
CREATE UNIQUE INDEX labels_once ON label_rows (started_at, ended_at, resident, activity) WHERE source != 'correction';
CREATE INDEX labels_withdrawn ON label_rows (withdrawn_at) WHERE withdrawn_at IS NOT NULL;

CREATE TABLE live_spans (
    started_at TEXT NOT NULL,
    resident TEXT NOT NULL,
    ended_at TEXT,
    activity TEXT NOT NULL,
    confidence FLOAT NOT NULL,
    PRIMARY KEY (started_at, resident)
) WITHOUT ROWID;

CREATE TABLE measure_rows (
    day TEXT NOT NULL,
    measure TEXT NOT NULL,
    resident TEXT NOT NULL,
    value FLOAT,
    coverage FLOAT NOT NULL,
    usual_low FLOAT,
    usual_high FLOAT,
    judged_at TEXT,
    PRIMARY KEY (day, measure, resident)
) WITHOUT ROWID;

CREATE TABLE patches (
    resident TEXT NOT NULL,
    started_at TEXT NOT NULL,
    ended_at TEXT NOT NULL,
    activity TEXT NOT NULL,
    category TEXT NOT NULL,
    label INTEGER NOT NULL,
    PRIMARY KEY (resident, started_at)
) WITHOUT ROWID;

CREATE TABLE progress (
    id INTEGER NOT NULL,
    origin TEXT,
    clock TEXT,
    changed_since TEXT,
    rework_since TEXT,
    failures JSON NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE question_rows (
    started_at TEXT NOT NULL,
    resident TEXT NOT NULL,
    ended_at TEXT NOT NULL,
    activity TEXT NOT NULL,
    dismissed BOOLEAN NOT NULL,
    PRIMARY KEY (started_at, resident)
) WITHOUT ROWID;

CREATE TABLE resident_rows (
    "key" TEXT NOT NULL,
    name TEXT NOT NULL,
    activity TEXT,
    since TEXT,
    confidence FLOAT,
    room TEXT,
    PRIMARY KEY ("key")
);

CREATE TABLE routine_names (
    "key" TEXT NOT NULL,
    activity TEXT NOT NULL,
    sensors JSON NOT NULL,
    corrections JSON NOT NULL,
    PRIMARY KEY ("key")
);

CREATE TABLE sensor_rows (
    id INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    kind TEXT,
    room TEXT,
    object TEXT,
    owner TEXT,
    last_seen TEXT,
    PRIMARY KEY (id),
    UNIQUE ("key")
);

CREATE TABLE service_row (
    id INTEGER NOT NULL,
    heard_at TEXT,
    complete_until TEXT,
    tidied_on DATE,
    troubles JSON DEFAULT '{}' NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE utc_offsets (
    since TEXT NOT NULL,
    shift TEXT NOT NULL,
    PRIMARY KEY (since)
) WITHOUT ROWID;

CREATE TABLE answer_rows (
    id INTEGER NOT NULL,
    time TEXT NOT NULL,
    kind TEXT NOT NULL,
    alert INTEGER,
    topic TEXT,
    until TEXT,
    PRIMARY KEY (id),
    FOREIGN KEY(alert) REFERENCES alert_rows (id) ON DELETE SET NULL
);
CREATE INDEX ix_answer_rows_alert ON answer_rows (alert);
CREATE INDEX ix_answer_rows_time ON answer_rows (time);

CREATE TABLE attempt_rows (
    id INTEGER NOT NULL,
    letter TEXT NOT NULL,
    alert INTEGER,
    time TEXT NOT NULL,
    caregiver TEXT NOT NULL,
    channel TEXT NOT NULL,
    round INTEGER NOT NULL,
    error TEXT,
    PRIMARY KEY (id),
    FOREIGN KEY(alert) REFERENCES alert_rows (id) ON DELETE CASCADE
);
CREATE INDEX ix_attempt_rows_alert ON attempt_rows (alert);
CREATE INDEX ix_attempt_rows_time ON attempt_rows (time);

CREATE TABLE entity_rows (
    sensor INTEGER NOT NULL,
    registry_id TEXT NOT NULL,
    entity TEXT NOT NULL,
    PRIMARY KEY (sensor),
    FOREIGN KEY(sensor) REFERENCES sensor_rows (id)
);

CREATE TABLE event_rows (
    time TEXT NOT NULL,
    sensor INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    state INTEGER NOT NULL,
    reading FLOAT,
    PRIMARY KEY (time, sensor, turn, state),
    FOREIGN KEY(sensor) REFERENCES sensor_rows (id)
) WITHOUT ROWID;

INSERT INTO progress (id, failures) VALUES (1, '{}');
