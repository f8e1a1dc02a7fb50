"""The graph as an SVG: a band for each question, with its nodes in a column and their edges as arcs."""

import textwrap
from collections.abc import Sequence

from naysay.documents import svg
from naysay.protocols.claims.graph import PEOPLE, Edge, Graph, Node
from naysay.text import one_line

CAPTION = (
    "Each question with its nodes. Arcs on the right are contradictions: solid if organic, dashed if "
    "adversarial, dotted if found by an audit. Arcs on the left are the other edges. Arrows point at "
    "what is acted on, and superseded nodes are struck through."
)

_WIDTH, _LEFT, _RIGHT = 860, 110, 730
_LINE, _PADDING, _GAP = 16, 7, 6
_CHARS = 72
_MOST_QUESTIONS, _MOST_NODES = 24, 14
_CLASH, _PLAIN = "var(--critical, #c0392b)", "var(--muted, #777)"
_DASHES = {"adversarial": "7 4", "audit": "2 4"}
_BORDERS = {"decision": "var(--healthy, #2e8b57)"}


def draw(graph: Graph, questions: Sequence[tuple[Node, float]]) -> str:
    parts: list[str] = []
    middles: dict[str, float] = {}
    top = 0.0
    for question, contention in questions[:_MOST_QUESTIONS]:
        standing = "decided" if question.status == "resolved" else f"contention {contention:.2f}"
        parts.append(f'<path d="M{_LEFT} {top + 1}H{_RIGHT}" stroke="var(--line, #ccc)"/>')
        parts.append(
            svg.text(_LEFT, top + 22, f"{question.id}  {one_line(question.text, 60)}", 'font-weight="600"')
        )
        parts.append(svg.text(_RIGHT, top + 22, standing, f'text-anchor="end" fill="{_PLAIN}"'))
        top += 34
        nodes = graph.under(question.id)
        for node in _nodes_to_draw(graph, nodes):
            box, height = _box(node, top)
            parts.append(box)
            middles[node.id] = top + height / 2
            top += height + _GAP
        if len(nodes) > _MOST_NODES:
            parts.append(
                svg.text(_LEFT, top + 12, f"and {len(nodes) - _MOST_NODES:,} more", f'fill="{_PLAIN}"')
            )
            top += _LINE + _GAP
        top += _GAP
    if len(questions) > _MOST_QUESTIONS:
        parts.append(svg.text(_LEFT, top + 14, f"and {len(questions) - _MOST_QUESTIONS:,} more questions"))
        top += 2 * _LINE
    drawn = (edge for edge in graph.edges.values() if edge.src in middles and edge.dst in middles)
    parts += [_arc(edge, middles[edge.src], middles[edge.dst]) for edge in drawn]
    ink = 'font-family="system-ui, sans-serif" font-size="13" fill="currentColor"'
    return svg.drawing("The claim graph", _WIDTH, top + 2, parts, ink)


def _nodes_to_draw(graph: Graph, nodes: Sequence[Node]) -> list[Node]:
    """Choose the nodes to draw, in their own order, preferring decisions and contradictions."""

    def rank(node: Node) -> tuple[bool, int]:
        return node.type != "decision", -sum(edge.type == "contradicts" for edge in graph.touching(node.id))

    kept = {node.id for node in sorted(nodes, key=rank)[:_MOST_NODES]}
    return [node for node in nodes if node.id in kept]


def _box(node: Node, top: float) -> tuple[str, float]:
    lines = textwrap.wrap(one_line(node.text, 400), _CHARS, max_lines=3, placeholder=" …")
    by = "human" if node.created_by in PEOPLE else node.created_by
    kind = node.type if node.type != "claim" else node.origin if node.origin == "adversarial" else ""
    label = [one_line(f"{node.id} · {by}", 15), *filter(None, [kind])]
    height = _LINE * max(len(lines), len(label)) + 2 * _PADDING
    border = _BORDERS.get(node.type, "var(--line, #ccc)")
    base = top + _PADDING + 12
    whole = f"{node.id} ({node.type}, {node.confidence:.2f}): {one_line(node.text, 600)}"
    struck = "" if node.live else f'text-decoration="line-through" fill="{_PLAIN}"'
    parts = [
        f"<title>{svg.escaped(whole)}</title>",
        f'<rect x="{_LEFT}" y="{top:g}" width="{_RIGHT - _LEFT}" height="{height}" rx="5" '
        f'fill="var(--card, none)" stroke="{border}" stroke-width="{2 if node.type in _BORDERS else 1}"/>',
        *(
            svg.text(_LEFT + 8, base + n * _LINE, words, f'font-size="11" fill="{_PLAIN}"')
            for n, words in enumerate(label)
        ),
        *(svg.text(_LEFT + 104, base + n * _LINE, words, struck) for n, words in enumerate(lines)),
    ]
    return f"<g>{''.join(parts)}</g>", height


def _arc(edge: Edge, start: float, end: float) -> str:
    clash = edge.type == "contradicts"
    x, side, colour = (_RIGHT, 1, _CLASH) if clash else (_LEFT, -1, _PLAIN)
    # An edge leaves below a node's middle and arrives above it, so that the two can be told apart.
    start, end = start + 4, end - 4
    bulge = x + side * min(135, 26 + abs(end - start) / 3)
    dashes = f' stroke-dasharray="{_DASHES[edge.origin]}"' if clash and edge.origin in _DASHES else ""
    return (
        f"<g><title>{svg.escaped(f'{edge.src} {edge.type} {edge.dst} ({edge.origin})')}</title>"
        f'<path d="M{x} {start:g}C{bulge:g} {start:g} {bulge:g} {end:g} {x + 6 * side} {end:g}" fill="none" '
        f'stroke="{colour}" stroke-width="{1.8 if clash else 1.2}"{dashes}/>'
        f'<path d="M{x} {end:g}l{8 * side} -4v8z" fill="{colour}"/></g>'
    )
