"""Hand a page to myst-nb as a notebook that has already run."""

from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from myst_nb.core.execute.base import NotebookClientBase
from myst_nb.core.loggers import SphinxDocLogger
from myst_nb.core.nb_to_tokens import notebook_to_tokens
from myst_nb.sphinx_ import Parser as NotebookParser

from rlbook.publish.fill.mistakes import messages_of_checks
from rlbook.publish.fill.page import Page, result_index
from rlbook.publish.html.outputs import OutputRenderer, paste_from_other_pages
from rlbook.publish.html.renderer import Renderer
from rlbook.publish.html.site import Job, Outline
from rlbook.publish.html.state import JOB
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.dialect import create_parser


class Parser(NotebookParser):  # type: ignore[misc]
    """Takes the job's page in place of the file that Sphinx has read."""

    def parse(self, _: str, document: nodes.document) -> None:
        job, env = JOB.get(), document.settings.env
        page = job.pages[env.docname]
        chapter = page.chapter
        notebook = as_notebook(page, _toctrees(job.outline, env.docname))
        logger = SphinxDocLogger(document)
        config = env.mystnb_config.copy(**chapter.front_matter.get("mystnb") or {})
        parser = create_parser(chapter.myst, Renderer)
        renderer: Any = parser.renderer
        renderer.filler = prose = page.prose()
        prose.words(chapter.description.text, chapter.description.line)
        prose.words(str(chapter.front_matter.get("part") or ""), 1)
        for label, line in _untranslated(job, page).items():
            prose.lacks(label, line)
        parser.options.update({"document": document, "nb_config": config})
        document["nb_renderer"] = OutputRenderer(renderer, logger)
        references: dict[str, Any] = {}
        tokens = notebook_to_tokens(notebook, parser, references, logger)
        with Client(
            notebook, Path(), config, logger, page=page, renderer=renderer
        ) as client:
            parser.options["nb_client"] = client
            renderer.render(tokens, parser.options, references)
        paste_from_other_pages(document, lambda name: as_notebook(job.pages[name]))
        del document["nb_renderer"]
        env.metadata[env.docname]["rlbook_found"] = (
            prose.problems,
            prose.false_claims,
            prose.shown | dict(page.numbers()),
        )


def _untranslated(job: Job, page: Page) -> dict[str, int]:
    """What the cells showed, or their checks may show, and the catalogue lacks."""
    if (known := job.language.catalogue) is None:
        return page.untranslated
    checks = messages_of_checks(page, job.site.root)
    return {m: line for m, line in checks if m not in known} | page.untranslated


class Client(NotebookClientBase):  # type: ignore[misc]
    """Answers each `{eval}` with what it gave when the chapter ran."""

    def eval_variable(self, name: str) -> list[Any]:
        page: Page = self._kwargs["page"]
        # The nearest one, since a directive may parse its parts in any order.
        line = self._kwargs["renderer"].line
        places = [place for place in page.evals if place[1] == name.strip()]
        if not places:
            raise LookupError("{eval} works only in the chapter's own file")
        nearest = min(places, key=lambda place: abs(place[0] - line))
        return [nbformat.from_dict(output) for output in page.outputs[nearest]]


def as_notebook(page: Page, ending: str = "") -> Any:
    """One cell for each block, at its line in the file."""
    moved = {captioned.index for captioned in page.captioned.values()}
    cells: list[dict[str, Any]] = []
    for block in page.blocks:
        if isinstance(block, Cell):
            outputs = [
                o for o in page.outputs_of(block) if result_index(o) not in moved
            ]
            cell = {
                "source": block.source,
                "metadata": block.metadata,
                "outputs": outputs,
            }
            cells.append({"cell_type": "code", **cell})
        else:
            cells.append(
                {"cell_type": "markdown", "source": block.text + "\n", "metadata": {}}
            )
    cells.append({"cell_type": "markdown", "source": ending, "metadata": {}})
    # myst-nb adds two to a cell's entry when it reports a line of that cell.
    lines = [*(block.line - 2 for block in page.blocks), 0]
    metadata = {"language_info": {"name": "python"}, "source_map": lines}
    return nbformat.from_dict({"metadata": metadata, "cells": cells})


def _toctrees(outline: Outline | None, name: str) -> str:
    """Sphinx numbers chapters, figures and exercises by these hidden lists."""
    below = [e for e in (outline.entries[1:] if outline else ()) if e.parent == name]
    lists = {
        ":numbered: 1\n": [e.name for e in below if e.number and not e.depth],
        "": [e.name for e in below if not e.number or e.depth],
    }
    return "\n".join(
        f"```{{toctree}}\n:hidden:\n{option}\n/" + "\n/".join(names) + "\n```"
        for option, names in lists.items()
        if names
    )
