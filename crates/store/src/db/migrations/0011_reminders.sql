-- People's reminders, and managers' timed posts.
CREATE TABLE reminders (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    is_schedule BIGINT NOT NULL,
    -- The message that asked for it, if one did.
    message_id BIGINT,
    -- When it is next looked at: at its time, or later if it has been put off.
    runs_at BIGINT NOT NULL,
    -- How often posting has begun since it was due. Of the last time: the turn, and the channel's
    -- newest message then.
    tries BIGINT NOT NULL DEFAULT 0,
    turn_id BIGINT NOT NULL DEFAULT 0,
    posted_after BIGINT NOT NULL DEFAULT 0,
    -- How often it could not even be tried.
    refusals BIGINT NOT NULL DEFAULT 0,
    body TEXT NOT NULL
);
CREATE INDEX reminders_by_channel ON reminders (channel_id, runs_at);
CREATE INDEX reminders_by_user ON reminders (user_id, server_id);
CREATE INDEX reminders_by_server ON reminders (server_id, is_schedule);
CREATE INDEX reminders_by_message ON reminders (message_id) WHERE message_id IS NOT NULL;

CREATE TABLE zones (
    user_id INTEGER PRIMARY KEY,
    zone TEXT NOT NULL
);

-- They want no persona to speak to them first.
ALTER TABLE privacy ADD COLUMN declines_initiative BIGINT NOT NULL DEFAULT 0;

CREATE TABLE initiatives (
    channel_id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    spoke_at BIGINT NOT NULL DEFAULT 0,
    ignored BIGINT NOT NULL DEFAULT 0,
    body TEXT NOT NULL
);

-- Reactions to replies that count as conditioning: each person's latest on each message.
CREATE TABLE ratings (
    message_id BIGINT NOT NULL REFERENCES messages (id) ON DELETE CASCADE,
    user_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    persona_id BIGINT NOT NULL,
    emoji TEXT NOT NULL,
    PRIMARY KEY (message_id, user_id)
);
CREATE INDEX ratings_by_persona ON ratings (server_id, persona_id, message_id);
CREATE INDEX ratings_by_user ON ratings (user_id);
