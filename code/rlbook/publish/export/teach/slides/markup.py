"""Turn a page's markup into a slide's: still, unlinked, and needing no other file."""

import re
from copy import copy
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from rlbook.publish.export.teach.embedding import data_address

PAGE_ONLY = (
    ".only-dark, .download, .anchor, .headerlink, .section-number, .toctree-wrapper, "
    ".backrefs, .animation, script, style, link, base, meta, input, button, source"
)
EMBEDDED = "iframe, video, audio, object, embed"
FETCHING = ("srcset", "poster", "background", "href", "xlink:href")


def simplify(page: BeautifulSoup) -> None:
    """Take out what works only in the book. Links become text."""
    for tag in page.select(PAGE_ONLY):
        tag.extract()
    for tag in page.select(EMBEDDED):
        address = page.new_tag("p")
        address.string = str(tag.get("src") or tag.get("data") or "")
        tag.replace_with(address)
    for figure in page.select("figure.table"):
        # Sphinx leaves it inside its caption, where it could not be split.
        figure.extend(figure.select("figcaption > .scroll"))
    for link in page.find_all("a"):
        link.name, link.attrs = "span", {}


def finish(block: Tag, page: BeautifulSoup, folder: Path) -> None:
    """Make a block whole in itself; `folder` is where its page was written."""
    for fold in block.select("details"):
        fold.extract()
    for tag in [block, *block.find_all(True)]:
        if tag.name == "section":  # to reveal.js, it would be a slide
            tag.name = "div"
        for name in FETCHING:
            if not str(tag.get(name, "#")).startswith(("#", "data:")):
                del tag[name]
        if re.search(r"url\(\W*(?!data:)(?<!#)\w", str(tag.get("style", ""))):
            del tag["style"]
        if tag.name == "img":
            _embed(tag, folder)
        elif tag.name == "pre":
            _cut_into_lines(tag, page)


def _embed(image: Tag, folder: Path) -> None:
    """An image from elsewhere would need the network, so its alt text stands in."""
    source = str(image.get("src", ""))
    address = urlsplit(source)
    path = folder / unquote(address.path)
    is_local = not address.scheme and not source.startswith("/") and path.is_file()
    if address.scheme == "data" or is_local:
        held = data_address(path.name, path.read_bytes()) if is_local else source
        image.attrs = {"src": held, "alt": image.attrs.get("alt", "")}
    else:
        image.name, image.string = "span", str(image.get("alt") or source)
        image.attrs = {}


def _cut_into_lines(listing: Tag, page: BeautifulSoup) -> None:
    """An element for each line, so that a long listing can be split between two."""
    lines = [page.new_tag("span")]
    for text in listing.find_all(string=True):
        colour = text.parent.get("class") if text.parent else None
        for count, words in enumerate(text.split("\n")):
            lines += [page.new_tag("span")] * bool(count)
            piece: Tag | NavigableString = NavigableString(words)
            if colour and words.strip() and text.parent is not listing:
                piece = page.new_tag("span", string=words)
                piece["class"] = copy(colour)
            lines[-1].append(piece)
    while lines and not lines[-1].get_text().strip():
        lines.pop()
    listing.clear()
    for line in lines:
        code = line.get_text()
        line["class"] = "line"
        line["style"] = f"--indent:{len(code) - len(code.lstrip())}"
        listing.append(line)
