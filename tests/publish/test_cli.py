import os
import sys
from importlib.metadata import version

import pytest
from click.testing import CliRunner

from rlbook.publish.cli import main
from tests.publish.courses import ROOT, Sample


def rlbook(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


def test_version_and_help():
    assert version("rlbook") in rlbook("--version").output
    assert all(name in rlbook("--help").output for name in ("new", "preview", "check"))


def test_new_writes_the_whole_course_and_never_overwrites(tmp_path):
    assert rlbook("new", tmp_path).exit_code == 0
    for name in (
        "_toc.yml",
        "book/th/luck.md",
        "code/rlbook/course.py",
        "tests/test_stats.py",
        "requirements.txt",
    ):
        assert (tmp_path / name).read_text("utf-8") == (ROOT / name).read_text("utf-8")
    assert (tmp_path / ".github/workflows/pages.yml").exists()
    assert "[chapters.luck." in (tmp_path / "_sync.toml").read_text("utf-8")

    (tmp_path / "_toc.yml").write_text("mine")
    again = rlbook("new", tmp_path)
    assert (again.exit_code, (tmp_path / "_toc.yml").read_text()) == (1, "mine")
    assert "already holds something" in again.output


def test_a_folder_that_is_no_course(tmp_path):
    done = Sample(tmp_path).run("build")
    assert done.returncode == 1
    assert "is this folder a course?" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_pdf_without_its_tools_says_what_to_install_and_runs_no_cell(
    tmp_path, monkeypatch
):
    course = Sample.create(tmp_path)
    monkeypatch.setitem(sys.modules, "pypdf", None)
    with pytest.raises(OSError, match=r"^.*pip install playwright pypdf.*$"):
        course.build(pdf=True)
    assert not (tmp_path / "_build").exists()


def test_a_pdf_without_chromium_says_how_to_get_it(course):
    done = course.run("build", "--pdf", env=os.environ | {"RLBOOK_CHROMIUM": "absent"})
    assert done.returncode == 1
    assert "playwright install chromium" in done.stderr
    assert "Traceback" not in done.stderr
