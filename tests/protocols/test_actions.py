from naysay.commands import AddNote, Decide
from naysay.protocols.a2acw.actions import A2ACWAction
from naysay.protocols.claims.actions import GraphAction
from naysay.protocols.kit import Choice, CommonAction
from naysay.protocols.octagon.actions import OctagonAction
from naysay.protocols.panel.actions import PanelAction
from support.arguments import agree
from support.sessions import run, session_spec, submit


def test_a_typed_choice_is_the_same_as_one_written_with_a_string():
    typed, written = Choice(CommonAction.RAISE_BUDGET, amount=2), Choice("raise", amount=2)
    assert (typed, repr(typed)) == (written, repr(written))


def test_no_protocol_takes_a_name_that_the_engine_would_carry_out_itself():
    assert not {*A2ACWAction, *GraphAction, *OctagonAction, *PanelAction} & set(CommonAction)


async def test_a_typed_decision_is_stored_as_its_string(database):
    parked = await run(database, session_spec(), agree)
    submit(database, parked.id, AddNote("Look again."), Decide(Choice(CommonAction.ROTATE)))
    assert [tuple(row) for row in database.query("SELECT decision FROM escalations")] == [("rotate",)]
    assert [note.text for note in database.load(parked.id).notes.values()] == ["Look again."]
