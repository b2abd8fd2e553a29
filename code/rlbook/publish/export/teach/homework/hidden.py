"""A task's hidden tests: the chapter's hidden check, or else its check on new seeds."""

import ast
import textwrap
from pathlib import Path

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import read_text
from rlbook.publish.export.teach.homework.tasks import Task, arguments_of, check_name
from rlbook.publish.export.teach.private import Private

OTHER_SEEDS = 3
SEEDS = 10**9
"""Checks add to a seed, and may keep it in 32 bits."""
BEGIN, END = "### BEGIN HIDDEN TESTS", "### END HIDDEN TESTS"


def hidden_tests(private: Private, chapter: str, task: Task) -> str:
    """The region that nbgrader takes out of a release. No language changes it."""
    *seeds, last = (
        private.seed_for("homework", chapter, task.block.id, str(n)) % SEEDS
        for n in range(OTHER_SEEDS + 1)
    )
    lines = [BEGIN]
    for call in task.calls:
        work, name = arguments_of(call), check_name(call)
        path = file_defining(private, chapter, name)
        # Reruns would fail the narrow winner of a race by luck. The visible seed
        # stays, since nbgrader alone pays this cell whatever the visible one did.
        lines += [
            f"for _seed in {[None] if path else seeds}:",
            f"    _verdict = {ast.unparse(call.func)}.judge({work}, seed=_seed)",
            "    assert _verdict.passed, str(_verdict)",
        ]
        if path:
            source = textwrap.indent(read_text(path).rstrip(), "    ")
            lines += ["", "def _hidden():", source, "", f"    return {name}", ""]
            # `return False` would otherwise pass a wrong program.
            lines.append(f"_returned = _hidden()({work}, seed={last})")
            lines.append('assert _returned is None, "a hidden check returns nothing"')
    return "\n".join([*lines, END])


def file_defining(private: Private, chapter: str, name: str) -> Path | None:
    """The file with the hidden check of this name: the instructor's, if it has one."""
    for path in reversed(private.files(chapter, "_checks.py")):
        functions = (s for s in _statements(path) if isinstance(s, ast.FunctionDef))
        if any(function.name == name for function in functions):
            return path
    return None


def _statements(path: Path) -> list[ast.stmt]:
    source = read_text(path)
    for line, text in enumerate(source.split("\n"), 1):
        if "HIDDEN TESTS" in text:
            cause = "nbgrader reads the words HIDDEN TESTS as its own mark; reword this"
            raise SourceError(Problem(path, line, cause))
    try:
        return ast.parse(source).body
    except SyntaxError as error:
        raise SourceError(Problem(path, error.lineno or 1, error.msg)) from None
