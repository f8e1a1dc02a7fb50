"""Analysis of the position matrix and the replies. It uses only the log, and calls no model."""
