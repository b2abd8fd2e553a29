"""Take a course through reading and running, to pages that are ready to be written."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache as cached
from pathlib import Path
from typing import Any

from rlbook.files.problems import Problem, SourceError
from rlbook.present.language import LACKS, Language, using
from rlbook.publish.fill.expressions import wanted_by
from rlbook.publish.fill.live import blocks_by_line, live_problems, needs_by_line
from rlbook.publish.fill.live_imports import Reach, lacking_libraries
from rlbook.publish.fill.page import Page, cells_to_run, make_page
from rlbook.publish.fill.solutions import withheld
from rlbook.publish.html.site import Job, Outline, Site, outline_of
from rlbook.publish.rehearsal import certain, stand_in, syntax_slips
from rlbook.publish.run.cache import Cache
from rlbook.publish.run.execution import Executor
from rlbook.publish.run.results import Execution
from rlbook.publish.run.runner import Script
from rlbook.publish.source.bindings import Bindings
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.chapter import Chapter, read_chapters
from rlbook.publish.source.course import Course, Edition
from rlbook.publish.source.languages import load_languages, maybe_english
from rlbook.publish.source.modules import names_in, parse


@dataclass(frozen=True)
class Prepared:
    """A course's pages by chapter file."""

    course: Course
    languages: dict[str, Language]
    pages: dict[Path, Page]

    @property
    def outlines(self) -> tuple[Outline, ...]:
        """Each edition's contents."""
        outlines = []
        for edition in self.course.editions:
            with using(self.languages[edition.code]):
                outlines.append(outline_of(edition, self._pages_of(edition)))
        return tuple(outlines)

    def jobs(self, book: Path, scratch: Path, **kind: Any) -> list[Job]:
        """The work of writing the landing page, and then each edition.

        `kind` holds the fields of `Site` that say what kind of book this is.
        """
        course = self.course
        unbuilt = [c.path for edition in course.left_out for c in edition.chapters]
        private = (*unbuilt, *(p for p, page in self.pages.items() if page.has_secrets))
        site = Site(course, self.outlines, private=private, **kind)
        landing = self.course.landing
        pages = self._pages_of(landing)
        return [Job(site, landing, Language(), pages, book, scratch / "landing")] + [
            Job(
                site,
                edition,
                self.languages[edition.code],
                self._pages_of(edition),
                book / edition.code,
                scratch / edition.code,
            )
            for edition in self.course.editions
        ]

    def _pages_of(self, edition: Edition) -> dict[str, Page]:
        return {listed.name: self.pages[listed.path] for listed in edition.chapters}


def prepare(
    course: Course,
    cache: Cache,
    announce: Callable[[str], None],
    fresh: Mapping[Path, Page] | None = None,
    rehearse: Callable[[Prepared], list[Problem]] | None = None,
) -> Prepared:
    """Run what is due, and make every page but those known to be `fresh`.

    Before any cell runs, `rehearse` gives the problems of the book with stand-ins.
    """
    entries = [c for e in (course.landing, *course.editions) for c in e.chapters]
    known = {e.path: fresh[e.path] for e in entries if fresh and e.path in fresh}
    chapters = read_chapters(course, [e for e in entries if e.path not in known])
    plans = {c.path: _Publication(c, course.releases(c.listed.name)) for c in chapters}
    languages = load_languages(course)
    executor = Executor(course, languages, cache, announce)

    def as_it_stands() -> tuple[Prepared, list[Problem]]:
        reach_from = cached(Reach)  # an edition's chapters import much the same
        pages = {
            e.path: known.get(e.path)
            or plans[e.path].page(executor.done, reach_from(e.path.parent))
            for e in entries
        }
        problems = [problem for page in pages.values() for problem in page.problems]
        return Prepared(course, languages, pages), problems

    for plan in plans.values():
        if plan.chapter.listed in course.landing.chapters and plan.script.cells:
            cause = "the landing page has no language, and so no cells"
            raise SourceError(
                Problem(plan.chapter.path, plan.script.cells[0].line, cause)
            )
    if due := executor.reuse([s for plan in plans.values() for s in plan.scripts]):
        foreseen, problems = as_it_stands()
        if rehearse:
            problems += certain(rehearse(foreseen), list(foreseen.pages.values()))
        problems += [p for s in due for p in syntax_slips(s.chapter, s.cells)]
        if any(LACKS not in problem.cause for problem in problems):
            raise SourceError(*problems)
        if problems:
            announce("Catalogue entries are missing; the cells run, to list them all.")
        try:
            executor.execute(due)
        except SourceError as error:
            found = (
                plans[p.path].explain(p) if p.path in plans else p
                for p in error.problems
            )
            raise SourceError(*found) from None
    prepared, problems = as_it_stands()
    if problems:
        raise SourceError(*problems)
    for chapter in {script.chapter.path: script.chapter for script in due}.values():
        typed = prepared.pages[chapter.path].untranslated
        for note in maybe_english(chapter.path, typed, languages[chapter.edition]):
            announce(note.describe(course.root))
    return prepared


class _Publication:
    """What is published of a chapter. It runs alone, as it will in a notebook."""

    def __init__(self, chapter: Chapter, solutions: bool) -> None:
        self.chapter = chapter
        left_out = withheld(chapter, solutions)
        lines = {block.line for block in left_out}
        self.blocks = [block for block in chapter.blocks if block.line not in lines]
        self.trees = [parse(b.source) for b in left_out if isinstance(b, Cell)]
        name = chapter.full_name
        own_name = f"{name}.without-solutions" if self.trees else name
        self.script = Script(
            chapter, tuple(cells_to_run(chapter, self.blocks)), own_name
        )
        self.scripts = [self.script]
        """With the whole chapter too, if published prose shows a solution's value."""
        if self._borrows_a_value():
            everything = tuple(cells_to_run(chapter, list(chapter.blocks)))
            self.scripts.append(Script(chapter, everything, name))

    def page(self, done: Mapping[str, Execution], reach: Reach) -> Page:
        """The page, or its stand-in if its cells have not run."""
        page = self._joined(done)
        page.live = blocks_by_line(page)
        needs = needs_by_line(page.live)
        page.problems += live_problems(page, needs)
        page.problems += lacking_libraries(page, needs, reach)
        return page

    def _joined(self, done: Mapping[str, Execution]) -> Page:
        if any(script.name not in done for script in self.scripts):
            return stand_in(self.chapter, self.blocks, self.script.cells)
        execution, *whole = (done[script.name] for script in self.scripts)
        execution = execution.with_values_of(*whole) if whole else execution
        return make_page(self.chapter, self.blocks, self.script.cells, execution)

    def _borrows_a_value(self) -> bool:
        if not self.trees:
            return False
        theirs = Bindings.of(self.trees)
        ours = Bindings.of([parse(cell.source) for cell in self.script.cells])
        lent = theirs.kept | (theirs.bound - ours.bound - ours.kept)
        wanted = wanted_by(self.chapter, self.blocks)
        if not theirs.is_whole:
            return wanted is None or bool(wanted)
        return bool(lent if wanted is None else lent & wanted)

    def explain(self, problem: Problem) -> Problem:
        """Say so if a cell failed for want of a withheld one."""
        missing = re.match(r"NameError: name '(\w+)'", problem.cause)
        if missing and any(missing[1] in names_in(tree) for tree in self.trees):
            cause = f"only a solution defines {missing[1]}, and students get none"
            return replace(problem, cause=cause)
        return problem
