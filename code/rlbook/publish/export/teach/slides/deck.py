"""Write a chapter's deck as one file, with its library, fonts and figures inside."""

import re
from functools import cached_property
from pathlib import Path

import fontpkg_sarabun
from bs4 import BeautifulSoup
from jinja2 import Environment

from rlbook.present.words import _
from rlbook.publish.export.teach.slides.choice import runs_of
from rlbook.publish.export.teach.slides.markup import data_address, finish, simplify
from rlbook.publish.export.teach.slides.sections import sections_of
from rlbook.publish.fill.page import Page
from rlbook.publish.html.assets import MATPLOTLIB_FONTS, symbol_font
from rlbook.publish.html.libraries import browser_libraries
from rlbook.publish.html.site import THEME, Entry, Job
from rlbook.publish.run.cache import Cache
from rlbook.publish.source.slide_marks import OFF, marks_of

HERE = Path(__file__).parent
FONT = re.compile(r"url\(fonts/([\w.-]+)\)")


class Decks:
    """An edition's decks, and what they share."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.reveal = browser_libraries() / "reveal"
        self.katex = browser_libraries() / "assets" / "katex"
        self.template = Environment(autoescape=True).from_string(
            _read(HERE / "deck.html")
        )

    def write(self, entry: Entry, body: str) -> None:
        """Write the deck of the page whose HTML is `body`."""
        job = self.job
        assert job.site.kit
        page = BeautifulSoup(body, "html.parser")
        simplify(page)
        labels = _kept_off(job.pages[entry.name])
        for figure in page.find_all("figure"):
            if figure.get("id") in labels:
                figure.extract()
        sections = sections_of(page)
        runs = list(runs_of(sections))
        for shown in (shown for run in runs for shown in run.blocks):
            for tag in (shown.tag, *shown.notes):
                finish(tag, page, (job.output / entry.name).parent)
        html = self.template.render(
            t=_,
            outline=job.outline,
            entry=entry,
            title=sections[0].title,
            runs=runs,
            **self.shared,
        )
        path = job.site.kit.folder / job.edition.code / "slides" / f"{entry.name}.html"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(html.encode())

    @cached_property
    def shared(self) -> dict[str, object]:
        """The styles, scripts, words and notices of every deck."""
        theme = THEME / "assets"
        book = [self.katex / "katex.min.css", theme / "base.css"]
        own = [theme / "code.css", theme / "stock.css", HERE / "deck.css"]
        scripts = [self.reveal / "reveal.js", self.reveal / "notes.js"]
        scripts += [HERE / f"{name}.js" for name in ("split", "fit", "words", "start")]
        notices = [self.reveal / "LICENSE.txt", self.katex / "LICENSE.txt"]
        notices += [self.katex / "fonts" / "OFL.txt", fontpkg_sarabun.ROOT / "LICENSE"]
        notices += [MATPLOTLIB_FONTS / "LICENSE_DEJAVU"]
        return {
            "book_styles": FONT.sub(self._font, "\n".join(map(_read, book))),
            "styles": "\n".join(map(_read, [self.reveal / "reveal.css", *own])),
            # After `<!--`, a `<script` in a string would hide the script's own end.
            "scripts": [_read(s).replace("<script", r"\x3cscript") for s in scripts],
            "notices": "\n\n".join(map(_read, notices)),
            "words": _reveals_words(),
        }

    def _font(self, found: re.Match[str]) -> str:
        name = found[1]
        folders = [self.katex / "fonts", fontpkg_sarabun.ROOT / "files"]
        folders += [THEME / "assets" / "fonts"]
        if name == "symbols.woff":
            content = symbol_font(Cache(self.job.scratch / "fonts"))
        else:
            content = b"".join(
                (folder / name).read_bytes()
                for folder in folders
                if (folder / name).exists()
            )
        return f"url({data_address(name, content)})"


def _kept_off(page: Page) -> set[str]:
    """`% no slide` above a cell also keeps off what its captions show."""
    cells = [mark.cell for mark in marks_of(page.chapter) if mark.word == OFF]
    lines = {cell.line for cell in cells if cell}
    return {label for label, each in page.captioned.items() if each.cell.line in lines}


def _reveals_words() -> dict[str, str]:
    """By the English that reveal.js writes, for which it has no setting."""
    words = {
        "next slide": _("Next slide"),
        "previous slide": _("Previous slide"),
        "Resume presentation": _("Resume the presentation"),
        "Jump to slide": _("Go to slide"),
        "reveal.js - Speaker View": _("Speaker view"),
        "Upcoming": _("Next slide"),
        "Time": _("Time elapsed"),
        "Click to Reset": _("Click to reset"),
        "Notes": _("Speaker notes"),
        "Default": _("Standard layout"),
        "Wide": _("Wide layout"),
        "Tall": _("Tall layout"),
        "Notes only": _("Notes only"),
    }
    return {english: str(ours) for english, ours in words.items()}


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig", "replace")
