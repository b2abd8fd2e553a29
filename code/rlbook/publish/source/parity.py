"""Find where the editions of a course differ in more than their prose."""

import difflib
from collections.abc import Iterator
from pathlib import Path

from markdown_it.token import Token

from rlbook.files.problems import Problem
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.course import Course, Edition
from rlbook.publish.source.tokens import directive_of

SHARED_DIRECTIVES = ("caption", "source", "exercise", "solution")
Skeleton = list[tuple[int, str]]
"""What every edition of a chapter shares, item by item, with its line."""


def parity_problems(course: Course, chapters: list[Chapter]) -> Iterator[Problem]:
    """Each difference between the first edition and another."""
    skeletons = {chapter.path: _skeleton(chapter) for chapter in chapters}
    first, *others = course.editions
    twins = {listed.name: listed.path for listed in first.chapters}
    for other in others:
        yield from _contents_differences(course.root, first, other)
        for listed in other.chapters:
            if twin := twins.get(listed.name):
                yield from _differences(course.root, twin, listed.path, skeletons)


def _skeleton(chapter: Chapter) -> Skeleton:
    skeleton = [item for pair in chapter.tokens for item in _shared_by(*pair)]
    for cell in chapter.cells:
        skeleton.append((cell.line, f"a cell with the tags {cell.tags}"))
        lines = enumerate(cell.source.split("\n"), cell.line)
        skeleton += [(line, f"the code `{code}`") for line, code in lines]
    return sorted(skeleton, key=lambda item: item[0])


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
