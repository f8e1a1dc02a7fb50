"""Calling a model over HTTP."""
