"""The Python API. Import its names from `naysay`."""

from naysay.api.recordings import Recording, open_recording, rule
from naysay.api.sessions import resume, resume_async, review, review_async, run, run_async

__all__ = [
    "Recording",
    "open_recording",
    "resume",
    "resume_async",
    "review",
    "review_async",
    "rule",
    "run",
    "run_async",
]
