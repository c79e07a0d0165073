-- Each server's texts, newest first. All of a text's keys begin with the same four digits, which
-- stand for its server. The id is negated so that the planner cannot take the primary key instead.
CREATE INDEX message_index_by_area ON message_index (left((tsvector_to_array(keys))[1], 4), (-rowid));
CREATE INDEX passage_index_by_area ON passage_index (left((tsvector_to_array(keys))[1], 4), (-rowid));
