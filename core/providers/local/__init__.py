"""The built-in models: SmolLM2 in three sizes, served by a private Ollama on loopback."""
