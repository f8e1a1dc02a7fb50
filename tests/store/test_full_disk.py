import errno
import sqlite3
import tempfile

import pytest

from naysay.errors import StoreError
from naysay.store import writer
from support.arguments import argue
from support.seats import Seats
from support.sessions import resume, run, session_spec


async def test_a_reply_that_arrives_as_the_disk_fills_is_not_bought_again(database, monkeypatch):
    full, reserves, temporary, transaction = [], [], tempfile.TemporaryFile, writer.transaction

    def reserve(**options):
        reserves.append(temporary(**options))
        return reserves[-1]

    def only_with_room(connection):
        if full and not reserves[-1].closed:
            raise sqlite3.OperationalError("database or disk is full")
        return transaction(connection)

    def respond(asked):
        full.extend([True] if asked.seat == "B" else [])
        return argue(asked)

    monkeypatch.setattr(tempfile, "TemporaryFile", reserve)
    monkeypatch.setattr(writer, "transaction", only_with_room)
    with pytest.raises(StoreError, match="full"):
        await run(database, session_spec(max_exchanges=4), respond)
    parked = database.load(database.resolve("last"))
    assert (parked.status, parked.calls["A2"].reply.ending) == ("parked", "stop")
    full.clear()
    seats = Seats(argue)
    state = await resume(database, parked.id, seats)
    assert (state.status, "".join(asked.seat for asked in seats.asked)) == ("finished", "ABA")


async def test_nothing_is_bought_on_a_disk_that_is_already_full(database, monkeypatch):
    def no_room(**options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", no_room)
    seats = Seats(argue)
    with pytest.raises(StoreError, match="disk is full"):
        await run(database, session_spec(), seats)
    assert seats.asked == []
