"""Read one source of each kind with an installed naysay, which has no development dependency to lean on.

To cover a new kind, add it to `SAMPLES`. A suffix that has a reader and no sample fails the run.
"""

import sys
import tempfile
from pathlib import Path

from naysay.sources import read_source
from naysay.sources.readers import BY_SUFFIX

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))
from office import PICTURE, docx_of, image_of, notebook_of, ods_of, paragraph, stata_of, xlsx_of
from pdfs import pdf_of

SENTENCE = "Anyone may read this."
TABLE = "site,n\nKöln,3\n"
SHEETS = {"riders": [["site", "n"], ["Köln", 3]]}
PAGE = b"<p>Anyone <i>may</i> read this."
IMAGE_KINDS = {"jpg": "JPEG", "tif": "TIFF"} | {
    e: e.upper() for e in ("png", "jpeg", "gif", "webp", "tiff", "bmp")
}

# By file name: the bytes, and text that must be read from them. Each "figure" must also give an image.
SAMPLES = {
    "utf8.md": ("Café, 東京".encode(), "Café, 東京"),
    "utf16.txt": ("Café au lait".encode("utf-16"), "Café au lait"),
    "cp1252.csv": (TABLE.replace(",", ";").encode("cp1252"), TABLE),
    "cp932.csv": ("港,乗客数\n横浜,1200\n".encode("cp932"), "横浜,1200"),
    "table.tsv": (TABLE.replace(",", "\t").encode(), TABLE),
    "table.tab": (TABLE.replace(",", "\t").encode(), TABLE),
    "table.psv": (TABLE.replace(",", "|").encode(), TABLE),
    "plain.pdf": (pdf_of(SENTENCE), SENTENCE),
    "aes128.pdf": (pdf_of(SENTENCE, password="", algorithm="AES-128"), SENTENCE),
    "aes256.pdf": (pdf_of(SENTENCE, password="", algorithm="AES-256"), SENTENCE),
    "figure.pdf": (pdf_of(f"Figure 1: {SENTENCE}"), SENTENCE),
    "figure.docx": (docx_of(paragraph(SENTENCE, PICTURE), picture=image_of()), SENTENCE),
    "main.tex": (b"\\input{utf8.md} % private", "Café, 東京"),
    "data.dta": (stata_of({"site": ["Köln"], "n": [3]}), TABLE),
    "cells.ipynb": (notebook_of(SENTENCE), SENTENCE),
    "book.ods": (ods_of(SHEETS), TABLE),
    **{f"book.{end}": (xlsx_of(SHEETS), TABLE) for end in ("xlsx", "xlsm")},
    **{f"text.{end}": (SENTENCE.encode(), SENTENCE) for end in ("markdown", "qmd", "rmd")},
    **{f"page.{end}": (PAGE, SENTENCE) for end in ("html", "htm", "xhtml")},
    **{f"figure.{end}": (image_of(kind=kind), f"figure.{end}") for end, kind in IMAGE_KINDS.items()},
}

if untried := BY_SUFFIX.keys() - {Path(name).suffix for name in SAMPLES}:
    sys.exit(f"Add a sample for: {', '.join(sorted(untried))}")
with tempfile.TemporaryDirectory() as folder:
    for name, (data, expected) in SAMPLES.items():
        path = Path(folder, name)
        path.write_bytes(data)
        source = read_source(path)
        if expected not in source.text:
            sys.exit(f"{name} was read as {source.text!r}, which lacks {expected!r}")
        if path.stem == "figure" and not source.images:
            sys.exit(f"{name} gave no image: {source.notes}")
print(f"Read {len(SAMPLES)} sources.")
