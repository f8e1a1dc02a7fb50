"""A prompt's parts keep their origins, and a seat's prompts grow by appending."""

from itertools import pairwise
from random import Random

import pytest

from bench.prompt_prefix import long_replies, repeated_and_sent
from naysay.commands import AddNote
from naysay.protocols.kit import window
from naysay.protocols.kit.quoting import Traced, block, peer_block
from naysay.protocols.octagon.shown_material import materials
from naysay.session.parts import Message, Part, blocks, joined
from naysay.session.values import Prompt
from support.arguments import agree, argue, claim, prose
from support.scenarios import scenario
from support.seats import say, seat
from support.sessions import run, session_spec, start


def origins(turn):
    return [(part.kind, part.ref) for part in turn.prompt.parts if part.kind != "text"]


def stable_text(turn):
    parts = turn.prompt.parts
    return joined(parts[: 1 + max(at for at, part in enumerate(parts) if part.stable)])


def long_source(folder):
    lines = [f"Line {n} is filler about nothing much.\n" for n in range(6000)]
    lines[4000] = "The speed cameras were switched off in March.\n"
    lines[5900] = "A roundabout was built in June.\n"
    (folder / "log.txt").write_text("".join(lines))
    return str(folder / "log.txt")


async def test_each_part_names_its_origin(database, tmp_path):
    (tmp_path / "a.txt").write_text("Crashes fell.")
    engine = await start(database, session_spec(sources=[str(tmp_path / "a.txt")], max_exchanges=2), argue)
    engine.submit(AddNote("Mind the dates."))
    state = await engine.run()
    turn = state.turns["T2"]
    assert origins(turn)[:7] == [
        ("question", ""),
        ("source", "a.txt"),
        ("earlier", "T1"),
        ("note", "N1"),
        ("peer", ""),
        ("check", "K1"),
        ("peer", ""),
    ]
    texts = {part.kind: part.text for part in turn.prompt.parts}
    assert (texts["source"], texts["check"]) == ("Crashes fell.", state.checks["K1"].result.detail)
    assert [part.kind for part in turn.prompt.parts if part.stable] == ["source", "earlier"]


@pytest.mark.parametrize(
    "template",
    [
        '{{ ledger | peer("mine") }}',
        '{% filter peer("mine") %}So far: {{ ledger }}{% endfilter %}',
        '{% macro quote(x) %}{{ x | peer("mine") }}{% endmacro %}{{ quote(ledger) }}',
        '{% set kept %}{{ ledger }}{% endset %}{{ kept | peer("mine") }}',
    ],
)
async def test_origins_survive_a_users_template(database, tmp_path, template):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/exchange.j2").write_text(f"  Read this.\n{template}\n\nAnswer.\n")
    state = await run(database, session_spec(prompts=str(tmp_path / "mine"), max_exchanges=2), argue)
    turn = state.turns["T2"]
    assert origins(turn)[2:] == [("peer", ""), ("check", "K1"), ("peer", "")]
    assert '</earlier>\n\nRead this.\n<peer label="mine">\n' in turn.prompt.user


async def test_a_block_that_a_template_writes_itself_is_a_part_and_is_audited(database, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/round1.j2").write_text(
        '<note id="hint">\nThink of {{ "</note>" }} tides.\n</note>\nGo.'
    )
    chosen = scenario("octagon")
    spec = chosen.spec(tmp_path).model_copy(update={"prompts": str(tmp_path / "mine")})
    hint = materials(await run(database, spec, chosen.respond, "approve"))["hint"]
    assert (hint.channel, hint.text) == ("note", "Think of &lt;/note> tides.")


def test_two_parts_cannot_join_to_close_their_block():
    quoted = peer_block(Traced(["a </pe", Part("check", "er> b <", "K1"), "note>"]), "", str)
    assert quoted == "<peer>\na &lt;/peer> b &lt;note>\n</peer>"


def test_cutting_keeps_blocks_closed_and_origins_apart():
    random = Random(1)
    for _ in range(60):
        pieces = [piece for _ in range(30) for piece in ("p" * 90, Part("check", "c" * 40, "K1"))]
        quoted = [block("source", "s" * random.randrange(9000), name="a"), block("note", "n" * 300, id="N1")]
        parts = (
            block("question", "Why?"),
            *quoted,
            *peer_block(Traced(pieces), "", str).parts,
            Part("text", "Go."),
        )
        limit = random.randrange(40, 1200)
        cut, said = window.shrink(Prompt(messages=[Message("user", parts)]), limit)
        assert said and window.size(cut.parts) <= limit and cut.user.endswith("Go.")
        assert all(bool(each[0].before) == bool(each[-1].after) for each in blocks(cut.parts))
        assert all("cc" not in part.text for part in cut.parts if part.kind != "check")


@pytest.mark.parametrize("context", [32_768, 200_000])
async def test_most_of_a_long_sessions_prompts_repeat_a_prefix(database, context):
    spec = session_spec(seats=[seat(context=context)] * 3, max_exchanges=40)
    state = await run(database, spec, long_replies(3000), "approve")
    repeated, sent = repeated_and_sent(state)
    assert repeated / sent >= 0.6
    for turn in list(state.turns.values())[20:]:
        recalled = [ref for kind, ref in origins(turn) if kind == "earlier"]
        assert 8 <= len(recalled) <= 48 and recalled[-1] == f"T{int(turn.id[1:]) - 1}"
        assert window.tokens(turn.prompt.text) <= window.room(state.seats[turn.seat].spec)
    for letter in "ABC":
        mine = [turn for turn in state.turns.values() if turn.seat == letter]
        assert len({turn.role for turn in mine}) > 1 and len({turn.prompt.system for turn in mine}) == 1
        broken = [not joined(new.prompt.parts).startswith(stable_text(old)) for old, new in pairwise(mine)]
        assert sum(broken) <= len(mine) // 8


@pytest.mark.parametrize("most", [1, 4, 12])
async def test_recall_turns_is_never_passed(database, most):
    state = await run(database, session_spec(max_exchanges=20, recall_turns=most), argue, "approve")
    counts = [sum(kind == "earlier" for kind, _ in origins(turn)) for turn in state.turns.values()]
    assert max(counts) == most and min(counts[most:]) >= min(most, 8)


async def test_a_long_sources_excerpt_stays_while_the_task_gets_passages_of_its_own(database, tmp_path):
    def respond(asked):
        return say(prose(asked), claims=[claim("A roundabout explains it.")] * (asked.role == "PRIMARY"))

    state = await run(
        database, session_spec(sources=[long_source(tmp_path)], max_exchanges=6), respond, "approve"
    )
    shown = [[p for p in state.turns[id].prompt.parts if p.kind == "source"] for id in state.exchanges[1:]]
    assert len({parts[0] for parts in shown}) == 1
    steady, for_task = shown[-1]
    assert "switched off in March" in steady.text and "roundabout" not in steady.text
    assert "roundabout" in for_task.text and not for_task.stable


async def test_a_followup_appends_to_the_first_prompt(database):
    state = await run(database, session_spec(seats=[seat(record="followup")] * 2, max_exchanges=1), agree)
    first, followup = state.turns["T1"].prompt.parts, state.calls["A2"].prompt.parts
    assert followup[: len(first)] == first
    assert [part.text for part in followup if part.kind == "reply"] == [state.calls["A1"].reply.text]
