"""Looking up published works in OpenAlex, Crossref and arXiv."""
