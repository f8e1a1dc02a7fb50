"""Tools that a seat can call inside a turn. `base` has the interface, and `toolbox` the registry."""
