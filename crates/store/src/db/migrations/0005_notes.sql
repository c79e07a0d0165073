-- Work that is due at some time. Whoever holds its lease runs it.
CREATE TABLE jobs (
    kind TEXT NOT NULL,
    subject_id BIGINT NOT NULL,
    server_id BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    -- The earliest time for which it has been scheduled since it was last claimed.
    again_at BIGINT NOT NULL,
    -- Nobody claims it before then: its lease runs, or it rests after a failure.
    held_until BIGINT NOT NULL DEFAULT 0,
    -- 0 unless it has been claimed.
    lease BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (kind, subject_id)
);
CREATE INDEX jobs_by_time ON jobs (kind, due_at);

-- How far a channel's notes have got.
CREATE TABLE note_cursors (
    channel_id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    -- Snowflakes: the first message that may yet be noted, a persona's latest post, and the last
    -- message that a manager wants noted at once.
    next_id BIGINT NOT NULL,
    spoke_at BIGINT NOT NULL DEFAULT 0,
    asked_until BIGINT NOT NULL DEFAULT 0,
    -- In a row: runs that failed, and batches without a usable answer.
    failures BIGINT NOT NULL DEFAULT 0,
    unusable BIGINT NOT NULL DEFAULT 0,
    failure TEXT
);

-- A row of level 0 is also the record of a batch: the messages from `first_id` to `last_id` are noted.
CREATE TABLE chapters (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    first_id BIGINT NOT NULL,
    last_id BIGINT NOT NULL,
    level BIGINT NOT NULL,
    text TEXT,
    is_edited BIGINT NOT NULL DEFAULT 0,
    authors TEXT NOT NULL,
    -- The condensed chapter that tells this one.
    parent_id BIGINT,
    -- Snowflakes. It is in the story once the window begins after the first, and until it begins
    -- after the second, which is its parent's first.
    shown_from BIGINT NOT NULL,
    shown_until BIGINT NOT NULL,
    -- 1 if the batch is to be noted again, and 2 if only when a manager asks.
    redo BIGINT NOT NULL DEFAULT 0,
    redone_at BIGINT NOT NULL DEFAULT 0,
    -- The sources of its notes that were removed or corrected, from which none is taken again.
    struck TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX chapters_by_batch ON chapters (channel_id, last_id) WHERE level = 0;
CREATE INDEX chapters_in_story ON chapters (channel_id, shown_until) WHERE text IS NOT NULL;
CREATE INDEX chapters_to_redo ON chapters (channel_id, first_id) WHERE redo > 0;
CREATE INDEX chapters_by_parent ON chapters (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX chapters_by_server ON chapters (server_id, first_id);

CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    server_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    batch_id BIGINT NOT NULL,
    -- The oldest message that it rests on, and the newest.
    oldest_id BIGINT NOT NULL,
    said_at BIGINT NOT NULL,
    -- Set only for a note that may stand under that person.
    about_id BIGINT,
    is_open BIGINT NOT NULL,
    replaces BIGINT,
    body TEXT NOT NULL
);
CREATE INDEX notes_by_server ON notes (server_id, oldest_id);
CREATE INDEX notes_by_batch ON notes (batch_id);
CREATE INDEX notes_by_person ON notes (about_id, server_id, said_at) WHERE about_id IS NOT NULL;
CREATE INDEX notes_still_open ON notes (channel_id, said_at) WHERE is_open = 1;
CREATE INDEX notes_by_replaced ON notes (replaces) WHERE replaces IS NOT NULL;

-- The messages, channels and people whose removal takes a note with it.
CREATE TABLE note_origins (
    kind TEXT NOT NULL,
    origin_id BIGINT NOT NULL,
    note_id BIGINT NOT NULL REFERENCES notes (id) ON DELETE CASCADE,
    PRIMARY KEY (kind, origin_id, note_id)
);
CREATE INDEX note_origins_by_note ON note_origins (note_id);

CREATE TABLE note_terms (
    id INTEGER PRIMARY KEY REFERENCES notes (id) ON DELETE CASCADE,
    channel_id BIGINT NOT NULL,
    said_at BIGINT NOT NULL,
    about_id BIGINT,
    model BIGINT NOT NULL DEFAULT 0,
    terms TEXT NOT NULL
);
CREATE INDEX note_terms_by_model ON note_terms (model, id);

CREATE TABLE note_vectors (
    id INTEGER PRIMARY KEY REFERENCES note_terms (id) ON DELETE CASCADE,
    server_id BIGINT NOT NULL,
    vector BLOB NOT NULL
);
CREATE INDEX note_vectors_by_server ON note_vectors (server_id, id);

ALTER TABLE short_term ADD COLUMN is_managers BIGINT NOT NULL DEFAULT 0;
