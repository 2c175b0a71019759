ALTER TABLE progress ADD COLUMN live_since TEXT;
ALTER TABLE service_row ADD COLUMN test_requested_at TEXT;
ALTER TABLE service_row ADD COLUMN test_errors JSON;
