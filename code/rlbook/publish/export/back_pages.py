"""Take hints and solutions out of a PDF's chapters, since paper cannot fold them."""

import re
from dataclasses import dataclass
from itertools import count

FOLD = re.compile(
    r'<details class="(?P<classes>[^"]*)" data-exercise="(?P<label>[^"]+)"[^>]*>'
)
EXERCISE = re.compile(
    r'<div class="[^"]*\bexercise\b[^"]*" id="(?P<anchor>[^"]+)">'
    r'(?:\s|<span id="[^"]*"></span>)*<p class="admonition-title">(?P<title>.*?)</p>',
    re.S,
)
DETAILS = re.compile(r"<(/?)details\b[^>]*>")
NO_SECOND_COPY = re.compile(r'</?a\b[^>]*>| id="[^"]*"(?=[^<>]*>)')


@dataclass(frozen=True)
class Moved:
    """A hint or solution. Its `title` is its exercise's; that and `fold` are HTML."""

    kind: str
    anchor: str
    exercise: str
    title: str
    fold: str


def move_to_the_back(articles: dict[str, str]) -> dict[str, list[str | Moved]]:
    """Each article as its HTML, cut where a hint or solution stood."""
    titles = {
        found["anchor"]: NO_SECOND_COPY.sub("", found["title"])
        for article in articles.values()
        for found in EXERCISE.finditer(article)
    }
    serial = count(1)

    def cut(name: str, rest: str) -> list[str | Moved]:
        pieces: list[str | Moved] = []
        start = 0
        while found := FOLD.search(rest, start):
            end = _end_of_fold(rest, found.start())
            kind = "solution" if "solution" in found["classes"].split() else "hint"
            # A solution may stand in another chapter than its exercise.
            places = (f"{page}--{found['label']}" for page in (name, *articles))
            exercise = next((place for place in places if place in titles), None)
            if exercise is None:  # it is hidden, so there is nothing to give away
                start = end
                continue
            anchor, fold = f"back-{next(serial)}", rest[found.start() : end]
            pieces.append(rest[: found.start()])
            pieces.append(Moved(kind, anchor, exercise, titles[exercise], fold))
            rest, start = rest[end:], 0
        return [*pieces, rest]

    return {name: cut(name, article) for name, article in articles.items()}


def _end_of_fold(html: str, start: int) -> int:
    depth = 0
    for tag in DETAILS.finditer(html, start):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag.end()
    raise ValueError("a <details> in a hint or solution is never closed")
