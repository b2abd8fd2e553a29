"""Numbers in the page's format: −1.234,5 in Turkish and −1,234.5 in Thai."""

import math
import re
from decimal import MAX_PREC, localcontext

from babel.numbers import format_decimal, get_decimal_symbol

from rlbook.present.language import current
from rlbook.stats import Estimate

MINUS = "−"
PLUS_MINUS = "\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}"
SPEC = re.compile(r"(?P<sign>\+?)(?:\.(?P<places>\d+)(?P<kind>[f%])|(?P<plain>d))?")
MOST_UNASKED_PLACES = 6


def number(value: float | Estimate, spec: str = "", *, grouped: bool = True) -> str:
    """Format a number, or an estimate as mean ± margin.

    `spec` is `.2f` for two decimals, `.0%` for a percentage, or `d` for bare
    digits, as in a seed; a leading `+` always shows the sign. Without a spec, a
    number is shown only if that needs no rounding.
    """
    if isinstance(value, Estimate):
        margin = number(value.margin, spec.lstrip("+"), grouped=grouped)
        return number(value.mean, spec, grouped=grouped) + PLUS_MINUS + margin
    asked = SPEC.fullmatch(spec)
    if asked is None:
        raise ValueError(f"unknown number format {spec!r}; try .2f, .0%, +.1f or d")
    if math.isnan(value):
        raise ValueError("the value is NaN, not a number")
    places = int(asked["places"]) if asked["places"] else exact_places(value)
    pattern = "#,##0" if grouped and not asked["plain"] else "0"
    pattern += "." + "0" * places if places else ""
    locale = current().locale
    if asked["kind"] == "%":
        pattern = re.sub("[#0,]+", pattern, locale.percent_formats[None].pattern)
    with localcontext(prec=MAX_PREC):  # by default, 28 digits are the most
        digits = (
            "∞" if math.isinf(value) else format_decimal(abs(value), pattern, locale)
        )
    if not re.search("[1-9∞]", digits):
        return digits
    return (MINUS if value < 0 else asked["sign"]) + digits


def exact_places(value: float) -> int:
    """The fewest decimals that show the value without rounding it."""
    for places in range(MOST_UNASKED_PLACES + 1):
        if math.isclose(round(float(value), places), value, rel_tol=1e-13):
            return places
    raise ValueError(f"{value} needs a format that says how to round it, such as .2f")


def list_separator() -> str:
    """What parts the numbers of a list: a semicolon where the comma is decimal."""
    return ";" if get_decimal_symbol(current().locale) == "," else ","


def as_tex(formatted: str) -> str:
    """A formatted number as TeX, where a bare comma would add a space."""
    tex = re.sub(r"(?<=\d),(?=\d)", "{,}", formatted).replace(PLUS_MINUS, r" \pm ")
    tex = re.sub("['’]", r"\\text{’}", tex)  # Swiss thousands, and no prime
    return tex.replace(MINUS, "-").replace("%", r"\%").replace("∞", r"\infty ")
