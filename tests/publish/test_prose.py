"""Values, claims and unparsed markup, as they come out on built pages."""

import random
import re
import subprocess
import sys

import pytest

from tests.publish.courses import Sample, keeping

VALUES = keeping(
    "x=0.5, n=170, xs=np.array([1.0, 2.5]), gap=np.array([1, np.nan]), none=[],"
    "by={'a': np.nan, 'b': 1}, name='<b>*a*</b>', big=10**30, huge=10**400"
)
SHOWN = [
    ("{{x}} {{ xs[1:].sum() * 2:.2f }} {{ x:.0% }}", "0,5 5,00 %50"),
    ("{{ n }}. adım", "170. adım"),
    ("{{ x:.0% }}\nolasılıkla", "%50 olasılıkla"),
    ("{{ name }}", "<b>*a*</b>"),
    ("<div>{{ name }} a{claim}`x < 1`</div>", "<b>*a*</b> a"),
    ("{{ big }}", "1" + ".000" * 10),
    ("`{{ x }}` and `$` {{ x }} `$`", "{{ x }} and $ 0,5 $"),
    ("Call `f(a,\nb)` for {{ x }} in `g`", "Call f(a, b) for 0,5 in g"),
    ("A \\` and {{ x }} and `c`", "A ` and 0,5 and c"),
    (r"\$5, \*\*, \{\{ x }}", "$5, **, {{ x }}"),
    ("```python\n{{ x }}\n```\n{{ x }}", "{{ x }} 0,5"),
    ("````{note}\n{{ x }}\n```text\n{{ x }}\n```\n````", "Not 0,5 {{ x }}"),
    (":::box\n{{ x }}\n:::", "0,5"),
    ("```{code-block} text\n:caption: Of {{ x }}\na\n```", "Kod 1.1 Of 0,5 a"),
    ("```{csv-table}\n{{ x }}, 1\n```", "0,5 1"),
    ("{ref}`step {{ n }} {{ name }} <index>`", "step 170 <b>*a*</b>"),
    ("```{include} parts/more.md\n```", "Included 170"),
    ("% TODO {{ old }}\n{{ x }}", "0,5"),
    ("a <!-- {claim}`x < 0`\n42 --> `<!--b-->`", "a <!--b-->"),
    ("a\n{claim}`x > 0`\nb", "a b"),
    ("- [x] {{ x }}{claim}`len(gap) == 2`", "0,5"),
    (
        "[m](https://a.example/{{ n }}) <https://a.example/?$a>",
        "m https://a.example/?$a",
    ),
    (
        "a{claim}`len(none) == 0 and gap[0] == 1 and sum(1 for v in xs if v > 9) == 0`",
        "a",
    ),
]
FORMULAS = [
    (r"\begin{align*}a^{{ n }}\end{align*}", r"\begin{align*}a^{170}\end{align*}"),
    (r"$\frac{{{ x }}}{2}$", r"\frac{0{,}5}{2}"),
    ("$$\n{{ x:.0% }}\n$$", r"\%50"),
    ("{math}`{{ x }}`", "0{,}5"),
    ("```{math}\n{{ x }}\n```", "0{,}5"),
    (r"$a^{{ n }} \frac{{ n }}{{ x }}$", r"a^{170} \frac{170}{0{,}5}"),
    ("$1 + {{ -n }}^2 + {{ n }}^2$", "1 + (-170)^2 + 170^2"),
    (
        r"$2{{ -n }} + \alpha\,{{ -n }} \le {{ -n }}$",
        r"2(-170) + \alpha\,(-170) \le {-170}",
    ),
    (r"$\log_2 {{ n }} + |a|{{ -n }}$", r"\log_2 170 + |a|(-170)"),
    (r"${{ n }}\frac12 \text{a {{ -n }}}$", r"170 \cdot \frac12 \text{a -170}"),
    (r"$2 \cdot {{ x }} {{ n }}$", r"2 \cdot {0{,}5} \cdot 170"),
    ("${{ x }}^2 {{ n }} + a^2 {{ n }}$", r"0{,}5^2 \cdot 170 + a^2 170"),
    ("${{ x }}^{{ n }} {{ n }}$", r"0{,}5^{170} \cdot 170"),
    ("$a^{2} {{ n:+d }}$", "a^{2} +170"),
    (r"$\frac{1}{{ n:+d }}$", r"\frac{1}{+170}"),
    ("$2{{ n }} = a {{ -n:+d }}$", r"2\cdot 170 = a -170"),
    (
        r"$10^{{1000}} \frac{{a}}{{0.50}} {{\alpha}} {{n}}$",
        r"10^{{1000}} \frac{{a}}{{0.50}} {{\alpha}} {170}",
    ),
]
REFUSED = [
    ("{{ xss }}", "unknown value xss; did you mean xs?"),
    ("${{ other }}$", "unknown value other"),
    ("${{namee}}$", "unknown value namee"),
    ("{claim}`other > 0`", "unknown value other"),
    ("{claim}`1 < 2`", "cannot fail"),
    ("{claim}`x`", "true or false"),
    ("{claim}`xs > 0`", "true or false"),
    ("{claim}`x >`", "no Python expression"),
    ("{{ x / 3 }}", "needs a format"),
    ("{{ x / 0:.1f }}", "ZeroDivisionError"),
    ("{{ huge }}", "too large"),
    ("{{ x }", "write a value as"),
    ("{claim} x > 0", "write a value as"),
    ("It costs $2.{claim}`x < 0` It$ pays.", "cannot stand inside maths"),
    ("it`s {claim}`x < 0` and `c`", "a stray `"),
    ("it`s {{ x }} and `c`", "a stray `"),
    ("%40 olasılıkla", "hides this line"),
    ("- - %40 olasılıkla", "hides this line"),
    ("%{{ n }} olasılıkla", "hides this line"),
    ("$p = 40%$", "hides the rest"),
    ("It costs $5.", "opens or closes no formula"),
    ("Fiyat 5$ ve 10$ olur.", "these two $ make a formula"),
    (r"So \[x^2\] is", "and not as"),
    ("From $5 to $6.", "these two $ make a formula"),
    ("So $$x$$ (eq-a)", "blank line before $$"),
    ("A **bold start", "no bold text"),
    (r"The rate \alpha is", "TeX outside a formula"),
    (r"So \(x^2\) is", "and not as"),
    ("<div>A **bold** word</div>", "not read inside HTML"),
    ("<!-- never closed\n\n+++", "not closed"),
    ("```{eval-rst}\n{{ x }}\n```", "out of {eval-rst}"),
    ("```{index} single: {{ x }}\n```", "does not read a value"),
    ("({{x}})=", "cannot stand on this line"),
]
REFUSED_FURTHER_DOWN = [
    ("a\nb\n{{ HERE }}", "unknown value"),
    ("| a | b |\n|---|---|\n| $|HERE|$ | 2 |", "more cells than its table"),
    ("> | a |\n> |---|\n> | 1 | HERE |", "more cells than its table"),
    ("a\n\n    HERE {claim}`x > 0`", "this indent makes code"),
    (
        "::::{note}\n:class: a\n\n:::{admonition} {{ HERE }}\nb\n:::\n\n::::",
        "unknown value",
    ),
    ("```{note}\n:class: a\n\n- a\n  b HERE **\n\n```", "no bold text"),
    ("$$\na\n+ {{ HERE }}\n$$", "unknown value"),
    ("<div>\na\n{{ HERE }}\n</div>", "unknown value"),
]
FALSE = [
    ("x > n", "x = 0.5; n = 170"),
    ("all(v > 2 for v in xs)", "xs = [1.  2.5]"),
    ("all(2 * v > 4 for v in xs)", "[2 * v for v in xs] = [2, 5]"),
    ("max(gap) < 2", "gap holds NaN"),
    ("not any(gap < 0)", "gap holds NaN"),
    ("max(by, key=by.get) == 'a'", "by holds NaN"),
    ("gap[1] != 0", "gap[1] holds NaN"),
    ("not gap.mean() > 5", "gap holds NaN"),
    ("all(xs[5:] > 100)", "xs[5:] is empty"),
    ("(xs[xs > 9] < 0).all()", "xs[xs > 9] is empty"),
    ("sum(none) < 1", "none is empty"),
    ("all(v < 0 for v in xs if v > 9)", "(v < 0 for v in xs if v > 9) is empty"),
]


def numbered(snippets):
    """A chapter with each snippet under a heading, and the line of each."""
    text, lines = VALUES, []
    for count, snippet in enumerate(snippets):
        text += f"\n(s{count})=\n## S\n\n"
        lines.append(text.count("\n") + 3)
        text += snippet + "\n"
    return text, lines


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    text, _ = numbered(source for source, _ in SHOWN + FORMULAS)
    course = Sample.of(tmp_path_factory.mktemp("shown"), a=text)
    course.write("book/tr/parts/more.md", "Included {{ n }}{claim}`n > 0`\n")
    course.build()
    return course.page("tr/a.html")


@pytest.mark.parametrize("count", range(len(SHOWN)), ids=[s for s, _ in SHOWN])
def test_a_value_is_shown_to_suit_its_place(page, count):
    words = page.select_one(f"#s{count}").text.split()[1:]
    assert " ".join(words) == SHOWN[count][1]


@pytest.mark.parametrize("count", range(len(FORMULAS)), ids=[s for s, _ in FORMULAS])
def test_a_value_in_a_formula_means_only_itself(page, count):
    tex = page.select_one(f"#s{len(SHOWN) + count} annotation").text
    assert tex.strip() == FORMULAS[count][1]


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """Each faulty snippet's problems, by how far below its start they are."""
    snippets = [source for source, _ in REFUSED + REFUSED_FURTHER_DOWN]
    snippets += [f"a{{claim}}`{claim}`" for claim, _ in FALSE]
    # An open comment hides all below it.
    snippets.sort(key=lambda snippet: snippet.startswith("<!--"))
    text, lines = numbered(snippets)
    course = Sample.of(tmp_path_factory.mktemp("faults"), a=VALUES)
    course.build()  # or the faults that need no run would stop it before the others
    course.write("book/tr/a.md", f"# A\n\n{text}\n")
    problems = course.problems()
    found = {snippet: {} for snippet in snippets}
    for problem in problems:
        _, line, cause = problem.split(":", 2)
        start = max(first for first in lines if first <= int(line))
        causes = found[snippets[lines.index(start)]]
        causes[int(line) - start] = causes.get(int(line) - start, "") + cause
    return found


@pytest.mark.parametrize(("source", "cause"), REFUSED + REFUSED_FURTHER_DOWN)
def test_what_would_reach_the_page_unparsed_fails_at_its_line(faults, source, cause):
    below = source.count("\n", 0, max(source.find("HERE"), 0))
    assert list(faults[source]) == [below]
    assert cause in faults[source][below]


@pytest.mark.parametrize(("claim", "evidence"), FALSE)
def test_a_claim_that_is_false_or_about_nothing_fails(faults, claim, evidence):
    assert faults[f"a{{claim}}`{claim}`"] == {
        0: f" false claim `{claim}`, where {evidence}\n    “a”"
    }


def test_a_fault_in_an_included_file_names_that_file(tmp_path):
    course = Sample.of(tmp_path, a="```{include} parts/more.md\n```\n\n{{ b }}")
    course.write("book/tr/parts/more.md", "One.\n\nTwo {{ a }}\n")
    places = [problem.partition(": ")[0] for problem in course.problems()]
    assert places == ["book/tr/a.md:6", "book/tr/parts/more.md:3"]


def test_bold_works_in_unspaced_thai(tmp_path):
    text = (
        "เรียกว่า**รางวัล (reward)**ของตู้ ได้**{{ x:.0% }}**ของรอบ คือ*“ตู้”*ที่ดี a**{{ -n }}**b"
    )
    course = Sample.of(tmp_path, "th", a=VALUES + text)
    course.build()
    article = course.page("th/a.html").article
    assert [part.text for part in article.select("strong")] == [
        "รางวัล (reward)",
        "50%",
        "−170",
    ]
    assert (article.em.text, "*" in article.text) == ("“ตู้”", False)


def test_array_methods_work_in_a_process_that_has_not_used_them():
    program = (
        "import numpy, pickle; from rlbook.publish.fill.scope import Scope;"
        "from rlbook.publish.run.results import Variables;"
        "xs = pickle.dumps(numpy.array([1, 3]));"
        "print(Scope({'xs': xs}, Variables(), {}).value('xs.std() + xs.max()'))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"4.0"


# `@` is the place of what goes inside.
INLINES = [
    *(
        "a @ b",
        "ก@ข",
        "**a @**",
        "*@ a*",
        "`c` @ `d`",
        "a\n@\nb",
        r"\` @",
        "it`s @ `c`",
    ),
    *("[a @](https://a.example)", '[a](https://a.example "@")', "![@](x.svg)"),
    *(
        "<b>@</b>",
        '<i title="@">a</i>',
        "$y + @$",
        "{sub}`` @ ``",
        "$a$ @ $b$",
        "a | @",
    ),
]
LEAVES = [
    *("@", "@", "## @", "| a |\n|---|\n| @ |", "term\n: @", "<div>\n@\n</div>"),
    *("```{admonition} @\na\n```", "```{rubric} @\n```", "```{csv-table}\n@\n```"),
    *(
        "```{image} x.svg\n:alt: @\n```",
        "```{figure} x.svg\n@\n```",
        "```{math}\n@\n```",
    ),
    *("```{code-block} text\n:caption: @\na\n```", "```{raw} html\n<p>@</p>\n```"),
    *(
        "```{list-table}\n* - @\n```",
        "```{index} @\n```",
        "```{epigraph}\na\n\n-- @\n```",
    ),
]
BOXES = [
    "{note}",
    "{dropdown} a",
    "{margin}",
    "{card}",
    "{toggle}",
    "{exercise}",
    "box",
]


def random_place(rng):
    leaf = rng.choice(LEAVES)
    # A second line below a listing's caption would be its code.
    inlines = [i for i in INLINES if "\n" not in i or "code-block" not in leaf]
    text = leaf.replace("@", rng.choice(inlines))
    for depth in range(rng.randrange(4)):
        fence = ":" * (depth + 3)
        text = rng.choice(
            [
                "> " + text.replace("\n", "\n> "),
                "- " + text.replace("\n", "\n  "),
                f"{fence}{rng.choice(BOXES)}\n\n{text}\n{fence}",
            ]
        )
    return text


@pytest.mark.parametrize("seed", range(3))
def test_a_value_or_claim_anywhere_is_worked_out_or_refused(tmp_path, seed):
    rng = random.Random(seed)
    marks = {n: f"{{{{ n + {n - 170}:d }}}}" for n in range(70_000, 70_100)}
    marks |= {n: f"{{claim}}`n == {n}`" for n in range(80_000, 80_100)}
    places = {n: random_place(rng).replace("@", mark) for n, mark in marks.items()}
    course = Sample.of(tmp_path, a="")
    course.write("book/tr/x.svg", "<svg/>")
    while True:
        text, lines = numbered(places.values())
        course.write("book/tr/a.md", f"# A\n\n{text}")
        problems = [p for p in course.problems(draft=True) if "false claim" not in p]
        if not problems:
            break
        at = [
            int(re.match(r"book/tr/a.md:(\d+): ", problem)[1]) for problem in problems
        ]
        refused = {max(first for first in lines if first <= line) for line in at}
        places = {
            n: places[n]
            for n, line in zip(places, lines, strict=True)
            if line not in refused
        }
    html, said = course.read("_build/draft/tr/a.html"), "\n".join(course.said)
    assert len(places) > len(marks) / 2
    assert [places[n] for n in places if n < 80_000 and str(n) not in html] == []
    assert [places[n] for n in places if n >= 80_000 and f"n == {n}`" not in said] == []
    assert re.findall(r"\{\{|\{claim\}|n == ", html) == []
