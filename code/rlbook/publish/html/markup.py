"""Adjust Sphinx's markup: lasting anchors, listings, contents and our own words."""

from html import escape
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from docutils.parsers.rst.directives.body import Sidebar
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec
from sphinx.writers.html5 import HTML5Translator

from rlbook.present.words import _, if_translated
from rlbook.publish.fill.comments import translated
from rlbook.publish.html.folds import box_title, fold, summary
from rlbook.publish.html.live import live_block
from rlbook.publish.html.state import JOB


class Source(SphinxDirective):
    """Code from the package, with its comments in the page's language."""

    required_arguments = 1
    final_argument_whitespace = True
    option_spec: ClassVar[OptionSpec] = {
        "dropdown": directives.unchanged,
        "live": directives.flag,
    }

    def run(self) -> list[nodes.Node]:
        page = JOB.get().pages[self.env.docname]
        listings = page.listings
        names = self.arguments[0].split()
        live = page.live.get(self.lineno) if "live" in self.options else None
        if not set(names) <= set(listings) or ("live" in self.options and not live):
            raise self.error(
                "{source} stands at the top level of the chapter's own file"
            )
        code = "\n\n\n".join(listings[name] for name in names) + "\n"
        code = translated(code, if_translated)
        block: nodes.Element = nodes.literal_block(code, code, language="python")
        if live:
            block = live_block(live, [block], [])
        if "dropdown" not in self.options:
            return [block]
        title = self.parse_inline(self.options["dropdown"] or str(_("Show the code")))
        return [fold("", summary("", "", *title[0]), block, classes=["listing"])]


class Margin(Sidebar):
    """sphinx-book-theme's note beside the text."""

    def run(self) -> Any:
        (node,) = super().run()  # type: ignore[no-untyped-call]
        node["classes"].append("margin")
        return [node]


class TableOfContents(SphinxDirective):
    """Links to the pages below this one; to all the others, if there are none."""

    def run(self) -> list[nodes.Node]:
        name, outline = self.env.docname, JOB.get().outline
        if not outline or name == "index":
            return []  # these pages end with their contents anyway
        below = [entry for entry in outline.entries if entry.parent == name]
        others = [e for e in outline.entries[1:] if not e.depth and e.name != name]
        links = nodes.bullet_list()
        for entry in below or others:
            address = self.env.app.builder.get_relative_uri(name, entry.name)
            link = nodes.reference("", entry.title, refuri=address, internal=True)
            links += nodes.list_item("", nodes.paragraph("", "", link))
        return [links]


class LabelsAsAnchors(SphinxTransform):
    """Make a heading's label its anchor, in place of an id made from its words."""

    default_priority = 300  # after docutils has moved labels onto their headings

    def apply(self, **kwargs: Any) -> None:
        explicit = (
            name for name, is_label in self.document.nametypes.items() if is_label
        )
        labelled = {self.document.nameids[name] for name in explicit}
        for section in list(self.document.findall(nodes.section)):
            if section.children and isinstance(section[0], nodes.title):
                section["ids"].sort(key=lambda anchor: anchor not in labelled)
            else:
                # sphinx-exercise wraps each body in a section, all with one id.
                body = nodes.container("", *section.children)
                section.parent[section.parent.index(section)] = body


class ContentsTitle(SphinxTransform):
    """docutils has no Thai for the title of `{contents}`."""

    default_priority = 300

    def apply(self, **kwargs: Any) -> None:
        for topic in self.document.findall(nodes.topic):
            if "contents" in topic["classes"] and topic[0].astext() == "Contents":
                topic[0] = nodes.title("", _("Contents"))


def caption_number(env: BuildEnvironment, page: str, node: nodes.Element) -> str:
    """Such as "Figure 2.3 ", for a numbered node; otherwise nothing."""
    for kind, numbers in env.toc_fignumbers.get(page, {}).items():
        if node["ids"] and node["ids"][0] in numbers:
            number = ".".join(map(str, numbers[node["ids"][0]]))
            return f"{env.config.numfig_format[kind] % number} "
    return ""


class Writer(HTML5Translator):
    """Sphinx's HTML, with the few changes that the theme needs."""

    def visit_admonition(self, node: nodes.Element, name: str = "") -> None:
        self.body.append(self.starttag(node, "div", CLASS=f"admonition {name}"))
        if name:
            node.insert(0, nodes.title(name, box_title(name)))

    def depart_title(self, node: nodes.Element) -> None:
        section = node.parent
        if isinstance(section, nodes.section) and self.section_level > 1:
            words = escape(_("Link to this heading"))
            link = f'class="anchor" href="#{section["ids"][0]}" aria-label="{words}"'
            self.body.append(f"<a {link}></a>")
        super().depart_title(node)

    def visit_table(self, node: nodes.Element) -> None:
        self.body.append('<div class="scroll">')
        super().visit_table(node)

    def depart_table(self, node: nodes.Element) -> None:
        super().depart_table(node)
        self.body.append("</div>\n")


def register(app: Sphinx) -> None:
    """Add the directives, the transforms and the writer."""
    app.add_directive("source", Source)
    app.add_directive("margin", Margin)
    app.add_directive("tableofcontents", TableOfContents)
    app.add_transform(LabelsAsAnchors)
    app.add_transform(ContentsTitle)
    app.set_translator("html", Writer)
