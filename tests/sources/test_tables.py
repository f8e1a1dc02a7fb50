import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from naysay.errors import UsageError
from naysay.sources.tables import read_table

COLUMNS = ["site", "year", "rate"]
ROWS = [["Elm, north", "2019", "1.5"], ["Oak", "2020", ""]]


@pytest.mark.parametrize(
    "text",
    [
        'site,year,rate\n"Elm, north",2019,1.5\nOak,2020,\n',
        'site, year, rate\n"Elm, north", 2019, 1.5 \nOak, 2020',
        "site\tyear\trate\nElm, north\t2019\t1.5\nOak\t2020\t\n",
        "site;year;rate\nElm, north;2019;1,5\nOak;2020;\n",
        "sep=|\nsite|year|rate\nElm, north|2019|1.5\nOak|2020|\n",
        'Crashes,,\n,,\nsite,year,rate,\n\n"Elm, north",2019,1.5,\n,,,\nOak,2020,,\n\n',
        'Crashes by site\nExported:,today\nsite,year,rate\n"Elm, north",2019,1.5\nOak,2020,\n',
        '```csv\nsite,year,rate\n"Elm, north",2019,1.5\nOak,2020,\n```\n',
        '# made up, all of it\nsite,year,rate\n"Elm, north",2019,1.5\nOak,2020,\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    table = read_table(text, "t.csv")
    assert (table.columns, table.rows) == (COLUMNS, ROWS)


def test_rows_keep_their_lines():
    assert read_table('sep=,\nTitle\na,b\n1,"x\ny"\n\n2,z\n', "t.csv").lines == [4, 7]


@pytest.mark.parametrize(
    ("text", "columns", "first"),
    [
        ("question\nWhy; or how?\nWhen?\nWho?\n", ["question"], ["Why; or how?"]),
        (",a\n0,1\n1,2\n", ["", "a"], ["0", "1"]),
        ("a;b\nx;1,234\n", ["a", "b"], ["x", "1,234"]),
        ("a;b\nx;1.234,5\n", ["a", "b"], ["x", "1234.5"]),
        ("a\tb\tc\n\t\t3\n1\t2\t3\n", ["a", "b", "c"], ["", "", "3"]),
    ],
)
def test_nothing_is_guessed_away(text, columns, first):
    table = read_table(text, "t.csv")
    assert (table.columns, table.rows[0]) == (columns, first)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a,b\n1,2\n1,2\n3,4,5\n", "t.csv, line 4: this row has 3 cells, and the header has 2"),
        ("a,b\n1,2,3\n4,5,6\n", "t.csv, line 2: this row has 3 cells"),
        ('a,b\n1,"2\n3,4\n', "t.csv, line 2: a quotation mark"),
        (",,\n", "t.csv is empty"),
    ],
)
def test_a_broken_table_is_refused_at_its_line(text, says):
    with pytest.raises(UsageError, match=says):
        read_table(text, "t.csv")


CELLS = st.text('ab,;|"\n é', max_size=6).map(lambda cell: f"x{cell}x")


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=6), st.sampled_from(",;\t|"))
def test_what_a_spreadsheet_writes_comes_back(rows, separator):
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator="\n").writerows([COLUMNS, *rows])
    assert read_table(out.getvalue(), "t.csv").rows == rows
