-- 0 if no model read the turn. Those have kept places of their own.
ALTER TABLE kept_turns ADD COLUMN was_received BIGINT NOT NULL DEFAULT 1;
-- It lies behind the request in a row, so the index saves reading every request to get at it.
DROP INDEX kept_turns_by_channel;
CREATE INDEX kept_turns_by_channel ON kept_turns (server_id, channel_id, was_received, id);

-- How many of the calls are counted by an estimate of ours, and how many had no price.
ALTER TABLE spending ADD COLUMN estimated BIGINT NOT NULL DEFAULT 0;
ALTER TABLE spending ADD COLUMN unpriced BIGINT NOT NULL DEFAULT 0;
