"""Fitting sources into a prompt: whole where they fit, and otherwise as their best passages."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from naysay.protocols.kit.quoting import block
from naysay.protocols.kit.window import size, tokens
from naysay.session.parts import Part
from naysay.session.values import Source

if TYPE_CHECKING:
    from naysay.sources.passages import Excerpt

_TAG_TOKENS = 32
_MOST_FOR_TASK = 1500


class FittedSources(NamedTuple):
    # The same from turn to turn, unless the window is small.
    opening: list[Part]
    # More passages, picked for this turn's task.
    for_task: list[Part]
    left_out: list[str]


def fit_sources(
    sources: Sequence[Source], topic: str, task: str, free: int, steady: int | None
) -> FittedSources:
    """Fit the sources in `free` tokens.

    `steady` is the room that they can count on in every turn. Passages on the `topic` fill most of it, so
    that they repeat, and a few more are picked for the `task`. With None, all are picked for both.
    """
    if steady is None or _fit_whole(sources, free):
        excerpts, extra = _shared_out(sources, f"{topic}\n{task}", free), {}
    else:
        for_task = min(steady // 4, _MOST_FOR_TASK)
        excerpts = _shared_out(sources, topic, steady - for_task)
        cut = [source for source in sources if excerpts[source.name].spans]
        extra = {s.name: _excerpt(s, task, for_task // len(cut) - _TAG_TOKENS, excerpts[s.name]) for s in cut}
    fitted = FittedSources([], [], [])
    for source in sources:
        excerpt, more = excerpts[source.name], extra.get(source.name)
        fitted.opening.append(_quoted(source, excerpt))
        also = ""
        if more and more.text:
            fitted.for_task.append(_quoted(source, more))
            also = f", and {more.parts}"
        if excerpt.parts:
            fitted.left_out.append(f"{source.name}, but for {excerpt.parts}{also}")
    return fitted


def _quoted(source: Source, excerpt: "Excerpt") -> Part:
    return block(
        "source", excerpt.text, name=source.name, role=source.role, layout=source.layout, only=excerpt.parts
    )


def _fit_whole(sources: Sequence[Source], free: int) -> bool:
    texts = [source.digest or source.text for source in sources]
    return sum(map(len, texts)) < 4 * free and sum(tokens(text) + _TAG_TOKENS for text in texts) <= free


def _shared_out(sources: Sequence[Source], query: str, free: int) -> dict[str, "Excerpt"]:
    """Each source gets an equal share, and a short one leaves what it does not need to the longer ones."""
    excerpts = {}
    shortest_first = sorted(sources, key=lambda source: len(source.digest or source.text))
    for index, source in enumerate(shortest_first):
        excerpts[source.name] = _excerpt(source, query, free // (len(sources) - index) - _TAG_TOKENS)
        free -= size([_quoted(source, excerpts[source.name])])
    return excerpts


def _excerpt(source: Source, query: str, free: int, besides: "Excerpt | None" = None) -> "Excerpt":
    from naysay.sources.passages import Excerpt, best_passages

    text = source.digest or source.text
    if len(text) < 4 * free and tokens(text) <= free:
        return Excerpt(text, "its columns and a sample" if source.digest else "")
    if free < _TAG_TOKENS:
        return Excerpt("", "its name")
    sample = text[:20_000]
    chars = int(free * len(sample) / tokens(sample))
    while True:
        excerpt = best_passages(source, query, chars, besides.spans if besides else ())
        if tokens(excerpt.text) <= free or chars < 64:
            return excerpt
        chars = chars * 4 // 5
