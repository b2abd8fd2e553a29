"""`rlbook check`: what can be told of a course without running it."""

from collections.abc import Iterator
from pathlib import Path

from rlbook.files.problems import Problem, SourceError
from rlbook.present.language import Language, using
from rlbook.publish.fill.captions import match_captions
from rlbook.publish.fill.page import cells_to_run, make_page
from rlbook.publish.fill.prose import Prose
from rlbook.publish.fill.scope import Foreseen
from rlbook.publish.fill.solutions import withheld
from rlbook.publish.rehearsal import bindings_of, syntax_slips
from rlbook.publish.run.cache import Cache
from rlbook.publish.run.execution import Executor
from rlbook.publish.run.runner import Script
from rlbook.publish.source import slips
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.chapter import Chapter, read_chapters
from rlbook.publish.source.course import load_course
from rlbook.publish.source.drawing import cells_that_draw
from rlbook.publish.source.editions.parity import compare_editions
from rlbook.publish.source.order import order_problems
from rlbook.publish.source.slide_marks import mark_slips
from rlbook.publish.source.tokens import FENCES
from rlbook.publish.source.wording import wording_slips


def check_course(root: Path) -> list[str]:
    """Raise a `SourceError` with all that the checks find; or give their reminders."""
    course = load_course(root)
    languages = {e.code: Language.load(e.folder) for e in course.editions}
    last_build = Executor(course, languages, Cache(root / "_build" / "cache"), print)
    chapters = read_chapters(course, [c for e in course.editions for c in e.chapters])
    problems, reminders = compare_editions(course, chapters)
    problems += order_problems(course, chapters)
    for chapter in chapters:
        hidden = withheld(chapter, solutions=True)  # it refuses a malformed solution
        ran = list(cells_to_run(chapter, [c for c in chapter.cells if c not in hidden]))
        with using(languages[chapter.edition]):
            found = [
                *_markup_slips(chapter, ran),
                *wording_slips(chapter.tokens, chapter.listed.folder),
                *_missing_captions(chapter, last_build),
                *mark_slips(chapter),
            ]
        problems += [Problem(chapter.path, line, cause) for line, cause in found]
        problems += syntax_slips(chapter, ran)
    if problems:
        raise SourceError(*problems, *reminders)
    return [reminder.describe(root) for reminder in sorted(reminders)]


def _markup_slips(chapter: Chapter, ran: list[Cell]) -> Iterator[tuple[int, str]]:
    bindings = bindings_of(chapter, ran)
    prose = Prose(chapter, Foreseen(bindings, chapter.myst.substitutions))
    before = ""
    for line, token in chapter.tokens:
        found = slips.in_block(
            token, strict=token.type in FENCES and slips.swallows(token)
        )
        yield from ((line + below, cause) for below, cause in found)
        prose.fill_token(token.copy(children=None), line)
        if token.type == "heading_open" and before != "myst_target":
            yield line, "this heading needs a label above it, such as (my-label)="
        before = token.type
    yield from ((problem.line, problem.cause) for problem in prose.problems)


def _missing_captions(
    chapter: Chapter, last_build: Executor
) -> Iterator[tuple[int, str]]:
    """By what the last build drew, if that still holds; or else by the cells' code."""
    blocks = list(chapter.blocks)
    cells = tuple(cells_to_run(chapter, blocks))
    if execution := last_build.cached(Script(chapter, cells, chapter.full_name)):
        shown = make_page(chapter, blocks, cells, execution).shown_results()
    else:
        shown = {cell.line: [cell.line] for cell in cells_that_draw(chapter)}
    captioned = {each.index for each in match_captions(blocks, shown)[0].values()}
    for cell in chapter.cells:
        has_own = cell.metadata.get("mystnb", {}).get("figure")
        if set(shown.get(cell.line, ())) - captioned and not has_own:
            yield cell.line, "this cell's figure or table needs a {caption} after it"
