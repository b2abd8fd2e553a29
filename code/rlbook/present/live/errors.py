"""An error as a reader gets it: Python's words, their own line, and a plain hint."""

import re
import traceback
from collections.abc import Collection

from rlbook.present.live.missing import NoDrawingError, NoInputError
from rlbook.present.live.output import LONGEST_MESSAGE, Event
from rlbook.present.live.places import Places
from rlbook.present.words import Label, Verbatim

DECIMAL_COMMA = re.compile(r"(?<![\w.,\[])\d+,\d+(?![\w.,\]])")
COMMA_SYMPTOM = re.compile(r"tuple|positional argument|leading zeros|one number")
TOO_LARGE = re.compile(r"array is too big|Maximum allowed \w+ exceeded|GiB of memory")
STRAY = re.compile(r"invalid (?:non-printable )?character .*U\+([0-9A-F]+)")


def error_event(error: BaseException, places: Places, own: Collection[str]) -> Event:
    """`own` has the blocks that the reader wrote or ran, whose lines come first."""
    found = _places_of(error, places)
    found = [place for place in found if place[0] in own] or found
    block, line = found[-1] if found else (None, None)
    message = _last_line(error)
    hint = _hint(error, message, places.sources[block] if block else "")
    return {
        "type": "error",
        "message": message[:LONGEST_MESSAGE],
        "hint": hint and str(hint),
        "block": block,
        "line": line,
    }


def _places_of(error: BaseException, places: Places) -> list[tuple[str, int]]:
    """Outermost first. An error that the book raised in place of another has both."""
    frames: list[tuple[str | None, int | None]] = []
    chain = [error, *filter(None, [error.__cause__])]
    for each in chain:
        steps = traceback.walk_tb(each.__traceback__)
        frames += [(frame.f_code.co_filename, line) for frame, line in steps]
        if isinstance(each, SyntaxError):
            frames.append((each.filename, each.lineno))
    return [place for frame in frames if (place := places.find(*frame))]


def _last_line(error: BaseException) -> str:
    # With its traceback, Python can suggest the name that was meant.
    report = traceback.TracebackException.from_exception(error, lookup_lines=False)
    lines = [*report.format_exception_only()]
    last = next((line for line in lines if not line.startswith(" ")), lines[-1])
    return re.sub(r"^(rlbook\.present\.live|numpy\._core)[\w.]*\._?", "", last).strip()


def _hint(error: BaseException, message: str, code: str) -> Label | None:
    if isinstance(error, SyntaxError) and (hint := _syntax_hint(error, message)):
        return hint
    if COMMA_SYMPTOM.search(message) and DECIMAL_COMMA.search(code):
        return Label("In Python, a decimal is written with a point: 0.1, and not 0,1.")
    if TOO_LARGE.search(message):
        return Label("This is too large for a page. Try fewer runs, steps or items.")
    match error:
        case UnboundLocalError():
            return Label(
                "This variable is read before the function has given it a value."
            )
        case NameError() if error.name:
            return Label(
                "Python does not know the name {name}. Check its spelling and its "
                "capitals, and that it is defined or imported before this line.",
                name=Verbatim(error.name[:80]),
            )
        case RecursionError():
            return Label(
                "A function calls itself without end. Give it a case in which it "
                "returns without calling itself."
            )
        case ModuleNotFoundError():
            return Label(
                "The page has NumPy, Gymnasium, rlbook and Python's own modules. For "
                "any other library, download the chapter's notebook."
            )
        case NoDrawingError():
            return Label(
                "The page draws only Curves, from rlbook.present. For any other "
                "figure, download the chapter's notebook."
            )
        case NoInputError():
            return Label(
                "A program in the page cannot ask for input. Write the value in the "
                "code instead."
            )
        case SystemExit():
            return Label(
                "The program was ended by exit(). It needs none: it ends after its "
                "last line."
            )
    return None


def _syntax_hint(error: SyntaxError, message: str) -> Label | None:
    stray = chr(int(found[1], 16)) if (found := STRAY.search(message)) else ""
    if isinstance(error, IndentationError):
        return Label(
            "Check the spaces at the start of this line. The lines under a colon go "
            "four spaces further in, and all by the same amount."
        )
    if re.match("[‘’“”„«»]", stray):
        return Label(
            "This line has a curly quote, as a phone's keyboard types it. Python "
            "needs the straight ones: ' or \"."
        )
    if stray.isdecimal():
        return Label("In code, write numbers with the digits 0 to 9.")
    if re.match("[−–—×÷≤≥≠²]", stray):
        return Label(
            "Python does not know this sign. Write arithmetic with - * / ** and "
            "comparisons with <= >= != instead."
        )
    if stray and not stray.isprintable():
        return Label(
            "This line has an invisible character, such as a non-breaking space. "
            "Delete the line, and type it again."
        )
    if "expected ':'" in message:
        return Label("This line must end with a colon.")
    if re.search("never closed|unmatched|does not match|unterminated", message):
        return Label("A bracket or a quote on this line lacks its partner.")
    return None
