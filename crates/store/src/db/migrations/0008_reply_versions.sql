-- The versions of each channel's latest retried reply.
CREATE TABLE reply_versions (
    channel_id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    turn_id BIGINT NOT NULL,
    first_id BIGINT NOT NULL,
    asker_id BIGINT NOT NULL,
    shown BIGINT,
    body TEXT NOT NULL
);
