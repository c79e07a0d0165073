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
