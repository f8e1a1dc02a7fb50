"""The user's documents and tables, read into text that prompts and checks can use."""

from naysay.sources.files import read_source, read_sources
from naysay.sources.places import place_of

__all__ = ["place_of", "read_source", "read_sources"]
