"""Posts and their results, kept in SQLite."""
