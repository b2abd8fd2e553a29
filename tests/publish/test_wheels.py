"""The small wheel for notebooks, beside the one for instructors."""

import json
import os
import re
import subprocess
import sys
import zipfile
from importlib.metadata import PackageNotFoundError, PathDistribution, version
from urllib.parse import unquote

import pytest

from rlbook.files import installation
from rlbook.publish.export.libraries import REQUIRED, further_libraries
from tests.publish.courses import Sample, cell


def wheels_of(course):
    return sorted(
        course.html.glob("downloads/**/*.whl"), key=lambda path: -len(path.parts)
    )


def offered(course, page):
    links = course.page(page).select('a[href$=".whl"]')
    folder = (course.html / page).parent
    return [(folder / unquote(link["href"])).resolve() for link in links]


def about(wheel):
    (folder,) = (p for p in zipfile.Path(wheel).iterdir() if p.suffix == ".dist-info")
    return PathDistribution(folder)


@pytest.fixture(scope="module")
def python(built, tmp_path_factory):
    """Runs Python with the notebooks' wheel in place of this checkout."""
    site = tmp_path_factory.mktemp("site")
    with zipfile.ZipFile(wheels_of(built)[0]) as packed:
        packed.extractall(site)
    return lambda *arguments: subprocess.run(
        [sys.executable, *arguments],
        cwd=site,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )


def test_a_full_edition_offers_two_wheels_that_replace_each_other(built):
    small, whole = wheels_of(built)
    assert list(built.html.glob("downloads/*.whl")) == [whole]
    assert offered(built, "tr/lesson.html") == [small, whole]
    assert offered(built, "th/index.html") == [small, whole]
    assert about(small).name == about(whole).name == "rlbook"
    assert about(small).version != about(whole).version
    assert about(small).requires == list(REQUIRED.values())
    assert "jupyter-book==1.0.4.post1" in about(whole).requires
    files = [str(file) for file in about(small).files]
    assert [name for name in files if re.search(r"/publish/|\.md$", name)] == []
    assert small.name in built.read("_build/html/tr/downloads/lesson.ipynb")


def test_a_student_edition_offers_only_the_small_one(course):
    course.build(solutions=False)
    (small,) = wheels_of(course)
    assert offered(course, "tr/lesson.html") == [small]
    assert about(small).requires == list(REQUIRED.values())


def test_the_package_needs_no_more_than_the_small_wheel_requires():
    assert further_libraries([], installation.package_files("**/*.py")) == []


def test_the_small_wheels_command_names_the_other_wheel(built, python):
    (script,) = about(wheels_of(built)[0]).entry_points
    as_script = f"from {script.module} import {script.attr} as run; run()"
    for done in (python("-m", "rlbook", "new", "x"), python("-c", as_script)):
        assert done.returncode == 1
        assert "Install the wheel for instructors" in done.stderr


@pytest.mark.parametrize(
    ("before", "asks"),
    [
        ("import matplotlib", False),
        ("import matplotlib; matplotlib.__version__ = '3.9.0'", True),
        ("import rlbook.present.notebook as n; n.IMPORTED_AS = '0.1.0+old'", True),
    ],
)
def test_a_notebook_asks_for_a_restart_only_if_need_be(built, python, before, asks):
    first = json.loads(built.files()["tr/downloads/lesson.ipynb"])["cells"][1]["source"]
    done = python("-c", f"{before}\n{first}")
    assert done.returncode == 0
    assert ("yeniden başlatıp" in done.stdout) if asks else (done.stdout == "")


def test_tone_marks_are_raised_above_the_vowels_for_an_old_matplotlib(python):
    program = """
import matplotlib
from matplotlib.font_manager import findfont, get_font
from rlbook.present import images, notebook
matplotlib.__version_info__ = (3, 10, 0)
notebook.start("th", "")
with images.drawing():
    font = get_font(findfont("Sarabun"))
vowel, tone = (font.load_char(ord(mark)).bbox for mark in "\\u0e35\\u0e48")
assert tone[1] > vowel[3], (tone, vowel)
"""
    assert python("-c", program).stderr == ""


def test_a_notebook_names_further_libraries_and_keeps_a_modules_data(tmp_path):
    text = cell("import helper, json\nfrom scipy import special") + "{download}`n.csv`"
    course = Sample.of(tmp_path, a=text, b=cell("import numpy"))
    course.write("book/tr/helper.py", "import yaml\nDATA = 'n.csv'")
    course.write("book/tr/n.csv", "1")
    course.build()
    assert ".whl PyYAML scipy`" in course.read("_build/html/tr/downloads/a.ipynb")
    assert ".whl`" in course.read("_build/html/tr/downloads/b.ipynb")
    assert "notebooks/rlbook/_course/book/tr/n.csv" in course.published()


def test_the_versions_leave_out_a_library_that_is_absent(monkeypatch):
    def without_scipy(name):
        if name == "SciPy":
            raise PackageNotFoundError(name)
        return version(name)

    monkeypatch.setattr(installation, "version", without_scipy)
    found = installation.versions.__wrapped__()
    assert ("SciPy" in found, found["NumPy"]) == (False, version("numpy"))
