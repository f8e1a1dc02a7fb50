"""The scripted demo. Its replies are in `providers/scripts/demo.toml`."""
