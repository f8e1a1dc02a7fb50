"""Tables that other readers get wrong in silence. Each is read right, with a note, or refused at its line."""

import pytest

from naysay.config.models import ReadOptions
from naysay.errors import UsageError
from naysay.sources.tables import TableReader, read_table


def read(text, **options):
    reader = TableReader(text, "t.csv", ReadOptions(**options))
    return reader.as_csv()[0], " ".join(reader.notes)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("day,riders\n1,501\n2,602\n3,1,2,3\n4,1,2,3\n5,1,2,3\n6,1,2,3\n", 4),
        ("day,riders\n1,501\n2,602\nday,a,b,c\n4,1,2,3\n5,1,2,3\n6,1,2,3\n", 4),
        ("name;city\nAnn;Rome\nBo;Oslo\nid;a;b;c\n1;2;3;4\n2;3;4;5\n3;4;5;6\n", 4),
        ("a\tb\n1\t2\n\nx\ty\tz\tw\n1\t2\t3\t4\n5\t6\t7\t8\n", 4),
        ("tags\nred\nred;blue\nblue;green\nred;green\n", 3),
        ("total\n12\nsite,n\nElm,1\nOak,2\n", 3),
        ("free text\nlate;cold;wet\nwet;late;full\n", 2),
        ('"main habitat"\n"alpha","wet"\n"beta","dry"\n', 2),
        ("name,value\na,1,5\nb,2,25\n", 2),
    ],
)
def test_narrow_rows_that_hold_data_are_never_taken_for_titles(text, line):
    with pytest.raises(UsageError, match=f"t.csv, line {line}: .*header_row"):
        read(text)


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ('"abundance"\n"alpha",12\n"beta",8\n"gamma",6\n', "row_name,abundance\nalpha,12\nbeta,8\ngamma,6\n"),
        ('"first year"\n"wolf",2019\n"fox",2020\n', "row_name,first year\nwolf,2019\nfox,2020\n"),
        ("mean depth\nalpha\t1.5\nbeta\t8\n", "row_name,mean depth\nalpha,1.5\nbeta,8\n"),
        ('"n"\n"1";4\n"2";5\n', "row_name,n\n1,4\n2,5\n"),
        ('"a"\t"b"\n"r1"\t1\t2\n"r2"\t3\t4\n', "row_name,a,b\nr1,1,2\nr2,3,4\n"),
        ('"a" "b c"\n"1" 1.5 "x y"\n"2" NA "z"\n', "row_name,a,b c\n1,1.5,x y\n2,NA,z\n"),
        ('"a","b"\n"1","x","y"\n"2","z","w"\n', "row_name,a,b\n1,x,y\n2,z,w\n"),
        ("mpg,cyl\nMazda,21.5,6\nFiat,32.4,4\n", "row_name,mpg,cyl\nMazda,21.5,6\nFiat,32.4,4\n"),
    ],
)
def test_the_row_names_that_r_writes_become_a_column(text, table):
    found, notes = read(text)
    assert found == table and "row names" in notes


@pytest.mark.parametrize(
    "text",
    [
        "remark\nsmooth\nlate; cold\nwet; late\nslow; full\n",
        "your remark\nlate, cold\nwet, late\nvery smooth\n",
        "note\nok\nfine\ngood\nlate; cold; wet\n",
    ],
)
def test_one_column_keeps_its_punctuation(text):
    table = read_table(text, "t.csv")
    assert [table.columns, *table.rows] == [[line] for line in text.splitlines()]


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        (
            "group,baseline,,followup,\n,mean,sd,mean,sd",
            "group,baseline mean,baseline sd,followup mean,followup sd",
        ),
        ("A trial,,,,\n,men,,women,\narm,n,age,n,age", "arm,men n,men age,women n,women age"),
        ("site,dose,,,\n,low,mid,high,top", "site,dose low,dose mid,dose high,dose top"),
    ],
)
def test_two_header_rows_are_joined(header, columns):
    found, notes = read(f"{header}\nA,1,2,3,4\nB,5,6,7,8\n")
    assert found == f"{columns}\nA,1,2,3,4\nB,5,6,7,8\n" and "joined" in notes


@pytest.mark.parametrize(
    ("text", "table"),
    [
        ("Wert\n1,5\n2,25\n", "Wert\n1.5\n2.25\n"),
        ("Preis in Euro\n1.200,5\n3\n2,25\n", "Preis in Euro\n1200.5\n3\n2.25\n"),
        ("route,\nNorth,1200\nSouth,950\n", None),
        ("route name,,\nNorth,1200,3\nSouth,950,4\n", None),
        ("route,\nNorth,fast\nSouth,slow\n", None),
        (",riders\nNorth,1200\nSouth,950\n", None),
        ("id,note\n1,\n2,\n3,late\n", None),
    ],
)
def test_a_header_with_one_name_stays(text, table):
    assert read(text)[0] == (table or text)


@pytest.mark.parametrize(
    "above",
    [
        "Ferry survey\n",
        "Survey,,\n,,\n",
        "# by hand\n# in May\n",
        "Ferries, by route\n",
        "Survey\nMay 2024\n\n",
    ],
)
@pytest.mark.parametrize("table", ["route,day,n\nNorth,Mon,1\nSouth,Tue,2\n", "a,b,c\nx,y,z\nu,v,w\n"])
def test_a_title_is_left_out_and_quoted(above, table):
    found, notes = read(above + table)
    assert found == table and above.partition("\n")[0].strip(",") in notes


@pytest.mark.parametrize(
    ("text", "table"),
    [
        (
            "route;passengers;delay\nNorth;1.200;3,5\nSouth;950;12,25\nEast;13.100;0,75\n",
            "route,passengers,delay\nNorth,1200,3.5\nSouth,950,12.25\nEast,13100,0.75\n",
        ),
        ("a\tb\tc\n1,250\t2 000\t0,5\nk.A.\t7\t1\n", "a,b,c\n1.250,2000,0.5\nk.A.,7,1\n"),
        ("a;b\n1.200.000;x\n4.500;y\n", "a,b\n1200000,x\n4500,y\n"),
        ("a;b\n" + "1.200;1\n" * 1500 + "5;0,5\n", "a,b\n" + "1200,1\n" * 1500 + "5,0.5\n"),
    ],
    ids=["german", "french", "millions", "late"],
)
def test_one_number_format_holds_for_the_whole_table(text, table):
    found, notes = read(text)
    assert found == table and "decimal marks" in notes


def test_a_number_between_two_formats_is_refused_until_one_is_set():
    text = "a;b;c\n1,5;2.5;7\n2,5;3.5;1.200\n"
    with pytest.raises(UsageError, match=r"“1.200” on line 3 may be thousands or decimals"):
        read(text)
    assert read(text, decimal=",")[0] == "a,b,c\n1.5,2.5,7\n2.5,3.5,1200\n"


@pytest.mark.parametrize("separator", ";\t|")
def test_choices_that_look_like_decimals_are_noted_and_can_be_kept(separator):
    text = "id;chosen\n1;1,2\n2;3\n3;2,4\n".replace(";", separator)
    assert "“chosen”, commas were read as decimal" in read(text)[1] and 'decimal = "."' in read(text)[1]
    assert read(text, decimal=".")[0] == 'id,chosen\n1,"1,2"\n2,3\n3,"2,4"\n'


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a;b\nx;1.200\ny;950\n", "“1.200” on line 2"),
        ('a,b\nx,"3,5"\n', "left as typed, such as “3,5” on line 2"),
        ("id;chosen\n1;1,2\n2;1,2,3\n", "left as typed"),
        ("1,5\n2,6\n", "Line 1 was read as the header"),
        ("mass,length\nkg,cm\n1,2\n3,4\n", "Line 2 looks like a second header"),
        ("site,n\nElm,1\nOak,2\nTotal,3\n", "Line 4, “Total”"),
        ("a,b,c\nx,y,z\nu,v\n", "too few cells were filled with empty ones: line 3"),
        ('a,b\n"Hi" he said,2\n', "kept as text: line 2"),
        ("a\nx\n\ny\n", "Blank rows were left out: line 3"),
        ("last, first;age\nDoe, Jo;3\n", "would split the rows as evenly"),
        ('a,b,c\n1,"big,5\n2,x,6\n3,12",7\n', "Lines 2 to 4 were read as one row"),
    ],
)
def test_a_second_plausible_reading_is_noted(text, says):
    assert says in read(text)[1]


def test_a_clean_table_has_no_notes():
    assert read('site,2019,rate\n"Elm, north",12,1.5\nOak,,0.125\n')[1] == ""


@pytest.mark.parametrize(
    "text",
    [
        'id\titem\tn\n1\t"big pipe\t5\n2\tvalve\t6\n3\t12"\t7\n4\tcap\t8\n',
        'id\titem\n1\t"big pipe\n2\tvalve\n3\tcap\n',
        'id\titem\tn\n1\t"So," she said\t5\n2\t"open\t6\n3\ta 12" pipe\t7\n',
        'item\tn\n"big\t5\n3"\t7\n',
    ],
)
def test_a_stray_quotation_mark_joins_no_rows_of_a_tsv(text):
    table = read_table(text, "t.tsv")
    assert [table.columns, *table.rows] == [line.split("\t") for line in text.splitlines()]


def test_a_spreadsheets_quoting_still_holds_in_a_tsv():
    text = 'id\tcode\n1\t"def f():\n\treturn ""x"""\n2\t"a\nb"\n'
    assert read_table(text, "t.tsv").rows == [["1", 'def f():\n\treturn "x"'], ["2", "a\nb"]]


def test_a_quotation_that_another_row_closes_is_refused():
    with pytest.raises(UsageError, match="line 2: a quotation mark"):
        read('a,b\n1,"open\n2,"shut"\n')


@pytest.mark.parametrize(
    ("text", "options", "table"),
    [
        ('n,120\nby,"me\na,b,c\n1,2,3\n', {"header_row": 3}, "a,b,c\n1,2,3\n"),
        ("1,5\n2,6\n", {"header_row": 0}, "column_1,column_2\n1,5\n2,6\n"),
        ("tags\nred\na;b\nc;d\n", {"separator": "none"}, "tags\nred\na;b\nc;d\n"),
        ("a  b\n1 2\n", {"separator": "space"}, "a,b\n1,2\n"),
        ("a;b\nx;1.200\n", {"decimal": ","}, "a,b\nx,1200\n"),
        ('a,b\nx,"3,5"\n', {"decimal": ","}, "a,b\nx,3.5\n"),
    ],
)
def test_the_users_settings_decide(text, options, table):
    assert read(text, **options)[0] == table


def test_a_header_row_past_the_end_is_refused():
    with pytest.raises(UsageError, match="no header on line 9"):
        read("a,b\n1,2\n", header_row=9)
