import pytest

from naysay.commands import Decide
from naysay.errors import UsageError
from naysay.session.values import Choice
from support.octagon import assembly, octagon_spec
from support.sessions import run, submit

DRAFT = "The replies agree on little. " * 3800


@pytest.mark.parametrize(
    "choice",
    [Choice("approve"), Choice("edit", text=f"{DRAFT} One more tension."), Choice("edit", text="Short.")],
    ids=["as it is", "edited", "replaced"],
)
async def test_a_draft_past_the_typing_limit_parks_and_a_person_can_approve_it(database, choice):
    state = await run(database, octagon_spec(2), assembly(synthesis=DRAFT), on_escalation="approve")
    (waiting,) = state.waiting_on
    assert (waiting.trigger, "110,199 characters" in waiting.detail) == ("synthesis", True)
    with pytest.raises(UsageError, match="past the limit"):
        submit(database, state.id, Decide(Choice("edit", text=DRAFT * 2)))
    assert not submit(database, state.id, Decide(choice)).waiting_on
