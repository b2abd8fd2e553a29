"""Kills, full disks, damaged caches and rival builds lose nothing."""

import errno
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from rlbook.publish.output import replacing
from tests.publish.courses import differing, wait_until

ENDLESS = "import os\nopen('../../pid', 'w').write(str(os.getpid()))\nwhile True: pass"


def kernel_of(course):
    path = course.root / "pid"
    return int(wait_until(lambda: path.exists() and path.read_text()))


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_an_endless_cell_stops_at_the_limit_and_leaves_no_kernel(course):
    course.edit("_config.yml", "timeout: 300", "timeout: 2")
    place = course.edit("book/tr/other.md", "print(6 * 7)", ENDLESS)
    problem, _closing = course.run("build").stderr.splitlines()
    assert problem.startswith(f"{place}: this cell did not end within 2 seconds")
    assert has_ended(kernel_of(course))


@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_build_stopped_in_a_cell_leaves_the_book_and_no_kernel(course, stop):
    before = course.files()
    course.edit("book/tr/other.md", "print(6 * 7)", ENDLESS)
    with subprocess.Popen(course.command("build")) as process:
        kernel = kernel_of(course)
        process.send_signal(getattr(signal, stop))
    wait_until(lambda: has_ended(kernel))
    assert course.files() == before
    course.edit("book/tr/other.md", ENDLESS, "print(43)")
    course.build()
    assert "43" in course.page("tr/other.html").text


def test_a_build_killed_while_writing_pages(course):
    before = course.files()
    course.edit("book/tr/lesson.md", "The total is", "In all it is")
    with subprocess.Popen(course.command("build"), stdout=subprocess.PIPE) as process:
        assert b"writing" in process.stdout.readline()
        workers = wait_until(psutil.Process(process.pid).children)
        process.kill()
    wait_until(lambda: all(has_ended(worker.pid) for worker in workers))
    assert course.files() == before
    course.build()
    assert "In all it is" in course.page("tr/lesson.html").text


def test_a_book_caught_between_the_two_renames_is_put_back(tmp_path):
    retired = tmp_path / ".html-work" / "retired"
    retired.mkdir(parents=True)
    (retired / "index.html").write_text("good")
    with pytest.raises(RuntimeError), replacing(tmp_path / "html"):
        raise RuntimeError
    assert (tmp_path / "html" / "index.html").read_text() == "good"


@pytest.mark.parametrize("suffix", [".partial", ".woff", ".svg", ".ipynb"])
def test_a_full_disk(course, monkeypatch, suffix):
    before = course.files()
    course.edit("book/tr/other.md", "6 * 7", "43")
    write_bytes = Path.write_bytes

    def fill_up(path, data):
        if path.suffix == suffix and "_build" in path.parts:
            write_bytes(path, data[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill_up)
        with pytest.raises(OSError, match="No space left"):
            course.build()
    assert course.files() == before
    course.build()
    assert "43" in course.page("tr/other.html").text


def test_a_damaged_cache_is_rebuilt(course):
    before = course.files()
    damages = [lambda b: b[:-9], lambda b: b"", lambda b: b[:40] + b"xx" + b[42:]]
    for count, path in enumerate(sorted(course.root.glob("_build/cache/**/*.gz"))):
        path.write_bytes(damages[count % 3](path.read_bytes()))
    course.build()
    assert course.ran == ["lesson (tr, th)", "other (tr, th)"]
    assert differing(course.files(), before) == []


def test_two_builds_at_once(built, tmp_path):
    course = built.copy(tmp_path / "course", built=False)
    command = course.command("build")
    rivals = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    said = b"".join(rival.communicate()[0] for rival in rivals)
    assert [rival.returncode for rival in rivals] == [0, 0]
    assert said.count(b"waiting for another build") == 1
    assert differing(course.files(), built.files()) == []


@pytest.mark.parametrize(
    ("folder", "cause"), [("out", "no earlier book"), ("docs", "holds sources")]
)
def test_a_build_folder_with_other_work_in_it_is_refused(course, folder, cause):
    course.write(f"{folder}/html/mine.txt", "mine")
    done = course.run("build", "--build-folder", str(course.root / folder))
    assert (done.returncode, cause in done.stderr) == (1, True)
    assert course.read(f"{folder}/html/mine.txt") == "mine"
