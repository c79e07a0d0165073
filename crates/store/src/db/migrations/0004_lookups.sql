-- An erase finds a person's rows while every other writer waits. These tables grow with use.
CREATE INDEX posts_by_asker ON posts (asker_id) WHERE asker_id IS NOT NULL;
CREATE INDEX people_by_user ON people (user_id);
CREATE INDEX spending_by_user ON spending (user_id);
