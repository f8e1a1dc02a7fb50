"""Screens, overlays, keys and fast scrolling text, with no knowledge of sessions."""
