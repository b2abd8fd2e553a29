"""Build the course: run its cells, fill in its prose, and write the book."""

import atexit
import gc
from traceback import FrameSummary


def collect_garbage_seldom() -> None:
    """Call as a process starts: by default a third of a build goes on collecting."""
    gc.set_threshold(200_000)


def leave_garbage() -> None:
    """For a process that ends with one build: collect nothing, even as it exits."""
    gc.disable()
    atexit.register(gc.freeze)


def describe_slip(error: Exception, frame: FrameSummary) -> str:
    """`file:line: cause` for an error in the package, which may not even import."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: {error.msg}"
    return f"{frame.filename}:{frame.lineno}: {type(error).__name__}: {error}"
