"""Reaching models: one module per wire dialect, the local runtime and scripted seats."""
