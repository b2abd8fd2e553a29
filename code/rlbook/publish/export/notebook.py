"""Each chapter as a notebook that runs wherever the package is installed."""

import json
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.environment import BuildEnvironment

from rlbook.files.problems import Problem
from rlbook.present.words import Verbatim, _
from rlbook.publish.export.libraries import further_libraries
from rlbook.publish.export.plain_markdown import MarkdownWriter
from rlbook.publish.fill.handed_on import carried_imports, lost_names
from rlbook.publish.fill.page import Page
from rlbook.publish.html.site import Job
from rlbook.publish.source.cells import Cell

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
COLLAPSED = {
    "jupyter": {"source_hidden": True, "outputs_hidden": True},
    "cellView": "form",  # Colab's
}


def obstacle(page: Page) -> Problem | None:
    """Why a notebook could not give the page's numbers, having no removed cell."""
    for line, lost in lost_names(page).items():
        cause = (
            "this page gets no notebook, because shown cells need "
            f"{', '.join(lost)} from this removed cell; "
            "tag it hide-cell, or set that in a shown cell"
        )
        return Problem(page.chapter.path, line, cause)
    return None


def has_notebook(page: Page) -> bool:
    """Whether the page is offered as a notebook."""
    return any(not cell.is_removed for cell in page.cells) and not obstacle(page)


def public_code(page: Page) -> list[str]:
    """All the code that readers get of a page."""
    shown = [cell.source for cell in page.cells if not cell.is_removed]
    return [*carried_imports(page).values(), *shown]


def write_notebook(
    job: Job, name: str, doctree: nodes.document, env: BuildEnvironment
) -> None:
    """Write the chapter's notebook, if it has one."""
    page = job.pages[name]
    path = job.output / "downloads" / f"{name}.ipynb"
    if not has_notebook(page):
        path.unlink(missing_ok=True)  # a preview may have made one
        return
    writer = MarkdownWriter(env, name, job.pages)
    cells = [*_first_cells(job, page), *_cells(writer.blocks(doctree), writer.needed)]
    # Plain JSON, since nbformat's helpers validate each cell and give it a random id.
    notebook = {
        "cells": [cell | {"id": f"cell-{n}"} for n, cell in enumerate(cells)],
        "metadata": {"kernelspec": KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json.dumps(notebook, ensure_ascii=False, indent=1).encode())


def start_code(job: Job, page: Page) -> str:
    """What a notebook of this page runs first."""
    subfolder = page.chapter.listed.name.rpartition("/")[0]
    more = f", subfolder={subfolder!r}" if subfolder else ""
    return (
        "from rlbook.present.notebook import start\n\n"
        f'start("{job.edition.code}", built_with="{job.site.fingerprint}"{more})'
    )


def _first_cells(job: Job, page: Page) -> Iterator[dict[str, Any]]:
    wheel = (job.site.wheel or "rlbook-….whl").rpartition("/")[2]
    modules = (job.site.root / place for place in page.execution.modules)
    wanted = [wheel, *further_libraries(public_code(page), modules)]
    advice = _(
        "This notebook needs the rlbook package. Download the wheel for notebooks from "
        "the foot of any page of the book, and put it beside this file (in Colab, "
        "upload it under Files). Then run `{command}` once, in a new cell.",
        command=Verbatim(f"%pip install {' '.join(wanted)}"),
    )
    yield _text_cell(str(advice))
    yield _code_cell(start_code(job, page))
    if carried := carried_imports(page):
        yield _code_cell("\n".join(dict.fromkeys(carried.values())))


def _cells(
    blocks: Iterator[str | Cell], collapsed: set[int]
) -> Iterator[dict[str, Any]]:
    text: list[str] = []
    for block in [*blocks, None]:
        if isinstance(block, str):
            text.append(block)
        elif block and "skip-execution" in block.tags:
            text.append(f"````python\n{block.source}\n````")
        else:
            if text:
                yield _text_cell("\n\n".join(text))
            if block:
                made = _code_cell(block.source, *{"raises-exception"} & set(block.tags))
                made["metadata"] |= COLLAPSED if block.line in collapsed else {}
                yield made
            text = []


def _text_cell(text: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _code_cell(source: str, *tags: str) -> dict[str, Any]:
    return {
        "cell_type": "code",
        "metadata": {"tags": tags},
        "source": source,
        "execution_count": None,
        "outputs": [],
    }
