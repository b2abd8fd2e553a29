"""Word citations and bibliographies in the page's language."""

from typing import Any

from babel.lists import format_list
from pybtex.plugin import register_plugin
from pybtex.richtext import Tag, Text
from pybtex.style import FormattedEntry
from pybtex.style.formatting import alpha, plain, unsrt, unsrtalpha
from pybtex.style.template import Node
from sphinx.application import Sphinx

from rlbook.present.language import current
from rlbook.present.words import if_translated

WORDS = {"In", "Volume", "chapter", "edition", "editor", "editors", "pages", "volume"}
WORDS |= {"Master's thesis", "PhD thesis", "Technical Report"}


def _joiners() -> dict[str, str]:
    """What stands between two names, and before the last of more."""
    two = format_list(["\0", "\1"], locale=current().locale)
    more = format_list(["", "\0", "\1"], locale=current().locale)
    words = [joined.partition("\0")[2].partition("\1")[0] for joined in (two, more)]
    # Thai joins its own words with no space, but not names in Latin letters.
    spaced = [f"{'' if word[0] == ',' else ' '}{word.strip()} " for word in words]
    return {"sep2": spaced[0], "last_sep": spaced[1]}


def _worded(part: Any) -> Any:
    if not isinstance(part, Node):
        return (
            str(if_translated(part))
            if isinstance(part, str) and part in WORDS
            else part
        )
    part = part(**_joiners()) if part.name == "names" else part()
    part.children = [_worded(child) for child in part.children]
    return part


class _Worded:
    def format_entry(self, label: str, entry: Any, bib_data: Any = None) -> Any:
        template = getattr(self, f"get_{entry.type}_template")(entry)
        context = {"entry": entry, "style": self, "bib_data": bib_data}
        return FormattedEntry(entry.key, _worded(template).format_data(context), label)


def _word_citations(app: Sphinx) -> None:
    style = app.env.get_domain("cite").reference_style  # type: ignore[attr-defined]
    if person := getattr(style, "person", None):
        vars(person).update(_joiners())
        person.other = Text(" ", Tag("em", str(if_translated("et al."))))


def setup(app: Sphinx) -> None:
    """Loaded as an extension, and only for a course with a bibliography."""
    for module in (alpha, plain, unsrt, unsrtalpha):
        style = type("Style", (_Worded, module.Style), {})
        name = module.__name__.rpartition(".")[2]
        register_plugin("pybtex.style.formatting", name, style, force=True)
    app.connect("builder-inited", _word_citations)
