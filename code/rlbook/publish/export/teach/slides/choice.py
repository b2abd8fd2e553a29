"""Choose the blocks that go on slides, and give each the prose that belongs to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from bs4 import Tag

from rlbook.publish.export.teach.slides.sections import Block, Section
from rlbook.publish.source.slide_marks import OFF, ON

CODE = '[class*="highlight-"], .literal-block-wrapper, .live, pre'
PICTURES = "figure, img, table"
SHOWN = f"{PICTURES}, {CODE}, ul, ol, .equation, .admonition, .cell"
ALONE = ".predict, .goals, .algorithm"
INTRODUCED = f"{CODE}, ul, ol, .equation, .algorithm, .cell"
"""The paragraph just above one of these leads up to it."""


@dataclass
class Shown:
    """A block on a slide, with its speaker's notes."""

    tag: Tag
    notes: list[Tag] = field(default_factory=list)

    @property
    def is_alone(self) -> bool:
        """Whether it shares its slide with nothing, however short it is."""
        return self.tag.css.match(ALONE) or bool(self.tag.select_one(".predict"))


@dataclass
class Run:
    """Blocks that share a slide. The browser breaks it where it does not fit.

    A heading that only gathers others has none, and its slide is a divider.
    """

    title: str
    blocks: list[Shown]


def runs_of(sections: list[Section]) -> Iterator[Run]:
    """The slides after the title's."""
    for section in sections:
        run = None
        if (
            not section.blocks
            and not section.has_exercises
            and section is not sections[0]
        ):
            run = Run(section.title, [])
        for shown in _shown_in(section, is_opening=section is sections[0]):
            if run and not shown.is_alone and not run.blocks[-1].is_alone:
                run.blocks.append(shown)
                continue
            yield from [run] if run else []
            run = Run(section.title, [shown])
        yield from [run] if run else []


def _shown_in(section: Section, is_opening: bool) -> list[Shown]:
    blocks = section.blocks
    faces = [_face(block) for block in blocks]
    for at, (block, below) in enumerate(pairwise(blocks)):
        is_captioned = below.tag.css.match("figure.plot, figure.table")
        if is_captioned and block.tag.css.match(".cell") and not block.mark:
            # Its figure or table says more than its code and what that prints.
            faces[at] = None if faces[at] is block.tag else faces[at]
    is_marked = any(block.mark == ON for block in blocks)
    if not is_marked and (is_opening or not (any(faces) or section.has_exercises)):
        # A section of prose alone, such as an opening or closing question.
        for at, block in enumerate(blocks):
            if block.tag.name == "p" and not block.mark:
                faces[at] = block.tag
                break
    shown: list[Shown] = []
    waiting: list[Tag] = []
    for at, (block, face) in enumerate(zip(blocks, faces, strict=True)):
        if face:
            shown.append(Shown(face, waiting))
            waiting = []
        elif _is_prose(block.tag):
            goes_ahead = waiting or not shown or _leads_on(blocks, at)
            (waiting if goes_ahead else shown[-1].notes).append(block.tag)
    if shown:
        shown[-1].notes += waiting
    return shown


def _face(block: Block) -> Tag | None:
    """What a slide shows of a block, if anything."""
    tag = block.tag
    if block.mark == OFF or not (tag.get_text().strip() or _has_picture(tag)):
        return None
    if block.mark == ON:
        return _unfolded(tag)
    if tag.name == "details":
        return None
    if tag.css.match(".cell"):
        for hidden in tag.select("details, .verdict"):
            hidden.extract()
        output = tag.select_one(".cell_output")
        if output and _has_picture(output):
            return output
        # What a cell prints means little without its code.
        return tag if output and output.get_text().strip() else None
    return tag if tag.css.match(SHOWN) or _has_picture(tag) else None


def _has_picture(tag: Tag) -> bool:
    return tag.name == "img" or bool(tag.select_one(PICTURES))


def _unfolded(tag: Tag) -> Tag:
    for fold in [tag] * (tag.name == "details") + [*tag.select("details")]:
        is_box = fold.css.match(".admonition, .dropdown, .sd-dropdown")
        fold.name, fold["class"] = "div", "admonition" if is_box else "unfolded"
        if summary := fold.find("summary"):
            summary.name, summary["class"] = "p", "admonition-title"
            if not is_box:  # "Show the code"
                summary.extract()
    return tag


def _is_prose(tag: Tag) -> bool:
    """What is folded may be an answer, so it stays out of the notes too."""
    is_other = tag.css.match(f"{CODE}, details, .cell, nav") or _has_picture(tag)
    return not is_other and bool(tag.get_text().strip())


def _leads_on(blocks: list[Block], at: int) -> bool:
    """The first paragraph after a figure or listing explains that one."""
    if blocks[at].tag.name != "p" or at + 1 == len(blocks):
        return False
    if not blocks[at + 1].tag.css.match(INTRODUCED):
        return False
    return not blocks[at - 1].tag.css.match(f"figure, .equation, .algorithm, {CODE}")
