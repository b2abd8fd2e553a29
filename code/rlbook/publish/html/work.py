"""Tell the pages' scripts what a reader can work on, and in which book."""

import json
from typing import Any

from rlbook.publish.fill.answers import answers_of
from rlbook.publish.fill.page import Page
from rlbook.publish.html.site import Job
from rlbook.publish.source.course import Course


def book_id(course: Course) -> str:
    """The name that work is saved under; no rebuild or new address changes it."""
    # One edition's title, whichever of them are built.
    title = max(course.all_editions, key=lambda edition: edition.code).title
    names = (course.config.get("title"), title, course.config.get("author"))
    return str(course.config.get("book_id") or " · ".join(filter(None, names)))


def places_of(page: Page) -> list[tuple[str, str, str]]:
    """The kind, id and base of each block that takes the reader's work."""
    places: list[tuple[str, str, str]] = [
        (block.kind, block.id, block.base) for block in page.live.values() if block.id
    ]
    lines = {block.line for block in page.blocks}
    answers = (answer for answer in answers_of(page.chapter) if answer.line in lines)
    return places + [("answer", answer.id, answer.base) for answer in answers]


def work_data(job: Job, name: str) -> dict[str, Any]:
    """A page holds its own places, since a browser may have cached an older index."""
    places = places_of(job.pages[name]) if name in job.pages else []
    return {"book": book_id(job.site.course), "page": name, "places": places}


def write_places(job: Job) -> None:
    """Write every page's places, from which the contents show progress."""
    index = {name: places_of(page) for name, page in job.pages.items()}
    script = f"window.rlbookPlaces = {json.dumps(index)};\n"
    (job.output / "work-index.js").write_bytes(script.encode())
