"""`rlbook sync --from`."""

import json
import subprocess
import sys
import unicodedata
from pathlib import Path

import nbformat
import pytest

from tests.publish.courses import files_of
from tests.publish.editions import Editions, caption, code, heading, markdown, solution

A, B, C, NEW = code("a = 1"), code("b = 2"), code("c = 3"), code("new = 0")
A2, A3, B2 = code("a = 2"), code("a = 3"), code("b = 20")
BLOCKS = ["One @.", A, "Two @.", B, "Three @."]
TR, TH = "book/tr/index.md", "book/th/index.md"


@pytest.fixture
def course(tmp_path):
    return Editions.with_blocks(tmp_path, BLOCKS)


def swapped(old, new, blocks=BLOCKS):
    return [new if block == old else block for block in blocks]


def test_the_command_carries_an_edit_and_needs_no_kernel_or_plots(course):
    course.set(swapped(A, A2), "tr")
    command = course.command("sync", "--from", "tr")
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *command[1:]],
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stdout) == (0, f"{TH}: 1 cell changed\n")
    assert course.holds(swapped(A, A2), "th")
    for module in ("matplotlib", "scipy", "rlbook.publish.run", "rlbook.publish.html"):
        assert f" {module}\n" not in done.stderr


def test_with_nothing_to_carry_no_file_changes(course):
    before = files_of(course.root)
    assert course.sync() == ["No cell of tr needed carrying."]
    assert files_of(course.root) == before


def test_an_unknown_edition(course):
    said = course.refusal(lambda: course.sync("de"))
    assert said == "_toc.yml:1: there is no de edition; this course has tr, th"


def test_a_course_of_one_edition_has_nothing_to_do(course):
    course.list("tr")
    before = files_of(course.root)
    assert "one edition" in course.sync()[0]
    assert "one edition" in course.accept()[0]
    assert files_of(course.root) == before


def test_without_a_record_what_is_replaced_is_saved_and_a_record_begins(tmp_path):
    course = Editions.with_blocks(tmp_path, BLOCKS, record=False)
    for turn in (1, 2):
        course.set(swapped(A, A2), "tr")
        course.set(swapped(B, code(f"own = {turn}")), "th")
        (tmp_path / "_sync.toml").unlink(missing_ok=True)
        assert f"saved in _sync-backup/{turn}." in course.sync()[1]
        assert course.holds(swapped(A, A2), "th")
    for turn in (1, 2):
        assert f"own = {turn}" in course.read(f"_sync-backup/{turn}/th/index.md")
    course.set(swapped(A, A3), "tr")
    assert course.sync() == [f"{TH}: 1 cell changed"]


@pytest.mark.parametrize(
    ("theirs", "said"),
    [
        (swapped(A, A2), f"{TH}:6: this cell was changed in th only"),
        ([NEW, *BLOCKS], f"{TH}:4: this cell was added in th only"),
        (["One @.", "Two @.", B, "Three @."], f"{TR}:6: this cell was removed in th"),
        ([A, "One @.", *BLOCKS[2:]], f"{TH}:4: this cell was moved in th only"),
    ],
)
def test_the_other_side_s_edit_is_never_undone(course, theirs, said):
    course.set(theirs, "th")
    refusal = course.refusal(course.sync)
    assert refusal.startswith(said)
    assert refusal.endswith("run `rlbook sync --from th`")
    course.set(swapped(B, B2), "tr")
    assert course.sync()[1].startswith(said)
    assert course.holds(swapped(B, B2, theirs), "th")
    course.sync("th")
    assert course.holds(swapped(B, B2, theirs), "tr")


@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        (swapped(A, A2), swapped(A, A3), f"{TH}:6: this cell and {TR}:6 were both"),
        (swapped(A, A2), BLOCKS[:1] + BLOCKS[2:], f"{TR}:6: this cell was changed"),
        (BLOCKS[:1] + BLOCKS[2:], swapped(A, A2), f"{TH}:6: this cell was changed"),
        ([NEW, *BLOCKS], [C, *BLOCKS], "th put a cell there too"),
        ([NEW, *BLOCKS], [*BLOCKS, NEW], "were each put in a different place"),
    ],
)
def test_edits_that_clash_are_refused(course, ours, theirs, said):
    course.set(ours, "tr")
    course.set(theirs, "th")
    assert said in course.refusal(course.sync)


def test_a_cell_changed_and_moved_differently_on_each_side_is_not_doubled(tmp_path):
    course = Editions.with_blocks(tmp_path, [A, heading("x"), heading("y")])
    course.set([heading("x"), A2, heading("y")], "tr")
    course.set([heading("x"), heading("y"), A3], "th")
    assert "changed differently in each" in course.refusal(course.sync)


def test_the_same_edit_by_hand_on_both_sides_is_no_clash(course):
    course.set(swapped(A, A2), "tr", "th")
    course.edit(TR, "b = 2", "b = 20")
    assert course.sync() == [f"{TH}: 1 cell changed"]


def test_a_clash_in_one_chapter_stops_them_all(course):
    course.list("tr", "th", names=("index", "more"))
    for language in ("tr", "th"):
        course.write(f"book/{language}/more.md", markdown([A], language))
    course.accept()
    course.set(swapped(A, A2), "tr")
    course.edit("book/tr/more.md", "a = 1", "a = 2")
    course.edit("book/th/more.md", "a = 1", "a = 3")
    assert course.refusal(course.sync).startswith("book/th/more.md:4: ")


def test_a_failed_write_puts_the_other_files_back(course, monkeypatch):
    course.set(swapped(A, A2), "tr")
    before, replace = files_of(course.root), Path.replace

    def failing(path, target):
        if target.name == "_sync.toml":
            raise OSError("the disk is full")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(OSError, match="full"):
        course.sync()
    assert files_of(course.root) == before


def test_three_editions_each_give_an_edit(tmp_path):
    codes = ("tr", "th", "de")
    course = Editions.with_blocks(tmp_path, BLOCKS, codes)
    course.set(swapped(A, A2), "tr")
    course.set(swapped(B, B2), "th")
    course.set([*BLOCKS, NEW], "de")
    for source in codes:
        course.sync(source)
    whole = ["One @.", A2, "Two @.", B2, "Three @.", NEW]
    assert all(course.holds(whole, language) for language in codes)


def test_an_edition_that_was_left_out_catches_up_and_undoes_nothing(tmp_path):
    course = Editions.with_blocks(tmp_path, BLOCKS, ("tr", "th", "de"))
    course.list("tr", "th")
    course.set(swapped(A, A2), "tr")
    course.sync()
    course.accept()
    course.list("tr", "th", "de")
    assert "changed in tr only" in course.refusal(lambda: course.sync("de"))
    assert course.sync() == ["book/de/index.md: 1 cell changed"]


def test_a_chapter_that_one_edition_lacks_is_named_and_the_rest_are_carried(course):
    course.write("book/tr/more.md", markdown([A], "tr"))
    course.edit(
        "_toc.yml", '"book/tr/index"}', '"book/tr/index"}, {file: book/tr/more}'
    )
    course.set(swapped(A, A2), "tr")
    lacking = "book/tr/more.md:1: the th edition has no such chapter"
    assert course.sync() == [f"{TH}: 1 cell changed", lacking]
    assert course.accept()[1:] == course.sync("th")[1:] == [lacking]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: unicodedata.normalize("NFD", text).rstrip("\n"),
        lambda text: text.replace("th.\n", "th.  \r\n"),
    ],
)
def test_prose_keeps_its_bytes(tmp_path, save):
    blocks = ["Ödül\u2028\f @.", *BLOCKS]
    course = Editions.with_blocks(tmp_path, blocks)
    course.write(TH, save(markdown(blocks, "th")))
    edited = [NEW, "Ödül\u2028\f @.", "One @.", "Two @.", B2, "Three @.", C]
    course.write(TR, "\ufeff" + markdown(edited, "tr").replace("\n", "\r\n"))
    course.sync()
    assert (tmp_path / TH).read_bytes() == save(markdown(edited, "th")).encode()


@pytest.mark.parametrize(
    ("before", "ours", "theirs", "expected"),
    [
        pytest.param(
            [A, caption("fig-a"), "One @."],
            [A, caption("fig-a"), NEW, "One @."],
            [A, "Also @.", caption("fig-a"), "More @.", "One @."],
            [A, "Also @.", caption("fig-a"), NEW, "More @.", "One @."],
            id="after a caption",
        ),
        pytest.param(
            ["One @.", "Is {{ a }} @.", "Two @."],
            ["One @.", "Is {{ a }} @.", NEW, "Two @."],
            ["One @.", "More @.", "@ {{a}}.", "Two @."],
            ["One @.", "More @.", "@ {{a}}.", NEW, "Two @."],
            id="after the paragraph with the same value",
        ),
        pytest.param(
            ["One @.", heading("end")],
            ["One @.", heading("new"), "New @.", NEW, "New @.", heading("end")],
            ["One @.", heading("end")],
            ["One @.", NEW, heading("end")],
            id="in a new section",
        ),
        pytest.param(
            ["- One @\n- Two @"],
            ["- One @", NEW, "- Two @"],
            ["- One @\n- Two @"],
            ["- One @", NEW, "- Two @"],
            id="within a list",
        ),
        pytest.param(
            ["One @.", A, "Two @."],
            ["One @.", "Two @."],
            [f"One @.\n{A}\nTwo @."],
            ["One @.", "Two @."],
            id="paragraphs stay apart",
        ),
        pytest.param(
            [*solution("ex", "One @.", A), "Two @."],
            [*solution("ex", "One @.", NEW), A, "Two @."],
            [*solution("ex", "One @.", "More @.", A), "More @.", "Two @."],
            [*solution("ex", "One @.", "More @.", NEW), A, "More @.", "Two @."],
            id="into and out of a solution",
        ),
        pytest.param(
            [A, "One @.", A, "Two @.", A],
            [A, "One @.", "Two @.", A2],
            [A, "One @.", A, "Two @.", A],
            [A, "One @.", "Two @.", A2],
            id="identical cells",
        ),
        pytest.param(
            ["One @.", A, "Two @.", B],
            ["One @.", A, "Two @.", B2],
            [A, "One @.", "Two @.", B],
            [A, "One @.", "Two @.", B2],
            id="an accepted difference of place stays",
        ),
    ],
)
def test_where_a_cell_lands(tmp_path, before, ours, theirs, expected):
    course = Editions.with_blocks(tmp_path, before, record=False)
    course.set(theirs, "th")
    course.accept()
    course.set(ours, "tr")
    course.sync()
    assert course.read(TH) == markdown(expected, "th")


def test_a_new_cell_arrives_without_its_caption_which_is_asked_for(tmp_path):
    course = Editions.with_blocks(tmp_path, [A, caption("fig-a"), "One @."])
    ours = [A, caption("fig-a"), NEW, caption("fig-new"), "One @."]
    course.set(ours, "tr")
    assert course.sync()[1].startswith(f"{TR}:16: th has no {{caption}} fig-new")
    assert course.holds([A, caption("fig-a"), NEW, "One @."], "th")
    course.set(ours, "th")
    course.edit(TR, "new = 0", "new = 1")
    assert course.sync() == [f"{TH}: 1 cell changed"]


@pytest.mark.parametrize(
    ("before", "ours", "said"),
    [
        (["One @."], ["One @.", *solution("ex", NEW)], "th has no {solution-start} ex"),
        ([A], solution("ex", A, NEW), "th has no {solution-start} ex"),
        (solution("ex", A, B), [A, NEW, B], "only th has a caption, exercise or sol"),
        ([A, "One @.", caption("fig")], [A, NEW, "One @."], "only th has a caption"),
        ([A], solution("ex", NEW), "is inside an exercise or solution"),
        (
            ["One @.", "Two @."],
            ["One @.", "New @.", NEW, "Two @."],
            "translate the new",
        ),
        (
            [A, caption("fig-a"), B, caption("fig-b")],
            [B, caption("fig-b"), A, caption("fig-a"), NEW],
            "sync moves no prose",
        ),
    ],
)
def test_a_place_that_cannot_be_told_is_refused(tmp_path, before, ours, said):
    course = Editions.with_blocks(tmp_path, before)
    course.set(ours, "tr")
    assert said in course.refusal(course.sync)


def test_prose_that_a_cell_s_removal_would_hide_is_kept(tmp_path):
    hidden = '+++ {"tags": ["remove-cell"]}\n\nNote @.'
    course = Editions.with_blocks(tmp_path, [hidden, A, "One @."])
    course.set([hidden, "+++", "One @."], "tr")
    assert "would show or hide prose" in course.refusal(course.sync)


def test_a_caption_among_a_cell_s_options_stays_translated(tmp_path):
    def drawn(source, width):
        options = f"mystnb: {{figure: {{caption: Line @}}, image: {{width: {width}}}}}"
        return code(f":{options}\n{source}")

    course = Editions.with_blocks(tmp_path, [drawn("a", 100)])
    course.set([drawn("b", 200)], "tr")
    course.sync()
    assert course.holds([drawn("b", 200)], "th")


def test_loaded_files_that_differ_are_not_called_carried(tmp_path):
    course = Editions.with_blocks(tmp_path, [code(":load: a.py")], record=False)
    course.write("book/tr/a.py", "a = 2")
    course.write("book/th/a.py", "a = 1")
    assert "a file under `:load:`" in course.refusal(course.sync)


def test_a_notebook_s_markdown_cell_is_cut_where_a_cell_arrives(tmp_path):
    blocks = ["One @.", caption("fig"), "Two @."]
    course = Editions.with_blocks(tmp_path, blocks, notebooks=("th",))
    place = course.place("th")
    course.write(place, course.read(place).replace("\\n", "\\r\\n"))
    course.set(["One @.", NEW, caption("fig"), "Two @."], "tr")
    course.sync()
    assert [cell.source for cell in nbformat.read(tmp_path / place, 4).cells] == [
        "(top)=\r\n# Title th\r\n\r\nOne th.",
        "new = 0",
        "```{caption} fig\r\nCaption th.\r\n```\r\n\r\nTwo th.",
    ]
    assert course.findings() == []


def test_a_notebook_keeps_all_but_the_cells_that_change(tmp_path):
    course = Editions.with_blocks(tmp_path, BLOCKS, notebooks=("tr", "th"))
    place = course.place("th")
    notebook = json.loads(course.read(place))
    for cell in notebook["cells"][1::2]:
        cell["outputs"] = [{"name": "stdout", "output_type": "stream", "text": ["ü"]}]
        cell["metadata"] = {"execution": {"shell.execute_reply": "2020"}}

    def saved():
        text = json.dumps(notebook, indent=4, sort_keys=True).replace("\n", "\r\n")
        return f"\ufeff{text}".encode()

    course.write(place, saved())
    course.set(swapped(A, code("a = 2", "hide-cell")), "tr")
    course.sync()
    changed = notebook["cells"][1]
    changed |= {"source": ["a = 2"], "outputs": [], "execution_count": None}
    changed["metadata"]["tags"] = ["hide-cell"]
    assert (tmp_path / place).read_bytes() == saved()
    nbformat.validate(notebook)
