"""A chapter's quiz on paper: numbered sheets, and their key in another file."""

import hashlib
import re
from decimal import Decimal
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from rlbook.present.language import current
from rlbook.present.numbers import number
from rlbook.present.words import Verbatim, _
from rlbook.publish.export.teach.embedding import font_notices, joined, with_fonts
from rlbook.publish.export.teach.quiz.markup import Markup
from rlbook.publish.export.teach.quiz.variants import Drawn, Variant
from rlbook.publish.html.katex import render
from rlbook.publish.html.site import THEME


def paper_fonts(scratch: Path) -> str:
    """The styles that give a sheet the book's letters and maths."""
    faces = re.findall(r"@font-face\s*\{.*?\}", joined(THEME / "assets" / "base.css"))
    return with_fonts("\n".join(faces), scratch)


def sheets_and_key(
    book: str, chapter: str, quiz: list[Drawn], fonts: str
) -> tuple[str, str]:
    """Two pages of HTML. A sheet has one variant of each family."""
    sheets = list(zip(*(family.variants for family in quiz), strict=True))
    asked = "\0".join(variant.words for sheet in sheets for variant in sheet)
    context = {
        "t": _,
        "language": current().code,
        "book": book,
        "chapter": chapter,
        "titles": [family.title for family in quiz],
        "sheets": sheets,
        # On both, to show if a key is of other questions than the printed sheets.
        "code": Verbatim(hashlib.sha256(asked.encode()).hexdigest()[:4].upper()),
        "html": Markup(lambda tex, is_displayed: render(tex, is_displayed, ())[0]),
        "shown": _shown,
        "fonts": fonts,
        "notices": font_notices(),
    }
    pages = (_templates().get_template(f"{name}.html") for name in ("sheets", "key"))
    questions, key = (page.render(context) for page in pages)
    return questions, key


def _shown(value: Decimal, variant: Variant) -> str:
    return number(float(value), variant.spec)


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent)
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
