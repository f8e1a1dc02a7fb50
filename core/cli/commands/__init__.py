"""One module a command. Each offers `command`, and imports what is heavy only when it runs."""
