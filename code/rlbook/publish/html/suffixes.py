"""Fit a Turkish suffix to the number of a `{numref}`, once Sphinx has given it one."""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from rlbook.present.suffixes import SUFFIX, fit_start, is_turkish

NUMBERED = ("eq", "numref")
INSIDE = re.compile(r"(?<=\d)(?=['’])")


class MarkNumbers(SphinxPostTransform):
    """Wrap each such link, since whatever resolves it leaves no trace of its role."""

    default_priority = 1

    def run(self, **kwargs: Any) -> None:
        links = self.document.findall(addnodes.pending_xref) if is_turkish() else ()
        for link in [link for link in links if link["reftype"] in NUMBERED]:
            link.replace_self(wrapper := _Number())
            wrapper.source, wrapper.line = link.source, link.line
            wrapper += link


class FitSuffixes(SphinxPostTransform):
    """Fit the suffixes in and after each wrapped link, and unwrap it."""

    default_priority = 450  # after sphinx-exercise has worded its own links

    def run(self, **kwargs: Any) -> None:
        for wrapper in list(self.document.findall(_Number)):
            try:
                for text in list(wrapper.findall(nodes.Text)):
                    parts = INSIDE.split(text.astext())
                    fitted = map(fit_start, parts, parts[1:])
                    _reword(text, parts[0] + "".join(fitted))
                _fit_what_follows(wrapper)
            except ValueError as error:
                logging.getLogger(__name__).warning("%s", error, location=wrapper)
            wrapper.replace_self(wrapper.children)


class _Number(nodes.inline):
    pass


def _fit_what_follows(link: nodes.Element) -> None:
    last: Any = link
    while (
        issubclass(type(last.parent), nodes.Inline) and last is last.parent.children[-1]
    ):
        last = last.parent  # as in **{numref}`tab-a`**'de
    following = last.next_node(descend=False, siblings=True)
    if isinstance(following, nodes.Text) and SUFFIX.match(following):
        fitted = fit_start(link.astext().rstrip(")"), following, any_word=True)
        _reword(following, fitted)


def _reword(text: nodes.Text, words: str) -> None:
    """docutils' own `replace` would take the first text with the same words."""
    siblings = text.parent.children
    text.parent[next(at for at, x in enumerate(siblings) if x is text)] = nodes.Text(
        words
    )


def register(app: Sphinx) -> None:
    """Add the two transforms."""
    app.add_post_transform(MarkNumbers)
    app.add_post_transform(FitSuffixes)
