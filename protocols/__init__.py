"""The protocols, each a state machine that does no I/O, and the kit that they are written with."""
