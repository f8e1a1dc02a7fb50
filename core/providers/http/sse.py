"""Cutting a byte stream into JSON frames: server-sent events, JSON lines, or one whole document.

A stock event-source parser would not do. It drops the errors that Gemini and LM Studio send outside any
`data:` field, and buffers a line of any length.
"""

import json
from typing import Any

from pydantic_core import from_json

from naysay.limits import MAX_JSON_DEPTH, MAX_REPLY_BYTES

DONE = "[DONE]"
# A reply of the greatest size in one frame, with every byte escaped.
_MAX_PENDING = 8 * MAX_REPLY_BYTES
_OTHER_FIELDS = (b":", b"event:", b"id:", b"retry:")


def parse(data: bytes) -> Any:
    """None if it is not JSON."""
    try:
        return from_json(data)
    except ValueError:
        pass
    # The fast parser refuses lone surrogates, raw control characters and bytes that are not UTF-8.
    try:
        document = json.loads(data.decode("utf-8-sig", "replace"), strict=False)
        return document if _is_shallow(document) else None
    except (ValueError, RecursionError):
        return None


def _is_shallow(document: Any) -> bool:
    level = [document]
    for _ in range(MAX_JSON_DEPTH):
        level = [
            inner
            for value in level
            if isinstance(value, dict | list)
            for inner in (value.values() if isinstance(value, dict) else value)
        ]
    return not level


class FrameParser:
    def __init__(self) -> None:
        # An event could not be read, so text may be missing.
        self.damaged = False
        self.oversized = False
        self._tail = b""
        self._after_cr = False
        self._event = bytearray()
        self._stray = bytearray()

    def feed(self, chunk: bytes) -> list[Any]:
        if self._after_cr:
            chunk = chunk.removeprefix(b"\n")
        self._after_cr = chunk.endswith(b"\r")
        if not chunk:
            return []
        # Bytes split at CR and LF only; text would split at U+2028 as well.
        lines = chunk.splitlines()
        if self._tail:
            lines[0] = self._tail + lines[0]
        self._tail = b"" if chunk[-1] in b"\r\n" else lines.pop()
        if len(self._tail) > _MAX_PENDING:
            self.oversized = True
        frames: list[Any] = []
        for line in lines:
            if line.startswith(b"data:"):
                # Nearly every event is one line, and some servers leave out the blank line after it.
                if not self._event and (frame := parse(line[5:])) is not None:
                    frames.append(frame)
                elif line[5:].strip() == b"[DONE]":
                    frames.append(DONE)
                else:
                    self._event += line[5:] + b"\n"
                    self.oversized |= len(self._event) > _MAX_PENDING
            elif self._event and not line:
                self._dispatch(frames)
            elif line:
                self._other(line, frames)
        return frames

    def finish(self) -> list[Any]:
        """What the end of the stream completes."""
        frames = self.feed(b"\n\n\n")
        if (document := parse(bytes(self._stray))) is not None:
            frames.extend(document if isinstance(document, list) else [document])
            self._stray.clear()
        return frames

    @property
    def stray(self) -> str:
        """What was neither an event nor JSON, such as a proxy's web page."""
        return self._stray.decode(errors="replace")

    def _dispatch(self, frames: list[Any]) -> None:
        event = bytes(self._event)
        self._event.clear()
        if (frame := parse(event)) is not None:
            frames.append(frame)
        elif b"{" in event:
            self.damaged = True

    def _other(self, line: bytes, frames: list[Any]) -> None:
        if line.startswith(b"\xef\xbb\xbfdata:"):
            self._event += line[8:]
        elif line.startswith(b"error:"):
            frames.append({"error": parse(line[6:]) or line[6:].decode(errors="replace")})
        elif line.startswith(b"{") and (frame := parse(line)) is not None:
            # Whatever came before it was a broken line, and not the start of a document.
            self.damaged |= self._stray.startswith(b"{")
            frames.append(frame)
        elif not line.startswith(_OTHER_FIELDS):
            self._stray += line + b"\n"
            self.oversized |= len(self._stray) > _MAX_PENDING
