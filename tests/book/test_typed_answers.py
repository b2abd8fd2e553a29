"""Typed answers, as people type them."""

import pytest
from playwright.sync_api import expect

from rlbook.publish.html.answers import expected
from rlbook.publish.html.site import THEME
from tests.book.workbook import reply, workbook

pytestmark = pytest.mark.book

# The values, their format, and what is typed under each verdict and its number.
CASES = [
    ([1 / 3], ".2f", {
        "right": ["0,33", "0.33", ",33", " 0, 33 ", "๐.๓๓", "0.3333", "0.326", "1/3",
                  "๑ / ๓", "⅓", "33%", "+0.33", "= 0.33", "3.3e-1", "０.３３"],
        "close 2": ["0.3", "0,3"],
        "wrong 1": ["%30", "0.34", "0.335", "0.30", "-0.33", "33", "0", "3/10"],
        "unread": ["", "abc", "0.3.3", "1/0", "1/3/1", "-", ".", "0.33%%", "0.33;1"],
    }),
    ([-1250], "", {
        "right": ["-1250", "−1.250", "-1,250", "– 1 250", "-1\u00a0250", "-1'250",
                  "-1.250,0", "-1,250.00", "-2500/2"],
        "wrong 1": ["1250", "-1250.2", "-1.25", "-12.50"],
    }),
    ([1.25], ".3f", {
        "right": ["1.250", "1,250", "1,25", "1 1/4", "1¼"],
        "wrong 1": ["1250"],
    }),
    ([0.3], ".0%", {
        "right": ["%30", "30%", "30", "0.3", "0,30", "3/10", "% 30", "30,2"],
        "wrong 1": ["0.3%", "3", "31"],
    }),
    ([-0.1234], ".1%", {
        "right": ["-%12,3", "%-12,3", "−12.34%", "-0.123"],
        "close 1": ["-12%", "-12"],
        "close 3": ["-0.12"],
    }),
    ([0.125], ".2f", {"right": ["0.12", "0.13", "0.125", "1/8"], "wrong 1": ["0.14"]}),
    ([0.1 + 0.2], "", {"right": ["0.3"], "wrong 1": ["0.31"]}),
    ([0.1 + 0.2 - 0.3], ".1f", {"right": ["0", "-0", "0,0"], "wrong 1": ["0.1"]}),
    ([0.5, -2.26, 1000], ".2f", {
        "right": ["0,5; -2,26; 1.000", "0.5,-2.26,1000", "[0.5, -2.26, 1,000]",
                  "0,5 -2,26 1000", "1/2;-2.26;1 000;", "0,5, -2,26, 1000"],
        "close 2": ["0.5; -2.3; 1000"],
        "wrong 3": ["0.5; -2.3; 100"],
        "unread": ["0.5", "0.5; -2.26; 1000; 1"],
    }),
]  # fmt: skip


def test_each_way_of_typing_gets_its_verdict(browser):
    judge = "([text, x]) => Object.values(rlbookJudge(text, x)).join(' ')"
    with browser.new_page() as tab:
        tab.add_script_tag(path=THEME / "assets" / "answer-judge.js")
        for values, spec, verdicts in CASES:
            asked = [expected(value, spec) for value in values]
            wanted = {text: kind for kind, texts in verdicts.items() for text in texts}
            assert {
                text: tab.evaluate(judge, [text, asked]) for text in wanted
            } == wanted


def test_the_field_answers_in_the_pages_language(browser):
    with browser.new_page() as tab:
        tab.goto((workbook().html / "tr/lesson.html").as_uri())
        expect(reply(tab, "A third?", "-0,3")).to_contain_text("sonra 2 basamak")
        expect(reply(tab, "A third?", "x")).to_contain_text("−1,5 ya da 1/4")
        expect(reply(tab, "Both?", "0,5; 12")).to_contain_text("2. sayı")
        expect(tab.locator(".menu .progress")).to_have_text("0/3")
        assert "33" not in tab.locator("article").aria_snapshot()
        expect(reply(tab, "A third?", "−0,33")).to_have_text("Doğru.")
        expect(tab.locator(".menu .progress")).to_have_text("1/3")
        tab.emulate_media(media="print")
        expect(tab.get_by_label("A third?")).to_be_hidden()
