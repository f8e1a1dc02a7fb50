"""The file by which a failure catalogue is shared."""

import json
from collections.abc import Iterable
from pathlib import Path

from naysay.config.models import Config
from naysay.errors import UsageError
from naysay.formats.json_file import checked_json, parse_json
from naysay.formats.text_file import read_text
from naysay.store.catalogue import CatalogueEntry

FORMAT, VERSION = "naysay-catalogue", 1
_MAX_BYTES = 256 * 2**20


class _File(Config):
    version: int


class _Entries(Config):
    entries: list[CatalogueEntry]


def dump(entries: Iterable[CatalogueEntry], with_text: bool) -> str:
    """Write the entries as JSON, one on each line, so that a shared copy diffs well."""
    left_out = {"merged"} if with_text else {"merged", "text"}
    lines = ",\n".join(json.dumps(entry.model_dump(exclude=left_out)) for entry in entries)
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "entries": [\n{lines}\n]}}\n'


def load(path: Path) -> list[CatalogueEntry]:
    text = read_text(path, _MAX_BYTES)
    document = parse_json(text, path) if FORMAT in text else None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UsageError(f"{path} is no catalogue file. Make one with: naysay catalogue export -o FILE")
    if checked_json(_File, document, path).version > VERSION:
        raise UsageError(f"{path} is from a newer release of naysay. Upgrade to merge it.")
    return checked_json(_Entries, document, path).entries
