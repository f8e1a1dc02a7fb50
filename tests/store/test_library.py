import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from naysay.errors import UsageError
from naysay.session import events as e
from naysay.store import library
from naysay.store.annotations import Annotation, annotate, annotations_of, remove_annotation, rulings_of
from naysay.store.database import Database
from naysay.store.search import search
from support.logs import Log


def test_the_list_shows_true_statuses_and_hides_study_runs(database):
    Log(database, "died").close(status=None)
    live = Log(database, "live")
    live.writer.flush().result()
    Log(database, "done").turn("No.").close()
    Log(database, "run", study="trial").close()
    listed = library.sessions(database)
    assert [(entry.id, entry.status) for entry in listed] == [
        ("done", "finished"),
        ("live", "running"),
        ("died", "interrupted"),
    ]
    assert (listed[0].seats, listed[0].cost_usd, listed[1].exchanges) == (("ash", "birch"), 0.01, 0)
    assert [entry.id for entry in library.sessions(database, unfinished_first=True)] == [
        "live",
        "died",
        "done",
    ]
    assert len(library.sessions(database, study_runs=True)) == 4
    assert library.runs_by_study(database) == {"trial": 1}


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("what's", ["T1"]),
        ("FOO-BAR", ["T1"]),
        ("what’s foo‑bar", ["T1"]),
        ("isn't well-known", ["T2"]),
        ("camera mean", ["T1"]),
        ('"to the mean"', ["T1"]),
        ('"mean the"', []),
        ("平均", ["T2"]),
        ("均への回", ["T2"]),
        ("ÉCOLE привет", ["T3"]),
        ("50%", ["T3"]),
        ("%", ["T3"]),
        ("NOT", ["T3"]),
        ("camera école", []),
        ("", []),
    ],
)
def test_search_finds_passages_with_every_term(database, text, turns):
    log = Log(database).turn("What's the foo-bar? Cameras regress to\nthe mean.")
    log.turn("それは平均への回帰です, isn’t well‑known").turn("L'école, ПРИВЕТ: not 50%").close()
    assert [hit.id for hit in search(database, text)] == turns


def test_any_text_can_be_searched_for_and_is_found(tmp_path):
    with Database(tmp_path / "any.db") as database:
        log = Log(database)

        @given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\x00"), max_size=12))
        @example('a" OR "b* NEAR(c) ^d:')
        def check(text):
            log.turn(text).writer.flush().result()
            found = [hit.id for hit in search(database, text, limit=1000)]
            assert (f"T{len(log.state.turns)}" in found) == bool(text.replace('"', "").split()) or '"' in text

        check()
        assert search(database, "\x00zqzq\ud800") == []


def test_a_hit_says_where_it_is_and_marks_its_terms(database):
    Log(database).turn("filler " * 40 + "a Needle here").commit(e.NoteAdded(id="N1", text="needle")).close()
    note, turn = search(database, "needle")
    assert (note.kind, note.seat, turn.kind, turn.seat, turn.seq) == ("note", "human", "turn", "A", 6)
    assert [turn.snippet[start:end] for start, end in turn.spans] == ["Needle"]
    assert turn.snippet.startswith("…filler")


def test_delete_leaves_none_of_the_text_in_any_file(database):
    secret = "xylographically"
    Log(database, "kept").turn("Ordinary words.").close()
    doomed = Log(database, "doomed", question=f"Is it {secret} so?")
    for _ in range(5):
        doomed.turn(f"{secret} " * 900, prompt=secret, chunks=9).writer.flush().result()
    doomed.commit(e.ClaimMade(id="C1", seat="A", text=secret, origin="organic")).close()
    annotate(database, "doomed", Annotation(kind="comment", seq=1, text=secret))
    with database.transaction() as connection:
        connection.execute("CREATE TABLE extras (session, words)")
        connection.execute("INSERT INTO extras VALUES ('doomed', ?)", [secret])

    def on_disk():
        return b"".join(file.read_bytes() for file in database.path.parent.iterdir() if file.is_file())

    assert secret.encode() in on_disk()
    library.delete(database, "doomed")
    assert not any(part in on_disk() for part in (b"xyl", b"ylo", b"doomed"))
    assert [hit.session for hit in search(database, "ordinary")] == ["kept"]
    assert database.load("kept").turns["T1"].text == "Ordinary words."


def test_nothing_is_deleted_while_one_of_the_sessions_is_driven(database):
    Log(database, "done").close()
    Log(database, "live").writer.flush().result()
    with pytest.raises(UsageError, match="being run elsewhere"):
        library.delete(database, "done", "live")
    assert len(library.sessions(database)) == 2


def test_annotations_sit_beside_the_record(database):
    log = Log(database).turn("No.").close()
    tag = Annotation(kind="tag", target="T1", seq=6, author="reader", text="terse")
    annotate(database, "s1", tag)
    annotate(database, "s1", tag)
    assert annotations_of(database, "s1") == [tag]
    assert [hit.kind for hit in search(database, "terse")] == ["annotation"]
    assert database.read("s1") == log.log
    remove_annotation(database, "s1", tag)
    assert annotations_of(database, "s1") == search(database, "terse") == []


def test_an_author_has_one_ruling_on_a_challenge_and_the_latest_is_in_force(database):
    Log(database).close()
    for at, (author, substantive) in enumerate([("first", True), ("second", True), ("first", False)]):
        ruling = Annotation(kind="ruling", target="X1", seq=1, author=author, substantive=substantive, at=at)
        annotate(database, "s1", ruling)
    held = annotations_of(database, "s1")
    assert len(held) == 2
    assert rulings_of(held) == {"X1": ruling}
