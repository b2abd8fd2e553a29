"""Say things so that any terminal can show them, and an author can read them."""

import errno
import sys


def print_anything() -> None:
    """A message in Thai must not fail on a terminal that has only ASCII."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


def describe_os_error(error: OSError) -> str:
    """Python's words for a full disk often name no file, and never a remedy."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full; make room, and try again. {error}"
    return str(error)
