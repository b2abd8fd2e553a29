"""Write MathML on one line of plain text, so that it still means the same."""

import re
from xml.etree.ElementTree import Element, fromstring

# Only those that the book's fonts have. A star or a prime needs no other form.
RAISED = dict(zip("0123456789+−()ni∗*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱ**′", strict=True))
LOWERED = dict(
    zip("0123456789+−=()aeoxklmnpst∗*", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₖₗₘₙₚₛₜ**", strict=True)
)
ACCENTS = {
    "^": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "~": "\N{COMBINING TILDE}",
    "ˉ": "\N{COMBINING MACRON}",
    "‾": "\N{COMBINING MACRON}",
    "˙": "\N{COMBINING DOT ABOVE}",
}
RELATIONS = set("=≠<>≤≥≈≐∼∝∈←→⇒")
OPERATIONS = set("+−±×⋅")
UNSEEN = dict.fromkeys(map(ord, "\N{FUNCTION APPLICATION}\N{ZERO WIDTH SPACE}"))
OPEN_END = re.compile("(\N{FUNCTION APPLICATION}|[_^][^(])$")
"""What would swallow the next letter, as in `ln t` and `γ^m r`."""
ONE_TERM = re.compile(r"√?(?:[\d.,]+|[^\W\d]\W?|\([^()]*\))[₀-ₜ⁰-ⁿ¹²³]*")


def on_one_line(mathml: str) -> str:
    """Such as `3⁵ = 243` or `σ̂/√n`, for a `<math>` element."""
    return " ".join(_text(fromstring(mathml)).translate(UNSEEN).split())


def _text(node: Element) -> str:
    parts = [_text(child) for child in node]
    match _tag(node), parts:
        case ("annotation" | "mphantom", _):
            return ""
        case "mspace", _:
            return " "
        case "mfrac", [above, below] if node.get("linethickness") == "0px":
            return f"{above}; {below}"
        case "mfrac", [above, below]:
            return f"{_term(above)}/{_term(below)}"
        case "msqrt", _:
            return f"√{_term(_row(node, parts))}"
        case "mroot", [base, degree]:
            return f"{_script(degree, RAISED, '^')}√{_term(base)}"
        case "mover", [base, accent] if accent in ACCENTS:
            return "".join(letter + ACCENTS[accent] for letter in base)
        case ("mover" | "munder", [base, "⏞" | "⏟" | "‾"]):
            return base
        case ("msup" | "mover", [base, above]):
            return _base(node, base) + _script(above, RAISED, "^")
        case ("msub" | "munder", [base, below]):
            return base + _script(below, LOWERED, "_")
        case ("msubsup" | "munderover", [base, below, above]):
            return base + _script(below, LOWERED, "_") + _script(above, RAISED, "^")
        case "mtable", _:
            return "; ".join(parts)
        case "mtr", _:
            return " ".join(parts)
    return (node.text or "") + _row(node, parts)


def _tag(node: Element) -> str:
    return node.tag.rpartition("}")[2]


def _row(node: Element, parts: list[str]) -> str:
    line = ""
    for at, (child, part) in enumerate(zip(node, parts, strict=True)):
        is_sign = not line.strip() or line.rstrip()[-1] in {*RELATIONS, *"([{,"}
        if part in RELATIONS or (part in OPERATIONS and not is_sign):
            part = f" {part} "
        elif _tag(child) == "mfrac" and _touches(parts, at):
            part = f"({part})"  # or ½x would read as 1/(2x)
        elif part == "," and child.get("separator"):
            part = ", "
        elif part[:1].isalnum() and OPEN_END.search(line):
            part = f" {part}"
        line += part
    return line


def _touches(parts: list[str], at: int) -> bool:
    """Whether a factor stands right beside this part."""
    before, after = "".join(parts[:at])[-1:], "".join(parts[at + 1 :]).lstrip()[:1]
    return before.isalnum() or before == "/" or after.isalnum() or after in {*"(∑√/"}


def _term(text: str) -> str:
    text = text.strip()
    return text if ONE_TERM.fullmatch(text) else f"({text})"


def _base(node: Element, text: str) -> str:
    is_fraction = any(_tag(part) == "mfrac" for part in node[0].iter())
    return f"({text})" if is_fraction and not text.endswith(")") else text


def _script(text: str, forms: dict[str, str], mark: str) -> str:
    tight = text.replace(" ", "")
    if all(letter in forms for letter in tight):
        return "".join(map(forms.__getitem__, tight))
    is_closed = re.fullmatch(r".|\([^()]*\)", tight)
    return mark + (tight if is_closed else f"({text.strip()})")
