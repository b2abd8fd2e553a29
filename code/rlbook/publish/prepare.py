"""Take a course through reading and running, to pages that are ready to be written."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rlbook.files.problems import Problem, SourceError
from rlbook.present.language import Language, using
from rlbook.publish.fill.page import Page, cells_to_run, make_page
from rlbook.publish.fill.solutions import withheld
from rlbook.publish.html.site import Job, Outline, Site, outline_of
from rlbook.publish.run.cache import Cache
from rlbook.publish.run.execution import Executor
from rlbook.publish.run.runner import Script
from rlbook.publish.source.cells import Block, Cell
from rlbook.publish.source.chapter import Chapter, read_chapters
from rlbook.publish.source.course import Course, Edition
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
) -> Prepared:
    """Run what is due, and make every page but those known to be `fresh`."""
    entries = [c for e in (course.landing, *course.editions) for c in e.chapters]
    pages = {e.path: fresh[e.path] for e in entries if fresh and e.path in fresh}
    chapters = read_chapters(course, [e for e in entries if e.path not in pages])
    plans = [_Publication(c, course.releases(c.listed.name)) for c in chapters]
    for plan in plans:
        if plan.chapter.listed in course.landing.chapters and plan.script.cells:
            cause = "the landing page has no language, and so no cells"
            raise SourceError(
                Problem(plan.chapter.path, plan.script.cells[0].line, cause)
            )
    languages = {e.code: Language.load(e.folder) for e in course.editions}
    scripts = [script for p in plans for script in (p.script, p.for_values) if script]
    try:
        done = Executor(course, languages, cache, announce).execute(scripts)
    except SourceError as error:
        by_path = {plan.chapter.path: plan for plan in plans}
        explained = [
            by_path[p.path].explain(p) if p.path in by_path else p
            for p in error.problems
        ]
        raise SourceError(*explained) from None
    for plan in plans:
        execution = done[plan.script.name]
        if plan.for_values:
            kept = done[plan.for_values.name].worded.kept | execution.worded.kept
            execution = replace(execution, worded=replace(execution.worded, kept=kept))
        page = make_page(plan.chapter, plan.blocks, plan.script.cells, execution)
        pages[plan.chapter.path] = page
    pages = {entry.path: pages[entry.path] for entry in entries}
    if problems := [problem for page in pages.values() for problem in page.problems]:
        raise SourceError(*problems)
    return Prepared(course, languages, pages)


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
        self.for_values = None
        """The whole chapter, if published prose shows what a solution keeps."""
        if self._borrows_a_value():
            everything = tuple(cells_to_run(chapter, list(chapter.blocks)))
            self.for_values = Script(chapter, everything, name)

    def _borrows_a_value(self) -> bool:
        calls = [n for t in self.trees for n in ast.walk(t) if isinstance(n, ast.Call)]
        kept = {
            k.arg
            for call in calls
            if "keep" in names_in(call.func)
            for k in call.keywords
        }
        if not kept:
            return False
        prose = [b.text for b in self.blocks if isinstance(b, Block)]
        text = "\n".join([self.chapter.description.text, *prose])
        marks = " ".join(re.findall(r"\{\{[^}]+|\{claim\}`[^`]+", text))
        return None in kept or not kept.isdisjoint(re.findall(r"\w+", marks))

    def explain(self, problem: Problem) -> Problem:
        """Say so if a cell failed for want of a withheld one."""
        missing = re.match(r"NameError: name '(\w+)'", problem.cause)
        if missing and any(missing[1] in names_in(tree) for tree in self.trees):
            cause = f"only a solution defines {missing[1]}, and students get none"
            return replace(problem, cause=cause)
        return problem
