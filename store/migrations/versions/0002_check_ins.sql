ALTER TABLE progress ADD COLUMN live_since TEXT;
