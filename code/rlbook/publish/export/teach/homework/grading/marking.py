"""Run a submission's tests, each on just the code that the page would run for it."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from rlbook.present.live.blocks import LiveBlock
from rlbook.present.live.needs import needed_before

from .process import Ending, Runner
from .submission import (
    UNREADABLE,
    Json,
    answer_cell,
    block_of,
    grade_id_of,
    other_cells,
    plain_python,
    statements,
    text_of,
)

KINDS = ("visible", "hidden")
HIDDEN = re.compile(r"\n### BEGIN HIDDEN TESTS.*", re.DOTALL)


class Assignment:
    """A source notebook of `rlbook teach`."""

    def __init__(self, source: Json) -> None:
        self.source = source
        self.about = source["metadata"]["rlbook"]
        self.tasks: list[Json] = self.about["tasks"]
        self.blocks = [LiveBlock(**block) for block in self.about["blocks"]]
        self.code = _by_grade_id(source["cells"])

    def own_trials(self) -> dict[str, Json]:
        """By block, the book's solution with both of its tests."""
        solved = {t["id"]: t["solution"] for t in self.tasks if t["solution"]}
        return {
            task["id"]: self._trial(task, self.blocks, solved)
            | {"test": "\n".join(_tests(self.code, task, without_comments=True))}
            for task in self.tasks
            if task["solution"]
        }

    def answered(self, submitted: Json) -> int:
        """How many of the tasks a notebook has any answer to."""
        return sum(bool(answer_cell(submitted["cells"], t)) for t in self.tasks)

    def has_a_cell_in(self, submitted: Json) -> bool:
        """Whether a notebook began as this homework, answered or not."""
        ids = _by_grade_id(submitted["cells"])
        return any(task["grade_id"] in ids for task in self.tasks)

    def rebuilt(self, submitted: Json) -> Json:
        """The source's cells with the student's answers, and then their other code."""
        theirs = submitted["cells"]
        answers = _by_grade_id(theirs)  # an instructor may have added a question
        for task in self.tasks:
            cell = answer_cell(theirs, task)
            answers[task["grade_id"]] = text_of(cell) if cell else task["stub"]
        made = copy.deepcopy(self.source)
        del made["metadata"]["rlbook"]
        for cell in made["cells"]:
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                cell["source"] = answers.get(grade_id_of(cell), "")
        known = [HIDDEN.sub("", text_of(cell)) for cell in made["cells"]]
        known += [task["stub"] for task in self.tasks]
        for n, cell in enumerate(other_cells(theirs, known)):
            made["cells"].append(
                {
                    "cell_type": "code",
                    "id": f"added-{n}",
                    "metadata": {"rlbook": {"block": block_of(cell)}},
                    "source": text_of(cell),
                    "execution_count": None,
                    "outputs": [],
                }
            )
        return made

    def endings(self, rebuilt: Json, runner: Runner) -> dict[str, Ending]:
        """How each test ended, by its grade id."""
        return {
            f"{task['grade_id']}-{kind}": ending
            for task in self.tasks
            for kind, ending in zip(
                KINDS, self.endings_of(task, rebuilt, runner), strict=True
            )
        }

    def endings_of(self, task: Json, rebuilt: Json, runner: Runner) -> list[Ending]:
        """No process has both a hidden test and words for the student."""
        visible, hidden = _tests(_by_grade_id(rebuilt["cells"]), task)
        attempts = []
        for trial in self._trials(task, rebuilt["cells"]):
            first = second = runner.run(trial | {"test": visible})
            if first.passed:
                second = runner.run(trial | {"test": hidden})
            attempts.append([first, second])
            if second.passed:
                break
        return max(attempts, key=lambda pair: [ending.passed for ending in pair])

    def _trials(self, task: Json, cells: list[Json]) -> Iterator[Json]:
        """The answer with the student's other code, and then with the book's alone.

        Either may be the one that passed: they may have gone on to try things out.
        """
        code = _by_grade_id(cells)
        edits = {t["id"]: plain_python(code[t["grade_id"]]) for t in self.tasks}
        added = []
        for n, cell in enumerate(cells):
            if cell["cell_type"] == "code" and not grade_id_of(cell):
                source = plain_python(text_of(cell))
                if block := block_of(cell):
                    edits.setdefault(block, source)
                elif statements(source):
                    added.append(LiveBlock(f"added {n}", "cell", ""))
                    edits[added[-1].id] = source
        at = [block.id for block in self.blocks].index(task["id"])
        whole = self._trial(task, [*self.blocks[:at], *added, *self.blocks[at:]], edits)
        alone = self._trial(task, self.blocks, {task["id"]: edits[task["id"]]})
        yield from [whole] if whole == alone else [whole, alone]

    def _trial(self, task: Json, blocks: list[LiveBlock], edits: Json) -> Json:
        """What `trial.py` reads, but for the test."""
        checked = {task["id"]: _tests(self.code, task)[0]}
        return {
            "language": self.about["language"],
            "page": self.about["page"],
            "listings": [
                [asdict(block), edits[block.id]]
                for block in blocks
                if block.kind == "listing" and block.id in edits
            ],
            "before_answer": _needed(blocks, task["id"], edits),
            "answer": edits[task["id"]],
            "before_test": _needed(self.blocks, task["id"], checked, task),
            "work": task["work"],
            "checks": task["checks"],
        }


def _needed(
    blocks: list[LiveBlock], block: str, edits: Json, tested: Json | None = None
) -> list[str]:
    """The earlier statements. A test's are those for all but the student's names."""
    if tested:
        imports = [s for s in statements(tested["stub"]) or [] if _is_import(s)]
        own = [*map(ast.unparse, imports)]
        blank = [f"{name} = None" for name in tested["work"]]
        wish = "\n".join([*own, *blank, edits[block]])
        return [*_needed(blocks, block, {block: wish}), *own]
    try:
        return [ast.unparse(node) for _, node in needed_before(blocks, block, edits)]
    except UNREADABLE:
        return []  # the trial then tells the student what is wrong


def _is_import(statement: Any) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _by_grade_id(cells: list[Json]) -> dict[str, str]:
    return {grade_id_of(cell): text_of(cell) for cell in cells}


def _tests(code: Json, task: Json, without_comments: bool = False) -> list[str]:
    tests = [code[f"{task['grade_id']}-{kind}"] for kind in KINDS]
    return [ast.unparse(ast.parse(t)) for t in tests] if without_comments else tests
