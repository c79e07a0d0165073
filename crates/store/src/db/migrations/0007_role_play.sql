ALTER TABLE memories ADD COLUMN is_secret BIGINT NOT NULL DEFAULT 0;
-- The character of the person in about_id that it is about. NULL: the person.
ALTER TABLE memories ADD COLUMN character_name TEXT;

CREATE TABLE characters (
    server_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    -- 0 for the whole server.
    channel_id BIGINT NOT NULL,
    -- The name without case or width.
    name_key TEXT NOT NULL,
    name TEXT NOT NULL,
    description TEXT,
    is_played BIGINT NOT NULL,
    PRIMARY KEY (server_id, user_id, channel_id, name_key)
);
CREATE INDEX characters_by_user ON characters (user_id);

-- A server's persona in a member's DM.
CREATE TABLE visits (
    user_id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    persona_id BIGINT NOT NULL,
    -- In milliseconds. The two below are as they were then.
    renewed_at BIGINT NOT NULL,
    is_manager BIGINT NOT NULL,
    roles TEXT NOT NULL
);
