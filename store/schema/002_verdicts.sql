ALTER TABLE claim_rows ADD COLUMN verdict TEXT;
ALTER TABLE claim_rows ADD COLUMN unread INTEGER;
ALTER TABLE claim_rows ADD COLUMN rewording TEXT;

ALTER TABLE check_rows ADD COLUMN ruling TEXT;
ALTER TABLE check_rows ADD COLUMN ruled_by TEXT;
ALTER TABLE check_rows ADD COLUMN reason TEXT;
