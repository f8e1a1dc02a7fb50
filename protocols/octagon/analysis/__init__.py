"""What the matrix and the replies show. All of it is worked out from the log, with no model."""
