-- When its text was written, in milliseconds. NULL for older and imported memories.
ALTER TABLE memories ADD COLUMN written_at BIGINT;
