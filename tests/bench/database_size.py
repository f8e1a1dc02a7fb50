"""How much the database grows with each exchange, with a long source and with a longer one."""

import asyncio
import tempfile
from itertools import count
from pathlib import Path
from random import Random

from bench.rows import Row
from bench.sessions import DEFAULTS
from naysay.store.database import Database
from support.arguments import argue
from support.seats import Seats
from support.sessions import run, session_spec

EXCHANGES, REPLY_CHARS = 40, 3000
SOURCES = (100_000, 1_000_000)


def prose(seed, chars):
    """Paragraphs of made-up words, which never repeat."""
    vocabulary = Random(0)
    words = ["".join(vocabulary.choices("etaoinshrdlcum", k=vocabulary.randint(2, 9))) for _ in range(3000)]
    random = Random(seed)
    return ".\n\n".join(" ".join(random.choices(words, k=80)) for _ in range(chars // 400 + 1))[:chars]


def bytes_an_exchange(source_chars):
    """The file's growth in a whole session, over its exchanges, less the one copy of the source."""
    calls = count()

    def respond(asked):
        asked.ordinal = next(calls)
        return f"{prose(asked.ordinal, REPLY_CHARS)}\n\n{argue(asked)}"

    with tempfile.TemporaryDirectory() as folder:
        source, path = Path(folder) / "source.txt", Path(folder) / "bench.db"
        source.write_text(prose("source", source_chars))
        Database(path).close()
        empty = path.stat().st_size
        with Database(path) as database:
            spec = session_spec(seats=3, sources=[str(source)], max_exchanges=EXCHANGES, **DEFAULTS)
            state = asyncio.run(run(database, spec, Seats(respond, count_turns=False), "approve"))
        assert state.exchange >= EXCHANGES and state.settings.second_reader and state.toolbox.tools
        return (path.stat().st_size - empty - source_chars) / state.exchange


def measure():
    small, large = (bytes_an_exchange(chars) / 1000 for chars in SOURCES)
    return [
        Row(
            "Database bytes an exchange: 3 KB replies, a 100 KB source",
            "",
            f"{small:.1f} KB",
            small,
            40,
            unit=" KB",
        ),
        Row(
            "The same with a 1 MB source",
            "100 KB",
            f"{large:.1f} KB against {small:.1f} KB",
            large / small,
            1.1,
        ),
    ]
