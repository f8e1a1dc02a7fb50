"""Two rounds of tools, with parallel and invalid calls, and a follow-up for the record."""

from support.arguments import agree
from support.seats import seat, use
from support.tools import SEARCH, spec_with_table


def spec(folder):
    return spec_with_table(folder, seats=[seat("one"), seat("two", record="followup")], max_exchanges=2)


def respond(asked):
    if not asked.tools or len(asked.results) > 2:
        return agree(asked)
    if asked.results:
        return use(("read_source", {"name": "crashes.csv", "rows": "2"}))
    return use(SEARCH, ("guess", {}), text="Let me look.")
