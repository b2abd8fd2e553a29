"""Put a cell's figure or table in the page: in place, or under a `{caption}`."""

import json
import re
from html import escape
from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec

from rlbook.present.words import _
from rlbook.publish.html.folds import folded
from rlbook.publish.html.site import home_from
from rlbook.publish.html.state import JOB
from rlbook.publish.run.cache import digest
from rlbook.publish.run.results import FigureResult, TableResult

PIXELS_PER_INCH = 116


class captioned_table(nodes.figure):
    """Written as a figure, and numbered as a table."""


class Caption(SphinxDirective):
    """A numbered figure or table, with its downloads."""

    required_arguments = 1
    has_content = True
    option_spec: ClassVar[OptionSpec] = {
        "alt": directives.unchanged,
        "class": directives.class_option,
    }

    def run(self) -> list[nodes.Node]:
        label, name = self.arguments[0], self.env.docname
        page = JOB.get().pages[name]
        captioned = page.captioned.get(label)
        if captioned is None or label in self.state.document.nameids:
            raise self.error(
                "a caption stands at the top level, with a label of its own"
            )
        settings = captioned.cell.metadata.get("mystnb", {})
        image, figure = settings.get("image", {}), settings.get("figure", {})
        options = image | {
            key: value for key, value in self.options.items() if key == "alt"
        }
        parsed = self.parse_content_to_nodes()
        if len(parsed) != 1 or not isinstance(parsed[0], nodes.paragraph):
            raise self.error("a caption holds one paragraph")
        own, _messages = self.parse_inline(str(figure.get("caption", "")).strip())
        caption = nodes.caption(
            "", "", *own, *[nodes.Text(" ")] * bool(own), *parsed[0].children
        )
        result = page.results[captioned.index]
        files = _Files(label, name)
        if isinstance(result, TableResult):
            # Excel takes a CSV file for UTF-8 only if it starts with a BOM.
            csv = result.csv.encode("utf-8-sig")
            html = _table(result) + files.download(
                "csv", csv, _("Download table (CSV)")
            )
            body = _raw(html, name, captioned.index)
            node: nodes.figure = captioned_table("", caption, body, classes=["table"])
        else:
            if not options.setdefault("alt", ""):
                cause = "a figure's caption needs `:alt:` with its finding"
                self.state.document.reporter.error(cause, line=self.lineno)
            html = _figure(result, files, options)
            html += files.download("png", result.png, _("Download image (PNG)"))
            body = _raw(html, name, captioned.index)
            node = nodes.figure("", body, caption, classes=["plot"])
        body["is_live"] = not captioned.cell.is_removed
        node["classes"] += self.options.get("class", [])
        node["names"] += dict.fromkeys([label, str(figure.get("name", label)).lower()])
        self.set_source_info(node)
        self.set_source_info(caption)
        self.state.document.note_explicit_target(node)
        if {"hide-cell", "hide-output"} & set(captioned.cell.tags):
            return [folded(_("Show the output"), node)]
        return [node]


def in_place(page: str, index: int, options: dict[str, Any], here: str) -> nodes.raw:
    """A result of `page` that has no caption, as it is shown on the page `here`."""
    result = JOB.get().pages[page].results[index]
    if isinstance(result, TableResult):
        return _raw(_table(result), page, index)
    files = _Files(f"{page}_{index + 1}", here)
    html = _figure(result, files, {"alt": _("Figure")} | options)
    return _raw(html, page, index)


def _raw(html: str, page: str, index: int) -> nodes.raw:
    return nodes.raw("", html, format="html", result=(page, index))


class _Files:
    """Saves a result's files under one name, and gives their addresses from a page."""

    def __init__(self, name: str, page: str) -> None:
        self.name = re.sub(r"[ #%?\"&]", "-", name)
        self.home = home_from(page)

    def save(self, folder: str, suffix: str, content: bytes) -> str:
        address = f"{folder}/{self.name}.{suffix}"
        path = JOB.get().output / address
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return self.home + address

    def asset(self, suffix: str, content: str | bytes) -> str:
        # A browser must not pair new prose with a figure that it has cached.
        data = content.encode() if isinstance(content, str) else content
        return f"{self.save('figures', suffix, data)}?v={digest(content)[:8]}"

    def download(self, suffix: str, content: bytes, words: str) -> str:
        address = self.save("downloads", suffix, content)
        return (
            f'<p class="download"><a href="{address}" download>{escape(words)}</a></p>'
        )


def _table(table: TableResult) -> str:
    return f'<div class="scroll">{table.html}</div>'


def _figure(figure: FigureResult, files: _Files, options: dict[str, Any]) -> str:
    scale = float(str(options.get("scale", 100)).rstrip(" %")) / 100
    width, height = (
        round(inches * PIXELS_PER_INCH * scale) for inches in figure.inches
    )
    sizes = [
        (side, str(options[side])) for side in ("width", "height") if side in options
    ]
    rules = [f"{side}:{size}{'px' * size.isdigit()}" for side, size in sizes]
    rules += ["width:auto"] * ("height" in options and "width" not in options)
    style = f' style="{escape(";".join(rules))}"' if rules else ""
    classes = [
        options.get("classes", ""),
        "align" in options and f"align-{options['align']}",
    ]
    more = escape("".join(f" {name}" for name in classes if name))
    light = (
        files.asset("svg", figure.svg) if figure.svg else files.asset("png", figure.png)
    )
    dark = files.asset("dark.svg", figure.dark_svg) if figure.svg else light
    alt = escape(str(options["alt"]))
    body = "".join(
        f'<img class="only-{theme}{more}" src="{source}" alt="{alt}" '
        f'width="{width}" height="{height}" {urgency}{style}>'
        for theme, source, urgency in (
            # Paper takes the light one, and a browser prints without waiting for it.
            ("light", light, 'fetchpriority="low"'),
            ("dark", dark, 'loading="lazy"'),
        )
    )
    if not figure.script:
        return body
    # A script, because a page opened from a folder may not fetch JSON.
    data = files.asset(
        "js", f"handsOn.start({json.dumps(figure.script)}, {figure.data});\n"
    )
    return (
        f'<div class="hands-on"><div class="static">{body}</div>'
        f'<script defer src="{data}"></script></div>'
    )


def register(app: Sphinx) -> None:
    """Add the directive and its node."""
    app.add_directive("caption", Caption)
    app.add_enumerable_node(captioned_table, "table")
