"""Drives a session: runs protocol steps, dispatches requests and takes commands."""
