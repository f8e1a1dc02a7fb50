from naysay.analysis.reports import exports
from naysay.store.annotations import annotations_of
from naysay.store.database import Database
from naysay.store.recording import recording_of
from support.browsing import answer, replaying
from support.screen import SMALL, WIDE


def held(database, id):
    return [(a.kind, a.target, a.author, a.summary) for a in annotations_of(database, id)]


async def test_a_turn_is_bookmarked_tagged_and_commented_on_and_the_log_stays_as_it_was(database, state):
    log, turn = database.read(state.id), state.challenges["X1"].turn
    async with replaying(database, state.id, SMALL) as ui:
        await ui.press("x", "b", "#")
        await answer(ui, f"Tag turn {turn}", "#sharp, baseline")
        await ui.press("c")
        await answer(ui, "Signed reader", "A [real] objection.")
        assert held(database, state.id) == [
            ("bookmark", turn, "reader", ""),
            ("tag", turn, "reader", "sharp"),
            ("tag", turn, "reader", "baseline"),
            ("comment", turn, "reader", "A [real] objection."),
        ]
        await ui.press("b", "home", "a")
        await ui.see("A [real] objection.")
        await ui.press("d", "enter")
        await ui.until(lambda: len(held(database, state.id)) == 2)
        await ui.press("enter")
        assert ui.state.turns[turn].ok and "★" in ui.text
    assert database.read(state.id) == log


async def test_what_if_shows_a_ruling_and_a_threshold_beside_the_record(database, state):
    def row(name):
        rest = next(line for line in ui.lines if name in line).partition(name)[2]
        return rest.partition("│")[0].strip(" ▐").split()

    async with replaying(database, state.id, WIDE) as ui:
        await ui.press("x", "w")
        await ui.see("Nothing yet, so the two are the same.")
        await ui.press("u")
        await answer(ui, "Rule on which challenge?")
        await answer(ui, "Your ruling on X1")
        await answer(ui, "Rule that X1 is not substantive", "It restates the question.")
        await ui.see("ruling on X1 by reader: not substantive")
        assert row("Challenges here") == [f"{ui.state.health.cf:.2f}", "0.00", "differs"]
        await ui.press("s")
        await answer(ui, "another value", "lapse_after")
        await answer(ui, "was 3 in the session", "0")
        await ui.see("What if: ")
        await ui.press("backspace", "9", "9", "enter")
        await ui.see("lapse_after is 99, not 3")
        assert row("First lapse")[-2:] == ["none", "differs"]
        assert ui.state.challenges["X1"].substantive


async def test_a_file_is_taken_into_the_library_to_be_annotated_and_is_left_alone(database, state, tmp_path):
    file, path = tmp_path / "theirs.jsonl", tmp_path / "mine" / "naysay.db"
    exports.save(recording_of(database, state.id), "jsonl", file)
    before = file.read_bytes()
    with Database(path, create=False) as empty:
        async with replaying(empty, file) as ui:
            await ui.press("right", "b", "escape")
            assert not path.exists()
            await ui.press("b")
            await answer(ui, "Add this recording to your library?")
            await ui.see("Saved the bookmark on T1 by reader")
    with Database(path) as mine:
        assert held(mine, state.id) == [("bookmark", "T1", "reader", "")]
    assert file.read_bytes() == before
