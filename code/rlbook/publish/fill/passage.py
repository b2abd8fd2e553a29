"""A run of prose as a reader will see it, while it is being filled in."""

import re

from rlbook.present.suffixes import fit_start

LONGEST_QUOTE = 200
# An ordinal's dot, as in "3. adım", is followed by a small letter.
SENTENCE_END = re.compile(r"(?:(?<!\d)\.|\.(?! [a-zçğıöşü])|[!?])[”’\")]* +(?=\S)")


class Passage:
    """Knows the sentence that a claim ends, and the value that a suffix follows."""

    def __init__(self) -> None:
        self.sentence = ""
        self.is_claimed = False
        self.value: str | None = None

    def add(self, text: str, value: str | None = None) -> None:
        """Go on with some text; `value` is what it ends with, if that may change."""
        if self.is_claimed and text.strip():
            has_ended = text[0].isspace() or self.sentence[-1:].isspace()
            self.sentence, self.is_claimed = "" if has_ended else self.sentence, False
        self.sentence += text
        self.value = value if text else self.value

    def add_typed(self, text: str) -> str:
        """Go on with the author's own words, and give them with their suffix fitted."""
        before = self.value
        self.value = None if text else before
        text = text if before is None else fit_start(before, text)
        self.add(text)
        return text

    def claimed(self) -> str:
        """The sentence so far. Thai marks no end, so there it starts at a claim."""
        self.is_claimed = True
        words = " ".join(self.sentence.split())
        ends = SENTENCE_END.finditer(words)
        words = words[max((end.end() for end in ends), default=0) :]
        if len(words) <= LONGEST_QUOTE:
            return words
        end = words[-LONGEST_QUOTE:]
        return f"… {end.partition(' ')[2] or end}"
