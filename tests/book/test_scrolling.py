"""Whatever is cut at the edge of its box must say so."""

import pytest
from playwright.sync_api import expect

from tests.book.test_every_page import UNFOLD

pytestmark = pytest.mark.book

BOXES = """() => [...document.querySelectorAll("main :is(.scroll, pre)")].map((box) => {
  const style = getComputedStyle(box);
  return {
    kind: box.matches("pre") ? "code" : box.querySelector("table") ? "table" : "maths",
    is_cut: box.scrollWidth > box.clientWidth,
    has_sign: style.maskImage !== "none" && style.backgroundImage.includes("svg"),
  };
})"""


@pytest.fixture
def phone(browser):
    with browser.new_context(viewport={"width": 360, "height": 740}) as context:
        yield context.new_page()


def test_a_box_has_the_sign_if_and_only_if_it_scrolls(phone, book):
    cut = set()
    for page in ("th/exploration-cost", "tr/planning"):
        phone.goto((book / f"{page}.html").as_uri())
        for width in (1280, 320):
            phone.set_viewport_size({"width": width, "height": 740})
            phone.evaluate(UNFOLD)
            phone.evaluate(UNFOLD)
            boxes = phone.evaluate(BOXES)
            assert [box for box in boxes if box["is_cut"] != box["has_sign"]] == []
            cut |= {box["kind"] for box in boxes if box["is_cut"]}
    assert cut == {"table", "maths", "code"}


def test_later_output_gets_the_sign_and_its_end_is_not_faded(phone, book):
    phone.goto((book / "tr/sources.html").as_uri())
    phone.evaluate(
        'document.querySelector("article").prepend(document.createElement("pre"))'
    )
    box = phone.locator("article > pre")
    box.evaluate("(box) => box.append('839 '.repeat(50))")
    expect(box).to_have_class("scrolls more-after")
    box.evaluate("(box) => box.scrollTo(box.scrollWidth, 0)")
    expect(box).to_have_class("scrolls more-before")
