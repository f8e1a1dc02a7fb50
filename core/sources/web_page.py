"""A saved web page, without its scripts, styles and menus."""

import re

from bs4 import BeautifulSoup, Tag

from naysay.sources.content import Content, SourceFile, refused_if_damaged
from naysay.sources.html_text import sections_of
from naysay.sources.images import DraftImages

_CODE = ("script", "style", "noscript", "template", "iframe", "object", "canvas", "svg", "meta", "link")
_CONTROLS = ("nav", "button", "select", "dialog")
_MENU_ROLES = ("navigation", "search", "dialog")
_HIDDEN = re.compile(r"display\s*:\s*none")
_MATH_FORMS = {
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "mfrac": "\\frac{{{}}}{{{}}}",
    "mroot": "\\sqrt[{1}]{{{0}}}",
}


def read_web_page(file: SourceFile) -> list[Content]:
    html, notes = file.decoded()
    images = DraftImages(file)
    with refused_if_damaged(file.path, "a web page"):
        page = BeautifulSoup(html, "html5lib")
        for formula in [*page.find_all("math"), *page.find_all("script", type=re.compile("math/tex"))]:
            formula.replace_with(f"${_tex_of(formula).strip()}$")
        noise = [tag for tag in page.find_all(True) if _is_noise(tag)]
        drawings = sum(tag.name in ("svg", "canvas") and bool(tag.find_parent("figure")) for tag in noise)
        for tag in noise:
            tag.extract()
        built = sections_of(page, lambda tag: images.add_linked(str(tag.get("src", "")), file.path.parent))
    if noise:
        notes.append("Left out its scripts, styles, menus and hidden text.")
    for _ in range(drawings):
        images.leave_out("", "drawn in the page itself")
    notes += images.notes
    return [
        Content(built.text, "text", notes, regions=built.regions, images=images.images, included=images.files)
    ]


def _is_noise(tag: Tag) -> bool:
    return (
        tag.name in (*_CODE, *_CONTROLS)
        or tag.get("role") in _MENU_ROLES
        or tag.has_attr("hidden")
        or bool(_HIDDEN.search(str(tag.get("style", ""))))
        # KaTeX draws each formula a second time, letter by letter.
        or "katex-html" in tag.get_attribute_list("class")
        or (tag.name == "img" and not tag.get("src"))
    )


def _tex_of(formula: Tag) -> str:
    if written := formula.get("alttext"):
        return str(written)
    if formula.name == "math" and (annotation := formula.find("annotation", encoding="application/x-tex")):
        return annotation.get_text()
    parts = [
        _tex_of(part) for part in formula.find_all(True, recursive=False) if "annotation" not in part.name
    ]
    form = _MATH_FORMS.get(formula.name, "")
    if form and len(parts) == (3 if formula.name == "msubsup" else 2):
        return form.format(*parts)
    text = "".join(parts) if parts else formula.string or ""
    return f"\\sqrt{{{text}}}" if formula.name == "msqrt" else text
