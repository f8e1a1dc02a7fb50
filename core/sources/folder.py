"""Choosing and reading the files of a folder."""

import os
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from naysay.errors import UsageError
from naysay.formats.text_file import read_bytes
from naysay.limits import MAX_FOLDER_FILES, MAX_SOURCE_BYTES, MAX_UNPACKED_BYTES
from naysay.sources.content import Content, some_of
from naysay.sources.readers import BY_SUFFIX
from naysay.sources.refusals import refusal

# A file's SHA-256, and what was read from it.
ReadFile = tuple[str, list[Content]]

# Other text files, such as settings and keys, are sent only when they are named one by one.
_TEXT = (".txt", ".rst", ".bib", ".typ", ".py", ".r", ".jl", ".do", ".m", ".sql", ".stan", ".sps", ".sas")
_BUILT_FOLDERS = ("__pycache__", "__MACOSX", "node_modules", "venv", "renv", "site-packages")
_BUILT_FILE = re.compile(r"~\$.*|.*\.(aux|blg|bcf|fls|fdb_latexmk|synctex\.gz|toc|lof|lot|pyc)|Thumbs\.db")
_MAIN_FILE = re.compile(rb"^[^%\n]*\\documentclass(?!.*\{(subfiles|standalone)\})", re.MULTILINE)
_MOST_ENTRIES = 20_000


def read_folder(folder: Path, read: Callable[[Path], ReadFile]) -> dict[str, ReadFile]:
    """Read each file under a name of its own. Files that a draft includes are read only as part of it."""
    paths, notes = _choose(folder)
    files: dict[Path, ReadFile] = {}
    included: set[Path] = set()
    for path in sorted(paths, key=_turn):
        if path.resolve() in included:
            continue
        if path.suffix == ".pdf" and path.with_suffix(".tex") in files:
            notes.append(f"Left out of the folder: {path.name}, whose LaTeX was read.")
            continue
        try:
            files[path] = read(path)
        except UsageError as error:
            # Without its main file, a project's other files would be read as loose pieces.
            if path.suffix.lower() == ".tex":
                raise
            notes.append(f"Left out of the folder: {error}")
            continue
        included.update(*(content.included for content in files[path][1]))
    files = {path: file for path, file in files.items() if path.resolve() not in included}
    if not files:
        raise UsageError(" ".join([f"{folder} holds no file that can be read.", *notes]))
    next(iter(files.values()))[1][0].notes += notes
    # Code opens a source by its name, which therefore has no slash.
    shared = Counter(path.name for path in files)
    return {
        path.name if shared[path.name] == 1 else ".".join(path.relative_to(folder).parts): file
        for path, file in files.items()
    }


def _turn(path: Path) -> int:
    """Drafts come before the files that they may include."""
    if path.suffix.lower() == ".tex":
        return 0 if _MAIN_FILE.search(read_bytes(path, MAX_SOURCE_BYTES)) else 2
    return 1 if path.suffix.lower() in (".docx", ".md", ".qmd", ".rmd", ".html", ".htm", ".ipynb") else 3


def _choose(folder: Path) -> tuple[list[Path], list[str]]:
    """Return the files to read, and notes on the others."""
    chosen: list[Path] = []
    unknown, notes = [], []
    root, entries = folder.resolve(), 0
    for parent, folders, names in os.walk(folder, onerror=lambda error: unknown.append(str(error.filename))):
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _BUILT_FOLDERS)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in sorted([*names, *links])):
            shown = path.relative_to(folder).as_posix()
            if path.name[0] == "." or _BUILT_FILE.fullmatch(path.name):
                continue
            is_plain = path.is_file() and path.resolve().is_relative_to(root) and path.stat().st_size
            if is_plain and path.suffix.lower() in (*BY_SUFFIX, *_TEXT):
                chosen.append(path)
            elif why := refusal(path):
                notes.append(f"Left out of the folder: {shown} {why}")
            else:
                unknown.append(shown)
        entries += len(names) + len(folders)
        if len(chosen) > MAX_FOLDER_FILES or entries > _MOST_ENTRIES:
            raise UsageError(
                f"{folder} is past the limit of {MAX_FOLDER_FILES} files. Attach a smaller folder."
            )
    if sum(path.stat().st_size for path in chosen) > MAX_UNPACKED_BYTES:
        raise UsageError(
            f"{folder} is past the limit of {MAX_UNPACKED_BYTES / 2**20:g} MB. Use a part of it."
        )
    if len(notes) > 5:
        notes[5:] = [f"Left out of the folder: {len(notes) - 5} more files in formats that are not read."]
    if unknown:
        notes.append(
            f"Left out of the folder, as empty, links or of another kind: {some_of(unknown, 10)}. "
            "Attach one by name to have it read."
        )
    return chosen, notes
