"""Labels for figures and tables: written in English, shown from the catalogue."""

import re
from string import Formatter
from typing import Any

import numpy as np

from rlbook.present.language import current
from rlbook.present.numbers import list_separator, number

NOTHING = "–"
PLACEHOLDER = re.compile(r"\{[^}]*\}")
DECIMAL = re.compile(r"\d,\d")
WORD = re.compile("[a-z]{2}")


class Verbatim(str):
    """Text to show as it is, such as a library's name or a finished translation."""


class Label:
    """English text that is translated when shown, with numbers filled in.

    For example, `Label("Arm {n}", n=2)` or `Label("mean {x:.1f}", x=mean)`. Text
    without a lower-case word, such as `A1`, `UCB` or `ε = {e}`, needs no entry.
    """

    def __init__(self, message: str, /, **values: Any) -> None:
        self.message = message
        self.values = values

    def __repr__(self) -> str:
        return f"Label({self.message!r})"

    def __str__(self) -> str:
        has_words = WORD.search(PLACEHOLDER.sub("", self.message))
        template = current().translate(self.message) if has_words else self.message
        return _LocalFormatter().vformat(template, (), self.values)


class _LocalFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return text(value, format_spec)


def text(value: Any, spec: str = "") -> Verbatim:
    """A number, estimate, label, English string or list, as the page says it."""
    match value:
        case Verbatim() | Label():
            return Verbatim(value)
        case str():
            return Verbatim(Label(value.replace("{", "{{").replace("}", "}}")))
        case None:
            return Verbatim(NOTHING)
        case list() | tuple() | range() | np.ndarray() if np.ndim(value) > 0:
            items = [text(item, spec) for item in value]
            separator = list_separator() if DECIMAL.search(" ".join(items)) else ","
            return Verbatim(f"{separator} ".join(items) or NOTHING)
        case bool() | np.bool_():
            raise TypeError("True and False are not shown; use a label or a claim")
        case np.generic() | np.ndarray():
            return Verbatim(number(value.item(), spec))
        case _:
            return Verbatim(number(value, spec))


def _(message: str, /, **values: Any) -> Verbatim:
    """Translate now. Use it inside a `@figure` function, and `Label` elsewhere."""
    return Verbatim(Label(message, **values))


def if_translated(message: str) -> str:
    """A library's own word, which stays in English if the catalogue lacks it."""
    return current().translate_if_known(message)
