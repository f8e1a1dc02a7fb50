"""Dialogs that know about sessions, models or files. The general ones are in `framework`."""
