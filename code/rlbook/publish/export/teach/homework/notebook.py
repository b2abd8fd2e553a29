"""A chapter's homework notebook: nbgrader's source, or the form that it releases."""

import ast
import hashlib
from dataclasses import asdict
from typing import Any

from docutils import nodes
from sphinx.environment import BuildEnvironment

from rlbook.present.words import Verbatim, _
from rlbook.publish.export.notebook import KERNEL, start_code
from rlbook.publish.export.plain_markdown import MarkdownWriter
from rlbook.publish.export.teach.homework.hidden import hidden_tests
from rlbook.publish.export.teach.homework.setup import public_blocks, setups
from rlbook.publish.export.teach.homework.solutions import solution_of, with_regions
from rlbook.publish.export.teach.homework.tasks import (
    Task,
    arguments_of,
    check_name,
    tasks_of,
)
from rlbook.publish.export.teach.homework.wording import wording
from rlbook.publish.fill.page import Page
from rlbook.publish.html.site import Job

Json = dict[str, Any]


def homework_notebook(
    job: Job, name: str, doctree: nodes.document, env: BuildEnvironment
) -> Json:
    """The source if the job is a kit's; otherwise the release, which has no secret."""
    page, kit = job.pages[name], job.site.kit
    writer = MarkdownWriter(env, name, job.pages)
    tasks = tasks_of(page)
    words = {task.line: wording(doctree, writer, task) for task in tasks}
    before = setups(page, {line: w.names for line, w in words.items()}, tasks)
    title = writer.inline(next(doctree.findall(nodes.title)))
    cells = [
        _text(_introduction(title, tasks)),
        _code("homework-start", start_code(job, page)),
    ]
    for at, task in enumerate(tasks):
        answer, hidden = task.block.source, ""
        if kit:
            solution = solution_of(page, task, "\n".join(before[: at + 1]))
            answer = with_regions(answer, solution or answer)
            hidden = "\n" + hidden_tests(kit.private, name, task)
        said, grade_id = words[task.line], task.grade_id
        heading = _("Question {n} (points: {points})", n=at + 1, points=task.points)
        cells.append(_text(f"## {heading}\n\n{said.above}".rstrip()))
        cells += [_code(f"{grade_id}-setup", before[at])] if before[at] else []
        cells.append(_code(grade_id, answer, is_answer=True))
        cells += [_text(said.below)] if said.below else []
        cells += _test_cells(task, hidden)
    metadata: Json = {"kernelspec": KERNEL}
    if kit:
        metadata["rlbook"] = _for_marking(job, page, tasks)
    return {
        "cells": [
            (cell if kit else _released(cell)) | {"id": f"cell-{n}"}
            for n, cell in enumerate(cells)
        ],
        "metadata": metadata,
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _introduction(title: str, tasks: list[Task]) -> str:
    paragraphs = [
        "# " + _("Homework: {title}", title=Verbatim(title)),
        _(
            "These are the chapter's programming exercises, worth {points} points in "
            "all. Keep the chapter open: the numbers of tables, figures and formulas "
            "refer to it. Write each answer in its own cell, in place of `...`, and "
            "hand in this file.",
            points=sum(task.points for task in tasks),
        ),
        _(
            "Only the code is marked. The check that you can run gives a fifth of a "
            "question's points. The rest come from hidden tests with other seeds and "
            "settings, so write a program that is right in general."
        ),
        _(
            "You can also solve them on the chapter's page, and save this file from "
            "there. To run it as a notebook, download the wheel for notebooks from the "
            "foot of any page of the book, and put it beside this file (in Colab, "
            "upload it under Files). Then, in a new cell at the top, run "
            "`%pip install` followed by the wheel's file name. If a question goes on "
            "to reuse the chapter's code, do that part on the page."
        ),
    ]
    return "\n\n".join(paragraphs)


def _test_cells(task: Task, hidden: str) -> list[Json]:
    # Each ends with a statement: nbgrader would read a last value as a mark.
    visible = "".join(
        f"\n_verdict = {ast.unparse(call.func)}.judge({arguments_of(call)})"
        "\nassert _verdict.passed, str(_verdict)"
        for call in task.calls
    )
    seen, rest = task.visible_points, round(task.points - task.visible_points, 6)
    one = _("The visible check (points: {points})", points=seen)
    other = _("Hidden tests run here at marking (points: {points})", points=rest)
    return [
        _code(f"{task.grade_id}-visible", f"# {one}{visible}", points=seen),
        _code(f"{task.grade_id}-hidden", f"# {other}{hidden}", points=rest),
    ]


def _for_marking(job: Job, page: Page, tasks: list[Task]) -> Json:
    """What `grading` needs to run an answer as the page does."""
    return {
        "language": job.edition.code,
        "page": page.chapter.listed.name,
        "blocks": [asdict(block) for block in public_blocks(page).values()],
        "tasks": [
            {
                "id": task.block.id,
                "grade_id": task.grade_id,
                "stub": task.block.source,
                "work": task.work,
                "checks": [
                    [check_name(call), [*map(ast.unparse, call.args)]]
                    for call in task.calls
                ],
                "solution": solution_of(page, task),
            }
            for task in tasks
        ],
        "words": {
            "slow": _("Your code did not finish in time. Look for an endless loop."),
            "died": _("Python ended or ran out of memory before the test was over."),
            "hidden": _("Your code does not pass the hidden tests."),
        },
    }


def _text(markdown: str) -> Json:
    return {"cell_type": "markdown", "metadata": {}, "source": markdown}


def _code(
    grade_id: str, source: str, is_answer: bool = False, points: float | None = None
) -> Json:
    own: Json = {
        "schema_version": 3,
        "grade_id": grade_id,
        "grade": points is not None,
        "solution": is_answer,
        "locked": not is_answer,
        "task": False,
    }
    own |= {} if points is None else {"points": points}
    locks = {"deletable": False} | ({} if is_answer else {"editable": False})
    return {
        "cell_type": "code",
        "metadata": {"nbgrader": own, **locks},
        "source": source,
        "execution_count": None,
        "outputs": [],
    }


def _released(cell: Json) -> Json:
    """With the checksum that nbgrader gives a released cell."""
    if not (own := cell["metadata"].get("nbgrader")):
        return cell
    parts = [cell["source"], "code", own["grade"], own["solution"], own["locked"]]
    parts += [own["grade_id"], float(own["points"]) if own["grade"] else ""]
    checksum = hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False)
    own = own | {"cell_type": "code", "checksum": checksum.hexdigest()}
    return cell | {"metadata": cell["metadata"] | {"nbgrader": own}}
