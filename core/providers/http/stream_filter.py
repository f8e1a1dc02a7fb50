"""What streamed text passes through: reasoning is set apart, keys are hidden and the size is bounded.

Any of these can straddle two chunks, so the few characters that might begin one are held back.
"""

from naysay.limits import MAX_REPLY_BYTES
from naysay.providers.base import OnText
from naysay.providers.http.reasoning_markers import ANSWER_HEADER, MARKERS, lone_closer
from naysay.session.values import Fault
from naysay.text import storable

HIDDEN = "[key hidden]"
TOO_LONG = Fault(
    "request",
    f"The reply passed the limit of {MAX_REPLY_BYTES // 2**20} MB and was cut there. Lower max_tokens.",
)

_OPENERS = (*MARKERS, ANSWER_HEADER)


def _overlap(text: str, marker: str) -> int:
    """Where a tail of the text begins that could grow into the marker; else the text's length."""
    at = text.find(marker[0], max(0, len(text) - len(marker) + 1))
    while at >= 0 and not marker.startswith(text[at:]):
        at = text.find(marker[0], at + 1)
    return len(text) if at < 0 else at


class _Channel:
    """The prose, or the reasoning."""

    def __init__(self, key: str) -> None:
        self.pieces: list[str] = []
        self._key = key
        self._held = ""

    def clean(self, text: str) -> str:
        if self._held:
            text, self._held = self._held + text, ""
        if not text.isascii():
            if "\ud800" <= text[-1] <= "\udbff":
                text, self._held = text[:-1], text[-1]
            text = storable(text)
        if self._key and self._key[0] in text:
            text = text.replace(self._key, HIDDEN)
            at = _overlap(text, self._key)
            text, self._held = text[:at], text[at:] + self._held
        return text.replace("\x00", "\ufffd")

    def release(self) -> str:
        held, self._held = self._held, ""
        # A stream that broke off inside the key must not leave most of it behind.
        return HIDDEN if len(held) > 12 else storable(held)


class StreamFilter:
    def __init__(self, on_text: OnText, key: str | None = None) -> None:
        # Servers that need no key are often given a word in its place, and replies may use that word.
        secret = key if key and len(key) >= (16 if key.isalpha() else 8) else ""
        self.full = False
        self._secret = secret
        self._on_text = on_text
        self._prose = _Channel(secret)
        self._reasoning = _Channel(secret)
        self._room = MAX_REPLY_BYTES
        self._in_prose = False
        self._closer: str | None = None
        self._undecided = ""
        # The markers that reasoning came between, if it came in the text.
        self.markers: tuple[str, str] | None = None
        self._reasoned_apart = False

    def feed(self, text: str, reasoning: str) -> None:
        if reasoning:
            self._reasoned_apart = True
        if text and not self._in_prose:
            text, tagged = self._untag(text)
            # A server may send the same reasoning both ways.
            reasoning = reasoning if self._reasoned_apart else tagged
        self._emit(text and self._prose.clean(text), reasoning and self._reasoning.clean(reasoning))

    def finish(self) -> tuple[str, str]:
        """The whole prose and the whole reasoning."""
        rest = storable(self._undecided)
        text, reasoning = ("", rest) if self._closer else (rest, "")
        self._emit(self._prose.release() + text, self._reasoning.release() + reasoning)
        text, reasoning = "".join(self._prose.pieces), "".join(self._reasoning.pieces)
        if not self.markers and (closer := lone_closer(text)):
            self.markers = ("", closer[0])
            thought = text[: closer.start()]
            return text[
                closer.end() :
            ].lstrip(), reasoning if thought.strip() in reasoning else reasoning + thought
        return text, reasoning

    def cleaned(self, text: str) -> str:
        """Text that did not stream through the filter, fit to be stored."""
        text = storable(text).replace("\x00", "\ufffd")
        return text.replace(self._secret, HIDDEN) if self._secret else text

    def _untag(self, text: str) -> tuple[str, str]:
        """Only markers that open the reply count; later on they are something that the model talks about."""
        text, self._undecided = self._undecided + text, ""
        reasoning = ""
        while True:
            if self._closer:
                thought, closed, text = text.partition(self._closer)
                if not closed:
                    at = _overlap(thought, self._closer)
                    self._undecided = thought[at:]
                    return "", reasoning + thought[:at]
                reasoning, self._closer = reasoning + thought, None
            start = text.lstrip()
            text = start if self.markers else text
            if not (opener := next((each for each in _OPENERS if start.startswith(each)), None)):
                break
            text, self._closer = start[len(opener) :], MARKERS.get(opener)
            self.markers = self.markers or (opener, self._closer or "")
        if len(text) < 256 and any(opener.startswith(start) for opener in _OPENERS):
            self._undecided = text
            return "", reasoning
        self._in_prose = True
        return text, reasoning

    def _emit(self, text: str, reasoning: str) -> None:
        if reasoning and (reasoning := self._fit(reasoning)):
            self._reasoning.pieces.append(reasoning)
        if text and (text := self._fit(text)):
            self._prose.pieces.append(text)
        if text or reasoning:
            self._on_text(text, reasoning)

    def _fit(self, text: str) -> str:
        size = len(text) if text.isascii() else len(text.encode())
        if size > self._room:
            text, size, self.full = text.encode()[: self._room].decode(errors="ignore"), self._room, True
        self._room -= size
        return text


def separate_reasoning(reply: str) -> tuple[str, str]:
    """The prose and the reasoning of a reply that came whole."""
    whole = StreamFilter(lambda text, reasoning: None)
    whole.feed(reply, "")
    return whole.finish()
