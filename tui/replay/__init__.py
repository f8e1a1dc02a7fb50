"""Replaying a recording: playback, the timeline, annotations, what-if and forking."""
