"""Tell the author, and a copy of the course, of the chapters that were left out."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from rlbook.publish.fill.page import Page
from rlbook.publish.html.site import Job, Mention
from rlbook.publish.source.course import Course
from rlbook.publish.source.dropped import RECORD, record_of
from rlbook.publish.source.order import Foundations


def notes(
    job: Job, used: set[Path], mentions: dict[str, set[Mention]]
) -> Iterator[str]:
    """A line for each one, but for a handout or fragment that the pages have `used`."""
    foundations = Foundations(job.edition, (p.chapter for p in job.pages.values()))
    for chapter in job.edition.dropped:
        if chapter.path and chapter.path not in used:
            place = chapter.path.relative_to(job.site.root).as_posix()
            note = f"{place} is left out, as it is not in _toc.yml"
            if names := foundations.built_on(chapter.name):
                verb = "builds" if len(names) == 1 else "build"
                note += f"; {', '.join(names)} {verb} on it"
            target = job.edition.code, chapter.name
            pages = [n for n, x in mentions.items() if target in {m[:2] for m in x}]
            yield f"{note}; it is named in {', '.join(pages)}" if pages else note


def records(
    course: Course, pages: Iterable[Page], mentions: set[Mention]
) -> dict[Path, bytes]:
    """The files by which a copy builds the same book without the dropped chapters.

    Of a chapter they hold only what published ones name, and of a draft nothing.
    """
    chapters = [page.chapter for page in pages]
    files = {}
    for edition in course.editions:
        foundations = Foundations(edition, chapters)
        heirs = foundations.heirs()
        needed = []
        for chapter in edition.dropped:
            name = chapter.name
            shown = {m.label for m in mentions if m[:2] == (edition.code, name)}
            is_named = foundations.built_on(name) or name in (course.released or ())
            if shown or is_named or name in heirs:
                labels = {k: v for k, v in chapter.labels.items() if k in shown}
                title = chapter.title if shown else ""
                part = chapter.part if is_named or name in heirs else ""
                needed.append(replace(chapter, title=title, part=part, labels=labels))
        if needed:
            files[edition.folder / RECORD] = record_of(needed)
    return files
