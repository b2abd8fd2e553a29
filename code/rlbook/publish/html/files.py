"""Publish the files that images and HTML name, and none that gives away an answer."""

import os
import re
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.util import logging
from sphinx.util.docutils import ReferenceRole

from rlbook.publish.export.notebook import has_notebook
from rlbook.publish.html import links
from rlbook.publish.html.animations import for_offline_use
from rlbook.publish.html.site import home_from
from rlbook.publish.html.state import JOB
from rlbook.publish.source.config import as_stored
from rlbook.publish.source.course import SUFFIXES
from rlbook.publish.source.dropped import Dropped

TAG = re.compile(r"<[a-z][^<>]*>", re.I)
ADDRESS = re.compile(
    r"""(?<=\s)(src|href|poster|data)=("[^"]*"|'[^']*'|[^\s>]+)""", re.I
)
BUILT = re.compile(r"(\.\./)*(assets|downloads|figures|_static)/|.*\.html$")
"""An address in the built book, which names no file of the course."""
HOLDS_SECRETS = (
    "holds cells or solutions that readers are not to see; "
    "link to its page, or to its notebook with {nb-download}"
)
IS_DROPPED = (
    "is not in _toc.yml, and so is not published; "
    "if it is no chapter, list it under `exclude_patterns` in _config.yml"
)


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
        for node in list(self.document.findall(nodes.Element)):
            if isinstance(node, nodes.image) and not urlsplit(node["uri"]).scheme:
                node["uri"] = in_edition(unquote(node["uri"]))
            elif "reftarget" in node:
                node["reftarget"] = in_edition(node["reftarget"])
            if isinstance(node, addnodes.download_reference):
                self._withhold_dropped(node)
            elif node.get("reftype") == "myst" and not node["refdomain"]:
                self._find_chapter(node)
            is_html = isinstance(node, nodes.raw) and node.get("format") == "html"
            if is_html and "result" not in node:
                node[:] = [nodes.Text(self._html(node))]

    def _find_chapter(self, link: nodes.Element) -> None:
        """myst-parser misses a chapter whose file's name is stored decomposed."""
        address, _, anchor = link["reftarget"].partition("#")
        path = Path(self.env.relfn2path(address, self.env.docname)[1])
        if as_stored(path).is_file() and (name := self.env.path2doc(path)):
            link.attributes |= {
                "refdomain": "doc",
                "reftarget": name,
                "reftargetid": anchor,
            }

    def _withhold_dropped(self, link: addnodes.download_reference) -> None:
        if chapter := self._private_dropped(link["reftarget"]):
            title = [nodes.Text(links.title_of(chapter))]
            words = link[0].children if link["refexplicit"] else title
            link.parent.replace(link, links.unlinked(*words))

    def _private_dropped(self, address: str) -> Dropped | None:
        """The dropped chapter at an address, unless that is a handout's own file."""
        found = links.dropped_at(self.env, address)
        is_file = Path(self.env.relfn2path(address, self.env.docname)[1]).is_file()
        is_source = address.endswith(SUFFIXES)
        if not found or (is_file and not (is_source and found[0].is_private)):
            return None
        links.note(self.env, found[1])
        return found[0]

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
        if self._private_dropped(name):
            return 'data-left-out=""'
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
        if found := links.dropped_at(self.env, self.target):
            links.note(self.env, found[1])
            words = self.title if self.has_explicit_title else links.title_of(found[0])
            return [links.unlinked(nodes.Text(words))], []
        if not page or not has_notebook(page):
            cause = f"{self.target} is no chapter with a notebook"
            return [], [self.inliner.reporter.error(cause, line=self.lineno)]
        address = f"{home_from(here)}downloads/{quote(name)}.ipynb"
        return [nodes.reference("", self.title, refuri=address)], []


def _refuse_chapters(app: Sphinx, doctree: nodes.document) -> None:
    """A chapter's own file holds its solutions, comments and removed cells."""
    job, env = JOB.get(), app.env
    causes = {path.resolve(): HOLDS_SECRETS for path in job.site.private}
    for edition in job.site.course.all_editions:
        private = (c.path for c in edition.dropped if c.path and c.is_private)
        causes |= {path.resolve(): IS_DROPPED for path in private}
    for place in sorted(map(str, env.dependencies.get(env.docname, ()))):
        if cause := causes.get(Path(env.srcdir, place).resolve()):
            name = Path(place).name
            lines = enumerate(Path(doctree["source"]).read_text("utf-8").split("\n"), 1)
            line = next((number for number, text in lines if name in text), 1)
            logging.getLogger(__name__).warning(
                "%s %s", name, cause, location=(env.docname, line)
            )


def register(app: Sphinx) -> None:
    """Add the transform, the role and the refusal."""
    app.add_transform(LinkedFiles)
    app.add_role("nb-download", NotebookDownload(), override=True)
    app.connect("doctree-read", _refuse_chapters, priority=900)
