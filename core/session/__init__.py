"""A session's events, the values that they hold, and the state that is folded from them."""
