"""Carry the slide marks through Sphinx, and make the decks once it has finished."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from rlbook.files.problems import Problem
from rlbook.publish.html.state import JOB
from rlbook.publish.source.slide_marks import ON, mark_slips, words_in


class slide_mark(nodes.comment):
    """Only the pages that `rlbook teach` writes for itself have these."""


def place_mark(comment: str, parent: nodes.Element) -> bool:
    """Whether a comment is a mark. The book keeps no trace of one."""
    marks = words_in(comment)
    if marks and JOB.get().site.kit:
        at = len(parent)
        while at and isinstance(parent[at - 1], nodes.target):
            at -= 1  # or the label would name the mark
        parent.insert(at, slide_mark(word=marks[-1][1]))
    return bool(marks)


def _visit(writer: Any, node: slide_mark) -> None:
    writer.body.append(f'<hr data-mark="{node["word"]}">')
    raise nodes.SkipNode


def register(app: Sphinx) -> None:
    """Add the node and the two steps, if this build makes a kit."""
    job = JOB.get()
    if not job.site.kit:
        return
    bodies: dict[str, str] = {}

    def keep(_: Sphinx, name: str, __: str, context: dict[str, Any], ___: Any) -> None:
        bodies[name] = context.get("body", "")

    def write(app: Sphinx, error: Exception | None) -> None:
        # Not at the top: a build of the book has no use for an HTML parser.
        from rlbook.publish.export.teach.slides.deck import Decks

        if error or not job.outline:
            return
        decks = Decks(job)
        for entry in job.outline.entries:
            chapter, body = job.pages[entry.name].chapter, bodies[entry.name]
            problems = app.env.metadata[entry.name]["rlbook_found"][0]
            problems += [Problem(chapter.path, *slip) for slip in mark_slips(chapter)]
            if entry.number or f'<hr data-mark="{ON}">' in body:
                decks.write(entry, body)

    app.add_node(slide_mark, html=(_visit, None))
    app.connect("html-page-context", keep)
    app.connect("build-finished", write)
