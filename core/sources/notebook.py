"""A Jupyter notebook's text, code and outputs, cell by cell."""

import json
import re
from typing import Any

from naysay.errors import UsageError
from naysay.sources.content import Content, SourceFile, TextBuilder, refused_if_damaged, some_of
from naysay.sources.images import DraftImages
from naysay.sources.markdown import with_images_taken

_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
# What Python prints for an object whose real form is another output.
_PLACEHOLDER = re.compile(r"\[?<[^\n]*>\]?")
_LONGEST_OUTPUT = 20_000


def read_notebook(file: SourceFile) -> list[Content]:
    text, notes = file.decoded()
    reader = _Notebook(file)
    with refused_if_damaged(file.path, "a notebook"):
        notebook = json.loads(text)
        if "worksheets" in notebook:
            raise UsageError(
                f"{file.path} is in an old format. Convert it with `jupyter nbconvert --to notebook`."
            )
        for number, cell in enumerate(notebook["cells"], 1):
            reader.add_cell(f"cell {number}", cell)
    notes += [f"{what}: {some_of(cells)}." for what, cells in reader.left_out.items()]
    built, images = reader.built, reader.images
    notes += images.notes
    return [
        Content(built.text, "text", notes, regions=built.regions, images=images.images, included=images.files)
    ]


def _joined(value: str | list[str]) -> str:
    return "".join(value).replace("\r\n", "\n")


class _Notebook:
    def __init__(self, file: SourceFile) -> None:
        self._folder = file.path.parent
        self._cell = ""
        self.built, self.images = TextBuilder(), DraftImages(file)
        # The cells that each note is about.
        self.left_out: dict[str, list[str]] = {}

    def add_cell(self, label: str, cell: dict[str, Any]) -> None:
        self._cell = label
        source = _joined(cell.get("source", "")).strip("\n")
        if cell.get("cell_type") != "code":
            attached = map(self._result, (cell.get("attachments") or {}).values())
            blocks = [with_images_taken(source, self.images, self._folder), *attached]
        else:
            outputs = "\n".join(filter(None, map(self._output, cell.get("outputs") or ())))
            blocks = [f"```\n{source}\n```" if source else "", f"Output:\n{outputs}" if outputs else ""]
        if text := "\n\n".join(filter(None, blocks)):
            self.built.begin(label)
            self.built.add(f"{text}\n\n")

    def _output(self, output: dict[str, Any]) -> str:
        if output.get("output_type") == "error":
            self._note("Kept only the last line of an error")
            text = f"{output.get('ename')}: {output.get('evalue')}"
        else:
            text = _joined(output["text"]) if "text" in output else self._result(output.get("data", {}))
        # A progress bar writes over its own line.
        lines = (line.rstrip("\r").rpartition("\r")[2] for line in _COLOURS.sub("", text).split("\n"))
        text = "\n".join(lines).strip("\n")
        if len(text) <= _LONGEST_OUTPUT:
            return text
        self._note(f"Left out the middle of an output past {_LONGEST_OUTPUT:,} characters")
        half = _LONGEST_OUTPUT // 2
        return text[:half].rpartition("\n")[0] + "\n[…]\n" + text[-half:].partition("\n")[2]

    def _result(self, forms: dict[str, Any]) -> str:
        """The one form of an output that says most."""
        if kind := next((kind for kind in _IMAGE_TYPES if kind in forms), None):
            return f"[{self.images.add_linked('data:,' + _joined(forms[kind]), self._folder)}]"
        if "image/svg+xml" in forms:
            return f"[{self.images.leave_out('', 'drawn as SVG')}]"
        plain = _joined(forms.get("text/plain", ""))
        if plain and not _PLACEHOLDER.fullmatch(plain.strip()):
            return plain
        if written := forms.get("text/markdown") or forms.get("text/latex"):
            return with_images_taken(_joined(written), self.images, self._folder)
        if "text/html" in forms:
            from naysay.sources.html_text import plain_text_of

            if shown := plain_text_of(_joined(forms["text/html"])).strip():
                return shown
        if forms.keys() - {"text/plain"}:
            self._note("Left out an interactive output")
        return plain

    def _note(self, what: str) -> None:
        if self._cell not in (cells := self.left_out.setdefault(what, [])):
            cells.append(self._cell)
