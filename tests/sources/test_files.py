import hashlib

import pytest

from naysay.checks.quotes import find_quote
from naysay.errors import UsageError
from naysay.limits import MAX_SOURCE_BYTES
from naysay.sources import place_of, read_source
from naysay.sources.passages import best_passages
from naysay.sources.pdf_layout import normalise_letters
from support.pdfs import pdf_of


@pytest.fixture
def read(tmp_path):
    def read(name, data):
        (tmp_path / name).write_bytes(data)
        return read_source(tmp_path / name)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_text_reads_the_same_in_any_encoding(read, encoding):
    data = "# Café\r\nIt’s open.\r\n".encode(encoding)
    source = read("notes.md", data)
    assert (source.text, source.sha256) == ("# Café\nIt’s open.\n", hashlib.sha256(data).hexdigest())
    assert place_of(source, source.text.index("open")) == "notes.md, line 2"


def test_a_pdf_keeps_its_pages(read):
    pages = [f"{topic} are discussed on this page of the draft." for topic in ("Methods", "Cameras", "Costs")]
    source = read("draft.PDF", pdf_of(*pages))
    assert place_of(source, source.text.index("Costs")) == "draft.PDF, page 3"
    excerpt = best_passages(source, "Did the camera work?", 60)
    assert (excerpt.text, excerpt.parts) == (pages[1], "page 2")


def test_a_sentence_runs_on_past_a_page_number_and_a_running_head(read):
    bodies = ["Crashes fell\nat most of the", "junctions in the\ncity that year.", "Injuries did not.\nWhy?"]
    pages = [f"A draft, page {n} of 3\n{body}\n{n + 10}" for n, body in enumerate(bodies, 1)]
    source = read("draft.pdf", pdf_of(*pages))
    assert place_of(source, find_quote("most of the junctions in the city", source.text)).endswith("page 1")
    assert source.text.endswith("that year.\n\nA draft, page 3 of 3\nInjuries did not.\nWhy?\n\n")


@pytest.mark.parametrize(
    "pages",
    [
        [f"Experiment {n}\nIts result was {word}\n{n * 7}" for n, word in enumerate(("weak", "strong"), 1)],
        [f"no change\nat {site}\nno change\nor at {site}x\nno change" for site in "ABC"],
    ],
    ids=["headings and figures", "rows that repeat"],
)
def test_a_pdf_loses_no_line_that_only_looks_like_a_running_one(read, pages):
    assert read("a.pdf", pdf_of(*pages)).text.split() == " ".join(pages).split()


def test_a_raised_figure_stays_apart_from_the_number_before_it(read):
    def small(text, rise):
        return f") Tj /F1 8 Tf 90 {rise} Td ({text}) Tj /F1 12 Tf 5 {-rise} Td ("

    text = read("a.pdf", pdf_of(f"There were 10{small(6, 4)} cases of CO{small(2, -3)} poisoning")).text
    assert "".join(text.split()) == "Therewere10⁶casesofCO2poisoning"


@pytest.mark.parametrize(
    ("extracted", "meant"),
    [
        ("M¨uller’s na¨ıve fa¸cade, Gen`eve", "Müller’s naïve façade, Genève"),
        ("The sta\x1b veri\x1ced 2018\x152019", "The staff verified 2018–2019"),
        ("the oﬃce ﬁgures", "the office figures"),
        ("don´t run `echo` if x \x15 2 or ˆβ", "don´t run `echo` if x \x15 2 or ˆβ"),
    ],
)
def test_ligatures_and_accents_as_tex_writes_them_are_spelt_out(extracted, meant):
    assert normalise_letters([extracted]) == [meant]


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256"])
def test_a_pdf_that_opens_without_a_password_is_read(read, algorithm):
    assert (
        "Anyone may read"
        in read("a.pdf", pdf_of("Anyone may read this.", password="", algorithm=algorithm)).text
    )


@pytest.mark.parametrize(
    ("pages", "says"),
    [
        (["A typed cover page", *[""] * 19], "19 of 20 pages have no text: pages 2–20"),
        (["The methods are typed.", "", "So are the results."], "1 of 3 pages has no text: page 2"),
        (["A typed cover page", *["Scanned with a phone"] * 3], "3 of 4 pages have no text"),
    ],
)
def test_pages_with_no_text_are_noted(read, pages, says):
    source = read("a.pdf", pdf_of(*pages))
    assert pages[0] in source.text and says in source.notes[0]


@pytest.mark.parametrize(
    ("name", "data", "says"),
    [
        ("scan.pdf", pdf_of("1", "2"), "scanned"),
        ("stamped.pdf", pdf_of(*["Scanned with a phone's app"] * 2), "scanned"),
        ("locked.pdf", pdf_of("Some text of the draft.", password="x"), "encrypted"),
        ("cut.pdf", pdf_of("Some text of the draft.")[:200], "damaged"),
        ("book.xls", b"PK\x03\x04", "or CSV"),
        ("book.csv", b"PK\x03\x04", "office file"),
        ("draft.doc", b"PK\x03\x04", "or PDF"),
        ("photo", b"\x89PNG", "image"),
        ("blob.bin", bytes(range(256)), "binary"),
        ("blank.txt", b" \n", "empty"),
        ("blank.pdf", b"", "empty"),
        ("big.txt", b"x" * (MAX_SOURCE_BYTES + 1), "20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, name, data, says):
    with pytest.raises(UsageError, match=f"{name} .*{says}"):
        read(name, data)


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(UsageError, match="holds no file"):
        read_source(tmp_path)


def test_a_large_table_reaches_prompts_as_a_sample_from_end_to_end(read):
    rows = "".join(f"{number};site {number}\n" for number in range(5000))
    source = read("big.csv", f"Made-up sites\nid;name\n{rows}".encode())
    assert source.text.count("\n") == 5001
    excerpt = best_passages(source, "", 10**6)
    assert excerpt.text.startswith("Made-up sites\nA table of 5,000 rows and 2 columns.")
    assert "\nid,name\n0,site 0\n" in excerpt.text
    assert excerpt.text.endswith("\n4999,site 4999\n")
    assert "sample" in excerpt.parts
