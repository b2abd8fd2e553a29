"""The kit's quiz sheets, as a printer shows them."""

import io

import pytest
from pypdf import PdfReader

from rlbook.publish.export.teach.quiz.variants import VARIANTS

pytestmark = pytest.mark.book

LOADED = "[...document.fonts].filter(f => f.status == 'loaded').map(f => f.family)"


@pytest.mark.parametrize("code", ["tr", "th"])
def test_each_sheet_is_one_page_in_the_books_fonts(book, browser, code):
    files = (book.parent / "teach" / code / "quiz").glob("*.html")
    pages, fonts = {}, set()
    with browser.new_context(offline=True) as context:
        tab = context.new_page()
        for path in (file for file in files if not file.stem.endswith(".key")):
            tab.goto(path.as_uri())
            printed = PdfReader(io.BytesIO(tab.pdf(prefer_css_page_size=True)))
            pages[path.stem] = len(printed.pages)
            fonts.update(tab.evaluate(LOADED))
    assert pages == dict.fromkeys(pages, VARIANTS)
    assert {"Sarabun", "KaTeX_Math"} <= fonts
