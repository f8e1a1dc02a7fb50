"""What bare `naysay` opens: the start screen, and the library next to it."""
