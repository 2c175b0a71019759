ALTER TABLE attempt_rows ADD COLUMN moot BOOLEAN DEFAULT 0 NOT NULL;
UPDATE attempt_rows SET moot = 1 WHERE error LIKE 'no connection to Home Assistant%';
