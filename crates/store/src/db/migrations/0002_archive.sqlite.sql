CREATE VIRTUAL TABLE message_index USING fts5 (
    keys, content = '', contentless_delete = 1, detail = none, tokenize = ascii
);
CREATE TRIGGER message_unindexed AFTER DELETE ON message_terms BEGIN
    DELETE FROM message_index WHERE rowid = old.id;
END;

CREATE VIRTUAL TABLE passage_index USING fts5 (
    keys, content = '', contentless_delete = 1, detail = none, tokenize = ascii
);
CREATE TRIGGER passage_unindexed AFTER DELETE ON passage_terms BEGIN
    DELETE FROM passage_index WHERE rowid = old.id;
END;

-- A lookup visits every segment, and each transaction makes one, so they are merged early.
INSERT INTO message_index (message_index, rank) VALUES ('automerge', 2);
INSERT INTO message_index (message_index, rank) VALUES ('crisismerge', 4);
INSERT INTO message_index (message_index, rank) VALUES ('pgsz', 1000);
