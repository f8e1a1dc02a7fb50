"""Reading and writing files: text decoding, TOML, JSON, code fences and atomic writes."""
