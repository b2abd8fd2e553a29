"""Write a chapter's deck as one file, with its library, fonts and figures inside."""

from functools import cached_property
from pathlib import Path

from bs4 import BeautifulSoup
from jinja2 import Environment

from rlbook.present.words import _
from rlbook.publish.export.teach.embedding import font_notices, joined, with_fonts
from rlbook.publish.export.teach.slides.choice import runs_of
from rlbook.publish.export.teach.slides.markup import finish, simplify
from rlbook.publish.export.teach.slides.sections import sections_of
from rlbook.publish.fill.page import Page
from rlbook.publish.html.libraries import browser_libraries
from rlbook.publish.html.site import THEME, Entry, Job
from rlbook.publish.source.slide_marks import OFF, marks_of

HERE = Path(__file__).parent


class Decks:
    """An edition's decks, and what they share."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.reveal = browser_libraries() / "reveal"
        self.template = Environment(autoescape=True).from_string(
            joined(HERE / "deck.html")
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
        own = [theme / "code.css", theme / "stock.css", HERE / "deck.css"]
        scripts = [self.reveal / "reveal.js", self.reveal / "notes.js"]
        scripts += [HERE / f"{name}.js" for name in ("split", "fit", "words", "start")]
        return {
            "book_styles": with_fonts(joined(theme / "base.css"), self.job.scratch),
            "styles": joined(self.reveal / "reveal.css", *own),
            # After `<!--`, a `<script` in a string would hide the script's own end.
            "scripts": [joined(s).replace("<script", r"\x3cscript") for s in scripts],
            "notices": f"{joined(self.reveal / 'LICENSE.txt')}\n\n{font_notices()}",
            "words": _reveals_words(),
        }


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
