"""Studies: the same tasks under several conditions, graded against keys and compared."""
