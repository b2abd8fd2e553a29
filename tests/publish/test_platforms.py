"""Odd folders, old encodings and the ways of Windows, as far as any system has them."""

import errno
import os
import re
import shutil
import subprocess
import sys

import pytest

from rlbook.publish.html.libraries import browser_libraries
from rlbook.publish.html.site import THEME
from rlbook.publish.preview.worker import Worker
from rlbook.publish.run import runner
from rlbook.publish.terminal import describe_os_error
from tests.publish.courses import ROOT, WORDS, Sample, cell


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_refuses_an_old_python_and_replaces_its_environment(tmp_path):
    course = Sample(tmp_path)
    for place in ("Makefile", "pyproject.toml", *ROOT.glob("requirements*.txt")):
        shutil.copy(ROOT / place, tmp_path)
    as_old = "import sys; sys.version_info = (3, 9); exec(sys.argv[2])"
    for place, script in {
        "old": f'exec "{sys.executable}" -c "{as_old}" - "$2"',
        # It stands for a new Python, and for the one in the environment that it makes.
        "new": '[ "$2" != venv ] || cp new .venv/bin/python',
        ".venv/bin/python": 'exec ./old "$@"',
    }.items():
        course.write(place, f"#!/bin/sh\n{script}\n")
        (tmp_path / place).chmod(0o755)

    def make(python):
        command = ["make", ".venv/pins.txt", f"PYTHON=./{python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert "needs Python 3.11 or later" in make("old").stderr
    assert make("new").returncode == 0
    assert course.read(".venv/bin/python") == course.read("new")


def test_a_course_builds_with_its_own_code_in_a_folder_named_with_a_colon(tmp_path):
    text = cell("from rlbook.course import COURSE_SEED\nprint(COURSE_SEED)")
    course = Sample.of(tmp_path / f"2026{os.pathsep}27", a=text).with_own_code()
    course.write("code/rlbook/course.py", "COURSE_SEED = 777\n")
    assert course.run("build", timeout=300).stderr == ""
    assert course.page("tr/a.html").select_one(".cell_output").text.strip() == "777"

    (course.root / "code/rlbook/__init__.py").unlink()
    assert "__init__.py is missing" in course.run("build", timeout=300).stderr


def test_the_preview_names_a_false_claim_in_any_encoding(course, monkeypatch, capfd):
    course.edit("book/tr/lesson.md", "`total < 0`", f"`total == '{WORDS['tr']}'`")
    monkeypatch.setenv("PYTHONIOENCODING", "cp874")
    worker = Worker(course.root, ("tr",), course.root.with_name("work"))
    try:
        worker.pipe.send(set())
        assert worker.pipe.recv() == []
    finally:
        worker.stop()
    assert re.search(r"false claim.*\\xd6d\\xfcl", capfd.readouterr().out)


def test_a_kernel_on_tcp_is_encrypted_and_quiet(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(runner, "HAS_IPC", False)
    app = "get_ipython().kernel.parent"
    course = Sample.of(
        tmp_path, a=cell(f"print({app}.transport, bool({app}.curve_secretkey))")
    )
    course.build()
    assert "tcp True" in course.page("tr/a.html").text
    assert capfd.readouterr().err == ""


def test_a_file_that_is_held_open_is_named_with_the_remedy(course, monkeypatch):
    (held,) = course.html.glob("tr/**/tab-total.csv")
    course.edit("book/tr/lesson.md", "-1234.5", "-7")
    move = shutil.move

    def as_on_windows(source, target):
        if source == held:
            raise PermissionError(errno.EACCES, "used by another process")
        return move(source, target)

    monkeypatch.setattr(shutil, "move", as_on_windows)
    with pytest.raises(OSError, match=r"tab-total\.csv .*close any program"):
        course.build()


def test_a_full_disk_is_said_in_one_line():
    said = describe_os_error(OSError(errno.ENOSPC, "No space left on device", "a.svg"))
    assert re.fullmatch(r"The disk is full; .*a\.svg'", said)


def test_no_script_looks_behind_which_an_older_safari_cannot():
    folders = (THEME / "assets", browser_libraries() / "assets")
    scripts = [path for folder in folders for path in folder.rglob("*.js")]
    assert {"page.js", "uPlot.iife.min.js"} <= {path.name for path in scripts}
    assert [p.name for p in scripts if re.search(rb"\(\?<[=!]", p.read_bytes())] == []
