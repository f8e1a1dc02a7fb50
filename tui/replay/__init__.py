"""Playing a recording on the session screen, and what a reader does with it."""
