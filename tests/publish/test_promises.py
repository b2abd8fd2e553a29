"""A book promises only the solutions that it holds."""

import re

import pytest

from tests.publish.courses import ROOT, Sample


@pytest.mark.parametrize(
    ("released", "promise", "here", "there"),
    [
        ("all", "Alıştırmaların çözümleri kapalı durur", True, True),
        (["here"], "yalnızca bazı derslerin çözümleri var", True, False),
        ("none", "çözümleri yok", False, False),
    ],
)
def test_prose_knows_which_are_published(tmp_path, released, promise, here, there):
    own = '{{ "Type it. " if has_solutions else "" }}Run it.'
    course = Sample.of(tmp_path, here=own, there=own)
    opening = (ROOT / "book/tr/index.md").read_text("utf-8")
    sentence = re.search(r"\{\{[^{}]*book_solutions[^{}]*\}\}", opening)[0]
    course.write("book/tr/index.md", f"# Front\n\n{sentence}\n")
    course.configure(solutions=released)
    course.build()
    front = course.page("tr/index.html")
    assert promise in front.article.text
    assert ("yanıtlarınız" in front.select_one("#work").text) == (released != "none")
    assert course.page("tr/here.html").article.p.text == "Type it. " * here + "Run it."
    assert (
        course.page("tr/there.html").article.p.text == "Type it. " * there + "Run it."
    )
