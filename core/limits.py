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
# What a Word file or a workbook unpacks to, and what the files of a folder add up to.
MAX_UNPACKED_BYTES = 200 * 1024 * 1024
MAX_FOLDER_FILES = 200
# The rectangle from A1 to a sheet's last filled row and column.
MAX_SHEET_CELLS = 10_000_000
MAX_IMAGES = 20
MAX_IMAGE_PIXELS = 80_000_000
