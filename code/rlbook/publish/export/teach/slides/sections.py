"""Read a page as a row of sections, each with its blocks, and without exercises."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import Tag

from rlbook.publish.source.slide_marks import OFF

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
OF_EXERCISES = '.exercise, .solution, .answer, [data-exercise], [data-kind="stub"]'


@dataclass
class Block:
    """A block of the page, and the mark above it, if any."""

    tag: Tag
    mark: str = ""


@dataclass
class Section:
    """From one heading to the next, of any level."""

    title: str
    """As HTML."""
    blocks: list[Block] = field(default_factory=list)
    has_exercises: bool = False


def sections_of(page: Tag) -> list[Section]:
    """The sections that are not marked off. The first is the chapter's opening."""
    sections, mark = [Section("")], ""
    off_from = ""
    """The level of the heading that is marked off, while inside its section."""
    for tag in _blocks(page):
        if tag.has_attr("data-mark"):
            mark = str(tag["data-mark"])
            continue
        if tag.name in HEADINGS and not (off_from and tag.name > off_from):
            off_from = tag.name if mark == OFF else ""
            if sections[0].title:
                sections += [] if off_from else [Section(tag.decode_contents())]
            else:
                sections[0].title = tag.decode_contents()
        elif not off_from:
            sections[-1].blocks.append(Block(tag, mark))
        mark = ""
    for section in sections:
        _drop_exercises(section)
    return sections


def _blocks(parent: Tag) -> Iterator[Tag]:
    for child in parent.find_all(True, recursive=False):
        if child.name == "section":
            yield from _blocks(child)
        elif child.name != "span" or child.contents:  # a label leaves an empty one
            yield child


def _is_or_holds(tag: Tag, selector: str) -> bool:
    return tag.css.match(selector) or bool(tag.select_one(selector))


def _drop_exercises(section: Section) -> None:
    """All from an exercise to its solution goes, whatever it is marked."""
    kept: list[Block] = []
    opened = None
    for block in section.blocks:
        tag = block.tag
        if _is_or_holds(tag, ".exercise"):
            opened, section.has_exercises = len(kept), True
        if tag.css.match(".solution") and opened is not None:
            del kept[opened:]
            opened = None
        is_hint = section.has_exercises and _is_or_holds(tag, ".hint, .tip")
        if not is_hint and not _is_or_holds(tag, OF_EXERCISES):
            kept.append(block)
    section.blocks = kept
