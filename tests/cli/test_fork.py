import asyncio
import json

import pytest

from naysay.errors import UsageError
from naysay.store import library
from support.commands import naysay
from support.seats import Seats, say, seat
from support.sessions import resume, run, session_spec


def agree(asked):
    return say("I agree.")


@pytest.fixture
def parent(database):
    seats = [seat("first"), seat("second", persona="A statistician.")]
    spec = session_spec(seats=seats, max_exchanges=6, nudge_after=2, lapse_after=4)
    return asyncio.run(run(database, spec, agree, on_escalation="approve"))


def test_a_fork_goes_on_with_another_seat_note_and_settings(database, parent):
    changes = ["--seat", "b=compat/third", "--note", "Think again.", "--set", "weights.evr=0.5"]
    forked = naysay("fork", "last", "--at", parent.turns["T3"].seq, *changes, "--max-exchanges", 4, "--json")
    shown = json.loads(forked.stdout)
    assert (shown["status"], shown["forked"]["parent"], len(shown["turns"])) == ("parked", parent.id, 2)
    assert shown["settings"]["weights"] == parent.table["weights"] | {"evr": 0.5}
    seats = Seats(agree)
    assert asyncio.run(resume(database, shown["id"], seats)).exchange == 4
    assert {asked.model for asked in seats.asked} == {"first", "third"}
    assert all("Think again." in asked.prompt for asked in seats.asked)
    assert all("A statistician." in asked.prompt for asked in seats.asked if asked.seat == "B")
    assert database.load(parent.id) == parent


def test_a_fork_at_an_escalation_takes_another_decision(database, parent):
    id = naysay("fork", parent.id, "--at", parent.last_escalation("lapse").seq).stdout.strip()
    assert f"naysay decide {id} dismiss" in naysay("show", id).stdout
    naysay("decide", id, "dismiss")
    assert database.load(id).last_escalation("lapse").choice.action == "dismiss"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--set windw=3", "Did you mean 'window'"),
        ("--set window=soon", "window"),
        ("--set window", "give a value"),
        ("--seat Z=local/tiny", "no seat 'Z'"),
        ("--seat olama/x", "ollama"),
        ("--seat local/tiny --seat local/tiny --seat local/tiny", "cannot add"),
        ("--budget nan", "budget"),
        ("--at 0", "no event 0"),
    ],
)
def test_a_mistaken_fork_leaves_nothing_behind(database, parent, flags, message):
    with pytest.raises(UsageError, match=message):
        naysay("fork", "last", "--at", 20, *flags.split())
    assert len(library.sessions(database)) == 1


def test_the_sample_forks_and_the_methods_say_so_and_name_only_who_sat():
    assert naysay("fork", "sample", "--at", 20, "--seat", "C=script/demo").exit_code == 0
    methods = naysay("export", "last").stdout.partition("## Methods")[2]
    assert "It is a fork of session" in methods
    assert "Seat C was script/demo" in methods
