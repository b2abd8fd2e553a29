"""Students' programs, right and wrong, for the book's checks.

Each `for_<chapter>.py` here has them by the label of their exercise. A program has
its own imports and ends with its check, so that it can be typed into the stub.
`RIGHT` lists programs, and `WRONG` lists pairs of a program and the start of the
English message that it must get.
"""

import builtins
import functools
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from rlbook.course import COURSE_SEED
from rlbook.files.installation import package_files
from rlbook.present import checks
from rlbook.publish.fill.mistakes import mistakes_in

OTHER_SEEDS = range(1, 21)
MODULES = [
    import_module(f"tests.exercises.{path.stem}")
    for path in sorted(Path(__file__).parent.glob("for_*.py"))
]
RIGHT = [(ex, code) for m in MODULES for ex, all in m.RIGHT.items() for code in all]
WRONG = [(ex, *pair) for m in MODULES for ex, all in m.WRONG.items() for pair in all]


@functools.cache
def messages():
    """Every English message of the book's checks."""
    sources = (path.read_text("utf-8") for path in package_files("present/**/*.py"))
    return {message for source in sources for message in mistakes_in(source)}


def messages_from(start):
    return {message for message in messages() if message.startswith(start)}


def verdict_of(program, seed=COURSE_SEED):
    shown = []
    with (
        patch.object(builtins, "display", shown.append, create=True),
        patch.object(checks, "COURSE_SEED", seed),
    ):
        exec(program, {"__name__": "__main__"})
    (verdict,) = (each for each in shown if isinstance(each, checks.Verdict))
    return verdict
