"""Keep the preview's draft up to date, redoing only what an edit touched."""

import shutil
from collections.abc import Callable
from pathlib import Path

from rlbook.files.installation import fingerprint
from rlbook.files.problems import Problem, SourceError
from rlbook.publish.export.page_python import needs_python, write_page_python
from rlbook.publish.export.wheel import Wheels
from rlbook.publish.fill.claims import FalseClaim, listed_once
from rlbook.publish.fill.page import Page
from rlbook.publish.html.assets import write_assets
from rlbook.publish.html.edition import write_edition
from rlbook.publish.html.site import Job, Written
from rlbook.publish.output import exclusive
from rlbook.publish.prepare import Prepared, prepare
from rlbook.publish.run.cache import Cache
from rlbook.publish.source.course import load_course


class Draft:
    """A draft of the course in `work/book`, written in place."""

    def __init__(
        self,
        root: Path,
        languages: tuple[str, ...],
        work: Path,
        announce: Callable[[str], None],
    ) -> None:
        self.root = root
        self.languages = languages
        self.work = work
        self.announce = announce
        self.cache = Cache(root / "_build" / "cache")
        self.pages: dict[Path, Page] = {}
        self.written: dict[Path, tuple[Job, Written]] = {}
        self.code = ""
        self.withheld: object = None
        self.python: tuple[object, str] = None, ""
        """The chapters' code when the live blocks' Python was written, and its list."""
        # An earlier draft may have been stopped halfway, or made by other code.
        shutil.rmtree(work / "sphinx", ignore_errors=True)

    def refresh(self, changed: set[Path]) -> list[str]:
        """Bring the draft up to date after these files changed; give its errors."""
        if not self.pages or not changed <= set(self.pages):
            # Anything may depend on a file that is no chapter.
            self.pages, self.written, self.code = {}, {}, ""
        self.pages = {
            path: page
            for path, page in self.pages.items()
            if path not in changed and page.execution.is_sealed
        }
        try:
            self._write()
        except SourceError as error:
            return [problem.describe(self.root) for problem in error.problems]
        return []

    def _write(self) -> None:
        course = load_course(self.root).only(self.languages)
        book = self.work / "book"
        dropped = [c.path for edition in course.editions for c in edition.dropped]
        was, self.withheld = self.withheld, (course.released, dropped)
        if was and was != self.withheld:
            # Figures and notebooks of what is now withheld must not stay behind.
            for folder in (book, self.work / "sphinx"):
                shutil.rmtree(folder, ignore_errors=True)
            self.written, self.code = {}, ""
        with exclusive(self.root / "_build", self.announce):
            prepared = prepare(course, self.cache, self.announce, fresh=self.pages)
            if not self.code:
                write_assets(book / "assets", prepared.pages.values(), self.cache)
                self.code = fingerprint(self.root)
                self.python = None, ""
            python = self._python(prepared, book)
        self.pages = prepared.pages
        problems: list[Problem] = []
        false_claims: list[FalseClaim] = []
        scratch = self.work / "sphinx"
        kind = {"fingerprint": self.code, "python": python, "draft": True}
        for job in prepared.jobs(book, scratch, **kind):
            last, written = self.written.pop(job.output, (None, Written()))
            if not last or (last.site, last.pages) != (job.site, job.pages):
                written = write_edition(job)
            problems += written.problems
            if not written.problems:
                self.written[job.output] = job, written
            for note in sorted(written.notes) if was != self.withheld else ():
                self.announce(note)
            false_claims += written.false_claims
            for path in job.output.rglob("*.html") if job.outline else ():
                name = path.relative_to(job.output).with_suffix("").as_posix()
                if name not in [*job.pages, "search"] and not name.startswith("_"):
                    path.unlink()
        for claim in listed_once(false_claims, self.root):
            self.announce(claim.describe(self.root))
        if problems:
            raise SourceError(*problems)

    def _python(self, prepared: Prepared, book: Path) -> str:
        """Write the live blocks' Python, unless only prose has changed."""
        pages, course = list(prepared.pages.values()), prepared.course
        if not needs_python(pages):
            return ""
        code = [
            ([(c.source, c.tags) for c in p.cells], p.listings, len(p.withheld))
            for p in pages
        ]
        if code != self.python[0]:
            wheels = Wheels(course, pages, course.released is None)
            self.python = code, write_page_python(book, wheels, prepared.languages)
        return self.python[1]
