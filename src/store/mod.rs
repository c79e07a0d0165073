//! SQL and migrations.
