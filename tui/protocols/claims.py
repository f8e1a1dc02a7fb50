"""The claim graph's view: its questions, most contested first, each of which unfolds into its nodes."""

from typing import ClassVar

from rich.text import Text

from naysay.commands import Act
from naysay.documents.model import Block, Bullets, Fields, Heading, Paragraph
from naysay.protocols.claims.actions import GraphAction
from naysay.protocols.claims.graph import PEOPLE, Graph, Node
from naysay.protocols.claims.human_actions import RELATIONS, offers
from naysay.protocols.claims.persistence import graph_of
from naysay.protocols.claims.questions import open_questions
from naysay.protocols.claims.report import ranked
from naysay.session.state import State
from naysay.session.state.claim_account import label
from naysay.session.values import Choice
from naysay.text import count_of
from naysay.tui.feed import Feed
from naysay.tui.framework.actions import Action, handles
from naysay.tui.framework.canvas import LinkClicked
from naysay.tui.framework.row_list import Row
from naysay.tui.framework.text_view import Page
from naysay.tui.labels import brief, brief_statement, dotted, seat_style
from naysay.tui.views.list_detail import ListDetailView

# Ids for rows that are not nodes. A node's id never starts with a space.
_QUEUED, _LOOSE = " queued ", " loose"
# A question opens into its newest nodes, and a detail lists its first edges.
_NODES_SHOWN, _EDGES_SHOWN = 300, 40

_FOLD = Action("claims.fold", "enter right left", "open", "Open or close the question")
_TURN = Action("claims.turn", "t", "turn", "Go to the turn that made the claim")
_CLAIM = Action("claims.claim", "c", "claim", "Add a claim of your own to the question", live=True)
_EDGE = Action("claims.edge", "e", "edge", "Add an edge from the selected node", live=True)
_DECIDE = Action("claims.decide", "d", "decide", "Decide the question yourself", live=True)
_RESOLVE = Action("claims.resolve", "r", "resolve", "Have a seat propose a decision", live=True)
_ADMIT = Action("claims.admit", "a", "admit", "Let the waiting question into the graph", live=True)


class GraphView(ListDetailView):
    TITLE = "Claim graph"
    ACTIONS: ClassVar[tuple[Action, ...]] = (_FOLD, _ADMIT, _CLAIM, _EDGE, _DECIDE, _RESOLVE, _TURN)

    def __init__(self, feed: Feed) -> None:
        super().__init__(feed)
        self._opened = {question.id for question, _ in ranked(feed.state)[:1]}
        self._drawn: tuple[object, list[Row]] = (None, [])

    def rows(self, state: State) -> list[Row]:
        graph = graph_of(state)
        still_open = {question.id for question in open_questions(state, graph)}
        basis = (graph, still_open, set(self._opened))
        if self._drawn[0] != basis:
            self._drawn = basis, self._graph_rows(state, graph, still_open)
        waiting = [
            Row(
                _QUEUED + each.id,
                Text(f"○ {each.id} {brief_statement(each.text)}", "muted"),
                Text("in the queue", "muted"),
            )
            for each in state.queued
        ]
        return [*self._drawn[1], *waiting]

    def _graph_rows(self, state: State, graph: Graph, still_open: set[str]) -> list[Row]:
        rows = []
        for question, contention in ranked(state):
            closed = Text("decided", "good") if question.status == "resolved" else Text("closed", "muted")
            heat = Text(f"contention {contention:.2f}", "warning" if contention else "muted")
            claims = Text(count_of(len(graph.claims_under(question.id)), "claim"), "muted")
            aside = dotted(claims, heat if question.id in still_open else closed)
            rows += self._group(
                question.id, f"{question.id} {question.text}", aside, graph, graph.under(question.id)
            )
        if loose := graph.under(None):
            rows += self._group(_LOOSE, "Linked to no question", None, graph, loose)
        return rows

    def _group(self, id: str, title: str, aside: Text | None, graph: Graph, nodes: list[Node]) -> list[Row]:
        opened = id in self._opened
        head = Row(
            id, Text.assemble(("− " if opened else "+ ", "key"), (brief_statement(title), "bold")), aside
        )
        return [head, *(_node_row(graph, node) for node in nodes[-_NODES_SHOWN:] if opened)]

    def detail(self, state: State, id: str) -> Page:
        graph = graph_of(state)
        if queued := state.questions.get(id.removeprefix(_QUEUED)) if id.startswith(_QUEUED) else None:
            return [
                Paragraph(queued.text, strong=True),
                f"Asked by {queued.asker}. It is not in the graph yet.",
            ]
        return _described(state, graph, graph.nodes[id]) if id in graph.nodes else []

    def actions(self) -> list[Action]:
        state, node, question = self.feed.state, self._node, self._question
        offered = {offer.choice.action for offer in offers(state)}
        waiting = (self.selected or "").startswith(_QUEUED)
        fits = {
            _FOLD.id: not waiting,
            _ADMIT.id: waiting and GraphAction.ADMIT in offered,
            _CLAIM.id: question and GraphAction.CLAIM in offered,
            _EDGE.id: node and node.live and GraphAction.LINK in offered,
            _DECIDE.id: question and GraphAction.DECIDE in offered,
            _RESOLVE.id: question and question.status == "open" and GraphAction.RESOLVE in offered,
            _TURN.id: node and node.id in state.claims and state.claims[node.id].turn,
        }
        return [action for action in super().actions() if fits.get(action.id, True)]

    @property
    def _node(self) -> Node | None:
        return graph_of(self.feed.state).nodes.get(self.selected or "")

    @property
    def _question(self) -> Node | None:
        graph = graph_of(self.feed.state)
        return graph.nodes.get(graph.home.get(self.selected or "", ""))

    def _act(self, action: GraphAction, text: str, question: str | None = None) -> None:
        self.feed.submit(Act(Choice(action, claim=question, text=text)))

    @handles("claims.fold")
    def action_fold(self) -> None:
        group = self._question.id if self._question else _LOOSE
        self._opened ^= {group}
        self._select = group
        self.show(self.feed.state)

    @handles("claims.turn")
    def action_turn(self) -> None:
        self.host.post_message(LinkClicked("turn", self.feed.state.claims[self.selected or ""].turn or ""))
        self.close()

    @handles("claims.claim")
    async def action_claim(self) -> None:
        await self._write(GraphAction.CLAIM, "Your claim on", "")

    @handles("claims.decide")
    async def action_decide(self) -> None:
        await self._write(
            GraphAction.DECIDE, "Your decision on", "Name the claims that it rests on by id, such as C3."
        )

    async def _write(self, action: GraphAction, title: str, hint: str) -> None:
        if question := self._question:
            self._opened.add(question.id)
            await self.ask.text(
                f"{title} {brief(question.id)}",
                about=f"{brief_statement(question.text, 300)}\n\n{hint}".strip(),
                accept=lambda text: self._act(action, text, question.id),
            )

    @handles("claims.edge")
    async def action_edge(self) -> None:
        if (source := self._node) is None:
            return
        name, about = brief(source.id), brief_statement(source.text, 300)
        relations = [(each, each.replace("_", " ")) for each in RELATIONS]
        if (relation := await self.ask.choice(f"{name}…", relations, about=about)) is None:
            return
        graph = graph_of(self.feed.state)
        others = [
            node
            for node in reversed(graph.nodes.values())
            if node.live
            and node.id != source.id
            and (
                relation in ("refines", "depends_on") or (node.type == "question") == (relation == "answers")
            )
        ]
        others.sort(key=lambda node: graph.home.get(node.id) != graph.home.get(source.id))
        options = [(node.id, f"{node.id} {node.text}") for node in others[:_NODES_SHOWN]]
        if not options:
            self.host.show_message("The graph has nothing else for that edge to point at yet.")
        elif target := await self.ask.choice(f"{name} {relation.replace('_', ' ')}…", options, about=about):
            self._act(GraphAction.LINK, f"{source.id} {relation} {target}")

    @handles("claims.resolve")
    def action_resolve(self) -> None:
        if question := self._question:
            self._act(GraphAction.RESOLVE, question.id)
            self.host.show_message(
                f"A seat will propose a decision on {brief(question.id)} at the next step."
            )

    @handles("claims.admit")
    def action_admit(self) -> None:
        self._act(GraphAction.ADMIT, (self.selected or "").removeprefix(_QUEUED))


def _author(node: Node) -> str:
    return "you" if node.created_by in PEOPLE else brief(node.created_by, 16)


def _node_row(graph: Graph, node: Node) -> Row:
    rivals = [edge.other(node.id) for edge in graph.touching(node.id) if edge.type == "contradicts"]
    shown = brief(" ".join(rivals[:2]), 24) + (f" +{len(rivals) - 2}" if len(rivals) > 2 else "")
    aside = dotted(
        Text(f"▲ {shown}", "warning") if rivals else None,
        None if node.live else Text("superseded", "muted"),
        Text(node.type, "good" if node.type == "decision" else "muted") if node.type != "claim" else None,
        Text(node.origin, "caution") if node.origin in ("adversarial", "audit") else None,
        Text(_author(node), seat_style(node.created_by) if len(node.created_by) == 1 else "muted"),
    )
    return Row(
        node.id,
        Text.assemble("  ", (brief_statement(f"{node.id} {node.text}"), "" if node.live else "muted")),
        aside,
    )


def _described(state: State, graph: Graph, node: Node) -> Page:
    claim = state.claims.get(node.id)
    facts = [
        ("By", f"{_author(node)}, {node.origin}" if node.origin != "human" else "you"),
        ("Confidence", f"{node.confidence:.2f}" if node.type != "question" else ""),
        (
            "Standing",
            f"superseded by {node.superseded_by}" if node.superseded_by else label(claim) if claim else "",
        ),
        ("Tags", ", ".join(node.domain_tags)),
    ]
    page: list[Block] = [Paragraph(node.text, strong=True), Fields([fact for fact in facts if fact[1]])]
    if node.type == "question":
        decision = graph.decision_on(node.id)
        return page + ([Heading(f"Decision {decision.id}", 3), Paragraph(decision.text)] if decision else [])
    edges = sorted(graph.touching(node.id), key=lambda edge: edge.type != "contradicts")[:_EDGES_SHOWN]
    told = [
        f"{edge.src} {edge.type.replace('_', ' ')} {edge.dst} ({edge.origin}). "
        f"{edge.other(node.id)}: {brief_statement(graph.nodes[edge.other(node.id)].text, 300)}"
        for edge in edges
    ]
    return page + ([Bullets(told)] if told else [])
