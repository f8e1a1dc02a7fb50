import pytest

from naysay.errors import UsageError
from naysay.sources import place_of, read_source
from support.office import PICTURE, docx_of, image_of, paragraph, run, zip_of

RAISED = '<w:vertAlign w:val="superscript"/>'


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.mark.parametrize(
    ("equation", "text"),
    [
        (math("μ"), "μ"),
        (f"<m:sSup><m:e>{math('10')}</m:e><m:sup>{math('−3')}</m:sup></m:sSup>", "10⁻³"),
        (f"<m:sSub><m:e>{math('x')}</m:e><m:sub>{math('ij')}</m:sub></m:sSub>", "x_{ij}"),
        (f"<m:f><m:num>{math('a+b')}</m:num><m:den>{math('2')}</m:den></m:f>{math('c')}", "((a+b)/2)c"),
        (f"<m:rad><m:deg/><m:e>{math('n-1')}</m:e></m:rad>", "√(n-1)"),
        (f"{math('t')}<m:d><m:e>{math('28')}</m:e></m:d>", "t(28)"),
        (
            f'<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:sub>{math("i=1")}</m:sub>'
            f"<m:sup>{math('n')}</m:sup><m:e>{math('x')}</m:e></m:nary>",
            "∑_{i=1}^n x",
        ),
        (f"<w:del>{math('3')}</w:del><w:ins>{math('4')}</w:ins>", "4"),
    ],
)
def test_an_equation_is_read_in_place(saved, equation, text):
    draft = docx_of(paragraph("So ", f"<m:oMath>{equation}</m:oMath>", " holds."))
    assert read_source(saved("d.docx", draft)).text == f"So {text} holds.\n"


@pytest.mark.parametrize(
    ("content", "text", "note"),
    [
        (run("10") + run("6", RAISED) + run(" cells"), "10⁶ cells", ""),
        (run("1.6 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "1.6 μg", ""),
        (run("Table ") + f'<w:fldSimple w:instr="SEQ Table">{run("2")}</w:fldSimple>', "Table 2", ""),
        (
            f"{run('It ')}<w:del><w:r><w:delText>rose</w:delText></w:r></w:del><w:ins>{run('fell')}</w:ins>",
            "It fell",
            "Accepted 2 tracked changes.",
        ),
        (run("Shown") + run(" secret", "<w:vanish/>"), "Shown", "Left out 1 hidden passage."),
        (run("Shown") + '<w:r><w:commentReference w:id="1"/></w:r>', "Shown", "1 comment in the margin"),
        (
            '<w:r><w:object><w:x ProgID="Equation.DSMT4"/></w:object></w:r>',
            "[equation, not read]",
            "MathType",
        ),
        (
            '<w:r><w:drawing><wp:inline><a:graphic><a:graphicData uri="x/chart"/></a:graphic></wp:inline>'
            "</w:drawing></w:r>",
            "[chart, not read]",
            "1 chart or diagram",
        ),
        (PICTURE, "[image 1, not read]", "Left out 1 image"),
    ],
)
def test_what_word_hides_or_draws_is_read_or_noted(saved, content, text, note):
    source = read_source(saved("d.docx", docx_of(paragraph(content), picture=b"EMF")))
    assert source.text == f"{text}\n"
    assert note in " ".join(source.notes) if note else not source.notes


def test_places_are_sections_paragraphs_and_footnotes(saved):
    draft = docx_of(
        paragraph("Opening words."),
        paragraph("Methods", style="Heading1"),
        paragraph("We counted.", '<w:r><w:footnoteReference w:id="7"/></w:r>'),
        paragraph("# of riders", PICTURE),
        paragraph(run("Results", "<w:b/>")),
        paragraph("Fares fell."),
        footnote="By hand.",
        picture=image_of(),
    )
    source = read_source(saved("d.docx", draft))
    places = [place_of(source, source.text.index(word)) for word in ("Opening", "riders", "Fares", "By hand")]
    assert places == [
        "d.docx, paragraph 1",
        "d.docx, section “Methods”, paragraph 2",
        "d.docx, section “Results”, paragraph 1",
        "d.docx, footnote 1",
    ]
    assert [image.name for image in source.images] == ["image 1"] and "[image 1]" in source.text


def test_cells_beside_a_merged_one_stay_in_their_columns(saved):
    def cell(text, merge=""):
        return f"<w:tc><w:tcPr>{merge}</w:tcPr>{paragraph(text)}</w:tc>"

    rows = [cell("north", '<w:vMerge w:val="restart"/>') + cell("1"), cell("", "<w:vMerge/>") + cell("a|b")]
    table = f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"
    assert read_source(saved("d.docx", docx_of(table))).text.endswith("| north | a\\|b |\n")


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (docx_of(paragraph("Cut short."))[:-40], "damaged"),
        (zip_of({"other.txt": "x"}), "damaged or is not a Word file"),
        (zip_of({"word/document.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>'}), "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted, and needs a password"),
        (docx_of(paragraph("")), "is empty"),
    ],
    ids=["cut", "other", "entities", "encrypted", "empty"],
)
def test_a_bad_file_is_refused_with_its_cause(saved, data, cause):
    with pytest.raises(UsageError, match=cause):
        read_source(saved("d.docx", data))


def test_an_archive_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr("naysay.sources.archive.MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(UsageError, match="unpacks past the limit of 1 MB"):
        read_source(saved("d.docx", zip_of({"word/document.xml": " " * 2**21})))
