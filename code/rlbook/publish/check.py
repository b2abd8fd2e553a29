"""`rlbook check`: what can be told of a course without running it."""

import difflib
from collections.abc import Iterator
from pathlib import Path

from markdown_it.token import Token

from rlbook.files.problems import Problem, SourceError
from rlbook.present.language import Language
from rlbook.publish.fill.captions import match_captions
from rlbook.publish.fill.expressions import Scope, parse_expression
from rlbook.publish.fill.page import cells_to_run, make_page
from rlbook.publish.fill.prose import Prose
from rlbook.publish.fill.solutions import withheld
from rlbook.publish.run.cache import Cache
from rlbook.publish.run.execution import Executor
from rlbook.publish.run.runner import Script
from rlbook.publish.source import slips
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.chapter import Chapter, read_chapters
from rlbook.publish.source.course import Edition, load_course
from rlbook.publish.source.drawing import cells_that_draw
from rlbook.publish.source.tokens import FENCES, directive_of, walk
from rlbook.publish.source.wording import wording_slips

SHARED_DIRECTIVES = ("caption", "source", "exercise", "solution")
Skeleton = list[tuple[int, str]]
"""What every edition of a chapter shares, item by item, with its line."""


def check_course(root: Path) -> None:
    """Raise a `SourceError` with everything that the checks find."""
    course = load_course(root)
    languages = {e.code: Language.load(e.folder) for e in course.editions}
    last_build = Executor(course, languages, Cache(root / "_build" / "cache"), print)
    problems = []
    skeletons: dict[Path, Skeleton] = {}
    for chapter in read_chapters(
        course, [c for e in course.editions for c in e.chapters]
    ):
        withheld(chapter, solutions=True)  # it refuses a malformed solution
        tokens, skeletons[chapter.path] = _read(chapter)
        found = [
            *_markup_slips(chapter, tokens),
            *wording_slips(tokens, chapter.listed.folder),
            *_missing_captions(chapter, last_build),
        ]
        problems += [Problem(chapter.path, line, cause) for line, cause in found]
    first, *others = course.editions
    twins = {listed.name: listed.path for listed in first.chapters}
    for other in others:
        problems += _contents_differences(root, first, other)
        for listed in other.chapters:
            if twin := twins.get(listed.name):
                problems += _differences(root, twin, listed.path, skeletons)
    if problems:
        raise SourceError(*problems)


def _read(chapter: Chapter) -> tuple[list[tuple[int, Token]], Skeleton]:
    tokens: list[tuple[int, Token]] = []
    skeleton = []
    for block in (chapter.description, *chapter.blocks):
        if isinstance(block, Cell):
            skeleton.append((block.line, f"a cell with the tags {block.tags}"))
            lines = enumerate(block.source.split("\n"), block.line)
            skeleton += [(line, f"the code `{code}`") for line, code in lines]
            continue
        for line, token in walk(chapter.parser, block.text, block.line):
            tokens.append((line, token))
            skeleton += _shared_by(line, token)
    return tokens, skeleton


def _shared_by(line: int, token: Token) -> Iterator[tuple[int, str]]:
    if token.type in ("myst_target", "math_block_label"):
        yield line, f"the label {token.info or token.content}"
    if not (found := directive_of(token)):
        return
    if found.name.startswith(SHARED_DIRECTIVES):
        argument = "" if found.name.startswith("exercise") else found.argument
        yield line, f"{{{found.name}}} {argument}".strip()
    for name in sorted(found.options.keys() & {"label", "name"}):
        yield line + found.line_of(f"{name}:"), f"the label {found.options[name]}"


class _AnyValues(Scope):
    """Stands in for a run: any expression is right that is Python."""

    def value(self, expression: str) -> int:
        parse_expression(expression)
        return 1

    def fault_in(self, claim: str) -> None:
        parse_expression(claim)


def _markup_slips(
    chapter: Chapter, tokens: list[tuple[int, Token]]
) -> Iterator[tuple[int, str]]:
    prose = Prose(chapter.path, {}, chapter.myst.substitutions)
    prose.scope = _AnyValues({})
    before = ""
    for line, token in tokens:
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


def _contents_differences(root: Path, one: Edition, other: Edition) -> list[Problem]:
    names = {e.code: [listed.name for listed in e.chapters] for e in (one, other)}
    missing = [
        Problem(listed.path, 1, f"the {lacking.code} edition has no such chapter")
        for having, lacking in ((one, other), (other, one))
        for listed in having.chapters
        if listed.name not in names[lacking.code]
    ]
    if missing or names[one.code] == names[other.code]:
        return missing
    cause = f"{one.code} and {other.code} order their chapters differently"
    return [Problem(root / "_toc.yml", 1, cause)]


def _differences(
    root: Path, one: Path, other: Path, skeletons: dict[Path, Skeleton]
) -> Iterator[Problem]:
    ours, theirs = skeletons[one], skeletons[other]
    matcher = difflib.SequenceMatcher(
        a=[item for _, item in ours], b=[item for _, item in theirs], autojunk=False
    )
    for change, i, _, j, _ in matcher.get_opcodes():
        if change == "equal":
            continue
        our_line, our_item = _item_at(ours, i, present=change != "insert")
        line, item = _item_at(theirs, j, present=change != "delete")
        place = Problem(one, our_line, "").describe(root).removesuffix(": ")
        yield Problem(other, line, f"has {item} where {place} has {our_item}")


def _item_at(items: Skeleton, at: int, present: bool) -> tuple[int, str]:
    line, item = items[min(at, len(items) - 1)] if items else (1, "")
    return line, item if present else "nothing"
