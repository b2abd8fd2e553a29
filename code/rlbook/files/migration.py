"""Let a catalogue that an earlier release stored serve this one, in any language."""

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


def migrated(catalogue: dict[str, set[str]]) -> dict[str, set[str]]:
    """The catalogue, with a stand-in for each reworded message that it lacks."""
    stand_ins = {
        new: {translation + ending for translation in catalogue[old]}
        for new, (old, ending) in REWORDED.items()
        if old in catalogue
    }
    return stand_ins | catalogue
