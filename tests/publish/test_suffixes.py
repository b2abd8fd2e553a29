"""Turkish suffixes, as they come out on built pages."""

import pytest

from tests.publish.courses import Sample, cell

CELLS = cell(
    "from rlbook.present import Table\nfrom rlbook.stats import Estimate\n"
    "n, x, share, word, lead = 3, 2.75, 0.3, 'UCB', Estimate(6, 2, 2)"
)
CELLS += "".join(
    cell("Table({'Reward': [1]})") + f"```{{caption}} tab-{n}\nA\n```\n" for n in "abcd"
)
CELLS += "\n```{exercise}\n:label: ex-a\nA\n```\n"
CELLS += "".join(f"\n$$a$$ (eq-{n})\n" for n in "abc")
FITTED = [
    ("{{ n }}'de, {{ 2 * n }}’ye", "3'te, 6’ya"),
    ("{{ share:.0% }}'si {{ x }}'den {{ lead }}'dir", "%30'u 2,75'ten 6 ± 4'tür"),
    ("**{{ n }}**'de *{{ n }}'de* <b>{{ n }}</b>'de", "3'te 3'te 3'te"),
    ("[{{ n }}](https://a.example)'de {{ n }}{claim}`n > 0`'de", "3'te 3'te"),
    ("<div><b>{{ n }}</b>'de ve {{ n }}'yi</div>", "3'te ve 3'ü"),
    ("{ref}`{{ n }}'de <index>` {ref}`{{ n }} <index>`'de", "3'te 3'te"),
    ("{{ n }} 'de {{ n }} `a`'de Sarsa'de 3'de", "3 'de 3 a'de Sarsa'de 3'de"),
    ("${{ n }}$'de $a = {{ x }}$'yi $a^{{ n }}$'ye", "'te 'i 'e"),
    (r"{math}`{{ 6 }}`'de $a = 0{,}5$'den $\frac{1}{{ n }}$'si", "'da 'ten 'ü"),
    (r"$x^2$'nin $x^3$'ün $1/3$'i ${{ n }}a$'dan", "'nin 'ün 'i 'dan"),
    ("{numref}`tab-d`'deki **{numref}`tab-c`**'ye", "Tablo 1.4'teki Tablo 1.3'e"),
    ("{numref}`%s'de <tab-d>` {numref}`ex-a`'yi", "1.4'te Alıştırma 1.1'i"),
    ("{numref}`tab-b`'de, {numref}`tab-c`'de, a", "Tablo 1.2'de, Tablo 1.3'te, a"),
    ("{numref}`%s <tab-b>`'de, {numref}`%s <tab-c>`'de,", "1.2'de, 1.3'te,"),
    ("{numref}`%s <tab-b>`'de {numref}`%s <tab-c>`'de $a$", "1.2'de 1.3'te"),
    ("({{ n }})'de “{{ n }}”'de {{ n }}.'si {{ 6 }}.'ye", "(3)'te “3”'te 3.'sü 6.'ya"),
    (r"${{ n }}/4$'si ${{ n }}\%$'si $\left({{ n }}\right)\,$'de", "'ü 'ü 'te"),
    (r"$n \to 6$'ye ${{ n }} x^2$'nin $\frac{1}{3}$'i", "'ya 'nin 'i"),
    ("{eq}`eq-c`'de {numref}`a`'ye", "(1.3)'te Ders 1'e"),
    ("{numref}`old`'de", "“Kollar”'da"),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    text = "".join(f"\n(s{n})=\n## S\n\n{x}\n" for n, (x, _) in enumerate(FITTED))
    text += "\n## {{ n }}'de\n\n![{{ n }}'de](a.svg)\n"
    text += "```{image} a.svg\n:alt: Oran {{ share:.0% }}'ye iner\n```\n"
    course = Sample.of(tmp_path_factory.mktemp("suffixes"), a=CELLS + text)
    course.write("book/tr/a.svg", "<svg/>")
    course.write("book/tr/old.md", "(old)=\n# Kollar\n")
    course.build()
    return course


@pytest.mark.parametrize("count", range(len(FITTED)), ids=[x for x, _ in FITTED])
def test_a_suffix_follows_its_number(course, count):
    section = course.page("tr/a.html").select_one(f"#s{count}")
    for formula in section.select(".katex"):
        formula.decompose()
    assert " ".join(section.text.split()[1:]) == FITTED[count][1]


def test_alt_text_headings_notebooks_and_search_have_them_too(course):
    page = course.page("tr/a.html")
    assert [x["alt"] for x in page.select("article img")] == ["3'te", "Oran %30'a iner"]
    assert page.select(".on-this-page a")[-1].text == "3'te"
    for file in ("downloads/a.ipynb", "search-index.js"):
        assert "1.4'teki" in course.read(f"_build/html/tr/{file}")


def test_a_suffix_that_cannot_be_fitted_is_refused_at_its_line(course, tmp_path):
    course = course.copy(tmp_path / "course")
    slips = "{{ word }}'de\n\n{{ 6 }}'i\n\n{numref}`tab-b`'e\n\n"
    line = int(course.edit("book/tr/a.md", "(s0)=", slips + "(s0)=").split(":")[1])
    causes = ["only to a number", "follow iki", "follow iki"]
    for n, (problem, cause) in enumerate(zip(course.problems(), causes, strict=True)):
        assert problem.startswith(f"book/tr/a.md:{line + 2 * n}: ")
        assert cause in problem
