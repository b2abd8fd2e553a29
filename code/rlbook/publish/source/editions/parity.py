"""Find where the editions of a course differ in more than their prose."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterator

from markdown_it.token import Token

from rlbook.files.problems import Problem, SourceError
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.course import Course
from rlbook.publish.source.dropped import prerequisites
from rlbook.publish.source.editions.lag import lagging_sections
from rlbook.publish.source.editions.layout import (
    code_lines,
    lay_out,
    place,
    shared_options,
)
from rlbook.publish.source.editions.record import Record, read_record
from rlbook.publish.source.editions.sections import Section, Sectioned, sections_of
from rlbook.publish.source.slide_marks import marks_of
from rlbook.publish.source.tokens import directive_of

SHARED_DIRECTIVES = ("caption", "source", "exercise", "solution")
Skeleton = list[tuple[int, str]]
"""What every edition of a chapter shares, item by item, with its line."""


def compare_editions(
    course: Course, chapters: list[Chapter]
) -> tuple[list[Problem], list[Problem]]:
    """What differs or is behind; and what changed in all, and is not yet accepted."""
    if len(course.editions) == 1:
        return [], []
    problems, reminders = list(contents_differences(course)), []
    try:
        record = read_record(course.root)
    except SourceError as error:
        problems += error.problems
        record = Record()
    for editions in by_name(chapters):
        read = [(chapter, sections_of(lay_out(chapter))) for chapter in editions]
        behind, unaccepted = lagging_sections(read, record)
        problems += [*chapter_differences(read), *_slide_differences(editions), *behind]
        reminders += unaccepted
    return problems, reminders


def differing_cells(chapters: list[Chapter]) -> Iterator[Problem]:
    """The part of the comparison that is cheap enough for every build."""
    for one, *others in by_name(chapters):
        ours = [cell.source for cell in one.cells]
        for other in others:
            if [cell.source for cell in other.cells] != ours:
                cause = (
                    f"its cells differ from those of {one.edition}, and so may its "
                    "numbers; `rlbook check` says where"
                )
                yield Problem(other.path, 1, cause)


def by_name(chapters: list[Chapter]) -> list[list[Chapter]]:
    """The editions of each chapter."""
    found = defaultdict(list)
    for chapter in chapters:
        found[chapter.listed.name].append(chapter)
    return list(found.values())


def contents_differences(course: Course) -> Iterator[Problem]:
    """Chapters that an edition lacks, or has in another order."""
    names = {e.code: [listed.name for listed in e.chapters] for e in course.editions}
    listed = {c.name: c for e in reversed(course.editions) for c in e.chapters}
    for code, own in names.items():
        for name in listed.keys() - set(own):
            cause = f"the {code} edition has no such chapter"
            yield Problem(listed[name].path, 1, cause)
    first, *others = names
    for code in others:
        if names[code] != names[first] and set(names[code]) == set(names[first]):
            cause = f"{first} and {code} order their chapters differently"
            yield Problem(course.root / "_toc.yml", 1, cause)


def chapter_differences(editions: list[Sectioned]) -> Iterator[Problem]:
    """Where the first edition of a chapter and another differ in more than words."""
    (one, ours), *others = editions
    for other, theirs in others:
        yield from _skeleton_differences(one, other, _skeleton)
        for label in ours.keys() & theirs.keys():
            for kind in ("value", "claim"):
                found = _mark_differences(kind, label, one, ours[label], theirs[label])
                yield from (Problem(other.path, line, cause) for line, cause in found)
        if _builds_on(one)[1] != _builds_on(other)[1]:
            yield _differs(one, _builds_on(one), other, _builds_on(other))


def _differs(
    one: Chapter, ours: tuple[int, str], other: Chapter, theirs: tuple[int, str]
) -> Problem:
    cause = f"has {theirs[1]} where {place(one, ours[0])} has {ours[1]}"
    if any(item.startswith(("a cell ", "the code ")) for _, item in (ours, theirs)):
        cause += "; `rlbook sync --from CODE` carries one edition's cells to the rest"
    return Problem(other.path, theirs[0], cause)


def _builds_on(chapter: Chapter) -> tuple[int, str]:
    names = sorted(set(prerequisites(chapter.front_matter)))
    lines = enumerate(chapter.text.split("\n"), 1)
    line = next((n for n, text in lines if text.startswith("builds_on:")), 1)
    return line, f"`builds_on: [{', '.join(names)}]`"


def _mark_differences(
    kind: str, label: str, one: Chapter, ours: Section, theirs: Section
) -> Iterator[tuple[int, str]]:
    missing, extra = ours.beyond(theirs, kind), theirs.beyond(ours, kind)
    if len(missing) == len(extra):
        for (our_line, our_mark), (line, mark) in zip(missing, extra, strict=True):
            yield line, f"has {mark} where {place(one, our_line)} has {our_mark}"
        return
    for line, mark in missing:
        yield theirs.line, f"the section {label} lacks {mark} of {place(one, line)}"
    for line, mark in extra:
        yield line, f"has {mark}, which {label} lacks in {place(one, ours.line)}"


def _skeleton(chapter: Chapter) -> Skeleton:
    skeleton = [item for pair in chapter.tokens for item in _shared_by(*pair)]
    for cell in chapter.cells:
        options = shared_options(cell)
        tags = options.pop("tags", [])
        about = f"a cell with the tags {tags}" if tags else "a cell without tags"
        skeleton.append((cell.line, f"{about} and {options}" if options else about))
        skeleton += [(line, f"the code `{code}`") for line, code in code_lines(cell)]
    return sorted(skeleton, key=lambda item: item[0])


def _shared_by(line: int, token: Token) -> Iterator[tuple[int, str]]:
    if token.type in ("myst_target", "math_block_label"):
        yield line, f"the label {token.info or token.content}"
    if not (found := directive_of(token)):
        return
    if found.name.startswith(SHARED_DIRECTIVES):
        argument = "" if found.name.startswith("exercise") else found.argument
        yield line, f"{{{found.name}}} {argument}".strip()
    elif found.name == "answer":  # saved work goes by their order
        yield line, f"{{answer}} {''.join(found.argument.split())}"
    for name in sorted(found.options.keys() & {"label", "name"}):
        yield line + found.line_of(f"{name}:"), f"the label {found.options[name]}"


def _slide_differences(editions: list[Chapter]) -> Iterator[Problem]:
    one, *others = editions
    for other in others:
        yield from _skeleton_differences(one, other, _slide_marks)


def _slide_marks(chapter: Chapter) -> Skeleton:
    """Placed by anchors, since an edition may have more paragraphs between two."""
    anchors = [piece for piece in lay_out(chapter).pieces if piece.anchor]
    found = []
    for mark in marks_of(chapter):
        after = [f" after {p.anchor}" for p in anchors if p.end <= mark.line][-1:]
        found.append((mark.line, f"`% {mark.word}` for {mark.kind}{''.join(after)}"))
    return found


def _skeleton_differences(
    one: Chapter, other: Chapter, skeleton: Callable[[Chapter], Skeleton]
) -> Iterator[Problem]:
    ours, theirs = skeleton(one), skeleton(other)
    matcher = difflib.SequenceMatcher(
        a=[item for _, item in ours], b=[item for _, item in theirs], autojunk=False
    )
    for change, i, _, j, _ in matcher.get_opcodes():
        if change != "equal":
            our_item = _item_at(ours, i, present=change != "insert")
            item = _item_at(theirs, j, present=change != "delete")
            yield _differs(one, our_item, other, item)


def _item_at(items: Skeleton, at: int, present: bool) -> tuple[int, str]:
    line, item = items[min(at, len(items) - 1)] if items else (1, "")
    return line, item if present else "nothing"
