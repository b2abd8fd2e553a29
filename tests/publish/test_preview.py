"""The preview, as a browser sees it."""

import json
import time
import urllib.error
import urllib.request

import psutil
import pytest

from rlbook.publish.preview.draft import Draft
from rlbook.publish.preview.watcher import PATIENCE_SECONDS
from tests.publish.courses import (
    Sample,
    cell,
    differing,
    files_of,
    get,
    previewing,
    wait_until,
)


def test_the_preview_follows_prose_and_code_and_recovers_from_errors(tmp_path):
    course = Sample.create(tmp_path, ["tr"]).with_own_code()
    with previewing(course) as (address, process):

        def state():
            return json.loads(get(f"{address}_preview/state"))

        def shows(words):
            wait_until(
                lambda: (
                    not state()["errors"] and words in get(f"{address}tr/lesson.html")
                )
            )

        def complains(words):
            wait_until(lambda: any(words in error for error in state()["errors"]))

        wait_until(lambda: state()["draft"])
        listening = psutil.Process(process.pid).net_connections()
        assert {c.laddr.ip for c in listening} == {"127.0.0.1"}
        with pytest.raises(urllib.error.HTTPError, match="400"):
            get(address, Host="rebound.example")

        complains(course.edit("book/tr/lesson.md", "{{ seed:d }}", "{{ oops }}"))
        course.edit("book/tr/lesson.md", "{{ oops }}", "now {{ seed:d }}")
        shows("The seed is now")

        course.write("code/rlbook/course.py", "COURSE_SEED = = 1\n")
        complains("course.py:1")
        course.write("code/rlbook/course.py", "COURSE_SEED = 777\n")
        shows("now 777")

        endless = "open('../../.begun', 'w')\nwhile True: pass\ntotal ="
        course.edit("book/tr/lesson.md", "total =", endless)
        wait_until((tmp_path / ".begun").exists)
        course.edit("book/tr/lesson.md", f"{endless} -1234.5", "total = -8")
        shows("−8,00")

        # It outlasts the watcher's patience, after a write that looks like a save.
        writes = (
            "import time\nopen('out.py', 'w').close()\n"
            f"time.sleep({PATIENCE_SECONDS + 1})\n"
        )
        course.edit("book/tr/lesson.md", "total = -8", writes + "total = -9")
        shows("−9,00")

        reads = "total = float(open('../../data/total.txt').read())"
        course.write("data/total.txt", "-10")
        course.edit("book/tr/lesson.md", writes + "total = -9", reads)
        shows("−10,00")
        course.write("data/total.txt", "-11")
        shows("−11,00")
    assert process.returncode == 0


def test_a_patched_draft_equals_a_new_one(course, tmp_path):
    def draft(name):
        return Draft(course.root, (), tmp_path / name, lambda _: None)

    def edit(place, old, new):
        course.edit(place, old, new)
        return patched.refresh({course.root / place})

    patched = draft("patched")
    assert patched.refresh(set()) == []
    assert edit("book/tr/index.md", "Front\n", "Front\n\n{ref}`lesson-more`\n") == []
    assert "undefined label" in edit("book/tr/lesson.md", "(lesson-more)", "(gone)")[0]
    assert "undefined label" in edit("book/th/other.md", "# Other", "# Another")[0]
    assert edit("book/tr/lesson.md", "(gone)", "(lesson-more)") == []
    assert edit("book/th/lesson.md", "-1234.5", "-3") == []
    assert edit("book/tr/catalogue/interface.po", "Sonraki", "İleri") == []
    assert edit("book/tr/lesson.md", "## Ödül", "## Yeni ödül") == []
    assert draft("new").refresh(set()) == []
    books = [files_of(tmp_path / name / "book") for name in ("patched", "new")]
    assert differing(*books) == []


def test_a_cell_that_writes_a_new_file_each_time_sets_off_only_one_more_draft(tmp_path):
    writes = "import time\nopen(f'{time.time_ns()}.log', 'w').close()\ntime.sleep(0.3)"
    course = Sample.of(tmp_path, a=cell(writes))
    with previewing(course) as (address, _):

        def draft():
            return json.loads(get(f"{address}_preview/state"))["draft"]

        wait_until(lambda: draft() == 2)
        time.sleep(PATIENCE_SECONDS + 1)  # a third would have written by now
        assert len(list(tmp_path.glob("book/tr/*.log"))) == draft() == 2
