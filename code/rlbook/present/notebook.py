"""The first cell of a downloaded notebook."""

import sys

from rlbook.files.installation import fingerprint, home
from rlbook.present.language import Language, set_page_language
from rlbook.present.words import _


def start(language: str, built_with: str, subfolder: str = "") -> None:
    """Show results in `language`, and say if other code built the book."""
    folder = home() / "book" / language
    if not folder.is_dir():
        raise LookupError(
            f"the installed rlbook has no {language} edition; "
            "install the wheel that the book offers"
        )
    set_page_language(Language.load(folder))
    # The course's modules that lay beside the chapter, or beside the package.
    sys.path += [str(folder / subfolder), str(home() / "code")]
    if fingerprint(home()) != built_with:
        print(
            _(
                "The installed rlbook is not the code that built this book, so results "
                "may differ from the text. Install the wheel that the book offers."
            )
        )
