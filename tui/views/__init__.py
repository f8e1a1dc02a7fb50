"""The overlays that each show one aspect of a session, such as its claims or its gauge."""
