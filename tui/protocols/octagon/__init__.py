"""The Octagon's view: the position matrix, and what each seat has been shown."""
