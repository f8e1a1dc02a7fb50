"""Disk space set aside while sessions run, so that replies already paid for can be saved on a full disk."""

import errno
import tempfile
from contextlib import ExitStack
from pathlib import Path

from naysay.errors import StoreError

RESERVE_BYTES = 4 * 2**20
_PIECE = 2**16


class DiskReserve:
    """Holds the space in an unnamed temporary file, which is freed even if the process is killed."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._held: ExitStack | None = None

    def take(self) -> None:
        """Reserve the space. Raises `StoreError` if the disk is full, since a paid reply could be lost."""
        if self._held:
            return
        try:
            with ExitStack() as stack:
                file = stack.enter_context(tempfile.TemporaryFile(dir=self._database.resolve().parent))
                file.writelines([bytes(_PIECE)] * (RESERVE_BYTES // _PIECE))
                file.flush()
                self._held = stack.pop_all()
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise StoreError(
                    f"{self._database} cannot be written: its disk is full. "
                    f"Free more than {RESERVE_BYTES // 2**20} MB, or choose another with --db."
                ) from None

    def release(self) -> None:
        held, self._held = self._held, None
        if held:
            held.close()
