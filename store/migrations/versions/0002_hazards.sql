CREATE TABLE device_rows (
    sensor INTEGER NOT NULL PRIMARY KEY REFERENCES sensor_rows (id),
    unit TEXT,
    battery_low BOOLEAN
);
