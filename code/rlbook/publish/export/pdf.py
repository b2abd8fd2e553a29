"""Print an edition's pages as one PDF, with contents, page numbers and bookmarks."""

import io
import re
from html import unescape
from pathlib import Path
from urllib.parse import quote, unquote, urljoin

from jinja2 import Environment, FileSystemLoader
from playwright.sync_api import Page
from pypdf import PdfReader, PdfWriter

from rlbook.present.words import Verbatim, _
from rlbook.publish.export.back_pages import Moved, move_to_the_back
from rlbook.publish.export.chromium import chromium
from rlbook.publish.html.site import THEME, Outline

ARTICLE = re.compile(r"<article>(.*)</article>", re.S)
ID = re.compile(r' id="([^"]+)"(?=[^<>]*>)')
LINK = re.compile(r'href="(?:([^":#]+)\.html)?(?:#([^"]*))?"')
RELATIVE = re.compile(r'( (?:href|src)=")(?!#|\.\./assets/)([^":]+)(?=")')
MAKE_READY = """async () => {
  // Fonts are loaded only for what is unfolded.
  for (const details of document.querySelectorAll("details")) details.open = true;
  const images = [...document.querySelectorAll("img:not(.only-dark)")];
  for (const image of images) image.loading = "eager";
  const loads = await Promise.allSettled(images.map((image) => image.decode()));
  await document.fonts.ready;
  return images.filter((_, n) => loads[n].reason).map((i) => i.getAttribute("src"));
}"""


def print_edition(book: Path, outline: Outline) -> None:
    """Write `<language>/downloads/rlbook-<language>.pdf`, in the current language."""
    folder = book / outline.code
    articles = move_to_the_back(
        {entry.name: _article(folder, entry.name) for entry in outline.entries}
    )
    back = _back_sections(articles)
    headings = {name: _headings(folder, name) for name in articles}
    loader = FileSystemLoader(THEME / "templates")
    template = Environment(loader=loader, autoescape=True).get_template("print.html")
    content = {"t": _, "outline": outline, "articles": articles, "headings": headings}
    has_design = (folder / "_static" / "sphinx-design.min.css").exists()
    content |= {
        "back": back,
        "verbatim": Verbatim,
        "has_design": has_design,
        "credits": outline.credits,
    }
    whole = folder / "_print.html"
    with chromium() as browser:
        tab = browser.new_page()
        tab.emulate_media(media="print")

        def printed(pages: dict[str, int]) -> PdfReader:
            whole.write_text(template.render(content, pages=pages), "utf-8")
            return PdfReader(io.BytesIO(_print(tab, whole)))

        # Only a first printing can tell on which page each heading stands.
        document = printed(_pages(printed({})))
    whole.unlink()
    (folder / "downloads").mkdir(exist_ok=True)
    path = folder / "downloads" / f"rlbook-{outline.code}.pdf"
    writer = _with_bookmarks(document, outline, headings)
    pages = _pages(document)
    for kind, (title, _moved) in back.items():
        writer.add_outline_item(title=title, page_number=pages[f"back-{kind}s"] - 1)
    about = {"/Author": outline.credits.author, "/Copyright": outline.credits.copyright}
    writer.add_metadata({key: words for key, words in about.items() if words})
    writer.write(path)


def _back_sections(
    articles: dict[str, list[str | Moved]],
) -> dict[str, tuple[str, list[Moved]]]:
    """Hints stand apart, so that looking one up does not show its solution."""
    moved = [x for pieces in articles.values() for x in pieces if isinstance(x, Moved)]
    return {
        kind: (title, own)
        for kind, title in {"hint": _("Hints"), "solution": _("Solutions")}.items()
        if (own := [each for each in moved if each.kind == kind])
    }


def _headings(folder: Path, name: str) -> list[tuple[str, str]]:
    """The anchor and words of each heading in a page's own contents."""
    contents = (
        (folder / f"{name}.html")
        .read_text("utf-8")
        .partition('class="on-this-page"')[2]
    )
    found = re.findall(r'<a href="#([^"]+)">(.*?)</a>', contents)
    return [(_anchor(name, anchor), unescape(words)) for anchor, words in found]


def _anchor(page: str, anchor: str | None) -> str:
    """In one document, two chapters' footnotes and headings need ids of their own."""
    return f"{unquote(page)}--{anchor}" if anchor else f"page-{unquote(page)}"


def _article(folder: Path, name: str) -> str:
    (article,) = ARTICLE.findall((folder / f"{name}.html").read_text("utf-8"))
    article = re.sub(r"<script.*?</script>", "", article, flags=re.S)
    article = ID.sub(lambda found: f' id="{_anchor(name, found[1])}"', article)
    # The whole is printed from the edition's folder, and this page may lie below it.
    article = RELATIVE.sub(
        lambda found: found[1] + urljoin(quote(name), found[2]), article
    )
    article = LINK.sub(
        lambda link: f'href="#{_anchor(link[1] or name, link[2])}"', article
    )
    # A link to a file would be printed with this machine's path to it.
    return re.sub(r'href="(?!#|https?:|mailto:)[^"]*"', "", article)


def _print(tab: Page, path: Path) -> bytes:
    tab.goto(path.as_uri())
    if broken := tab.evaluate(MAKE_READY):
        raise OSError(f"the PDF needs images that do not load: {', '.join(broken)}")
    return tab.pdf(prefer_css_page_size=True, print_background=True, tagged=True)


def _pages(document: PdfReader) -> dict[str, int]:
    """The page number of every anchor that a link leads to."""
    return {
        unquote(name).removeprefix("/"): index + 1
        for name, place in document.named_destinations.items()
        if (index := document.get_destination_page_number(place)) is not None
    }


def _with_bookmarks(
    document: PdfReader, outline: Outline, headings: dict[str, list[tuple[str, str]]]
) -> PdfWriter:
    """Chromium's own bookmarks repeat the words of a heading that starts a page."""
    pages = _pages(document)
    writer = PdfWriter(document, incremental=True)
    for entry in outline.entries:
        chapter = writer.add_outline_item(
            title=entry.title,
            page_number=pages[f"page-{entry.name}"] - 1,
            is_open=False,
        )
        for anchor, words in headings[entry.name]:
            writer.add_outline_item(
                title=words, page_number=pages[anchor] - 1, parent=chapter
            )
    return writer
