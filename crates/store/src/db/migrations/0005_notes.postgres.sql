CREATE TABLE note_index (
    rowid BIGINT PRIMARY KEY REFERENCES note_terms (id) ON DELETE CASCADE,
    keys TSVECTOR NOT NULL
);
CREATE INDEX note_index_by_key ON note_index USING GIN (keys) WITH (fastupdate = off);
CREATE INDEX note_index_by_area ON note_index (left((tsvector_to_array(keys))[1], 4), (-rowid));
