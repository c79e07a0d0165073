CREATE VIRTUAL TABLE note_index USING fts5 (
    keys, content = '', contentless_delete = 1, detail = none, tokenize = ascii
);
CREATE TRIGGER note_unindexed AFTER DELETE ON note_terms BEGIN
    DELETE FROM note_index WHERE rowid = old.id;
END;

-- A lookup visits every segment, and each transaction makes one, so they are merged early.
INSERT INTO note_index (note_index, rank) VALUES ('automerge', 2);
INSERT INTO note_index (note_index, rank) VALUES ('crisismerge', 4);
INSERT INTO note_index (note_index, rank) VALUES ('pgsz', 1000);
