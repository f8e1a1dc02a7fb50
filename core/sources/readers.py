"""One reader for each kind of source file. To add a kind, write a `Reader` and list it in `BY_SUFFIX`."""

import pkgutil
from collections.abc import Callable

from naysay.sources.content import Content, SourceFile

Reader = Callable[[SourceFile], list[Content]]

# Each reader by its module and name, so that its library is imported only when a file needs it.
PLAIN_TEXT = "readers:read_plain_text"
DELIMITED = "delimited:read_delimited"
WORKBOOK = "workbook:read_workbook"
BY_SUFFIX = {
    ".pdf": "pdf:read_pdf",
    ".docx": "word:read_word",
    ".tex": "latex:read_latex",
    ".dta": "stata:read_stata",
    ".ipynb": "notebook:read_notebook",
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), DELIMITED),
    **dict.fromkeys((".xlsx", ".xlsm", ".ods"), WORKBOOK),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), "markdown:read_markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "web_page:read_web_page"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".webp", ".tif", ".tiff", ".bmp"), "images:read_image"),
}


def load(reader: str) -> Reader:
    function: Reader = pkgutil.resolve_name(f"naysay.sources.{reader}")
    return function


def read_plain_text(file: SourceFile) -> list[Content]:
    text, notes = file.decoded()
    return [Content(text, notes=notes)]
