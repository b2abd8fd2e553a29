"""Installing from a folder, for which pip fetches the build's backend."""

import pytest

from rlbook.publish.export.new import new_course
from tests.book.environments import Environment
from tests.publish.courses import files_of

pytestmark = pytest.mark.book


def test_an_editable_install_works_in_any_folder_and_locale(tmp_path):
    new_course(course := tmp_path / "Öğretim İşleri วิชา")
    environment = Environment(tmp_path)
    environment.install("--no-deps", "-e", course)
    found = environment.run("-c", "import rlbook; print(rlbook.__file__)", LC_ALL="C")
    assert found.strip() == str(course / "code/rlbook/__init__.py")


def test_an_install_from_a_folder_gives_the_same_course_again(tmp_path):
    new_course(tmp_path / "first")
    environment = Environment(tmp_path)
    environment.install_pinned(tmp_path / "first")
    environment.run("-m", "rlbook", "new", "second")
    first, second = (files_of(tmp_path / name) for name in ("first", "second"))
    assert {n: data for n, data in first.items() if "__pycache__" not in n} == second
