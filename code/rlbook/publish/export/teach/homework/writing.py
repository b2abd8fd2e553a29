"""Write a page's homework: into the kit, or beside the page with a button for it."""

import json
from html import escape

from docutils import nodes
from sphinx.application import Sphinx

from rlbook.present.words import Verbatim, _
from rlbook.publish.export.teach.homework.notebook import homework_notebook
from rlbook.publish.export.teach.homework.tasks import Task, assignment_name, tasks_of
from rlbook.publish.export.teach.homework.wording import has_class, top_node
from rlbook.publish.html.state import JOB


def _write(app: Sphinx, doctree: nodes.document, name: str) -> None:
    job = JOB.get()
    page = job.pages[name]
    if page.foreseen or not (tasks := tasks_of(page)):
        return
    notebook = homework_notebook(job, name, doctree, app.env)
    flat = assignment_name(page)
    if kit := job.site.kit:
        path = kit.folder / job.edition.code / "source" / flat / f"{flat}.ipynb"
        text = json.dumps(notebook, ensure_ascii=False, indent=1)
    else:
        # A script, which is all that a page in a folder can load.
        path = job.output / f"{name}.homework.js"
        blocks = {task.grade_id: task.block.id for task in tasks}
        held = {"name": f"{flat}.ipynb", "notebook": notebook, "blocks": blocks}
        text = f"document.currentScript.held = {json.dumps(held)};\n"
        _add_button(doctree, tasks[0], path.name, f"{flat}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def _add_button(doctree: nodes.document, first: Task, script: str, file: str) -> None:
    """Above the exercises, where the page's own contents lead."""
    saved = _(
        "Saved as {file}, with your code for {done} of {all} exercises.",
        file=Verbatim(file),
        done=Verbatim("{done}"),
        all=Verbatim("{all}"),
    )
    failed = _("The file could not be made. Check your connection and try again.")
    about = _(
        "Is this chapter homework? Solve its programming exercises here, then save "
        "your code as a notebook and hand that in."
    )
    html = (
        f'<aside class="homework" id="homework-file" data-script="{escape(script)}" '
        f'data-saved="{escape(saved)}" data-failed="{escape(failed)}">'
        f'<p>{escape(about)}</p><button type="button">'
        f'{escape(_("Save my homework"))}</button><p role="status"></p></aside>'
    )
    stub = top_node(doctree, first)
    opening = next(n for n in stub.parent if n is stub or has_class(n, "exercise"))
    stub.parent.insert(stub.parent.index(opening), nodes.raw("", html, format="html"))


def register(app: Sphinx) -> None:
    """Last, so that neither the search nor the chapter's notebook has the button."""
    app.connect("doctree-resolved", _write, priority=950)
