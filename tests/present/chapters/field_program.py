"""The field-visit program, as a student copies it from the two pages."""

import re
import textwrap
from functools import cache

from rlbook.files.text import read_text
from rlbook.publish.fill.listings import listing
from tests.publish.courses import ROOT

SEED = 20260218


def _page(name):
    return read_text(ROOT / "book" / "tr" / f"{name}.md")


def _listings():
    """Settings first, World's methods under their class, and no checks."""
    pages = _page("field-visits") + _page("exploration-cost")
    names = " ".join(re.findall(r"(?m)^```\{source\} (.*)", pages)).split()
    names.sort(key=lambda name: name.startswith("rlbook.plain."))
    world = "\n".join(listing(name) for name in names if ".World." in name)
    rest = "\n".join(listing(name) for name in names if ".World." not in name)
    rest = re.sub(r"(?s) *def __post_init__.*?\n\n", "", rest)
    rest = re.sub(r"(?m)^COURSE_SEED = .*", f"COURSE_SEED = {SEED}", rest)
    return f"{rest}\nclass World:\n{textwrap.indent(world, '    ')}"


def program(*marks):
    """The listings and the shown cells that hold a mark, freed of the package."""
    cell = r"(?s)```\{code-cell\}\n(?::tags: \[live\]\n)?(.*?)```"
    cells = re.findall(cell, _page("exploration-cost"))
    marks = ("import mean", "def count_tries", "def experiment", *marks)
    code = "".join(cell for cell in cells if any(mark in cell for mark in marks))
    code = re.sub(r"(?m)^(from rlbook|show\.).*|\b(mdp|visits|learners)\.", "", code)
    imports = "from collections import defaultdict\nfrom dataclasses import dataclass"
    return f"{imports}\n{_listings()}\n{code}"


@cache
def runs(initial):
    """The chapter's `experiment` at ε = 0, 0.2 and 1."""
    names = {"__name__": __name__}
    exec(program(), names)
    return [names["experiment"](epsilon, initial) for epsilon in (0, 0.2, 1)]
