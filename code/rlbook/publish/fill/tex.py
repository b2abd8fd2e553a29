"""Put a computed value into a formula so that it means only itself."""

import re

from rlbook.present.numbers import MINUS, as_tex
from rlbook.present.words import Verbatim
from rlbook.publish.source.slips import VALUE

TAKES_ONE_SYMBOL = re.compile(r"([\^_}\]]|\\[a-zA-Z]+)\s*$")
GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
OPENS_A_PLACE = re.compile(
    rf"\\(?:[cdt]?frac|binom|overset|underset|stackrel)\s*(?:{GROUP}|\w)$"
    rf"|\\(?:overset|underset|stackrel){GROUP}{GROUP}$|\\(?:text\w*|mbox)\{{[^{{}}$]*$"
    r"|\\(?:begin|color|text\w*)\{[^{}]*\}$|\\sqrt\[.*\]$|\\\\(?:\[.*\])?$"
)
"""What follows these starts afresh, though they end as a factor would."""
LETTERS = (
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho"
    "|sigma|tau|upsilon|phi|chi|psi|omega|ell"
)
FACTOR = re.compile(
    rf"(?:\\(?i:(?:var)?(?:{LETTERS}))|(?<![\\a-zA-Z])[a-zA-Z]+|[^\W_a-zA-Z]|[)\]}}!'])$"
    r"|\\r(?:angle|ceil|floor|[vV]ert)$|^(?:[^|]*\|[^|]*\|)+$"
)
ENDS_IN_A_NUMBER = re.compile(
    r"(?:(?<![_^])\d|\d\}?\^(?:\d|\{-?\d+\})"
    r"|\\(?:cdot|times|div|pm|approx|[gln]eq?)\s*\{-?\d(?:[\d.]|\{,\})*\})$"
)
"""Also its power, or a value in its braces; but not an index, as that of a log."""
SPACE = re.compile(r"(?:\s|\\[,;:! ])+$")
SILENT_END = re.compile(r"(?:[\s})\]|]|\\right|\\[,;:! %}|])+$")
"""What is not read after a number; a percent sign is read before it."""
POWER = re.compile(r"[\^_]\{?[-\d]+$")
FRACTION = re.compile(r"(?:/|\}\s*\{|frac)\s*\d+$")
LOOK_BACK = 200


def as_maths(shown: str, before: str, after: str, signed: bool) -> str:
    """The value between `before` and `after`; a `signed` one is its own operator."""
    before, after = before[-LOOK_BACK:], after.lstrip()
    if isinstance(shown, Verbatim):
        escaped = re.sub(r"[\\{}$&#^_%~]", lambda m: rf'{{\char"{ord(m[0]):X}}}', shown)
        tex = rf"\text{{{escaped}}}"
        return f"{{{tex}}}" if TAKES_ONE_SYMBOL.search(before) else tex
    tex = as_tex(shown)
    last = SPACE.sub("", before)
    multiplies = FACTOR.search(last) and not OPENS_A_PLACE.search(last) and not signed
    if (MINUS in shown or "±" in shown) and (multiplies or after.startswith("^")):
        tex = f"({tex})"
    elif multiplies and ENDS_IN_A_NUMBER.search(last):
        tex = rf"\cdot {tex}"  # or 2 times 3 would read as 23
    adds = signed and last.endswith(("}", "]")) and not OPENS_A_PLACE.search(last)
    if TAKES_ONE_SYMBOL.search(before) and not (adds or tex.startswith(r"\cdot")):
        return f"{{{tex}}}"  # without braces, γ^30 would be γ³0
    return rf"{tex} \cdot " if re.match(r"\d|\\[dt]?frac", after) else tex


def final_number(source: str, filled: str) -> str | None:
    """The number with which a formula ends, as text; None if its author must say."""
    has_value = source != filled and "{{" in source
    typed = SILENT_END.sub("", VALUE.sub("@", source))
    # A typed power or fraction has its own name: x² is "x kare", and 1/3 "üçte bir".
    if POWER.search(typed) or (FRACTION.search(typed) and not has_value):
        return None
    text = SILENT_END.sub("", filled.replace("{,}", ",").replace(r"\infty", "∞"))
    return text if re.search(r"[\d∞]$", text) else None
