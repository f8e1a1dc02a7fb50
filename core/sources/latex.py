"""A LaTeX project as one text: its files in place, its macros and bibliography kept, its comments dropped.

It stays TeX, since converting it would lose macros' values, units and citation keys. Nothing is run.
"""

import os
import re
from dataclasses import replace
from pathlib import Path

from naysay.errors import UsageError
from naysay.formats.text_file import read_bytes
from naysay.limits import MAX_SOURCE_BYTES
from naysay.sources.content import Content, SourceFile, TextBuilder, some_of
from naysay.sources.images import DraftImages
from naysay.sources.latex_comments import LITERAL, uncommented

_COMMAND = re.compile(
    rf"{LITERAL}|\\\\|\\(?P<name>input|include|subfile|InputIfFileExists|(?:sub)?import|usepackage|bibliography"
    r"|addbibresource|includegraphics|graphicspath|lstinputlisting|verbatiminput)(?![a-zA-Z@])\*?"
    r"(?:\s*\[[^\]]{0,500}\])?"
    r"(?:\s*\{(?P<argument>(?:[^{}]|\{[^{}]*\}){0,500})\}|[ \t]+(?P<bare>[\w./-]+))"
)
_SECOND_ARGUMENT = re.compile(r"\s*\{([^{}]{1,500})\}")
_CITATION = re.compile(r"\\[a-zA-Z]*cite[a-zA-Z]*\*?(?:\[[^\]]{0,200}\]){0,2}\{([^{}]*)\}")
_ENTRY = re.compile(r"^[ \t]*@(\w+)\s*[{(]\s*([^,\s]*)", re.MULTILINE)
_BIB_COMMENT = re.compile(r"^[ \t]*%.*", re.MULTILINE)
_FIGURE_ENDINGS = ("", ".pdf", ".png", ".jpg", ".jpeg", ".PNG", ".JPG", ".eps")
_MOST_FILES, _DEEPEST = 1000, 30
# A longer .sty is a publisher's, and a longer .bib is its author's whole library.
_LONGEST_PACKAGE, _LONGEST_WHOLE_BIBLIOGRAPHY = 8_000, 60_000


def read_latex(file: SourceFile) -> list[Content]:
    project = _Project(file)
    project.add_tex(project.main, project.main.parent)
    project.add_bibliographies()
    built, images = project.built, project.images
    notes = [*project.notes, *(f"{what}: {some_of(names)}." for what, names in project.left_out.items())]
    return [
        Content(
            built.text,
            notes=[*notes, *images.notes],
            regions=built.regions,
            images=images.images,
            included={*project.texts, *images.files} - {project.main},
        )
    ]


class _Project:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self.main = file.path.parent.resolve() / file.path.name
        self.built, self.images = TextBuilder(), DraftImages(file)
        text, self.notes = file.decoded()
        self.texts = {self.main: text}
        # The files that each note is about.
        self.left_out: dict[str, list[str]] = {}
        self._open: list[Path] = []
        self._count = 0
        self._bibliographies: list[str] = []
        self._figure_folders = [""]

    def add_tex(self, path: Path, folder: Path) -> None:
        """Add a file, and those that it names. `folder` is where it looks for them first."""
        text, name = self._text_of(path), self._name_of(path)
        self._open.append(path)
        line, counted = 1, 0
        for start, end in uncommented(text):
            if text[counted:start].strip():
                self._note("Left out the comments in", name)
            line += text.count("\n", counted, start)
            self.built.begin(file=name, line=line)
            for found in _COMMAND.finditer(text, start, end):
                if not found["name"] or (found["bare"] and found["name"] != "input"):
                    continue
                line += text.count("\n", start, found.start())
                self.built.add(text[start : found.start()])
                start = self._follow(found, f"{name}, line {line}", folder)
                line += text.count("\n", found.start(), start)
                if self.built.regions[-1].file != name:
                    self.built.begin(file=name, line=line)
            self.built.add(text[start:end])
            line, counted = line + text.count("\n", start, end), end
        if text[counted:].strip():
            self._note("Left out what follows the end of the document in", name)
        self._open.pop()

    def _follow(self, found: re.Match[str], place: str, folder: Path) -> int:
        """Add a command, or the file that it stands for. Return where the text goes on."""
        command, end = found["name"], found.end()
        target = (found["argument"] or found["bare"] or "").strip().strip('"')
        if command.endswith("import") and (second := _SECOND_ARGUMENT.match(found.string, end)):
            folder = (folder if command == "subimport" else self.main.parent) / target
            target, end = second[1].strip(), second.end()
        names = [name.strip() for name in target.split(",")]
        included = None
        if "#" in target:
            pass  # A macro's definition names no file.
        elif command == "graphicspath":
            self._figure_folders += re.findall(r"\{([^{}]*)\}", target)
        elif command == "includegraphics":
            self._add_figure(re.sub("[{}]", "", target), folder)
        elif command in ("bibliography", "addbibresource"):
            self._bibliographies += [name.removesuffix(".bib") + ".bib" for name in names]
        elif command in ("lstinputlisting", "verbatiminput"):
            self._note("Left out the listings of", target)
        elif command != "usepackage":
            included = self._included(target, place, folder)
        if included:
            self.add_tex(included, included.parent if command == "subfile" else folder)
        else:
            self.built.add(found.string[found.start() : end])
        if command == "usepackage":
            self._add_packages(names, folder)
        return end

    def _find(self, names: list[str], folder: Path) -> Path | None:
        paths = (base / name for base in (folder, self.main.parent) for name in names)
        # Unlike `Path.is_file`, this never raises, whatever the name.
        return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113

    def _included(self, target: str, place: str, folder: Path) -> Path | None:
        path = self._find([f"{target}.tex", target], folder)
        if target.startswith("~") or not self._file.may_read(path or folder / target):
            raise UsageError(
                f"{place}: “{target}” is outside the project's folder, {self._file.project}, or is hidden. "
                "Copy it into the project, or attach a folder that holds both."
            )
        if path is None:
            self._note("Left out files that it includes, but that were not found", f"{target} ({place})")
            return None
        if (path := path.resolve()) in self._open:
            circle = " → ".join(map(self._name_of, [*self._open[self._open.index(path) :], path]))
            raise UsageError(f"{place}: the \\input is circular ({circle}). Remove one of them.")
        self._count += 1
        if self._count > _MOST_FILES or len(self._open) > _DEEPEST or self.built.length > MAX_SOURCE_BYTES:
            raise UsageError(
                f"{place}: this is past the limit of {_MOST_FILES:,} included files, {_DEEPEST} levels "
                f"or {MAX_SOURCE_BYTES / 2**20:g} MB. Use a part of it."
            )
        return path

    def _add_packages(self, names: list[str], folder: Path) -> None:
        for name in names:
            path = self._find([f"{name}.sty"], folder)
            if path is None or not self._file.may_read(path) or path.resolve() in self.texts:
                continue
            if path.stat().st_size > _LONGEST_PACKAGE:
                self._note("Left out long style files, with their macros", path.name)
            else:
                self.built.add("\n")
                self.add_tex(path.resolve(), folder)

    def _add_figure(self, target: str, folder: Path) -> None:
        names = [str(Path(start, target + end)) for start in self._figure_folders for end in _FIGURE_ENDINGS]
        self.images.add_file(
            self._find(names, folder) or folder / target, Path(target).name if ":" in target else target
        )

    def add_bibliographies(self) -> None:
        cited = {key.strip() for keys in _CITATION.findall(self.built.text) for key in keys.split(",")}
        for name in dict.fromkeys(self._bibliographies):
            # An arXiv download has only the typeset list.
            path = self._find([name, f"{self.main.stem}.bbl"], self.main.parent)
            if path is None or not self._file.may_read(path):
                self._note("Left out bibliographies that are not in the project's folder", name)
            elif (path := path.resolve()) not in self.texts:
                self.built.add("\n\n")
                if path.suffix == ".bbl":
                    self.add_tex(path, self.main.parent)
                else:
                    self._add_entries(path, cited)

    def _add_entries(self, path: Path, cited: set[str]) -> None:
        text, name = _BIB_COMMENT.sub("", self._text_of(path)), self._name_of(path)
        entries = list(_ENTRY.finditer(text))
        whole = len(text) <= _LONGEST_WHOLE_BIBLIOGRAPHY or "*" in cited
        if not whole:
            self._note("Left out the entries that are not cited in", name)
        line, counted = 1, 0
        for entry, end in zip(entries, [*(entry.start() for entry in entries[1:]), len(text)], strict=False):
            kind = entry[1].lower()
            line, counted = line + text.count("\n", counted, entry.start()), entry.start()
            if kind != "comment" and (whole or kind == "string" or entry[2] in cited):
                self.built.begin(file=name, line=line)
                self.built.add(text[entry.start() : end])

    def _text_of(self, path: Path) -> str:
        if path not in self.texts:
            data = read_bytes(path, MAX_SOURCE_BYTES)
            self.texts[path], notes = (
                replace(self._file, path=path, data=data).decoded() if data else ("", [])
            )
            self.notes += [f"{self._name_of(path)}: {note}" for note in notes]
        return self.texts[path]

    def _name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.main.parent)).as_posix()

    def _note(self, what: str, name: str) -> None:
        if name not in (names := self.left_out.setdefault(what, [])):
            names.append(name)
