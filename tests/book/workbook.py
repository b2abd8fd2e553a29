"""A small book with live blocks and answers, and a reader's ways with its work."""

import functools
import tempfile
from pathlib import Path

from tests.publish.courses import Sample, cell
from tests.publish.test_answers import answer, exercise, solution

CHECK = """\
from rlbook.present.checks import Mistake, check

@check
def never(work, *, seed):
    raise Mistake("Reward")"""
CELLS = {
    "start.cell": "print(1)",
    "start.cell.2": "print(2)",
    "start.cell.3": "print(3)",
}
LESSON = (
    "# Lesson\n\n(start)=\n## Start\n"
    + "".join(cell(source, "live") for source in CELLS.values())
    + cell(CHECK)
    + exercise()
    + cell("never(1)", "stub")
    + answer("{{ -1 / 3:.2f }}", "A third?")
    + answer("{{ [0.5, 1250.0]:.1f }}", "Both?")
    + solution()
)
SCRATCH = tempfile.TemporaryDirectory()


@functools.cache
def workbook():
    """Built once. Edit only a copy."""
    course = Sample.create(Path(SCRATCH.name))
    for code in ("tr", "th"):
        course.write(f"book/{code}/lesson.md", LESSON)
    course.build()
    return course


def work(tab, method, *arguments):
    return tab.evaluate(f"(given) => rlbookWork.{method}(...given)", list(arguments))


def reply(tab, prompt, text):
    """Type an answer, and give its verdict."""
    tab.get_by_label(prompt).fill(text)
    tab.get_by_label(prompt).press("Enter")
    return tab.locator(".answer", has_text=prompt).locator(".answer-verdict")
