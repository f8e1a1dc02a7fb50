"""Parsers for the sections that Octagon replies are asked to have. They call no model."""
