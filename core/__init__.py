"""Moderate live deliberation among language models, and replay it offline."""
