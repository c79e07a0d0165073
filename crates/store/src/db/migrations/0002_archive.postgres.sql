-- Without `fastupdate`, no lookup has to read through a list of pending entries.
CREATE TABLE message_index (
    rowid BIGINT PRIMARY KEY REFERENCES message_terms (id) ON DELETE CASCADE,
    keys TSVECTOR NOT NULL
);
CREATE INDEX message_index_by_key ON message_index USING GIN (keys) WITH (fastupdate = off);

CREATE TABLE passage_index (
    rowid BIGINT PRIMARY KEY REFERENCES passage_terms (id) ON DELETE CASCADE,
    keys TSVECTOR NOT NULL
);
CREATE INDEX passage_index_by_key ON passage_index USING GIN (keys) WITH (fastupdate = off);
