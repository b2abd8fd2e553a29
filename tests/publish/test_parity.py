"""Values, claims and prose in step, and the record that `sync --accept` keeps."""

import subprocess

import pytest

from tests.publish.editions import Editions, code, heading

CLAIM = "{claim}`gap.low > 0`"
BLOCKS = [
    f"Ahead @ by {{{{ gap:.1f }}}} in {{{{ runs['a'] }}}}.{CLAIM}",
    code("gap = 1"),
    *(heading("first"), "One @, and more words.", code("a = 1")),
    *(heading("second"), "Two @.", code("b = 2")),
]
TR, TH, RECORD = "book/tr/index.md", "book/th/index.md", "_sync.toml"
TH_IS_BEHIND = (
    f"{TH}:10: the section first is behind {TR}:10, whose prose has changed; "
    "translate the change if it needs that, and run `rlbook sync --accept`"
)


@pytest.fixture
def course(tmp_path):
    return Editions.with_blocks(tmp_path, BLOCKS)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (CLAIM, "", f"1: the section top lacks the claim `gap.low > 0` of {TR}:4"),
        ("> 0", "< 0", f"4: has the claim `gap.low < 0` where {TR}:4 has the claim"),
        (CLAIM, CLAIM * 2, "4: has the claim `gap.low > 0`, which top lacks in"),
        (":.1f", ":.2f", "4: has the value {{ gap:.2f }} where"),
        ("['a']", "['b']", "4: has the value {{ runs['b'] }} where"),
        ("Two", "{{ gap:.1f }} Two", "22: has the value {{ gap:.1f }}, which second"),
        ("gap = 1", "gap = 2", "7: has the code `gap = 2` where"),
        ("gap = 1", ":mystnb: {a: 1}\ngap = 1", "8: has a cell without tags and"),
        ("(top)", "---\nbuilds_on: [a]\n---\n(top)", "2: has `builds_on: [a]` where"),
    ],
)
def test_a_difference_is_reported_and_never_accepted(course, old, new, said):
    course.edit(TH, old, new)
    (finding,) = course.findings()
    assert finding.startswith(f"{TH}:{said}")
    assert course.refusal(course.accept) == finding


@pytest.mark.parametrize(
    "place",
    [
        "$x = {{ a }}$",
        "$$\n{{ a }}\n$$",
        "```{math}\n{{ a }}\n```",
        "<div>{claim}`a`</div>",
        "```{raw} html\n<b>{{ a }}</b>\n```",
        "![{{ a }}](x.png)",
        "[x](https://x.example/{{ a }})",
        "{ref}`{{ a }} <top>`",
        "````{note} Title\n```{tip}\n| x |\n|---|\n| {{ a }} |\n```\n````",
        "```{caption} fig\n:alt: {{ a }}\nA line.\n```",
    ],
)
def test_values_and_claims_are_compared_wherever_they_work(tmp_path, place):
    course = Editions.with_blocks(tmp_path, [place])
    course.set([place.replace(" a ", " b ").replace("`a`", "`b`")], "th")
    (finding,) = course.findings()
    assert " b }} where" in finding or "`b` where" in finding


@pytest.mark.parametrize(
    ("ours", "theirs", "agree"),
    [
        ("{{ a }} {{ b+1 }}{claim}`a>b`", "{claim}`(a >\nb)`{{b + 1}} {{ a }}", True),
        ("{{ a }}, and it", "{{ a }}, and {{ a }}", True),
        ("{{ a:+.1f }}", "{{ a:.1f }}", True),
        ("`{{ a }}` <!-- {{ b }} -->\n% {{ c }}", "Words", True),
        ('{{ "iyi" if a > 0 else "kötü" }}', "{{ 'ดี' if a > 0 else 'แย่' }}", True),
        ('{{ "iyi" if a > 0 else "kötü" }}', '{{ "ดี" if a < 0 else "แย่" }}', False),
        ('{{ "x" if a == "up" else "y" }}', '{{ "x" if a == "on" else "y" }}', False),
        ('{{ ["az", "çok"][a["k"]] }}', '{{ ["น้อย", "มาก"][a["k"]] }}', True),
        ('{{ ["az", "çok"][a["k"]] }}', '{{ ["az", "çok"][a["j"]] }}', False),
        ('{{ " ve ".join(a) }}', '{{ " และ ".join(a) }}', True),
        ('{claim}`a == "up"`', '{claim}`a == "on"`', False),
    ],
)
def test_what_a_translation_may_word_for_itself(tmp_path, ours, theirs, agree):
    course = Editions.with_blocks(tmp_path, [f"So {ours}"], record=False)
    course.set([f"So {theirs}"], "th")
    assert (course.findings() == []) == agree


def test_a_change_is_named_until_it_is_accepted_and_then_the_next(course):
    course.edit(TR, "One", "First")
    assert course.findings() == [TH_IS_BEHIND]
    course.edit(TH, "One", "First")
    assert course.findings() == [
        f"{TR}:10: the section first changed both here and in {TH}:10; "
        "if they agree, run `rlbook sync --accept`"
    ]
    course.accept()
    assert course.findings() == []
    course.edit(TR, "First", "At first")
    assert course.findings() == [TH_IS_BEHIND]


def test_cells_wrapping_and_expressions_neither_fake_nor_hide_a_lag(course):
    for place in (TR, TH):
        course.edit(place, "gap.low > 0", "gap.high > 0")
        course.edit(place, "gap:.1f", "2 * gap:.2f")
    course.edit(TH, "Two th", "Two\nth<!-- a note -->")
    course.edit(TR, "a = 1", "a = 2")
    course.sync()
    assert course.findings() == []
    course.edit(TR, "One", "First")
    course.edit(TH, "more words", "more wor\nds")  # as Thai wraps
    course.edit(TR, "a = 2", "a = 3")
    course.sync()
    assert course.findings() == [TH_IS_BEHIND]


@pytest.mark.parametrize(
    "prose",
    [
        "$x = WORD$",
        "{{ 'WORD' if a else 'b' }}",
        "[a](https://WORD.example)",
        "```python\nWORD\n```",
        "```{caption} fig\n:alt: WORD\nA line.\n```",
        "```{exercise} WORD\n:label: ex\nDo it.\n```",
    ],
)
def test_all_that_a_reader_sees_is_prose(tmp_path, prose):
    course = Editions.with_blocks(tmp_path, [prose])
    course.edit(TH, "WORD", "OTHER")
    (finding,) = course.findings()
    assert finding.startswith(f"{TR}:1: the section top is behind {TH}:1")


def test_a_description_is_prose_and_a_new_section_needs_accepting(course):
    course.edit(TR, "(top)", "---\ndescription: New.\n---\n(top)")
    assert "the section front matter is behind" in course.findings()[0]
    course.set([*BLOCKS, heading("third")], "tr", "th")
    (finding,) = course.findings()
    assert "the section third is new both here and in" in finding


def test_what_is_left_out_of_the_contents_is_remembered(tmp_path):
    course = Editions.with_blocks(tmp_path, BLOCKS, ("tr", "th", "de"))
    for language in ("tr", "th", "de"):
        course.write(f"book/{language}/more.md", "(more)=\n# More\n")
    course.list("tr", "th", "de", names=("index", "more"))
    course.accept()
    course.list("tr", "th")
    course.configure(exclude_patterns=["book/*/more.md"])
    for place in (TR, TH):
        course.edit(place, "One", "First")
    course.edit("book/th/more.md", "More", "Else")
    course.accept()
    course.list("tr", "th", "de", names=("index", "more"))
    assert [finding.partition(" is behind")[0] for finding in course.findings()] == [
        "book/de/index.md:10: the section first",
        "book/de/more.md:1: the section more",
        "book/tr/more.md:1: the section more",
    ]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("version = 1", "version = 2\nnew form", "2: this record has version 2"),
        ("version = 1", "", "1: this record is damaged (it has no version)"),
        ("version = 1", "version = 1\n<<<<<<< HEAD", "3: a git merge left a conflict"),
        ("cells = [", "cells = = [", "5: this record is damaged"),
        ("cells = [", "cells = [3,", "1: this record is damaged (3 is no cell"),
        ('th = "', 'th = "x', "1: this record is damaged (the entry of front"),
        ('th = "', 'de = "', "1: this record is damaged (the entry of front"),
        ("# The end.", "", "1: this record is damaged (its end is missing)"),
    ],
)
def test_a_newer_or_damaged_record_is_refused_and_kept(course, old, new, said):
    course.edit(RECORD, old, new)
    (finding,) = course.findings()
    assert finding.startswith(f"{RECORD}:{said}")
    assert course.refusal(course.accept) == course.refusal(course.sync) == finding


def test_git_merges_branches_that_changed_neighbouring_sections_and_cells(course):
    def git(*arguments):
        who = ["-c", "user.name=A", "-c", "user.email=a@a.example"]
        command = ["git", *who, "-c", "commit.gpgsign=false", *arguments]
        subprocess.run(command, cwd=course.root, check=True, capture_output=True)

    def commit(prose, cell, new_cell):
        for place in (TR, TH):
            course.edit(place, *prose)
        course.edit(TR, cell, new_cell)
        course.sync()
        course.accept()
        git("commit", "-am", "Edit")

    git("init", "-b", "upstream")
    git("add", ".")
    git("commit", "-m", "Start")
    git("branch", "mine")
    commit(("One", "First"), "b = 2", "b = 3")
    git("checkout", "mine")
    commit(("Two", "Second"), "gap = 1", "gap = 1\n```\n\n```{code-cell}\nmine = 1")
    git("merge", "upstream", "-m", "Take the corrections")
    assert course.findings() == []
    merged = course.read(RECORD)
    course.accept()
    assert course.read(RECORD) == merged


VERSION_1 = """\
# Written by `rlbook sync`. Keep it in git; see docs/translating.md.
version = 1

[chapters.index."th tr"]
cells = [

  "(top)",

  ["4bb220fd1a97", 1],

  "(first)",

]

[chapters.index."th tr".prose."front matter"]
th = "e3b0c44298fc"
tr = "e3b0c44298fc"

[chapters.index."th tr".prose.top]
th = "9dfbb0d41a8b"
tr = "cbc6cfc61502"

[chapters.index."th tr".prose.first]
th = "f2885177b10f"
tr = "f38d89a3fbed"

# The end.
"""


def test_a_record_of_version_1_keeps_its_meaning(tmp_path):
    """Later releases must pass this with the record as it stands."""
    blocks = [
        "Ödül @ *is* {{ 'az' if a else 'çok' }}, $x = {{ a }}$ and `b`.{claim}`a`",
        code("a = 1  # ödül", "remove-cell", "hide-output"),
        heading("first"),
        "See {ref}`it <top>` [@](https://a.example).",
    ]
    course = Editions.with_blocks(tmp_path, blocks, record=False)
    course.write(RECORD, "\ufeff" + VERSION_1.replace("\n", "\r\n"))
    assert course.findings() == []
    course.edit(TR, "See", "Read")
    assert "the section first is behind" in course.findings()[0]
    course.edit(TH, "a = 1", "a = 2")
    assert "changed in th only" in course.refusal(course.sync)
