import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from rlbook.publish.source.wording import rejected_variants
from tests.book.pages import LANGUAGES, soup
from tests.publish.courses import ROOT

pytestmark = pytest.mark.book


@pytest.fixture
def tab(browser):
    with browser.new_context() as context:
        yield context.new_page()


def hits(tab):
    links = "(links) => links.map((link) => link.getAttribute('href'))"
    return tab.eval_on_selector_all("#search-results h2 a", links)


def search(tab, book, code, query):
    tab.goto(f"{(book / code / 'search.html').as_uri()}?q={query}")
    return hits(tab)


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("served", [False, True], ids=["folder", "host"])
def test_every_glossary_term_finds_its_chapter(tab, book, hosted, code, served):
    terms = {
        term.strong.text: term.find_next("dd").select("a")[-1]["href"]
        for term in soup(book, f"{code}/glossary").select("dt")
    }
    assert len(terms) > 50
    tab.goto(f"{hosted if served else book.as_uri()}/{code}/search.html")
    missed = {}
    for term, chapter in terms.items():
        tab.fill("[name=q]", term)
        if chapter not in hits(tab):
            missed[term] = chapter
    assert missed == {}


COMMON_NAMES = {
    "tr": {
        "tahmin": "term-estimate",
        "değer iterasyonu": "term-value-iteration",
        "optimal politika": "term-optimal-policy",
        "öğrenme oranı": "term-step-size",
        "iskonto": "term-discount-factor",
        "önyükleme": "term-bootstrapping",
    },
    "th": {
        "อัตราการเรียนรู้": "term-step-size",
        "ค่าคาดหวัง": "term-expectation",
        "เสริมแรง": "term-reinforcement-learning",
        "เอเจนต์": "term-agent",
    },
}


@pytest.mark.parametrize("code", LANGUAGES)
def test_another_name_of_a_term_finds_its_entry(tab, book, code):
    names = soup(book, f"{code}/glossary").select("dfn")
    entries = {name.text: name.find_parent("dl")["id"] for name in names}
    search(tab, book, code, "")
    missed = []
    for name, entry in (entries | COMMON_NAMES[code]).items():
        tab.fill("[name=q]", name)
        if not tab.locator(f'#search-results a[href="glossary.html#{entry}"]').count():
            missed.append(name)
    assert missed == []


@pytest.mark.parametrize(
    ("code", "query", "marked"),
    [
        ("th", "ตู้", "ตู้"),
        ("th", "แต่ละ", "แต่ละ"),
        ("th", "รางวัล", "รางวัล"),
        ("th", "ลูกค้าทีมช่าง", "ลูกค้า"),
        ("tr", "iyimser", "İyimser"),
        ("tr", "IYIMSER", "iyimser"),
        ("tr", "KEŞİF", "keşif"),
        ("tr", "kesif", "keşif"),
        ("tr", "ödülü", "ödül"),
        ("tr", "keşfinden", "keşif"),
        ("tr", "pişmanlığımızdan", "pişmanlık"),
        ("tr", "Sarsa'dakiler", "Sarsa"),
    ],
)
def test_a_word_is_found_however_it_is_written(tab, book, code, query, marked):
    assert search(tab, book, code, query)
    marks = tab.locator("#search-results mark").all_text_contents()
    assert any(mark.startswith((marked, marked.capitalize())) for mark in marks), marks


@pytest.mark.parametrize("code", LANGUAGES)
def test_code_is_found_where_a_reader_can_see_it(tab, book, code):
    assert search(tab, book, code, "policy_path") == ["temporal-difference.html"]
    assert search(tab, book, code, "few_factor") == []  # only in a hidden cell


@pytest.mark.parametrize(
    ("code", "query", "place"),
    [
        ("tr", "pişmanlık nedir?", "beyond-epsilon.html#beyond-epsilon-regret"),
        ("tr", '"adım büyüklüğü"', "testbed.html#testbed-step-size"),
        ("tr", "epsilon-greedy", "glossary.html#term-epsilon-greedy"),
        ("tr", "MDP", "planning.html#planning-markov"),
        ("tr", "softmax", "glossary.html#term-softmax"),
        ("tr", "Alıştırma 1.1", "bandit.html#ex-bandit-update"),
        ("th", "แบบฝึกหัด 1.1", "bandit.html#ex-bandit-update"),
        ("th", "UCB คืออะไร", "beyond-epsilon.html#beyond-epsilon-ucb"),
        ("th", "การส\u0e4d\u0e32รวจ", "glossary.html#term-exploration"),
    ],
)
def test_a_natural_query_leads_to_the_explanation(tab, book, code, query, place):
    search(tab, book, code, query)
    leading = tab.eval_on_selector_all(
        "#search-results li li:first-child > a",
        "(links) => links.map((link) => link.getAttribute('href'))",
    )
    assert place in leading[:2]


def test_a_hit_in_a_solution_opens_it_and_back_finds_the_search(tab, book):
    search(tab, book, "tr", "UCB")
    tab.fill("[name=q]", "Çözüm Alıştırma 1.1")
    found = hits(tab)
    tab.click('a[href="bandit.html#bandit-solution-1"]')
    expect(tab.locator("#bandit-solution-1 p").first).to_be_visible()
    tab.go_back()
    expect(tab.locator("[name=q]")).to_have_value("Çözüm Alıştırma 1.1")
    assert hits(tab) == found


def test_spellings_of_one_turkish_word_find_the_same(tab, book):
    assert search(tab, book, "tr", "KEŞİF") == search(tab, book, "tr", "kesif")


@pytest.mark.parametrize("query", ["<img src=x onerror=alert(1)>", "(*[\\", "zzqq"])
def test_a_query_stays_text(tab, book, query):
    errors = []
    tab.on("pageerror", errors.append)
    assert search(tab, book, "tr", query) == []
    assert tab.input_value("[name=q]") == query
    assert re.match("Sonuç bulunamadı", tab.text_content("#search-status"))
    assert (errors, tab.locator("main img").count()) == ([], 0)


def places(tab):
    links = "(links) => links.map((link) => link.getAttribute('href'))"
    return tab.eval_on_selector_all("#search-results li li > a", links)


@pytest.mark.parametrize(
    ("query", "shown"), [("standart hata", "σ̂/√n"), ("243", "3⁵ = 243")]
)
def test_an_excerpt_keeps_the_meaning_of_its_maths(tab, book, query, shown):
    search(tab, book, "tr", query)
    assert shown in tab.inner_text("#search-results")


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_number_in_a_table_is_found_in_either_format(tab, book, code):
    cells = soup(book, f"{code}/exploration-cost").select("figure.table td")
    cell = next(c for c in cells if re.fullmatch(r"\d\d[.,]\d{3}", c.text))
    table = f"exploration-cost.html#{cell.find_parent('figure')['id']}"
    search(tab, book, code, "")
    thai_digits = str.maketrans("0123456789", "๐๑๒๓๔๕๖๗๘๙")
    for mark in (",", ".", ""):
        typed = re.sub("[.,]", mark, cell.text)
        for query in (typed, typed.translate(thai_digits)):
            tab.fill("[name=q]", query)
            assert table in places(tab), query
            assert cell.text in tab.locator("#search-results mark").all_inner_texts()


@pytest.mark.parametrize(
    ("code", "typed", "meant"),
    [
        ("tr", "q_*", "q*"),
        ("th", "q∗", "q*"),
        ("tr", "Q_t", "Qₜ"),
        ("tr", "3^5=243", "3⁵ = 243"),
        ("tr", "0.05", "0,05"),
        ("tr", "95%", "%95"),
        ("tr", "UCB nasil calisir", "UCB"),
        ("tr", "kesif ile somuru arasindaki fark nedir", "keşif sömürü"),
        ("tr", "pismanlik ne ise yarar", "pişmanlık"),
        ("th", "UCB ทำงานอย่างไร", "UCB"),
    ],
)
def test_two_ways_to_ask_find_the_same(tab, book, code, typed, meant):
    assert search(tab, book, code, quote(meant))
    wanted = places(tab)
    search(tab, book, code, quote(typed))
    assert places(tab) == wanted


@pytest.mark.parametrize(
    "typed",
    [
        "ความเชือมัน",
        "ความเชื้อมั่น",
        "ความเช\u0e48\u0e37อม\u0e48\u0e31น",
        "ความเชี่อมั่น",
    ],
    ids=["missing", "other tone", "other order", "other vowel"],
)
def test_thai_is_found_with_a_wrong_mark(tab, book, typed):
    assert "luck.html" in search(tab, book, "th", typed)
    marks = tab.locator("#search-results mark").all_inner_texts()
    assert set(marks) == {"ความเชื่อมั่น"}


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_synonym_finds_the_chapters_that_the_books_term_does(tab, book, code):
    synonyms = rejected_variants(ROOT / "book" / code)
    for entry in soup(book, f"{code}/glossary").select("dt:has(> em)"):
        synonyms[entry.em.text.split(", ")[0]] = entry.strong.text
    assert len(synonyms) > 60
    search(tab, book, code, "")
    missed = tab.evaluate(
        """(synonyms) => {
          const input = document.querySelector("[name=q]");
          const found = (query) => {
            input.value = query;
            input.dispatchEvent(new Event("input"));
            const titles = document.querySelectorAll("#search-results h2");
            return [...titles].map((title) => title.textContent);
          };
          return Object.entries(synonyms).filter(([name, term]) => {
            const pages = found(name);
            return !found(term).every((page) => pages.includes(page));
          });
        }""",
        synonyms,
    )
    assert missed == []


def test_a_word_that_stands_nowhere_is_left_out_and_the_page_says_so(tab, book):
    wanted = search(tab, book, "tr", "UCB")
    assert "çıkarıldı" not in tab.inner_text("#search-status")
    assert sorted(search(tab, book, "tr", "UCB zzqq")) == sorted(wanted)
    assert "çıkarıldı" in tab.inner_text("#search-status")


@pytest.mark.parametrize("slow", ["search-index.js", "search.js"])
def test_what_is_typed_while_the_search_loads_is_searched_for(tab, hosted, slow):
    held = []
    tab.route(f"**/{slow}", lambda route: held.append(route))
    with tab.expect_request(f"**/{slow}"):
        tab.goto(f"{hosted}/tr/search.html", wait_until="commit")
    tab.fill("[name=q]", "UCB")
    if slow == "search-index.js":
        expect(tab.locator("#search-status")).to_contain_text("yükleniyor")
    held[0].continue_()
    expect(tab.locator("#search-results mark").first).to_have_text("UCB")
    expect(tab.locator("[name=q]")).to_have_value("UCB")


def test_an_index_that_cannot_be_loaded_is_reported(tab, hosted):
    tab.route("**/search-index.js", lambda route: route.abort())
    tab.goto(f"{hosted}/tr/search.html?q=UCB")
    expect(tab.locator("#search-status")).to_contain_text("yüklenemedi")


def test_enter_leads_to_the_first_result(tab, book):
    search(tab, book, "tr", "")
    tab.keyboard.type("UCB")
    expect(tab.locator("[name=q]")).to_be_focused()
    tab.keyboard.press("Enter")
    expect(tab.locator("#search-results li li > a").first).to_be_focused()
