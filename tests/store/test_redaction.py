"""Nothing of a withheld source or note leaves in any export, and nothing else is lost."""

import asyncio
import gzip
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from naysay.analysis.reports import exports
from naysay.analysis.reports.as_json import session_json
from naysay.analysis.reports.report import protocol_of
from naysay.checks import sandbox
from naysay.session import events as e
from naysay.session.parts import Message, Part
from naysay.session.values import CheckResult, Choice, Position, Prompt, Source
from naysay.store.copies import CopyFinder
from naysay.store.database import Database
from naysay.store.import_export import import_recording, read_recordings
from naysay.store.recording import recording_of
from naysay.store.redaction import GAP, holdings, withhold
from naysay.store.search import search
from support.arguments import argue, claim, prose
from support.logs import Log
from support.panels import HUB_SEAT, first_then, panel_spec, panellists, resolve_all
from support.seats import say
from support.sessions import run, session_spec

GOLDEN = Path(__file__).with_name("golden")
CELL = 'import csv\ncell = list(csv.reader(open("data.csv")))[2][0]\n'
USES = [
    "print(float(cell))",
    "print(cell, len(cell) > 0)",
    "print(cell, len(cell) < 0)",
    "print('x' * 70 + cell + ' 99')",
    "print((cell + '<source>\\n') * 2000, len(cell) > 0)",
    "print(cell)\nprint(len(cell) > 0)",
    "raise SystemExit(cell)",
    "assert not cell, {cell: 1}",
]


def every_export(recording, folder):
    protocol = protocol_of(recording.state)
    written = {"json": json.dumps(session_json(recording.state), ensure_ascii=False).encode()}
    for format in ("jsonl", "db", "html", "md", "csv", *(protocol.exports if protocol else ())):
        exports.save(recording, format, folder / f"out.{format}")
        written[f"out.{format}"] = (folder / f"out.{format}").read_bytes()
    return written


def holding(text, recording, folder):
    return [name for name, data in every_export(recording, folder).items() if text.encode() in data]


def debate(source, codes):
    def respond(asked):
        if asked.role != "PRIMARY":
            return argue(asked)
        claims = [
            claim(f"Group {n} has a mean of 4.", stakes="high", code=code) for n, code in enumerate(codes)
        ]
        return say(prose(asked), claims=claims)

    return session_spec(sources=[source], max_exchanges=5), respond


def review(source, codes):
    draft = Path(source).with_name("draft.md")
    draft.write_text("The treatment caused the fall in every group.")
    codes = [*codes, CELL + USES[5]]

    def respond(asked):
        records = {
            "docket": {"claims": [{"text": draft.read_text(), "quotation": draft.read_text()}]},
            "baseline": {
                "baselines": [{"claim": "C1", "prediction": "It regresses.", "code": c} for c in codes]
            },
        }
        checks = [{"claim": "C1", "kind": "code", "body": codes[0]}] if asked.role == "CHALLENGER" else []
        return say(prose(asked), **records.get(asked.phase, {"checks": checks}))

    files = {"subject": [str(draft)], "sources": [source]}
    return session_spec(question="", audits=["baseline"], max_exchanges=4, **files), respond


def panel(source, codes):
    answer = f"```python\n{CELL}```\nFINAL: 4"
    tests = [{"kind": "code", "body": f"{code.removeprefix(CELL)}\nassert not cell, cell"} for code in codes]
    hub = first_then(say(checks=tests), resolve_all)
    respond = panellists(draft=answer, assemble=answer, correct=answer, hub=hub)
    return panel_spec(seats=3, hub=HUB_SEAT, sources=[source]), respond


@pytest.mark.skipif(not sandbox.available(), reason="needs bubblewrap")
@pytest.mark.parametrize("play", [debate, review, panel])
@settings(derandomize=True, max_examples=4, deadline=None, database=None)
@given(
    marker=st.text("qzjxQZ", min_size=7, max_size=40) | st.text("Ωжщ語", min_size=4, max_size=12),
    uses=st.lists(st.sampled_from(USES), min_size=2, max_size=2, unique=True),
)
def test_a_marker_that_checks_print_or_crash_on_is_in_no_export(tmp_path_factory, play, marker, uses):
    folder = tmp_path_factory.mktemp("marker")
    (folder / "data.csv").write_text(f"value,group\n3,a\n{marker},b\n5,c\n", "utf-8")
    spec, respond = play(str(folder / "data.csv"), [CELL + use for use in uses])
    with Database(folder / "library.db") as database, Database(folder / "theirs.db") as theirs:
        state = asyncio.run(run(database, spec, respond, "approve"))
        assert any(marker in check.result.output + check.result.detail for check in state.checks.values())
        copy = withhold(recording_of(database, state.id), ["sources"])
        assert holding(marker[:7], copy, folder) == []
        import_recording(theirs, *read_recordings(folder / "out.db"))
        assert search(theirs, marker[:4]) == []
    for name, fields in {
        "turns": ("text", "record"),
        "claims": ("text", "fate"),
        "checks": ("body", "outcome"),
    }.items():
        ours, kept = (
            [[getattr(x, f) for f in fields] for x in getattr(s, name).values()] for s in (state, copy.state)
        )
        assert ours == kept


def checked_log(database, result, kind="code"):
    source = Source("data.csv", "value\nsecret\n", "hash", notes=("Dropped the row 'secret'.",))
    return Log(database).commit(
        e.SourceAttached(source=source),
        e.CheckRequested(id="K1", kind=kind, body="print(cell)", against="", by="A"),
        e.CheckEnded(id="K1", result=result),
    )


@pytest.mark.parametrize(
    ("detail", "output"),
    [
        ("The code did not finish: ValueError: could not convert string to float: 'secret'", ""),
        ("The tests did not pass: assert cell == 1 failed: secret", "Traceback\nAssertionError: secret"),
        ("The code's last line of output has no figure, True or False.", "secret"),
        ("Printed “True”", "  first\tsecret\n\n  second\nTrue"),
    ],
)
def test_what_a_check_took_leaves_no_field_that_repeats_it(database, tmp_path, detail, output):
    repeated = f"K1 gave: {' '.join(output.split())}; {detail}"
    log = checked_log(database, CheckResult("failed", detail, output=output))
    log.turn("I will not repeat it.", prompt=f"Consider this. {repeated} Go on.")
    log.commit(
        e.EscalationRaised(
            id="E1",
            trigger="check",
            exchange=1,
            hard=True,
            title=repeated,
            positions=(Position("A", "It is 4", detail),),
        ),
        e.FactRecorded(shelf="plugin", key="k", value={"deep": [{"printed": output}]}),
        e.UnknownEvent(kind="from_the_future", version=1, data=json.dumps({"said": repeated})),
        e.ResultRecorded(result={"grounds": repeated, "printed": output}),
    ).close()
    whole = recording_of(database, "s1")
    assert {"out.jsonl", "out.db", "json"} <= set(holding("secret", whole, tmp_path))
    copy = withhold(whole, ["sources"])
    assert holding("secret", copy, tmp_path) == []
    assert copy.state.turns["T1"].prompt.user.startswith("Consider this. K1 gave:")
    assert copy.state.checks["K1"].outcome == "failed"


def test_a_prompts_parts_are_withheld_by_their_origin(database):
    log = checked_log(database, CheckResult("passed", "Printed “4”", output="4"))
    log.commit(
        e.CheckRequested(id="K2", kind="arithmetic", body="2+3", against="", by="A"),
        e.CheckEnded(id="K2", result=CheckResult("passed", "2+3 = 5")),
    )
    parts = [
        Part("source", "any words", "data.csv", before="<", after=">"),
        Part("check", "reworded", "K1"),
        Part("tool_result", "rows"),
        Part("image", data="AAAA"),
        Part("check", "2+3 = 5", "K2"),
        Part("earlier", "I saw Printed “4”", "T0"),
        Part("note", "Slow down.", "N1"),
    ]
    prompt = Prompt(messages=[Message("user", tuple(parts))])
    log.commit(e.TurnRequested(id="T1", seat="A", role="", phase="", origin="organic", prompt=prompt)).close()
    kept = withhold(recording_of(database, "s1"), ["sources"]).state.turns["T1"].prompt.parts
    assert [part.sent + part.data for part in kept[:4]] == [f"<{GAP}>", GAP, GAP, GAP]
    assert kept[4:] == parts[4:]


def test_a_seats_own_words_stay_and_the_export_warns_of_them(database):
    said = "One row reads secret, which is no number."
    log = checked_log(database, CheckResult("passed", "Printed “secret, which is no number”")).turn(said)
    log.commit(
        e.ClaimMade(id="C1", seat="A", text=said, origin="organic"), e.ResultRecorded(result={"claim": said})
    )
    log.close()
    state = withhold(recording_of(database, "s1"), ["sources"]).state
    assert (state.turns["T1"].text, state.claims["C1"].text, state.result["claim"]) == (said,) * 3
    assert "Replies may still quote" in holdings(state)


@pytest.mark.parametrize("already_withheld", [False, True])
def test_a_format_1_recording_loses_what_its_checks_printed(tmp_path, already_withheld):
    text = gzip.decompress((GOLDEN / "format-1-review.jsonl.gz").read_bytes()).decode()
    if already_withheld:
        header, *_, last = map(json.loads, text.splitlines())
        mark = last | {"seq": last["seq"] + 1, "kind": "withheld", "v": 1, "data": {"what": "sources"}}
        text = "\n".join(
            [json.dumps(header | {"events": mark["seq"]}), *text.splitlines()[1:], json.dumps(mark)]
        )
    (tmp_path / "old.jsonl").write_text(text, "utf-8")
    (whole,) = read_recordings(tmp_path / "old.jsonl")
    figure = whole.state.checks["K1"].result.output.split()[0]
    assert len(figure) > 8
    assert any(figure in challenge.evidence for challenge in whole.state.challenges.values())
    assert any(figure in turn.prompt.text for turn in whole.state.turns.values())
    copy = withhold(whole, ["sources"])
    assert holding(figure, copy, tmp_path) == []
    assert holding(whole.state.sources["junctions.csv"].text.splitlines()[3], copy, tmp_path) == []
    assert copy.state.withheld == ("sources",)


@pytest.mark.parametrize("what", [["sources"], ["notes"], ["sources", "notes"]])
def test_sources_and_notes_are_withheld_apart(database, tmp_path, what):
    source = Source("data.csv", "SOURCE,1\n", "hash", digest="SOURCE sample")
    log = Log(database).commit(e.SourceAttached(source=source), e.NoteAdded(id="N1", text="NOTE"))
    log.turn(
        "Fine.", prompt='Q\n<source name="data.csv">\nSOURCE,1\n</source>\n<note to="all">NOTE</note> Go.'
    )
    log.commit(
        e.CheckRequested(id="K1", kind="code", body="print(data)", against="", by="A"),
        e.CheckEnded(id="K1", result=CheckResult("passed", "It ran.", output="SOURCE,1")),
        e.EscalationRaised(id="E1", trigger="lapse", exchange=1, hard=True, title="Lapse"),
        e.EscalationDecided(ids=("E1",), choice=Choice("dismiss"), by="human", note="NOTE of a decision"),
        e.ResultRecorded(result={"decisions": ["dismissed: NOTE of a decision"]}),
    ).close()
    copy = withhold(recording_of(database, "s1"), what)
    written = every_export(copy, tmp_path)
    for name in ("out.jsonl", "out.db"):
        assert (b"SOURCE" in written[name], b"NOTE" in written[name]) == (
            "sources" not in what,
            "notes" not in what,
        )
        assert b"Replies may still quote" in written[name]
    prompt = copy.state.turns["T1"].prompt.user
    assert (prompt.count(GAP), prompt[:2], prompt[-3:]) == (len(what), "Q\n", "Go.")
    assert holdings(log.state) == "This export holds 1 source (data.csv) and holds 2 notes by the moderator."
    assert database.load("s1") == log.state


@pytest.mark.parametrize(
    ("original", "text", "expected"),
    [
        ("alpha\n  beta gamma", "It said alpha beta gamma.", "It said _."),
        ("0123456789abcdefghij", "Cut: 0123456789ab… and …9abcdefghij!", "Cut: _… and …_!"),
        ("25", "25 of C25, 250, 0.25 and 25.5 is 25.", "_ of C25, 250, 0.25 and 25.5 is _."),
        ("a long original", "Nothing alike.", "Nothing alike."),
    ],
)
def test_copies_are_found_when_cut_or_spaced_differently(original, text, expected):
    assert CopyFinder([original]).replace(text, "_") == expected


@pytest.mark.parametrize("output", ["An adversarial review, still open.", "open", "A"])
def test_a_source_that_uses_a_protocols_own_word_leaves_its_facts_whole(database, output):
    fact = {"origin": "adversarial", "how": "adversarial", "status": "open", "seat": "A"}
    log = checked_log(database, CheckResult("ran", "It ran.", output=output))
    log.commit(e.FactRecorded(shelf="nodes", key="C1", value=fact)).close()
    assert withhold(recording_of(database, "s1"), ["sources"]).state.shelves["nodes"]["C1"].value == fact
