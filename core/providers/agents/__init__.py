"""Coding agents as seats, over the Agent Client Protocol."""
