"""The work that a program gives its visible check, and the hidden check for it."""

import ast
import functools
from dataclasses import dataclass
from importlib import import_module
from unittest.mock import patch

from rlbook.present.checks import Check
from tests.exercises.chapters import chapters_of, stubs_of
from tests.publish.courses import ROOT

MATERIAL = "rlbook.publish.export.teach.material"
TOO_SLOW = {"book": {}, "bars": [0]}
"""Short stand-ins for what a visible check only shows."""


@dataclass
class Work:
    visible: Check
    arguments: tuple

    @property
    def hidden(self):
        function = self.visible.function
        module = function.__module__.rpartition(".")[2]
        return getattr(import_module(f"{MATERIAL}.{module}"), function.__name__)

    def check(self, seed):
        self.hidden(*self.arguments, seed=seed)


def work_of(program):
    given = []
    with patch.object(Check, "__call__", lambda *call: given.append(call)):
        exec(program, {"__name__": "__main__", **TOO_SLOW})
    ((visible, *arguments),) = given
    return Work(visible, tuple(arguments))


@functools.cache
def book_programs():
    """Each exercise's stub and solution, with what they need of their chapter."""
    programs = {}
    for name, chapter in chapters_of(ROOT).items():
        for exercise in stubs_of(chapter) if name.startswith("tr/") else []:
            sources = [cell.source for cell in chapter.cells]
            above = sources[: sources.index(exercise.stub)]
            programs[exercise.label] = [
                _needed_by_check("\n".join([*above, source]))
                for source in (exercise.stub, exercise.solved)
            ]
    return programs


def _needed_by_check(source):
    """The last call of a check, after the statements that bind the names it needs."""
    kept, needed = [], None
    for statement in reversed(ast.parse(source).body):
        if needed is None and ast.unparse(statement).startswith("check."):
            needed = set()
        elif needed is None or not needed & _bound(statement):
            continue
        kept.insert(0, statement)
        needed = (needed - _bound(statement) | _free(statement)) - TOO_SLOW.keys()
    return ast.unparse(ast.Module(kept, []))


def _bound(statement):
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.names}
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    return _names(statement, ast.Store) if isinstance(statement, ast.Assign) else set()


def _free(statement):
    nodes = list(ast.walk(statement))
    own = _names(statement, ast.Store) | {n.arg for n in nodes if type(n) is ast.arg}
    defaults = (d for n in nodes if type(n) is ast.arguments for d in n.defaults)
    return (_names(statement, ast.Load) - own).union(
        *(_names(default, ast.Load) for default in defaults)
    )


def _names(node, context):
    names = (n for n in ast.walk(node) if isinstance(n, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}
