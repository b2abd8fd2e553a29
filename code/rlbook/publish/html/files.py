"""Publish the files that images and HTML name, and none that gives away an answer."""

import os
import re
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.docutils import ReferenceRole

from rlbook.publish.export.notebook import has_notebook
from rlbook.publish.html.animations import for_offline_use
from rlbook.publish.html.site import home_from
from rlbook.publish.html.state import JOB
from rlbook.publish.source.course import SUFFIXES

TAG = re.compile(r"<[a-z][^<>]*>", re.I)
ADDRESS = re.compile(
    r"""(?<=\s)(src|href|poster|data)=("[^"]*"|'[^']*'|[^\s>]+)""", re.I
)
BUILT = re.compile(r"(\.\./)*(assets|downloads|figures|_static)/|.*\.html$")
"""An address in the built book, which names no file of the course."""


def in_edition(address: str) -> str:
    """To stock, `/` is the course's folder; to our Sphinx, it is the edition's."""
    job = JOB.get()
    path = job.site.root / address.lstrip("/").partition("#")[0]
    if not address.startswith("/") or not any(
        Path(f"{path}{suffix}").is_file() for suffix in ("", *SUFFIXES)
    ):
        return address
    place = Path(os.path.relpath(path, job.edition.folder)).as_posix()
    return f"/{place}{''.join(address.partition('#')[1:])}"


class LinkedFiles(SphinxTransform):
    """Find the file behind each image, and behind each address in HTML."""

    default_priority = 300  # before Sphinx collects the images

    def apply(self, **kwargs: Any) -> None:
        for node in self.document.findall(nodes.Element):
            if isinstance(node, nodes.image) and not urlsplit(node["uri"]).scheme:
                node["uri"] = in_edition(unquote(node["uri"]))
            elif "reftarget" in node:
                node["reftarget"] = in_edition(node["reftarget"])
            is_html = isinstance(node, nodes.raw) and node.get("format") == "html"
            if is_html and "result" not in node:
                node[:] = [nodes.Text(self._html(node))]

    def _html(self, node: nodes.Element) -> str:
        def in_tag(tag: re.Match[str]) -> str:
            return ADDRESS.sub(lambda found: self._address(found, node), tag[0])

        # Readers can see comments, and so none is published.
        parts = re.split(r"(?is)(<script\b[^>]*>)(.*?</script>)", node.astext())
        for at, part in enumerate(parts):
            if at % 3 != 2:
                parts[at] = TAG.sub(in_tag, re.sub("(?s)<!--.*?-->", "", part))
        return for_offline_use("".join(parts))

    def _address(self, found: re.Match[str], node: nodes.Element) -> str:
        address = urlsplit(unescape(found[2].strip("\"'")))
        name = in_edition(unquote(address.path))
        if address.scheme or address.netloc or not name:
            return found[0]
        page = self.env.docname
        place, path = self.env.relfn2path(name, page)
        if (other := self.env.path2doc(path)) in self.env.found_docs:
            target = self.app.builder.get_relative_uri(page, other)
        elif Path(path).is_file():
            self.env.note_dependency(place)
            stored = self.env.dlfiles.add_file(page, place)
            target = f"{home_from(page)}_downloads/{quote(str(stored))}"
            node.attributes.setdefault("images", {})[target] = place
        else:
            if not BUILT.match(name):
                logging.getLogger(__name__).warning(
                    "there is no file %s", name, location=node
                )
            return found[0]
        return f'{found[1]}="{address._replace(path=target).geturl()}"'


class NotebookDownload(ReferenceRole):
    """myst-nb's `{nb-download}`, which here gives the notebook that readers get."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        here = self.env.docname
        name = self.env.path2doc(self.env.relfn2path(self.target, here)[1]) or ""
        page = JOB.get().pages.get(name)
        if not page or not has_notebook(page):
            cause = f"{self.target} is no chapter with a notebook"
            return [], [self.inliner.reporter.error(cause, line=self.lineno)]
        address = f"{home_from(here)}downloads/{quote(name)}.ipynb"
        return [nodes.reference("", self.title, refuri=address)], []


def _refuse_chapters(app: Sphinx, doctree: nodes.document) -> None:
    """A chapter's own file holds its solutions, comments and removed cells."""
    job, env = JOB.get(), app.env
    chapters = {path.resolve() for path in job.site.private}
    for place in sorted(map(str, env.dependencies.get(env.docname, ()))):
        if Path(env.srcdir, place).resolve() in chapters:
            name = Path(place).name
            lines = enumerate(Path(doctree["source"]).read_text("utf-8").split("\n"), 1)
            line = next((number for number, text in lines if name in text), 1)
            cause = f"{name} holds cells or solutions that readers are not to see; "
            cause += "link to its page, or to its notebook with {nb-download}"
            logging.getLogger(__name__).warning(cause, location=(env.docname, line))


def register(app: Sphinx) -> None:
    """Add the transform, the role and the refusal."""
    app.add_transform(LinkedFiles)
    app.add_role("nb-download", NotebookDownload(), override=True)
    app.connect("doctree-read", _refuse_chapters, priority=900)
