"""The SQLite log, its views, and moving recordings in and out."""
