"""Limits on input. Input past one is refused at once, with a message that names the limit."""

MIN_SEATS = 2
MAX_SEATS = 12
MAX_QUESTION_CHARS = 100_000
MAX_SOURCE_BYTES = 20 * 1024 * 1024
MAX_REPLY_BYTES = 1024 * 1024
MAX_JSON_DEPTH = 64

# A tool's longer output loses its middle, and calls past this many in one reply go back as errors.
MAX_TOOL_OUTPUT_CHARS = 10_000
MAX_PARALLEL_TOOL_CALLS = 32
