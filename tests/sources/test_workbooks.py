import pandas
import pytest

from naysay.config.models import ReadOptions
from naysay.errors import UsageError
from naysay.sources import place_of, read_source, read_sources
from support.office import ods_of, stata_of, xlsx_of

RIDERS = [["site", "n"], ["Köln", 3], ["Bonn, Nord", 0.123456789012]]


@pytest.mark.parametrize(("name", "write"), [("b.xlsx", xlsx_of), ("b.ods", ods_of)])
def test_each_sheet_is_a_table_at_full_precision(saved, name, write):
    first, second = read_sources(saved(name, write({"riders": RIDERS, "blank": [], "a/b": [["x"], [1.2]]})))
    assert (first.name, second.name) == (f"{name}.riders.csv", f"{name}.a_b.csv")
    assert first.text == 'site,n\nKöln,3\n"Bonn, Nord",0.123456789012\n'
    assert first.notes == ("Left out the workbook's sheets with no values: “blank”.",)
    assert (second.form, second.text, second.notes) == ("table", "x\n1.2\n", ())


def test_a_title_and_blank_rows_are_noted_and_rows_keep_their_numbers(saved):
    rows = [
        [],
        [None, "Riders by site"],
        [],
        [None, "site", "n"],
        [None, "two\nlines", 1],
        [],
        [None, "b", 2],
    ]
    source = read_source(saved("b.xlsx", xlsx_of({"S": rows})))
    assert source.text == "site,n\ntwo lines,1\nb,2\n"
    assert place_of(source, source.text.index("b,2")) == "b.xlsx, sheet “S”, row 7"
    assert "The header is on row 4" in source.notes[0] and "Riders by site" in source.notes[0]


@pytest.mark.parametrize(
    ("cell", "read", "note"),
    [
        ("<c><f>1+1</f><v>7</v></c>", "7", ""),
        ("<c><f>1+1</f></c>", "", "no stored value are empty: B3"),
        ("<c><f>1+1</f><v></v></c>", "", "no stored value are empty: B3"),
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!", "Errors were kept as text: B3"),
        ('<c t="b"><v>1</v></c>', "TRUE", ""),
        ("3,5", '"3,5"', "“3,5” in B3"),
        ("1.200", "1.200", "“1.200” in B3"),
        ("007", "007", ""),
        (1.234, "1.234", ""),
    ],
)
def test_a_cell_gives_its_stored_value_or_a_note(saved, cell, read, note):
    source = read_source(saved("b.xlsx", xlsx_of({"S": [["k", "v"], ["a", 1], ["b", cell]]})))
    assert source.text == f"k,v\na,1\nb,{read}\n"
    assert note in " ".join(source.notes) if note else not source.notes


def test_options_apply_to_a_sheet_and_leave_its_true_numbers_alone(saved):
    path = saved("b.xlsx", xlsx_of({"S": [["x", "y"], ["k", "v"], ["a", "3,5"], ["b", 1.234]]}))
    assert read_source(path, options=ReadOptions(decimal=",", header_row=2)).text == "k,v\na,3.5\nb,1.234\n"


def test_no_row_is_dropped_for_being_hidden_wide_or_above_the_header(saved):
    rows = [["a", 1], ["b", 2], ["k", "v"], ["c", 3, None, "check this"]]
    source = read_source(saved("b.xlsx", xlsx_of({"S": rows}, hidden=["S"])))
    assert source.text == "a,1,,\nb,2,,\nk,v,,\nc,3,,check this\n"
    assert "hidden" in source.notes[0] and "header_row" in source.notes[1]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        (
            "b.xlsx",
            xlsx_of({"S": '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'}),
            "reaches XFD1048576",
        ),
        ("b.ods", ods_of({"S": [[1]]}, repeated=16000), "past the limit"),
        ("b.ods", ods_of({"S": [[1]]}, manifest="<manifest:encryption-data/>"), "encrypted"),
        ("b.xlsx", xlsx_of({"S": []}), "no values"),
        ("b.xlsx", b"site,n\n", "damaged or is not a workbook"),
        ("b.dta", b"site,n\n", "damaged or is not a Stata file"),
    ],
    ids=["far cell", "repeats", "encrypted", "empty", "not a workbook", "not Stata"],
)
def test_a_bad_file_is_refused_with_its_cause(saved, name, data, cause):
    with pytest.raises(UsageError, match=cause):
        read_sources(saved(name, data))


def test_a_stata_file_keeps_codes_labels_dates_and_missing_values(saved):
    table = {
        "arm": [1, 2, 9],
        "n": [3, None, 5],
        "share": pandas.Series([0.1, 0.25, 1.5], dtype="float32"),
        "day": pandas.to_datetime(["2020-01-02"] * 3),
        "site": ["Köln", "", "b"],
    }
    labels = {"value_labels": {"arm": {1: "control", 2: "treated"}}, "variable_labels": {"n": "Riders a day"}}
    source = read_source(saved("s.dta", stata_of(table, convert_dates={"day": "td"}, **labels)))
    assert source.name == "s.dta.csv"
    assert source.text.splitlines() == [
        "arm,n,share,day,site,arm_label",
        "1,3,0.1,2020-01-02,Köln,control",
        "2,,0.25,2020-01-02,,treated",
        "9,5,1.5,2020-01-02,b,",
    ]
    assert "arm_label" in source.notes[0] and "Riders a day" in source.notes[1]
    assert place_of(source, source.text.index("treated")) == "s.dta, row 2"


def test_stata_s_lettered_missing_values_are_noted(saved):
    # In a column of bytes, 102 is the code for .a.
    data = stata_of({"n": pandas.Series([7, 99], dtype="int8")}).replace(b"<data>\x07\x63", b"<data>\x07\x66")
    source = read_source(saved("s.dta", data))
    assert source.text == 'n\n7\n""\n' and ".a to .z" in source.notes[0]


def test_a_csv_row_is_cited_by_its_line_in_the_file(saved):
    source = read_source(saved("t.csv", "Riders by site\n\nsite,n\na,1\n\nb,2\n"))
    assert place_of(source, source.text.index("b,2")) == "t.csv, line 6"
