"""A Word file's text, tables, notes and figures. Mammoth reads it, once what it would drop is made text."""

import gc
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import mammoth
from bs4 import BeautifulSoup
from mammoth.docx.dingbats import dingbats

from naysay.sources.archive import pack, unpack
from naysay.sources.content import Content, SourceFile, refused_if_damaged, some_of
from naysay.sources.html_text import sections_of
from naysay.sources.images import DraftImages
from naysay.sources.word_equations import equation_text, local_name
from naysay.text import count_of

_TEXT_PART = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
_MARGIN_PART = re.compile(r"word/(header|footer)\d*\.xml")
_STYLES = "p[style-name='Title'] => h1:fresh"
_IGNORED = re.compile(
    r"unrecognised element was ignored: (w:(?:altChunk|subDoc|ruby|dir|bdo))|(w:sym) element"
)
# What is counted while the file is rewritten, and the note for it.
_NOTES = {
    "tracked change": "Accepted {}.",
    "comment": "Left out {} in the margin.",
    "hidden passage": "Left out {}.",
    "chart or diagram": "Left out {} drawn in Word. To have one seen, paste it as a picture.",
    "MathType equation": "Left out {}. Convert to Word's own equations to have them read.",
}


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Mammoth builds a huge tree. Each collection would walk all of it, and hold up the screen meanwhile."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def read_word(file: SourceFile) -> list[Content]:
    images, counts = DraftImages(file), Counter[str]()

    def image(found: Any) -> dict[str, str]:
        try:
            with found.open() as opened:
                return {"title": images.add(opened.read())}
        except Exception:  # Mammoth refuses to open a picture that is only linked.
            return {"title": images.leave_out("", "linked, and not in the file")}

    with refused_if_damaged(file.path, "a Word file"):
        parts = unpack(file)
        for name in filter(_TEXT_PART.fullmatch, parts):
            root = ElementTree.parse(io.BytesIO(parts[name])).getroot()
            _rewrite(root, root.tag.partition("}")[0] + "}", counts)
            parts[name] = ElementTree.tostring(root, encoding="utf-8")
        result = mammoth.convert_to_html(
            pack(parts),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(image),
        )
        built = sections_of(BeautifulSoup(result.value, "html.parser"), lambda tag: str(tag.get("title", "")))
    notes = [
        note.format(count_of(counts[what], what, "charts or diagrams" if "chart" in what else ""))
        for what, note in _NOTES.items()
        if counts[what]
    ]
    if any(
        re.search(rb"<w:t[ >][^<]*[A-Za-z]{3}", parts[name]) for name in filter(_MARGIN_PART.fullmatch, parts)
    ):
        notes.append("Left out the page headers and footers.")
    ignored = {found[1] or found[2] for said in result.messages if (found := _IGNORED.search(said.message))}
    if ignored:
        notes.append(f"Left out content of a kind that cannot be read: {some_of(sorted(ignored))}.")
    return [Content(built.text, notes=[*notes, *images.notes], regions=built.regions, images=images.images)]


def _rewrite(parent: Element, w: str, counts: Counter[str]) -> None:
    """Put plain text in place of what Mammoth drops or misreads. `w` is the document's namespace."""
    for element in parent:
        name = local_name(element)
        if name in ("ins", "del", "moveTo", "moveFrom") and len(element):
            counts["tracked change"] += 1
        if name in ("oMath", "oMathPara"):
            _become_text(element, w, equation_text(element))
        elif name == "r" and _is_on(element.find(f"{w}rPr/{w}vanish"), w):
            counts["hidden passage"] += element.find(f"{w}t") is not None
            _become_text(element, w, "")
        elif name == "object" and any("Equation" in part.get("ProgID", "") for part in element):
            counts["MathType equation"] += 1
            _become_text(element, w, "[equation, not read]")
        elif name == "drawing" and _is_chart(element):
            counts["chart or diagram"] += 1
            _become_text(element, w, "[chart, not read]")
        elif name not in ("del", "moveFrom", "rPr", "pPr"):
            counts["comment"] += name == "commentReference"
            if name == "fldSimple":
                # Its content is the field's last value, such as a table's number.
                element.tag = f"{w}smartTag"
            elif name == "r":
                _read_symbol_font(element, w)
            _rewrite(element, w, counts)


def _become_text(element: Element, w: str, text: str) -> None:
    element.clear()
    element.tag = f"{w}r"
    SubElement(element, f"{w}t").text = text


def _is_on(setting: Element | None, w: str) -> bool:
    return setting is not None and setting.get(f"{w}val") not in ("0", "false", "off")


def _is_chart(drawing: Element) -> bool:
    kinds = (data.get("uri", "") for data in drawing.iterfind("*/{*}graphic/{*}graphicData"))
    return any(kind.endswith(("chart", "chartex", "diagram")) for kind in kinds)


def _read_symbol_font(run: Element, w: str) -> None:
    """In the Symbol font, "m" is drawn as μ."""
    fonts = run.find(f"{w}rPr/{w}rFonts")
    if fonts is not None and fonts.get(f"{w}ascii") == "Symbol":
        for text in run.iterfind(f"{w}t"):
            codes = (
                ord(char) - 0xF000 if "\uf000" <= char <= "\uf0ff" else ord(char) for char in text.text or ""
            )
            text.text = "".join(chr(dingbats.get(("Symbol", code), code)) for code in codes)
