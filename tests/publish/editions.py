"""Courses whose editions are written from one plan, and random edits to cells."""

import json
import re

import pytest

from rlbook.files.problems import SourceError
from rlbook.publish.source.chapter import read_chapters
from rlbook.publish.source.course import load_course
from rlbook.publish.source.editions.parity import compare_editions
from rlbook.publish.source.sync import accept, copy_cells
from tests.publish.courses import Sample, files_of

CELL = re.compile(r"(?ms)^```\{code-cell\}\n.*?^```\n")
BLOCK = re.compile(r"(?ms)^(`{3,}|:{3,}|\$\$)[^\n]*\n.*?^\1[^\n]*\n|(?:^[^\n]+\n)+")


def code(source, *tags):
    options = f":tags: [{', '.join(tags)}]\n" if tags else ""
    return f"```{{code-cell}}\n{options}{source}\n```"


def heading(label, level=2):
    return f"({label})=\n{'#' * level} Title @"


def caption(label):
    return f"```{{caption}} {label}\nCaption @.\n```"


def solution(label, *blocks):
    start = f"```{{solution-start}} {label}\n```"
    exercise = f"```{{exercise}} Task @\n:label: {label}\nDo it @.\n```"
    return [exercise, start, *blocks, "```{solution-end}\n```"]


def markdown(blocks, language):
    """`@` stands for words of the edition's own."""
    return "\n\n".join([heading("top", 1), *blocks]).replace("@", language) + "\n"


def notebook(text):
    """The same chapter as Jupyter saves it, with the prose between cells as one."""
    cells = []
    for prose, fence in zip(CELL.split(text), [*CELL.findall(text), ""], strict=True):
        if prose.strip():
            lines = prose.strip().splitlines(keepends=True)
            cells.append({"cell_type": "markdown", "metadata": {}, "source": lines})
        if fence:
            lines = "\n".join(fence.split("\n")[1:-2]).splitlines(keepends=True)
            tags = re.findall(r"(?m)^:tags: \[(.*)\]", fence)
            metadata = {"tags": tags[0].split(", ")} if tags else {}
            cells.append(
                {"cell_type": "code", "execution_count": 1, "outputs": []}
                | {"metadata": metadata, "source": lines[len(tags) :]}
            )
    cells = [cell | {"id": f"c{n}"} for n, cell in enumerate(cells)]
    whole = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


class Editions(Sample):
    """One chapter, `index`, in each edition."""

    @classmethod
    def with_blocks(cls, root, blocks, codes=("tr", "th"), notebooks=(), record=True):
        course = cls(root)
        course.notebooks = notebooks
        course.write("_config.yml", "title: A course\n")
        course.write("book/index.md", "# Landing\n")
        course.list(*codes)
        course.set(blocks, *codes)
        if record:
            course.accept()
        return course

    def list(self, *codes, names=("index",)):
        parts = [
            {"caption": c, "chapters": [{"file": f"book/{c}/{n}"} for n in names]}
            for c in codes
        ]
        self.write("_toc.yml", json.dumps({"parts": parts}))

    def place(self, language):
        return (
            f"book/{language}/index.{'ipynb' if language in self.notebooks else 'md'}"
        )

    def set(self, blocks, *codes):
        for language in codes:
            text = markdown(blocks, language)
            is_notebook = language in self.notebooks
            self.write(self.place(language), notebook(text) if is_notebook else text)

    def holds(self, blocks, language):
        return self.read(self.place(language)) == markdown(blocks, language)

    def sync(self, source="tr"):
        return copy_cells(self.root, source)

    def accept(self):
        return accept(self.root)

    def refusal(self, command):
        """What a command says as it fails, having changed no file."""
        before = files_of(self.root)
        with pytest.raises(SourceError) as refused:
            command()
        assert files_of(self.root) == before
        return "\n".join(p.describe(self.root) for p in refused.value.problems)

    def findings(self):
        course = load_course(self.root)
        listed = [chapter for e in course.editions for chapter in e.chapters]
        problems, reminders = compare_editions(course, read_chapters(course, listed))
        return [each.describe(self.root) for each in sorted(problems + reminders)]


def blocks_of(text):
    return [found[0].rstrip("\n") for found in BLOCK.finditer(text)]


def is_cell(block):
    return block.startswith("```{code-cell}")


def edit_cells(blocks, rng, name, first=0):
    """Add, copy, change, retag, move or remove one cell. New text holds `name`."""
    blocks = list(blocks)
    cells = [n for n, block in enumerate(blocks) if is_cell(block)]
    deeds = ["add", "copy", "change", "retag", "move", "remove"]
    deed = rng.choice(deeds) if cells else "add"
    at = rng.choice(cells) if cells else 0
    if deed == "change":
        blocks[at] = blocks[at].removesuffix("```") + f"{name} = 1\n```"
    elif deed == "retag":
        body = re.sub(r":tags:.*\n", "", blocks[at]).partition("\n")[2]
        blocks[at] = f"```{{code-cell}}\n:tags: [{name}]\n{body}"
    elif deed == "remove":
        del blocks[at]
    else:
        new = code(f"{name} = 1") if deed == "add" else blocks[at]
        if deed == "move":
            del blocks[at]
        blocks.insert(rng.randint(first, len(blocks)), new)
    return blocks
