"""Installing from a folder, for which pip fetches the build's backend."""

import pytest

from rlbook.publish.export.new import new_course
from rlbook.publish.html.libraries import browser_libraries
from tests.book.environments import Environment
from tests.publish.courses import differing, files_of

pytestmark = pytest.mark.book


def test_an_editable_install_works_in_any_folder_and_locale(tmp_path):
    new_course(course := tmp_path / "Öğretim İşleri วิชา")
    before = files_of(course).keys()
    environment = Environment(tmp_path)
    environment.install("--no-deps", "-e", course)
    found = environment.run("-c", "import rlbook; print(rlbook.__file__)", LC_ALL="C")
    assert found.strip() == str(course / "code/rlbook/__init__.py")
    # The same pins give the same bytes, and leave nothing among the sources.
    (fetched,) = tmp_path.glob("env/**/site-packages/rlbook_browser/*")
    assert fetched.name == browser_libraries().name
    assert differing(files_of(fetched), files_of(browser_libraries())) == []
    assert [
        name for name in files_of(course).keys() - before if ".pyc" not in name
    ] == []


def test_an_install_from_a_folder_gives_the_same_course_again(tmp_path):
    new_course(tmp_path / "first")
    environment = Environment(tmp_path)
    environment.install_pinned(tmp_path / "first")
    environment.run("-m", "rlbook", "new", "second")
    katex = "from rlbook.publish.html.katex import render; print(*render('x', 0, ()))"
    assert 'class="katex"' in environment.run("-c", katex)
    first, second = (files_of(tmp_path / name) for name in ("first", "second"))
    assert {n: data for n, data in first.items() if "__pycache__" not in n} == second
