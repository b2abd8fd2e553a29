"""Let a catalogue that an earlier release stored serve this one, in any language."""

from pathlib import Path

from rlbook.files.catalogue import entries
from rlbook.files.installation import home
from rlbook.files.text import files_in

ADDED = "catalogue/interface-*.po"
"""The interface's messages that the first release did not have."""
WHEEL = "The code that built this book (wheel)"
ADVICE = (
    "This notebook needs the rlbook package. Download its wheel from the book, "
    "put it beside this file, and run `{command}` once."
)
REWORDED = {
    "For notebooks: the code that they need (wheel)": (WHEEL, ""),
    "For instructors: the whole course, to edit (wheel)": (WHEEL, ": rlbook new"),
    (
        "This notebook needs the rlbook package. Download the wheel for notebooks from "
        "the foot of any page of the book, and put it beside this file (in Colab, "
        "upload it under Files). Then run `{command}` once, in a new cell."
    ): (ADVICE, ""),
}
"""Each new message, the old one whose translation stands in, and what that gains."""


def migrated(catalogue: dict[str, set[str]], folder: Path) -> dict[str, set[str]]:
    """An edition's catalogue, with a stand-in for each newer message that it lacks."""
    stand_ins = {
        new: {translation + ending for translation in catalogue[old]}
        for new, (old, ending) in REWORDED.items()
        if old in catalogue
    }
    return _added(folder) | stand_ins | catalogue


def _added(folder: Path) -> dict[str, set[str]]:
    """As the installed book has them in that language, or else in English."""
    book = home() / "book"
    same = book / folder.name.partition("-")[0]
    if paths := files_in(same, ADDED):
        paths = [] if same == folder else paths
        return {m: {words} for path in paths for m, words in entries(path)}
    return {m: {m} for path in files_in(book, f"*/{ADDED}") for m, _ in entries(path)}
