"""Random edits to cells, on one side and on both."""

import json
import random
import re

import nbformat
import pytest

from rlbook.files.problems import SourceError
from tests.publish.courses import files_of
from tests.publish.editions import (
    Editions,
    blocks_of,
    caption,
    code,
    edit_cells,
    heading,
    is_cell,
    markdown,
    solution,
)

ROUNDS = 30
BLOCKS = [
    *("One @.", code("a = 1"), "Two @ {{ a }}.", "Three @."),
    *(heading("first"), code("draw()"), caption("fig-a"), code("b", "remove-cell")),
    *("Four @ $x$.", code("draw()"), code("c = 3"), "Five @.", "Six @ {{ c }}."),
    *(heading("second"), "Seven @.", code("draw()"), caption("fig-b")),
    *solution("ex-a", "Eight @.", code("answer()"), "Nine @."),
    "Ten @.",
]


def read_back(course, language):
    text = course.read(course.place(language))
    if language not in course.notebooks:
        return blocks_of(text)
    nbformat.validate(json.loads(text))
    return [
        block
        for cell in nbformat.reads(text, 4).cells
        for block in (
            [code(cell.source, *cell.metadata.get("tags", []))]
            if cell.cell_type == "code"
            else blocks_of(cell.source + "\n")
        )
    ]


def synced(course, source):
    """False for a refusal, which must have changed nothing."""
    before = files_of(course.root)
    try:
        course.sync(source)
    except SourceError:
        assert files_of(course.root) == before
        return False
    return True


@pytest.mark.parametrize("notebooks", [(), ("th",), ("tr",)])
def test_one_side_s_edits_are_never_refused_where_paragraphs_agree(tmp_path, notebooks):
    rng, blocks = random.Random(1), BLOCKS
    course = Editions.with_blocks(tmp_path, blocks, notebooks=notebooks, record=False)
    for turn in range(ROUNDS):
        source = rng.choice(["tr", "th"])
        for edit in range(rng.randint(1, 4)):
            blocks = edit_cells(blocks, rng, f"v{turn}x{edit}")
        course.set(blocks, source)
        course.sync(source)
        for language in ("tr", "th"):
            expected = markdown(blocks, language)
            assert read_back(course, language) == blocks_of(expected)
            assert language in notebooks or course.holds(blocks, language)
    assert course.findings() == []


def test_refusals_are_rare_where_the_translation_has_other_paragraphs(tmp_path):
    rng, refused = random.Random(2), 0
    for turn in range(ROUNDS):
        course = Editions.with_blocks(tmp_path / str(turn), BLOCKS, record=False)
        theirs = list(BLOCKS)
        for _ in range(3):
            theirs.insert(rng.randint(0, len(theirs)), "More @.")
        course.set(theirs, "th")
        course.accept()
        course.set(edit_cells(BLOCKS, rng, "new"), "tr")
        if not synced(course, "tr"):
            refused += 1
            continue
        assert course.findings() == []
        assert prose(read_back(course, "th")) == prose(
            blocks_of(markdown(theirs, "th"))
        )
    assert refused <= ROUNDS / 10


def test_edits_on_both_sides_are_all_kept_or_else_refused(tmp_path):
    rng, merged = random.Random(3), 0
    for turn in range(ROUNDS):
        course = Editions.with_blocks(tmp_path / str(turn), BLOCKS)
        edited = {c: edit_cells(BLOCKS, rng, f"by_{c}") for c in ("tr", "th")}
        for language, blocks in edited.items():
            course.set(blocks, language)
        if not any([synced(course, "tr"), synced(course, "th")]):
            continue
        merged += 1
        assert course.findings() == []
        ours, theirs = read_back(course, "tr"), read_back(course, "th")
        assert [re.sub(r"\btr\b", "th", block) for block in ours] == theirs
        assert prose(theirs) == prose(blocks_of(markdown(BLOCKS, "th")))
        for cell in filter(is_cell, {*BLOCKS, *edited["tr"], *edited["th"], *ours}):
            gains = [b.count(cell) - BLOCKS.count(cell) for b in edited.values()]
            # The same edit, made on both sides, counts once.
            allowed = {sum(gains), *(gains if gains[0] == gains[1] else ())}
            assert ours.count(cell) - BLOCKS.count(cell) in allowed
    assert merged >= ROUNDS * 0.7


def prose(blocks):
    return [block for block in blocks if not is_cell(block)]
