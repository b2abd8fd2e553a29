import re

import pytest
from playwright.sync_api import expect

from rlbook.publish.export.chromium import QUIET, find_chromium
from tests.book.pages import CHAPTERS, LANGUAGES, soup
from tests.publish.courses import Sample, previewing

pytestmark = pytest.mark.book

PHONE = {"width": 360, "height": 740}


def test_the_language_switch_keeps_the_chapter_and_the_section(browser, book):
    section = soup(book, "tr/luck").select("article section section")[2]["id"]
    tab = browser.new_page(viewport=PHONE)
    tab.goto((book / "tr/luck.html").as_uri())
    tab.evaluate("(id) => document.getElementById(id).scrollIntoView()", section)
    expect(tab.locator(".switch-language")).to_have_attribute(
        "href", re.compile(f"#{section}$")
    )
    tab.click(".switch-language")
    assert tab.url == f"{(book / 'th/luck.html').as_uri()}#{section}"
    expect(tab.locator(f"#{section} > :is(h2, h3)")).to_be_in_viewport()


def test_focus_in_the_bar_keeps_the_readers_place(browser, book):
    tab = browser.new_page(viewport=PHONE)
    tab.goto((book / "tr/luck.html").as_uri() + "#luck-runs")
    heading, bar = tab.locator("#luck-runs > h2"), tab.locator(".bar")
    assert heading.bounding_box()["y"] >= bar.bounding_box()["height"]
    moves = bar.evaluate(
        """(bar) => [...bar.querySelectorAll("a, button")].map((control) => {
            const before = scrollY;
            control.focus();
            return scrollY - before;
        })"""
    )
    assert set(moves) == {0}


@pytest.mark.parametrize("code", LANGUAGES)
def test_turning_the_phone_keeps_the_readers_place(browser, book, code):
    tab = browser.new_page(viewport=PHONE)
    tab.goto((book / code / "planning.html").as_uri())
    tab.evaluate("document.fonts.ready")
    heading = tab.locator("#planning-optimum > h2")
    heading.evaluate("(heading) => heading.scrollIntoView()")
    expect(tab.locator(".switch-language")).to_have_attribute("href", re.compile("#"))
    tab.set_viewport_size({"width": PHONE["height"], "height": PHONE["width"]})
    expect(heading).to_be_in_viewport()


def test_back_finds_open_solutions_and_controls_that_match_their_figure(browser, book):
    tab = browser.new_page(viewport=PHONE)
    tab.goto((book / "tr/three-arms.html").as_uri())
    solution, slider = (
        tab.locator("details.solution").first,
        tab.locator(".slider").first,
    )

    def setting():
        return slider.locator("input").input_value(), slider.inner_text()

    before = setting()
    slider.locator("input").press("End")
    moved = setting()
    solution.locator("> summary").click()
    tab.click(".pager [rel=next]")
    tab.wait_for_url("**/beyond-epsilon.html")
    tab.go_back()
    expect(solution).to_have_attribute("open", "")
    assert moved != before
    assert setting() in (before, moved)


def test_the_keyboard_stays_out_of_the_text_behind_the_menu(browser, book):
    tab = browser.new_page(viewport=PHONE)
    tab.goto((book / "tr/luck.html").as_uri())
    tab.click(".open-menu")
    for _ in range(25):
        tab.keyboard.press("Tab")
        assert tab.locator("main :focus").count() == 0
    tab.keyboard.press("Escape")
    tab.locator("main a").first.focus()
    assert tab.locator("main :focus").count() == 1


@pytest.mark.parametrize("page", CHAPTERS)
def test_editions_share_their_anchors_and_point_at_each_other(book, page):
    name = page.partition("/")[2]
    ours, first = soup(book, page), soup(book, f"{LANGUAGES[0]}/{name}")
    assert [s["id"] for s in ours.select("section")] == [
        s["id"] for s in first.select("section")
    ]
    alternates = {
        link["hreflang"]: link["href"] for link in ours.select("link[hreflang]")
    }
    assert all(alternates[code].endswith(f"{code}/{name}.html") for code in LANGUAGES)


def test_the_chosen_theme_lasts_and_changes_the_figures(browser, hosted):
    tab = browser.new_page()
    tab.goto(f"{hosted}/th/index.html")
    expect(tab.locator("img.only-light").first).to_be_visible()
    tab.click(".switch-theme")
    tab.goto(f"{hosted}/th/bandit.html")
    expect(tab.locator("img.only-dark").first).to_be_visible()
    expect(tab.locator("img.only-light").first).to_be_hidden()


@pytest.mark.parametrize("scripts", [True, False])
def test_a_phone_reaches_any_chapter_and_its_solutions(browser, book, scripts):
    tab = browser.new_page(viewport=PHONE, java_script_enabled=scripts)
    tab.goto((book / "tr/index.html").as_uri())
    tab.click(".open-menu")
    tab.click('.menu a[href="luck.html"]')
    solution = tab.locator("details.solution").first
    expect(solution.locator("p").first).to_be_hidden()
    solution.locator("> summary").click()
    expect(solution.locator("p").first).to_be_visible()


def test_the_open_preview_shows_an_error_and_then_the_mended_page(browser, tmp_path):
    course = Sample.create(tmp_path, ["tr"])
    with previewing(course) as (address, _):
        tab = browser.new_page()
        tab.goto(f"{address}tr/lesson.html")
        expect(tab.locator("main")).to_contain_text("The total is", timeout=60_000)
        place = course.edit("book/tr/lesson.md", "seed:d", "oops")
        expect(tab.locator("#preview-errors")).to_contain_text(place, timeout=60_000)
        course.edit("book/tr/lesson.md", "{{ oops }}", "mended")
        expect(tab.locator("main")).to_contain_text("is mended", timeout=60_000)
        expect(tab.locator("#preview-errors")).to_be_hidden()
        tab.close()


@pytest.mark.parametrize(
    "kind", [".exercise", "figure.plot", "figure.table", "details.solution", ".live"]
)
def test_the_language_switch_lands_on_the_same_thing(browser, book, kind):
    with browser.new_context(viewport=PHONE) as context:
        tab = context.new_page()
        tab.goto((book / "tr/bandit.html").as_uri())
        tab.evaluate("document.fonts.ready")
        thing = tab.locator(f"article {kind}:visible").last
        anchor = thing.get_attribute("id")
        thing.evaluate("(thing) => { thing.open = true; thing.scrollIntoView(); }")
        switch = tab.locator(".switch-language")
        expect(switch).to_have_attribute("href", re.compile(f"#{anchor}$"))
        switch.click()
        tab.wait_for_url(f"**/th/bandit.html#{anchor}")
        tab.evaluate("document.fonts.ready")
        there = tab.locator(f'[id="{anchor}"]')
        expect(there.locator("> :not(summary):visible").first).to_be_visible()
        assert 0 <= there.bounding_box()["y"] < PHONE["height"] / 3


def test_the_language_switch_opens_no_folded_solution(browser, book):
    with browser.new_context(viewport=PHONE) as context:
        tab = context.new_page()
        tab.goto((book / "tr/luck.html").as_uri())
        tab.locator("details.solution").first.evaluate("(s) => s.scrollIntoView()")
        switch = tab.locator(".switch-language")
        expect(switch).to_have_attribute("href", re.compile("#"))
        switch.click()
        tab.wait_for_url("**/th/luck.html#*")
        assert tab.locator("details.solution[open]").count() == 0


@pytest.mark.parametrize("page", [p for p in CHAPTERS if p.startswith(LANGUAGES[1])])
def test_editions_share_every_anchor_that_the_switch_uses(book, page):
    things = "article :is(figure, dl, details, .admonition, .equation, .live)[id]"
    ours, first = (
        {thing["id"] for thing in soup(book, each).select(things)}
        for each in (page, f"{LANGUAGES[0]}/{page.partition('/')[2]}")
    )
    assert ours == first


def test_back_from_the_cache_shows_the_text_in_the_new_theme(browser, hosted):
    with browser.browser_type.launch(
        executable_path=find_chromium(),
        args=QUIET,
        ignore_default_args=["--disable-back-forward-cache"],
    ) as caching:
        tab = caching.new_page(viewport=PHONE)
        tab.goto(f"{hosted}/tr/primer.html")
        tab.evaluate("window.wasCached = true")
        tab.click(".open-menu")
        tab.click('.menu a[href="sources.html"]')
        tab.wait_for_url("**/sources.html")
        tab.click(".switch-theme")
        tab.go_back(wait_until="commit")
        # Playwright's locators lose a page that comes back from the cache.
        state = tab.evaluate(
            """() => new Promise(requestAnimationFrame).then(() => [
              window.wasCached,
              getComputedStyle(document.documentElement).colorScheme,
              document.querySelector(".switch-theme").ariaPressed,
              document.querySelector(".menu").checkVisibility(),
              document.querySelector("main").inert,
            ])"""
        )
        assert state == [True, "dark", "true", False, False]


@pytest.mark.parametrize("width", [360, 1366])
def test_the_keyboard_has_a_short_way_to_the_pages_headings(browser, book, width):
    with browser.new_context(viewport={"width": width, "height": 768}) as context:
        tab = context.new_page()
        tab.goto((book / "th/luck.html").as_uri())
        for key in ("Tab", "Tab", "Enter"):
            tab.keyboard.press(key)
        expect(tab.locator(".on-this-page a:focus")).to_be_in_viewport()


@pytest.mark.parametrize("has_clipboard", [True, False], ids=["https", "http"])
def test_a_phone_copies_code(browser, hosted, has_clipboard):
    with browser.new_context(
        viewport=PHONE, is_mobile=True, has_touch=True, permissions=["clipboard-read"]
    ) as context:
        tab = context.new_page()
        tab.add_init_script("window.clipboard = navigator.clipboard")
        if has_clipboard:
            context.grant_permissions(["clipboard-write"])
        else:
            tab.add_init_script("delete Navigator.prototype.clipboard")
        tab.goto(f"{hosted}/tr/bandit.html")
        block = tab.locator("div.highlight:has(> .copy):visible").first
        button, code = block.locator(".copy"), block.locator("pre")
        expect(button).to_be_visible()
        expect(button).to_have_css("opacity", "1")
        button.tap()
        expect(button).to_have_text("Kopyalandı")
        copied = tab.evaluate("clipboard.readText()")
        assert copied.strip() == code.text_content().strip()
