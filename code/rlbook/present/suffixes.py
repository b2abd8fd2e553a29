"""Fit a Turkish suffix to the number before it, as that is read aloud.

The author types the suffix as it would follow *iki*: 'de gives 3'te and 6'da.
"""

import re

from rlbook.present.language import current

SUFFIX = re.compile(r"(\.?[)”\"]*['’])([a-zçğıöşü]*[aeıioöuü][a-zçğıöşü]*)(?!\w)")
SPELT = re.compile(r"([aeıioöuü][^\W\d]*)\W*$")
NUMBER = re.compile(r"(?:∞|\d{1,3}(?:\.\d{3})+(?![.\d])|\d+)$")
ONES = "sıfır bir iki üç dört beş altı yedi sekiz dokuz"
TENS = "sıfır on yirmi otuz kırk elli altmış yetmiş seksen doksan"
GROUPS = "bin milyon milyar trilyon"  # every later name ends in -ilyon too
VOWELS = "aeıioöuü"
VOICELESS = "çfhkpsşt"
NARROW = dict(zip(VOWELS, "ıiıiuüuü", strict=True))
WIDE = dict(zip(VOWELS, "aeaeaeae", strict=True))
AFTER_A_CONSONANT = {
    r"y": "",  # 'ye, 'yi, 'yle, 'ydi
    r"s(?=[ıiuü](?!z))": "",  # 'si, but not 'siz
    r"n(?=[ıiuü]n)": "",  # 'nin
    r"ş(?=[ae]r)": "",  # 'şer
    r"(?=nc|[mn][ıiuü]z)": "i",  # 'nci, 'miz
}
"""How a suffix's start changes when no vowel comes before it."""
UNCHANGING = re.compile(r"(?<=[dt][ae]|[ıiuü]n)ki|ken$|^gen")
NOT_AS_AFTER_IKI = (
    "the suffix {} cannot be fitted to every number; type it as it would follow iki, "
    "as in 'ye, 'yi, 'si or 'nin"
)


def is_turkish() -> bool:
    """Whether the page's language has these suffixes."""
    return current().code.partition("-")[0] == "tr"


def fit_start(before: str, text: str, *, any_word: bool = False) -> str:
    """`text`, with the suffix that it may start with fitted to the end of `before`.

    Letters do not show how a name such as UCB is read, so `before` must end in a
    number. With `any_word`, a word is taken to be read as it is spelt.
    """
    if not is_turkish() or not (found := SUFFIX.match(text)):
        return text
    apostrophe, suffix = found.groups()
    if word := last_word(before):
        word += fitted(word, "nci") if apostrophe[0] == "." else ""  # an ordinal
        if suffix[0] in VOWELS and word[-1] in VOWELS:
            raise ValueError(NOT_AS_AFTER_IKI.format(found[0]))
    elif len(apostrophe) > 1:
        return text
    elif not any_word:
        raise ValueError(
            f"the suffix {found[0]} can be fitted only to a number, and not to "
            f"“{before}”; let a noun take it"
        )
    elif spelt := SPELT.search(before.replace("I", "ı").replace("İ", "i").lower()):
        word = spelt[1]
    return apostrophe + fitted(word, suffix) + text[found.end() :] if word else text


def last_word(written: str) -> str | None:
    """The last word of a number read aloud: beş for 2,75, and dört for Tablo 7.4."""
    if not (found := NUMBER.search(written)):
        return None
    if found[0] == "∞":
        return "sonsuz"
    digits = found[0].replace(".", "").lstrip("0")
    zeros = len(digits) - len(digits.rstrip("0"))
    if zeros >= 3:
        return GROUPS.split()[min(zeros // 3, 4) - 1]
    if zeros == 2:
        return "yüz"
    return (TENS if zeros else ONES).split()[int(digits.rstrip("0")[-1:] or 0)]


def fitted(word: str, suffix: str) -> str:
    """The suffix after this word: its buffer letter, first consonant and vowels."""
    if word[-1] not in VOWELS:
        for start, new in AFTER_A_CONSONANT.items():
            if found := re.match(start, suffix):
                suffix = new + suffix[found.end() :]
                break
    voiced = ("dc", "tç") if word[-1] in VOICELESS else ("tç", "dc")
    suffix = suffix[0].translate(str.maketrans(*voiced)) + suffix[1:]
    fixed = {at for x in UNCHANGING.finditer(suffix) for at in range(*x.span())}
    last, letters = next(c for c in reversed(word) if c in VOWELS), []
    for at, letter in enumerate(suffix):
        if letter in VOWELS:
            if at not in fixed and letter not in "oö":
                letter = (WIDE if letter in "ae" else NARROW)[last]
            last = letter
        letters.append(letter)
    return "".join(letters)
