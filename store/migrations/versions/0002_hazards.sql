CREATE TABLE device_rows (
    sensor INTEGER NOT NULL PRIMARY KEY REFERENCES sensor_rows (id) ON DELETE CASCADE,
    unit TEXT,
    battery_low BOOLEAN
);
