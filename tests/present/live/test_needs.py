"""Which earlier statements run, once the reader has edited some."""

import ast

import pytest

from rlbook.present.live.blocks import LiveBlock
from rlbook.present.live.needs import needed_before


def block(name, source, kind="cell", **more):
    return LiveBlock(name, kind, source, [[] for _ in ast.parse(source).body], **more)


def before(blocks, **edits):
    found = needed_before(blocks, blocks[-1].id, edits)
    return [ast.unparse(statement) for _, statement in found]


def test_an_edit_may_use_any_earlier_name_but_a_local_needs_none():
    blocks = [block("", "k = 1\nk = 2\nn = 3\nn += 1", "fixed"), block("b", "pass")]
    assert before(blocks) == []
    assert before(blocks, b="def f(k):\n    return [n for n in k]") == []
    assert before(blocks, b="k, n") == ["k = 2", "n = 3", "n += 1"]
    assert before(blocks, b="for i in []:\n    if i:\n        k = 0\n    k") == [
        "k = 2"
    ]


def test_a_later_block_gets_the_readers_version_of_an_earlier_one():
    blocks = [block("a", "import math\nxs = [1]"), block("b", "xs, math")]
    edited = "xs = [2]\nxs.append(3)\ngrow = list.append\ngrow(xs, 4)"
    assert before(blocks, a=edited) == ["import math", *edited.split("\n")]


def test_a_broken_block_stops_only_those_that_need_it():
    blocks = [block("a", "import math\nx = 1"), block("b", "math")]
    assert before(blocks, a="x = (") == ["import math"]
    with pytest.raises(SyntaxError) as raised:
        before(blocks, a="\nx = (", b="x")
    assert (raised.value.filename, raised.value.lineno) == ("a", 2)


def test_a_stub_builds_on_the_students_work_and_not_on_its_solution():
    stub, solved = (
        block("a", "f = None", "stub"),
        block("", "f = 1", "fixed", in_solution=True),
    )
    assert before([stub, solved, block("b", "f", "stub")], a="f = 2") == ["f = 2"]
    assert before([stub, solved, block("b", "f")], a="f = 2") == ["f = 1"]


def test_a_failing_check_in_an_earlier_stub_is_not_run_again():
    first = block("a", "from m import check\ndef f(): ...\ncheck.f(f)", "stub")
    edited = "def f():\n    return 1\ncheck.f(f)"
    found = before([first, block("b", "check.g(f)", "stub")], a=edited)
    assert found == ["from m import check", "def f():\n    return 1"]
