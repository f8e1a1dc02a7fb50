"""A system-call filter that keeps sandboxed code to one process.

Limits on CPU and memory hold per process, and the limit on processes does not hold for root. With one
process they all hold. Threads are allowed, since their stacks count as its memory.
"""

import errno
import platform
import struct
from dataclasses import dataclass

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_BITS, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_CLONE_THREAD = 0x10000
_X32_CALLS = 0x40000000
# Their flags are out of a filter's sight. Told that clone3 is absent, the C library uses clone.
_CLONE3, _IO_URING_SETUP = 435, 425


@dataclass(frozen=True)
class _Calls:
    architecture: int
    clone: int
    # Others that make a process or a namespace, take uncounted memory, or reach the user's keyring:
    # unshare, memfd_create, shmget, msgget, add_key, request_key, keyctl, and fork and vfork if they exist.
    refused: tuple[int, ...]


_BY_MACHINE = {
    "x86_64": _Calls(0xC000003E, 56, (272, 319, 29, 68, 248, 249, 250, 57, 58)),
    "aarch64": _Calls(0xC00000B7, 220, (97, 279, 194, 186, 217, 218, 219)),
}


def one_process_filter() -> bytes | None:
    """The compiled filter, or None on a processor whose calls are not listed."""
    calls = _BY_MACHINE.get(platform.machine())
    if calls is None:
        return None
    refuse, absent = (_RETURN, 0, 0, _ERRNO | errno.EPERM), (_RETURN, 0, 0, _ERRNO | errno.ENOSYS)
    # An instruction is its code, how many to skip if true, how many if false, and its operand.
    program = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, calls.architecture), refuse]
    program += [(_LOAD, 0, 0, _NUMBER), (_IF_AT_LEAST, 0, 1, _X32_CALLS), refuse]
    for number in (_CLONE3, _IO_URING_SETUP):
        program += [(_IF_EQUAL, 0, 1, number), absent]
    for number in calls.refused:
        program += [(_IF_EQUAL, 0, 1, number), refuse]
    program += [(_IF_EQUAL, 0, 3, calls.clone), (_LOAD, 0, 0, _FIRST_ARGUMENT)]
    program += [(_IF_BITS, 1, 0, _CLONE_THREAD), refuse, (_RETURN, 0, 0, _ALLOW)]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
