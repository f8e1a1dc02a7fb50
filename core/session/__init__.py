"""A session: its settings, its log of events, the state folded from them, and the engine."""
