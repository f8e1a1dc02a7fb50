"""The markers that models put around their reasoning, when a server leaves it in the reply's text."""

import re

_TAGS = ("think", "thinking", "thought", "thoughts", "reasoning", "reason", "seed:think", "mm:think")
_SPELLINGS = [spelling for tag in _TAGS for spelling in (tag, tag.capitalize(), tag.upper())]
# Each opener, with its closer.
MARKERS = {
    **{f"<{tag}>": f"</{tag}>" for tag in _SPELLINGS},
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|end|>",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "[THINK]": "[/THINK]",
    "◁think▷": "◁/think▷",
}
# What gpt-oss writes between its reasoning and its answer.
ANSWER_HEADER = "<|start|>assistant<|channel|>final<|message|>"

_OPENERS = {closer: opener for opener, closer in MARKERS.items() if closer != "<|end|>"}
_CLOSER = re.compile("|".join(map(re.escape, _OPENERS)))
_CODE = re.compile(r"^ {0,3}(```|~~~).*?^ {0,3}\1|`[^`\n]+`", re.MULTILINE | re.DOTALL)
_QUOTES = "\"'“”‘’()"


def lone_closer(text: str) -> re.Match[str] | None:
    """The end of reasoning whose opener the chat template wrote. A marker that is talked about is not one."""
    if not _CLOSER.search(text):
        return None
    outside_code = _CODE.sub(lambda code: "`" * len(code[0]), text)
    for found in _CLOSER.finditer(outside_code):
        start, end = found.span()
        if outside_code.find(_OPENERS[found[0]], 0, start) >= 0:
            return None
        before, after = text[max(0, start - 2) : start], text[end : end + 2]
        quoted = before and after and before[-1] in _QUOTES and after[0] in _QUOTES
        in_a_sentence = re.fullmatch(r"[\w,:] ", before) and re.match(r"[.,;:?!\"]| [a-z(]", after)
        if not (quoted or in_a_sentence):
            return found
    return None
