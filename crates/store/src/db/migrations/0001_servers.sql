-- Times are milliseconds since 1970 unless they are snowflakes. Flags are 0 or 1.

CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);

CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    is_dm BIGINT NOT NULL,
    locale TEXT NOT NULL,
    settings TEXT NOT NULL,
    -- Each gets a new random value whenever the rows that it covers change.
    setup_revision BIGINT NOT NULL,
    state_revision BIGINT NOT NULL,
    people_revision BIGINT NOT NULL,
    removed_at BIGINT
);

CREATE TABLE personas (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    body TEXT NOT NULL,
    -- The card that it was imported from, so that an export loses nothing.
    card TEXT
);
CREATE INDEX personas_by_server ON personas (server_id);

CREATE TABLE images (
    server_id BIGINT NOT NULL,
    id TEXT NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (server_id, id)
);

CREATE TABLE lore (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    persona_id BIGINT,
    body TEXT NOT NULL
);
CREATE INDEX lore_by_server ON lore (server_id);

CREATE TABLE expressions (
    server_id BIGINT NOT NULL,
    id BIGINT NOT NULL,
    description TEXT NOT NULL,
    PRIMARY KEY (server_id, id)
);

CREATE TABLE channels (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    parent_id BIGINT,
    is_private BIGINT NOT NULL,
    is_stored BIGINT NOT NULL,
    settings TEXT NOT NULL
);
CREATE INDEX channels_by_server ON channels (server_id);

CREATE TABLE cuts (
    channel_id BIGINT NOT NULL,
    moment BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    marker_id BIGINT,
    user_id BIGINT NOT NULL,
    PRIMARY KEY (channel_id, moment)
);
CREATE INDEX cuts_by_server ON cuts (server_id);

CREATE TABLE memories (
    id INTEGER PRIMARY KEY,
    -- 0 for a personal memory that holds everywhere.
    server_id BIGINT NOT NULL,
    about_id BIGINT,
    persona_id BIGINT,
    channel_id BIGINT,
    taught_by BIGINT,
    text TEXT NOT NULL
);
CREATE INDEX memories_by_server ON memories (server_id, about_id);

CREATE TABLE short_term (
    channel_id BIGINT NOT NULL,
    persona_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    summary TEXT,
    summarised_at BIGINT NOT NULL DEFAULT 0,
    spoke_at BIGINT NOT NULL DEFAULT 0,
    window_start BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (channel_id, persona_id)
);
CREATE INDEX short_term_by_recency ON short_term (server_id, persona_id, spoke_at);

CREATE TABLE conditioning (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    persona_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    action TEXT NOT NULL,
    reason TEXT NOT NULL,
    times BIGINT NOT NULL
);
CREATE INDEX conditioning_by_server ON conditioning (server_id);

CREATE TABLE user_blocks (
    server_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    -- 0 for all personas.
    persona_id BIGINT NOT NULL,
    kind TEXT NOT NULL,
    ends_at BIGINT,
    reason TEXT,
    channel_id BIGINT,
    PRIMARY KEY (server_id, user_id, persona_id)
);

CREATE TABLE people (
    server_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    handle TEXT NOT NULL,
    nickname TEXT,
    aliases TEXT NOT NULL DEFAULT '[]',
    -- The snowflake of the latest turn that they triggered.
    asked_at BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (server_id, user_id)
);

CREATE TABLE privacy (
    user_id INTEGER PRIMARY KEY,
    is_hidden BIGINT NOT NULL DEFAULT 0,
    -- A snowflake. Their messages from before it never return.
    erased_at BIGINT NOT NULL DEFAULT 0
);

-- Messages that still exist in Discord, but that we were told to forget.
CREATE TABLE forgotten (
    message_id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL
);

-- What each of our own messages was. It holds no text, so it is kept with retention 0 too.
CREATE TABLE posts (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    speaker TEXT NOT NULL,
    sprite TEXT,
    turn_id BIGINT,
    asker_id BIGINT
);
CREATE INDEX posts_by_channel ON posts (channel_id, id);

-- How to take back what a turn saved.
CREATE TABLE undo_steps (
    turn_id BIGINT NOT NULL,
    step BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    holds_text BIGINT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (turn_id, step)
);

CREATE TABLE kept_turns (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    persona_id BIGINT NOT NULL,
    -- The ids of the channels, people and messages in it, each between spaces.
    holds TEXT NOT NULL,
    record TEXT NOT NULL,
    request BLOB NOT NULL
);
CREATE INDEX kept_turns_by_channel ON kept_turns (server_id, channel_id, id);

CREATE TABLE spending (
    day TEXT NOT NULL,
    server_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    model TEXT NOT NULL,
    calls BIGINT NOT NULL,
    prompt BIGINT NOT NULL,
    cache_read BIGINT NOT NULL,
    cache_write BIGINT NOT NULL,
    output BIGINT NOT NULL,
    -- Millionths of a US dollar.
    cost BIGINT NOT NULL,
    PRIMARY KEY (server_id, day, user_id, model)
);

-- What caps are checked against: spending so far, and what running calls have reserved.
CREATE TABLE tallies (
    name TEXT PRIMARY KEY,
    cost BIGINT NOT NULL,
    tokens BIGINT NOT NULL,
    -- The cap about which a warning was given.
    warned_of BIGINT NOT NULL DEFAULT 0,
    touched_at BIGINT NOT NULL
);

CREATE TABLE identifies (
    bucket INTEGER PRIMARY KEY,
    shard BIGINT NOT NULL,
    claimed_at BIGINT NOT NULL
);
