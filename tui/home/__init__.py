"""The screens that `naysay` opens with no arguments: the start screen and the library."""
