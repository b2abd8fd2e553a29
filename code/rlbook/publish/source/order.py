"""What follows from the chapters' `builds_on`: their order, and who opens a part."""

from collections.abc import Collection, Iterable, Iterator

from rlbook.files.problems import Problem
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.config import no_such_chapter
from rlbook.publish.source.course import Course, Edition
from rlbook.publish.source.dropped import prerequisites


class Foundations:
    """Which of an edition's chapters build on which, dropped ones included."""

    def __init__(self, edition: Edition, chapters: Iterable[Chapter]) -> None:
        own = {c.path: c for c in chapters}
        self.listed = {e.name: own[e.path] for e in edition.chapters}
        self.dropped = {chapter.name: chapter for chapter in edition.dropped}
        self.direct = {n: prerequisites(c.front_matter) for n, c in self.listed.items()}
        self.direct |= {name: c.builds_on for name, c in self.dropped.items()}

    def under(self, name: str, through: Collection[str]) -> set[str]:
        """What a chapter builds on, and in turn what any of `through` among them do."""
        found: set[str] = set()
        due = list(self.direct[name])
        while due:
            if (other := due.pop()) not in found:
                found.add(other)
                due += self.direct[other] if other in through else ()
        return found

    def built_on(self, dropped: str) -> list[str]:
        """The listed chapters that miss a dropped one."""
        return [n for n in self.listed if dropped in self.under(n, self.dropped)]

    def heirs(self) -> dict[str, str]:
        """By each dropped chapter that opened a part, the one that opens it now.

        `_toc.yml` no longer tells where it stood. So a chapter is in the last part
        that it builds on, and the appendices are in a dropped appendix's part.
        """
        own = [n for n, c in self.listed.items() if c.front_matter.get("part")]
        vacant = [name for name, chapter in self.dropped.items() if chapter.part]
        below = {name: self.under(name, self.direct) for name in self.direct}
        heirs: dict[str, str] = {}
        for name in self.listed:
            openers = {name, *below[name]}.intersection([*own, *vacant])
            last = openers.difference(*(below[opener] for opener in openers))
            if len(last) == 1:
                heirs.setdefault(last.pop(), name)
        appendices: list[str] = []
        for name, chapter in list(self.listed.items())[1:]:
            is_numbered = chapter.front_matter.get("numbered", True)
            appendices = [] if is_numbered else [*appendices, name]
        for name in vacant:
            if appendices and not self.dropped[name].numbered:
                heirs.setdefault(name, appendices[0])
        return {n: heirs[n] for n in vacant if n in heirs and heirs[n] not in own}


def order_problems(course: Course, chapters: list[Chapter]) -> Iterator[Problem]:
    """Each chapter that builds on a later one, or on one that does not exist."""
    for edition in course.editions:
        foundations = Foundations(edition, chapters)
        order = list(foundations.listed)
        for at, (name, chapter) in enumerate(foundations.listed.items()):
            causes = [
                f"builds_on: {no_such_chapter(other, foundations.direct)}"
                for other in foundations.direct[name]
                if other not in foundations.direct
            ]
            needed = foundations.under(name, foundations.dropped)
            if name in needed:
                causes.append(f"{name} cannot build on itself")
            causes += [
                f"{name} builds on {later}, which comes after it in _toc.yml"
                for later in order[at + 1 :]
                if later in needed
            ]
            lines = enumerate(chapter.text.split("\n"), 1)
            line = next((n for n, text in lines if "builds_on" in text), 1)
            yield from (Problem(chapter.path, line, cause) for cause in causes)
