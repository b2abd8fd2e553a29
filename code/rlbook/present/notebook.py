"""The first cell of a downloaded notebook."""

import sys
from dataclasses import replace
from importlib.metadata import version

from rlbook.files.installation import fingerprint, home
from rlbook.present.language import Language, set_page_language
from rlbook.present.words import _

IMPORTED_AS = version("rlbook")


def start(language: str, built_with: str, subfolder: str = "") -> None:
    """Show results in `language`, and say if other code built the book."""
    folder = home() / "book" / language
    if not folder.is_dir():
        raise LookupError(
            f"the installed rlbook has no {language} edition; "
            "install the wheel that the book offers"
        )
    # A reader may type labels of their own, which are shown as typed.
    set_page_language(replace(Language.load(folder), missing=set()))
    if _is_outdated():
        print(
            _(
                "A package was updated after this session had loaded it. Restart the "
                "session (the kernel), and run the cells again; the installation stays."
            )
        )
    if language.partition("-")[0] == "th":
        import matplotlib

        from rlbook.present.thai_marks import raise_tone_marks

        if matplotlib.__version_info__ < (3, 11):
            raise_tone_marks()
    # The course's modules that lay beside the chapter, or beside the package.
    sys.path += [str(folder / subfolder), str(home() / "code")]
    if fingerprint(home()) != built_with:
        print(
            _(
                "The installed rlbook is not the code that built this book, so results "
                "may differ from the text. Install the wheel that the book offers."
            )
        )


def _is_outdated() -> bool:
    """Python keeps what it has imported, and would mix that with the new files."""
    libraries = sys.modules.keys() & {"gymnasium", "matplotlib", "numpy"}
    loaded = {name: sys.modules[name].__version__ for name in libraries}
    return any(version(n) != v for n, v in (loaded | {"rlbook": IMPORTED_AS}).items())
