"""A line of progress for long simulations, with nothing for students to install."""

import os
import sys
from collections.abc import Iterator
from time import monotonic

QUIET_SECONDS = 2
REFRESH_SECONDS = 0.5


def progress(steps: int, unit: str = "step") -> Iterator[int]:
    """Count like `range(steps)`, and show the count once that has taken a while.

    A build sets TQDM_DISABLE, which keeps this and tqdm's bars out of the pages.
    nbgrader gives no points to a cell that writes to stderr.
    """
    if os.environ.get("TQDM_DISABLE") or os.environ.get("NBGRADER_EXECUTION"):
        yield from range(steps)
        return
    due, line = monotonic() + QUIET_SECONDS, ""
    try:
        for done in range(steps):
            if monotonic() >= due:
                due = monotonic() + REFRESH_SECONDS
                line = f"{unit} {done}/{steps} ({done / steps:.0%})"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
            yield done
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
