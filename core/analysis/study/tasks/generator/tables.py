"""Questions about a made-up table of field readings. A higher level has more rows."""

from collections import Counter
from fractions import Fraction
from random import Random
from statistics import median
from typing import NamedTuple

from naysay.analysis.study.tasks.generator.keys import TaskFields, number, string

_SITES = ("Ash", "Birch", "Cedar", "Elm")
_ROWS = {1: 8, 2: 24, 3: 60}


class DataRow(NamedTuple):
    day: int
    site: str
    traps: int
    moths: int
    valid: bool


def _table(draw: Random, level: int) -> tuple[str, list[DataRow]]:
    """The table as text, and its valid rows."""
    rows = [
        DataRow(
            day,
            draw.choice(_SITES[: level + 1]),
            draw.randint(1, 9),
            draw.randint(0, 40 * level),
            draw.random() < 0.8,
        )
        for day in draw.sample(range(1, 100), _ROWS[level])
    ]
    lines = [f"{row.day},{row.site},{row.traps},{row.moths},{'yes' if row.valid else 'no'}" for row in rows]
    head = "A survey counted moths. Ignore every row whose valid is no.\n\nday,site,traps,moths,valid"
    return "\n".join([head, *lines, "", ""]), [row for row in rows if row.valid]


def filtered_total(draw: Random, level: int) -> TaskFields:
    (table, rows), site, traps = _table(draw, level), draw.choice(_SITES[: level + 1]), draw.randint(2, 5)
    counts = [row.moths for row in rows if row.site == site and row.traps >= traps]
    question = f"How many moths were counted at {site} on days with {traps} or more traps?"
    return number(table + question, sum(counts)) if len(counts) > 1 else {}


def best_site(draw: Random, level: int) -> TaskFields:
    table, rows = _table(draw, level)
    moths, traps = Counter[str](), Counter[str]()
    for row in rows:
        moths[row.site] += row.moths
        traps[row.site] += row.traps
    ranked = sorted(((Fraction(moths[site], traps[site]), site) for site in traps), reverse=True)
    question = "Which site has the most moths per trap, taking its total of moths over its total of traps?"
    return string(table + question, ranked[0][1]) if len(ranked) > 1 and ranked[0][0] > ranked[1][0] else {}


def middle_count(draw: Random, level: int) -> TaskFields:
    (table, rows), since = _table(draw, level), draw.randint(10, 50)
    counts = [Fraction(row.moths) for row in rows if row.day > since]
    question = f"What is the median number of moths over the days after day {since}?"
    return number(table + question, median(counts), 2) if len(counts) > 2 else {}


def share(draw: Random, level: int) -> TaskFields:
    (table, rows), site = _table(draw, level), draw.choice(_SITES[: level + 1])
    own, everywhere = sum(row.moths for row in rows if row.site == site), sum(row.moths for row in rows)
    question = f"What percentage of all the moths was counted at {site}?"
    return number(table + question, Fraction(100 * own, everywhere), 2) if 0 < own < everywhere else {}


def threshold_day(draw: Random, level: int) -> TaskFields:
    table, rows = _table(draw, level)
    goal, total = sum(row.moths for row in rows) * draw.randint(40, 80) // 100, 0
    for row in sorted(rows):
        total += row.moths
        if total > goal > 0:
            return number(
                f"{table}In order of day, on which day does the running total of moths pass {goal}?", row.day
            )
    return {}


MAKERS = (filtered_total, best_site, middle_count, share, threshold_day)
