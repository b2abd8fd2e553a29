"""The exercises as the book's chapters set them."""

import re
from dataclasses import dataclass, field

from rlbook.publish.source.cells import Block, Cell
from rlbook.publish.source.chapter import read_chapters
from rlbook.publish.source.course import load_course

CHECK_CALL = re.compile(r"\bcheck\.\w+\(")


@dataclass
class Exercise:
    """`given` has the blocks from its start to its solution."""

    label: str
    given: list = field(default_factory=list)
    solution: list = field(default_factory=list)

    @property
    def stub(self):
        cells = (block for block in self.given if isinstance(block, Cell))
        return next((cell.source for cell in cells if "stub" in cell.tags), None)

    @property
    def solution_cells(self):
        return [block for block in self.solution if isinstance(block, Cell)]

    @property
    def solved(self):
        """What belongs in the stub: the solution's code, as far as the same check."""
        call = CHECK_CALL.findall(self.stub)[-1]
        shown = [cell.source for cell in self.solution_cells if not cell.is_removed]
        checked = [at for at, source in enumerate(shown) if call in source]
        assert checked, f"the solution of {self.label} has no {call}…)"
        return "\n\n".join(shown[: checked[0] + 1])


def chapters_of(root):
    """Those of every edition, by names such as `tr/bandit`."""
    course = load_course(root)
    listed = [entry for edition in course.editions for entry in edition.chapters]
    return {chapter.full_name: chapter for chapter in read_chapters(course, listed)}


def exercises_of(chapter):
    exercises, part = {}, []
    for block in chapter.blocks:
        kind = block.kind if isinstance(block, Block) else "cell"
        if kind in ("exercise", "exercise-start"):
            label = block.directive.options["label"]
            exercises[label] = Exercise(label)
            part = exercises[label].given
        elif kind in ("solution", "solution-start"):
            part = exercises[block.directive.argument].solution
        part.append(block)
        if kind in ("solution", "solution-end"):
            part = []
    return list(exercises.values())


def stubs_of(chapter):
    return [exercise for exercise in exercises_of(chapter) if exercise.stub]
