"""Paths of the demo's session file and of the sample recording, which need no model."""

from pathlib import Path

# A session file whose seats are scripted.
DEMO = Path(__file__).with_name("session.toml")
# A recording of real local models.
SAMPLE = Path(__file__).with_name("sample.jsonl")
