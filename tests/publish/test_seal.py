"""A chapter is reused only if it is sealed; any other runs at every build."""

import os

import pytest

from rlbook.publish.preview.draft import Draft
from rlbook.publish.run import seal
from rlbook.publish.source.chapter import read_chapters
from rlbook.publish.source.course import load_course
from rlbook.publish.source.modules import Modules
from tests.publish.courses import ROOT, Sample, cell

SEALED = """
import math, random, gymnasium, numpy as np, matplotlib.pyplot as plt
from scipy import stats
from rlbook import bandits
import helper
%matplotlib inline
np.random.seed(1), random.seed(1), np.random.rand(), random.random()
[id for id in ("now", "later")]
bandits.summarize(bandits.TESTBED, bandits.Greedy(), steps=3, runs=3)
gymnasium.make("FrozenLake-v1").reset(seed=1)
plt.plot([math.pi, random.Random(1).random(), np.random.default_rng(1).random()])
print(helper.X, stats.norm.cdf(0))
"""
SEEN_IN_THE_SOURCE = {
    "import time": "time",
    "from os import environ": "os.environ",
    "import datetime": "datetime",
    "import pandas": "pandas",
    "import numpy as np\nnp.loadtxt": "numpy.loadtxt",
    "from numpy import *": "numpy",
    "import numpy\nget = lambda: getattr(numpy, 'load')": "numpy",
    "import numpy as np\nnp.array('now', 'M8')": "the date 'now'",
    "import random\nrandom.SystemRandom": "random.SystemRandom",
    "import matplotlib\nmatplotlib.os.getpid()": "matplotlib.os.getpid",
    "def later():\n    import socket": "socket",
    "f = open": "open",
    "__import__('os')": "__import__",
    "!echo hi": "a % or ! command",
    "from rlbook.files import text": "rlbook.files.text",
    "try:\n    import absent\nexcept ImportError:\n    pass": "absent",
}
SEEN_AS_IT_RUNS = {
    "import numpy as np\nnp.random.rand()\nnp.random.seed(1)": "has no seed",
    "import random\nrandom.seed(1)\nrandom.seed()": "without a seed",
    "pwd": "a % or ! command",
    "import numpy as np\nseed = None\nnp.random.default_rng(seed)": "without a seed",
    "from random import Random\nRandom()": "without a seed",
    "import gymnasium\ngymnasium.make('FrozenLake-v1').reset()": "without a seed",
    "from scipy import stats\nstats.norm.rvs()": "has no seed",
    "import numpy as np\nnp.ones(1).tofile('out.bin')": "opens out.bin",
    "from IPython.display import HTML\nHTML(filename='note.txt')": "opens note.txt",
}


def breach_in(course, listed):
    (chapter,) = read_chapters(course, [listed])
    modules = Modules(chapter.path.parent).follow(c.source for c in chapter.cells)
    return seal.breach(chapter.path, chapter.cells, modules)


def test_no_chapter_of_the_book_uses_anything_unlisted():
    course = load_course(ROOT)
    chapters = [listed for edition in course.editions for listed in edition.chapters]
    assert [b for listed in chapters if (b := breach_in(course, listed))] == []


@pytest.mark.parametrize(("code", "name"), SEEN_IN_THE_SOURCE.items())
def test_whatever_is_not_listed_breaks_the_seal(tmp_path, code, name):
    Sample.of(tmp_path, a=cell(code))
    course = load_course(tmp_path)
    assert breach_in(course, course.editions[0].chapters[1]).cause == f"uses {name}"


def test_a_chapter_that_is_not_sealed_runs_at_every_build_and_is_told_why(tmp_path):
    reasons = SEEN_AS_IT_RUNS | {"import helper": "book/tr/helper.py:1: uses os"}
    course = Sample.of(
        tmp_path, **{f"c{n}": cell(code) for n, code in enumerate(reasons)}
    )
    course.write("book/tr/note.txt", "A note.")
    course.write("book/tr/helper.py", "import os")
    for _ in range(2):
        course.build()
        assert len(course.ran) == len(reasons)
        for n, reason in enumerate(reasons.values()):
            (line,) = [x for x in course.said if x.startswith(f"tr/c{n} runs at every")]
            assert line.endswith(reason)


def test_a_sealed_chapter_runs_again_only_when_its_code_changes(tmp_path):
    course = Sample.of(tmp_path, a=cell(SEALED))
    helper = tmp_path / "book/tr/helper.py"

    def built_with(place, code):
        before = helper.stat() if helper.exists() else None
        course.write(place, code)
        if before:  # the same size and the same time: only the content tells
            os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
        course.build()
        return course.ran, course.page("tr/a.html").select_one(".stream").text.strip()

    assert built_with("book/tr/helper.py", "X = 1") == (["a (tr)"], "1 0.5")
    assert built_with("book/tr/data.csv", "unused") == ([], "1 0.5")
    assert built_with("book/tr/helper.py", "X = 2") == (["a (tr)"], "2 0.5")
    assert built_with("book/tr/helper/__init__.py", "X = 3") == (["a (tr)"], "3 0.5")
    assert built_with("book/tr/matplotlibrc", "axes.grid: True") == (
        ["a (tr)"],
        "3 0.5",
    )


def test_no_function_of_os_is_patched(tmp_path):
    code = """import os
own = vars(__import__(os.name))
functions = [name for name in os.__all__ if callable(own.get(name))]
print([name for name in functions if vars(os)[name] is not own[name]])"""
    course = Sample.of(tmp_path, a=cell(code))
    course.build()
    assert course.page("tr/a.html").select_one(".stream").text.strip() == "[]"


def test_the_preview_runs_an_unsealed_chapter_after_any_edit(tmp_path, monkeypatch):
    reads = cell("import os\nprint('Is', os.environ['WORD'])")
    course = Sample.of(tmp_path / "course", a=reads, b=cell("1"))
    draft = Draft(course.root, (), tmp_path / "work", course.said.append)
    for word in ("old", "new"):
        monkeypatch.setenv("WORD", word)
        course.said.clear()
        assert draft.refresh({course.root / "book/tr/b.md"}) == []
        assert f"Is {word}" in (tmp_path / "work/book/tr/a.html").read_text("utf-8")
    assert course.ran == ["a (tr)"]
