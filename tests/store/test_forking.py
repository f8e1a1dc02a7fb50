import pytest

from naysay.errors import UsageError
from naysay.session import events as e
from naysay.session.values import Choice
from naysay.store.forking import fork
from naysay.store.recording import recording_of
from naysay.store.redaction import withhold
from support.logs import Log


@pytest.fixture
def parent(database):
    log = Log(database, study="trial").turn("One.")
    log.commit(e.EscalationRaised(id="E1", trigger="lapse", exchange=1, hard=True, title="Lapse"))
    log.commit(e.EscalationDecided(ids=("E1",), choice=Choice("dismiss"), by="human"))
    log.turn("Two.", chunks=2).commit(e.EndOrdered(reason="limit")).commit(
        e.ResultRecorded(result={})
    ).close()
    return recording_of(database, "s1")


def test_a_fork_at_any_event_is_parked_with_nothing_open(database, parent):
    for seq in range(1, parent.history.last_seq + 1):
        state = database.load(fork(database, parent, seq))
        assert (state.status, state.busy, state.ending, state.start.study) == ("parked", False, None, None)
        assert state.forked.seq <= parent.history.commit_end(seq)
        assert state.turns == parent.history.state_at(state.forked.seq).turns
        assert state.elapsed < 5
    assert database.read("s1") == parent.history.log


def test_a_fork_at_an_escalation_waits_for_another_decision(database, parent):
    id = fork(database, parent, parent.state.escalations["E1"].seq)
    assert database.load(id).blocking == ("E1",)
    assert database.resolve("last") == id


def test_a_fork_inside_a_turn_starts_before_it(database, parent):
    assert list(database.load(fork(database, parent, parent.state.turns["T2"].seq + 2)).turns) == ["T1"]


def test_what_cannot_be_forked_says_why(database, parent):
    with pytest.raises(UsageError, match="choose from 1 to 26"):
        fork(database, parent, 999)
    with pytest.raises(UsageError, match="without its notes"):
        fork(database, withhold(parent, ["notes"]), 4)
