"""A bank of numerical questions in Moodle XML, with one category for each family."""

import re
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rlbook.publish.export.teach.quiz.markup import Markup
from rlbook.publish.export.teach.quiz.variants import Drawn, Variant

INSIDE_A_DELIMITER = re.compile(r"(?<=\\)(?=[()\[\]])|(?<=\$)(?=\$)")
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Bank:
    """The questions of one edition."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.root = Element("quiz")
        self.html = Markup(_maths, _text)

    def add(self, chapter: str, family: Drawn) -> None:
        """Add a family, under its chapter's title."""
        # Moodle parts the names at a single slash, and strips tags and spaces.
        names = (self.title, chapter, family.title)
        path = "/".join(
            re.sub("^(?=/)|(?<=/)$", " ", escape(name, False).replace("/", "//"))
            for name in names
        )
        category = SubElement(self.root, "question", type="category")
        _add_text(category, "category", f"$course$/{path}")
        for count, variant in enumerate(family.variants, 1):
            self._add_question(f"{family.title} {count:02}", variant)

    def xml(self) -> bytes:
        """The whole file."""
        indent(self.root)
        return bytes(tostring(self.root, "UTF-8", xml_declaration=True))

    def _add_question(self, name: str, variant: Variant) -> None:
        question = SubElement(self.root, "question", type="numerical")
        _add_text(question, "name", escape(name, False))
        asked = f"{self.html(variant.asked)}<p>{_text(variant.instruction)}</p>"
        _add_text(question, "questiontext", asked, format="html")
        explained = self.html(variant.explained)
        _add_text(question, "generalfeedback", explained, format="html")
        SubElement(question, "defaultgrade").text = "1"
        # In the file a decimal mark is a point, whatever the site's language.
        answer = _add_text(question, "answer", f"{variant.answer:f}", fraction="100")
        SubElement(answer, "tolerance").text = f"{variant.tolerance:f}"


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = NOT_XML.sub(" ", text)
    return element


def _maths(tex: str, is_displayed: bool) -> str:
    """Moodle's MathJax filter takes no single dollar signs."""
    tex = escape(" ".join(tex.split()), False)
    return rf"\[{tex}\]" if is_displayed else rf"\({tex}\)"


def _text(text: str) -> str:
    """A tag in the middle keeps typed delimiters from starting a formula."""
    return INSIDE_A_DELIMITER.sub("<span></span>", escape(text, False))
