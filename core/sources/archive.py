"""Opening the zip archive that a Word file or a workbook is."""

import io
import zipfile

from naysay.errors import UsageError
from naysay.limits import MAX_UNPACKED_BYTES
from naysay.sources.content import SourceFile

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
_MANIFEST = "META-INF/manifest.xml"


def unpack(file: SourceFile) -> dict[str, bytes]:
    """Return each entry by name. None is read past the size that it declares, so the limit holds."""
    encrypted = UsageError(f"{file.path} is encrypted, and needs a password. Save a copy without protection.")
    if file.data.startswith(OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in file.data:
            raise encrypted
        raise UsageError(
            f"{file.path} is encrypted, or is an older Office file under a newer name. "
            f"Open it, and save it as {file.path.suffix} with no password."
        )
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise UsageError(
                f"{file.path} unpacks past the limit of {MAX_UNPACKED_BYTES / 2**20:g} MB. Use a part of it."
            )
        if any(entry.flag_bits & 1 for entry in entries):
            raise encrypted
        parts = {entry.filename: archive.open(entry).read(entry.file_size + 1) for entry in entries}
    if b"encryption-data" in parts.get(_MANIFEST, b""):
        raise encrypted
    return parts


def pack(parts: dict[str, bytes]) -> io.BytesIO:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    packed.seek(0)
    return packed
