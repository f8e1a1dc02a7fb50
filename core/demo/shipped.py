"""The files that let a newcomer see a session with no model at hand."""

from pathlib import Path

# A session file whose seats are scripted.
DEMO = Path(__file__).with_name("session.toml")
# A recording of real local models.
SAMPLE = Path(__file__).with_name("sample.jsonl")
