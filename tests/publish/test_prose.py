import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from rlbook.present.language import Language, using
from rlbook.present.values import encode
from rlbook.publish.fill.expressions import Scope
from rlbook.publish.fill.prose import Prose
from rlbook.publish.syntax import without_comments
from rlbook.stats import Estimate

VALUES = {"x": 0.5, "n": 170, "xs": np.array([1.0, 2.5]), "name": "<b>*a*</b>"}


def filled(source):
    prose = Prose(Path("c.md"), {name: encode(v) for name, v in VALUES.items()})
    with using(Language("tr", {})):
        return prose.fill(without_comments(source), 10), prose


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{x}} {{ xs[1:].sum() * 2:.2f }} {{ x:.0% }}", "0,5 5,00 %50"),
        ("{{ n }}. adım", "170&#46; adım"),
        ("{{ x:.0% }} ![{{ x:.0% }}](a/{{ n }}) b", "&#37;50 ![%50](a/170) b"),
        (r"\begin{align}a^{{ n }}\end{align}", r"\begin{align}a^{170}\end{align}"),
        (r"$\frac{{{ x }}}{2}$ {{ x }}", r"$\frac{0{,}5}{2}$ 0,5"),
        ("$$\n{{ x:.0% }}\n$$", "$$\n\\%50\n$$"),
        ("{math}`{{ x }}`", "{math}`0{,}5`"),
        ("```{math}\n{{ x }}\n```\n", "```{math}\n0{,}5\n```\n"),
        ("`{{ x }}` and `$` {{ x }} `$`", "`{{ x }}` and `$` 0,5 `$`"),
        ("```python\n{{ x }}\n```\n{{ x }}", "```python\n{{ x }}\n```\n0,5"),
        (
            "````{note}\n{{ x }}\n```\n{{ x }}\n```\n````\n",
            "````{note}\n0,5\n```\n{{ x }}\n```\n````\n",
        ),
        ("{{ name }}", "&#60;b&#62;&#42;a&#42;&#60;/b&#62;"),
        (r"$a^{{ n }} \frac{{ n }}{{ x }}$", r"$a^{170} \frac{170}{0{,}5}$"),
        ("$1 + {{ -n }}^2 + {{ n }}^2$", "$1 + (-170)^2 + 170^2$"),
        ("% TODO {{ old }}\n{{ x }}", "%\n0,5"),
        ("a <!-- {claim}`x < 0`\n42 --> `<!--b-->`", "a <!--.\n.--> `<!--b-->`"),
        ("a <!-- b\n\n{{ x }} -->", "a <!-- b\n\n0,5 -->"),
        ("<!-- b\n\n{{ x }} --> \\<!-- c -->", "<!--.\n.\n.--> \\<!-- c -->"),
        (
            "```\na\n```\n<!--b-->\n\n```\n<!--c-->\n```\n",
            "```\na\n```\n<!--.-->\n\n```\n<!--c-->\n```\n",
        ),
        ("```{image} a\n:alt: {{ x:.0% }}\n```\n", "```{image} a\n:alt: %50\n```\n"),
        ("a\n{claim}`x > 0`\nb", "a\n{checked}`holds`\nb"),
    ],
)
def test_values_are_filled_to_suit_their_place(source, expected):
    text, prose = filled(source)
    assert (text, prose.problems, prose.false_claims) == (expected, [], [])


def test_array_methods_work_in_a_process_that_has_not_used_them():
    program = (
        "from rlbook.publish.fill.expressions import Scope;"
        "print(Scope({'xs': {'array': [1, 3]}}).value('xs.std() + xs.max()'))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"4.0"


def test_every_false_claim_is_reported_with_its_line_and_values():
    _, prose = filled("a {claim}`x > n`\n\nb {claim}`all(v > 2 for v in xs)`")
    assert [(claim.line, claim.cause) for claim in prose.false_claims] == [
        (10, "false claim `x > n`, where x = 0.5; n = 170"),
        (12, "false claim `all(v > 2 for v in xs)`, where xs = [1.  2.5]"),
    ]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{{ xss }}", "unknown value xss; did you mean xs?"),
        ("${{ other }}$", "unknown value other"),
        ("{claim}`other > 0`", "unknown value other"),
        ("{claim}`1 < 2`", "cannot fail"),
        ("{claim}`x`", "true or false"),
        ("{claim}`xs > 0`", "true or false"),
        ("{{ x / 3 }}", "needs a format"),
        ("{{ x / 0:.1f }}", "ZeroDivisionError"),
        ("{{ x }", "write a value as"),
        ("It costs $2.{claim}`x < 0` It pays $9.", "cannot stand inside maths"),
        ("{ref}`step {{ n }} <here>`", "cannot stand inside {ref}"),
        ("%40 olasılıkla", "hides this line"),
        ("- - %40 olasılıkla", "hides this line"),
        ("[^a]: % 40 olasılıkla", "hides this line"),
        ("%{{ n }} olasılıkla", "hides this line"),
    ],
)
def test_a_bad_value_or_claim_is_a_problem_at_its_line(source, cause):
    (problem,) = filled(f"first\n{source}")[1].problems
    assert problem.line == 11
    assert cause in problem.cause


def test_a_value_in_a_csv_table_is_refused():
    (problem,) = filled("```{csv-table}\n{{ x }}, 1\n```\n")[1].problems
    assert (problem.line, "split its cell" in problem.cause) == (11, True)


def test_a_false_claim_shows_estimates_as_the_book_does():
    scope = Scope({"runs": encode([Estimate(2.0, 0.0)])})
    assert scope.evidence("len(runs) > 1") == "runs = [2 ± 0]"
