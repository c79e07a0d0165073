-- When words were last taken back by a person, or in a server. A request that was gathered before
-- then is void, whichever process holds it.
CREATE TABLE withdrawals (
    origin_id INTEGER PRIMARY KEY,
    -- A snowflake.
    moment BIGINT NOT NULL
);

ALTER TABLE memories ADD COLUMN also_about TEXT NOT NULL DEFAULT '[]';
