//! All stored data as one file that does not depend on the database.
