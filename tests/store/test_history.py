import tracemalloc

from naysay.session import events as e
from naysay.session.state import apply, fold
from naysay.session.values import GaugeReading
from naysay.store import history as histories
from naysay.store.history import History
from support.logs import Log


def varied(turns):
    log = Log()
    for n in range(1, turns + 1):
        log.turn(f"Reply number {n}.", seat="AB"[n % 2], chunks=3).commit(
            e.ClaimMade(id=f"C{n}", seat="A", text=f"Claim {n}", origin="organic", turn=f"T{n}"),
            e.ClaimRevised(id=f"C{(n + 1) // 2}", by="A", wording=f"Wording {n}"),
            e.FactRecorded(shelf=f"shelf{n % 2}", key=str(n % 3), value={"n": n}),
            e.HealthMeasured(reading=GaugeReading(exchange=n, cch=1 / n)),
        )
    return log.log


def test_the_state_at_every_point_is_the_fold_up_to_it(monkeypatch):
    monkeypatch.setattr(histories, "CHECKPOINT_EVENTS", 7)
    log = varied(8)
    history = History("s1", log[:30])
    history.extend(log[30:])
    for seq in reversed(range(len(log) + 1)):
        state, expected = history.state_at(seq), fold("s1", log[:seq])
        assert state == expected
        assert list(state.claims) == list(expected.claims)


def test_playing_on_from_a_state_leaves_the_history_alone(monkeypatch):
    monkeypatch.setattr(histories, "CHECKPOINT_EVENTS", 7)
    log = varied(4)
    history = History("s1", log)
    state = history.state_at(14)
    for logged in log[14:]:
        apply(state, logged)
    assert state == history.state
    assert history.state_at(14) == fold("s1", log[:14])


def test_a_point_out_of_range_is_the_nearest_end():
    history = History("s1", varied(1))
    assert history.state_at(-5).seq == 0
    assert history.state_at(10**9) == history.state
    assert [history.commit_end(seq) for seq in (0, 1, 4, 10**9)] == [0, 4, 4, history.last_seq]


def test_memory_grows_in_step_with_the_log(monkeypatch):
    monkeypatch.setattr(histories, "CHECKPOINT_EVENTS", 20)

    def held(log):
        tracemalloc.start()
        history = History("s1", log)
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return size / history.last_seq

    assert held(varied(300)) < 1.2 * held(varied(60))
