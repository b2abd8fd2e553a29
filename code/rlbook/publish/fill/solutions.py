"""Find the blocks that an edition withholds: solutions, answers and the `:hidden:`."""

from collections.abc import Iterator

from rlbook.files.problems import Problem, SourceError
from rlbook.publish.fill.answers import answers_of, stretches
from rlbook.publish.source.cells import Block, Cell
from rlbook.publish.source.chapter import Chapter


def withheld(chapter: Chapter, solutions: bool) -> list[Block | Cell]:
    """The blocks to leave out. A solution or answer out of place is refused."""

    def refuse(line: int, cause: str) -> SourceError:
        return SourceError(Problem(chapter.path, line, cause))

    def is_withheld(block: Block | Cell | None) -> bool:
        if not isinstance(block, Block) or not block.directive:
            return False
        kind = block.kind.removesuffix("-start")
        is_hidden = (
            kind in ("exercise", "solution") and "hidden" in block.directive.options
        )
        return is_hidden or (kind == "solution" and not solutions)

    answers_of(chapter)
    belonging = set(_lines_that_go_along(chapter, solutions))
    found = []
    opened: Block | None = None
    for block in chapter.blocks:
        if is_withheld(block) or is_withheld(opened) or block.line in belonging:
            found.append(block)
        if isinstance(block, Cell):
            continue
        kind, _, gate = block.kind.partition("-")
        if opened and not block.directive and "#" in block.text:
            for token in chapter.parser.parse(f"\n{block.text}"):
                if token.type == "heading_open" and token.map and not token.level:
                    cause = f"a heading cannot stand inside {{{opened.kind}}}; use bold"
                    raise refuse(block.line + token.map[0] - 1, cause)
        if kind not in ("exercise", "solution") or not gate or not block.directive:
            continue
        if opened and block.kind != opened.kind.replace("start", "end"):
            raise refuse(opened.line, f"{{{opened.kind}}} has no matching end")
        if not opened and gate == "end":
            raise refuse(block.line, f"{{{block.kind}}} has no matching start")
        if block.directive.body.strip() and block.kind != "exercise-start":
            raise refuse(
                block.line, f"text inside {{{block.kind}}} would be lost; move it out"
            )
        opened = block if gate == "start" else None
    if opened:
        raise refuse(opened.line, f"{{{opened.kind}}} has no matching end")
    return found


def _lines_that_go_along(chapter: Chapter, solutions: bool) -> Iterator[int]:
    """An answer goes with its solution; a stub or a folded hint with its exercise."""
    directives = (b.directive for b in chapter.blocks if isinstance(b, Block))
    hidden = [d for d in directives if d and "hidden" in d.options]
    unsolved = {d.argument for d in hidden if d.name.startswith("solution")}
    for exercise, block in stretches(chapter) if hidden or not solutions else ():
        goes = "hidden" in exercise.options
        if isinstance(block, Cell):
            goes &= "stub" in block.tags
        elif block.kind == "answer":
            goes |= not solutions or exercise.options["label"] in unsolved
        else:
            classes = (
                block.directive.options.get("class", "") if block.directive else ""
            )
            goes &= block.kind == "hint" and "dropdown" in classes
        if goes:
            yield block.line
