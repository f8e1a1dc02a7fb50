"""Notebooks, web pages, figures and folders."""

import base64
import io

import pytest
from PIL import Image

from naysay.errors import UsageError
from naysay.sources import place_of, read_source, read_sources
from support.office import image_of, in_base64, notebook_of, xlsx_of
from support.pdfs import pdf_of

PLOT = in_base64(image_of())


def shown(forms):
    return {"output_type": "display_data", "data": forms}


def test_a_notebook_is_its_text_and_outputs(saved):
    outputs = [
        {"output_type": "stream", "text": ["10%\r50%\rdone\n", "\x1b[1mmean 4.2\x1b[0m\n"]},
        shown({"image/png": PLOT + "\n", "text/plain": ["<Figure size 640x480>"]}),
        shown({"text/html": "<script>noise()</script><table><tr><td>n</td><td>7</td></tr></table>"}),
        shown({"application/vnd.plotly.v1+json": {"noise": 1}}),
        {"output_type": "error", "ename": "KeyError", "evalue": "'x'", "traceback": ["noise"]},
    ]
    notebook = notebook_of(f"# Fares\n![](data:image/png;base64,{PLOT})", ("plot()", outputs))
    source = read_source(saved("n.ipynb", notebook))
    assert source.text == (
        "# Fares\n![](image 1)\n\n```\nplot()\n```\n\n"
        "Output:\ndone\nmean 4.2\n[image 1]\n| n | 7 |\n| --- | --- |\nKeyError: 'x'\n\n"
    )
    assert place_of(source, source.text.index("mean")) == "n.ipynb, cell 2"
    assert [image.data for image in source.images] == [PLOT]
    assert "interactive output: cell 2" in source.notes[0]


@pytest.mark.parametrize(
    "noise",
    [
        "<script>var noise = '<p>noise</p>';</script>",
        "<style>.noise {}</style><!-- noise -->",
        "<nav><a href='/'>noise</a></nav><div hidden>noise</div>",
        "<svg><text>noise</text></svg><p style='display: none'>noise</p>",
    ],
)
def test_a_web_page_is_read_without_its_noise(saved, noise):
    page = f"<!DOCTYPE html><body>{noise}<h2>Results</h2><p>Of 10<sup>3</sup>\n <em>riders</em>,<p>4 &lt; 5."
    source = read_source(saved("p.html", page))
    assert source.text == "## Results\n\nOf 10³ riders,\n\n4 < 5.\n"
    assert place_of(source, source.text.index("4")) == "p.html, section “Results”, paragraph 2"


@pytest.mark.parametrize(
    "formula",
    [
        '<math alttext="x^{2}"><mi>junk</mi></math>',
        "<math><msup><mi>x</mi><mn>2</mn></msup></math>",
        '<script type="math/tex">x^{2}</script>',
    ],
)
def test_a_web_page_keeps_its_formulas(saved, formula):
    assert read_source(saved("p.html", f"<p>So {formula} grows.")).text == "So $x^{2}$ grows.\n"


@pytest.mark.parametrize(
    ("name", "link"), [("p.html", '<img src="{}">'), ("p.md", "![a plot]({})"), ("p.md", '<img src="{}">')]
)
def test_only_figures_in_the_draft_or_its_folder_are_read(saved, name, link):
    saved("outside.png", image_of("blue"))
    saved("d/my figs/a.png", image_of("green"))
    links = [
        f"data:image/png;base64,{PLOT}",
        "my%20figs/a.png",
        "../outside.png",
        "https://example.org/w.png",
    ]
    source = read_source(saved(f"d/{name}", "Text. " + " ".join(map(link.format, links))))
    assert [image.name for image in source.images] == ["image 1", "my figs/a.png"]
    assert PLOT not in source.text
    assert "outside the draft's folder" in source.notes[0] and "not fetched" in source.notes[1]


@pytest.mark.parametrize(
    ("name", "data", "size", "pixel"),
    [
        ("f.png", image_of(), (200, 150), (255, 0, 0)),
        ("f.tif", image_of(size=(3136, 100), kind="TIFF"), (1568, 50), (255, 0, 0)),
        ("f.png", image_of((0, 0, 0, 0), mode="RGBA"), (200, 150), (255, 255, 255)),
        ("f.tif", image_of(0, kind="TIFF", mode="I;16"), (200, 150), (0, 0, 0)),
        ("misnamed.txt", image_of(), (200, 150), (255, 0, 0)),
    ],
    ids=["plain", "large", "transparent", "16-bit", "misnamed"],
)
def test_a_figure_is_made_fit_to_send(saved, name, data, size, pixel):
    [image] = read_source(saved(name, data)).images
    sent = Image.open(io.BytesIO(base64.b64decode(image.data)))
    assert (image.media_type, sent.size, sent.convert("RGB").getpixel((0, 0))) == ("image/png", size, pixel)


def test_a_page_of_a_pdf_with_a_figure_is_drawn(saved):
    pdf = pdf_of("Figure 1 shows the fares of winter.", "Figure 1: Fares in each month of winter.")
    assert [image.name for image in read_source(saved("d.pdf", pdf)).images] == ["page 2"]


def test_a_folder_gives_its_documents_and_says_what_it_left_out(saved, tmp_path):
    saved("d/draft.md", "Fares fell. ![](fig.png)")
    saved("d/fig.png", image_of())
    saved("d/2019/riders.csv", "n\n1\n")
    saved("d/2020/riders.csv", "n\n2\n")
    saved("d/book.xlsx", xlsx_of({"S": [["n"], [3]]}))
    for name in (".env", ".git/a.md", "~$draft.docx", "keys.json", "survey.sav", "broken.docx"):
        saved(f"d/{name}", "secret")
    (tmp_path / "d/link.md").symlink_to(saved("outside.md", "secret"))
    sources = read_sources(tmp_path / "d")
    assert [s.name for s in sources] == ["draft.md", "book.xlsx.S.csv", "2019.riders.csv", "2020.riders.csv"]
    notes = " ".join(sources[0].notes)
    assert all(word in notes for word in ("SPSS", "keys.json", "link.md", "broken.docx is damaged"))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.sav", b"$FL2", "an SPSS data file.*CSV"),
        ("a.odt", b"PK\x03\x04", "an OpenDocument text.*docx"),
        ("a.rds", b"\x1f\x8b", "an R data file.*write.csv"),
        ("a.pptx", b"PK\x03\x04", "a PowerPoint presentation.*PDF"),
        ("a.txt", b"{\\rtf1", "Rich Text"),
        ("a.ipynb", b'{"cells": [', "damaged or is not a notebook"),
        ("a.ipynb", b"[1]", "damaged or is not a notebook"),
        ("a.png", image_of()[:80], "damaged or is not an image"),
        ("a.html", b"<script>app()</script>", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_format_or_the_fault(saved, name, data, cause):
    with pytest.raises(UsageError, match=cause):
        read_sources(saved(name, data))
