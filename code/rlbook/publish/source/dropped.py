"""What is known of the chapters that `_toc.yml` leaves out: enough to word a link.

They are only skimmed, so that a slip in one stops nothing.
"""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import read_text
from rlbook.publish.source import slips
from rlbook.publish.source.config import whole
from rlbook.publish.source.dialect import create_parser
from rlbook.publish.source.tokens import NOT_MYST, Directive, directive_of, walk

RECORD = "left-out.json"
"""In an edition of a copy: what its pages need of chapters that it was not given."""
RECORD_VERSION = 1
RECORDED = ("name", "title", "part", "numbered", "builds_on", "labels")
SECRETS = re.compile(r"\{solution|remove[-_](cell|input)|hidden:", re.I)
AS_MYST = {"markdown": "{}", "code": "~~~~~~~~{{code-cell}}\n\n{}\n~~~~~~~~"}
KINDS = {
    "code-block": "code-block",
    "csv-table": "table",
    "exercise": "exercise",
    "figure": "figure",
    "list-table": "table",
    "literalinclude": "code-block",
    "math": "equation",
    "table": "table",
}
Target = tuple[str, str]
"""The kind of thing that a label is on, and its words if it is a heading or term."""


@dataclass(frozen=True)
class Dropped:
    """A chapter that is not in `_toc.yml`."""

    name: str
    path: Path | None = None
    """Its file; a copy of the course has none."""
    title: str = ""
    part: str = ""
    numbered: bool = True
    builds_on: tuple[str, ...] = ()
    labels: dict[str, Target] = field(default_factory=dict)
    """In lower case, as Sphinx has them."""
    is_private: bool = True
    """If not, it may be a handout or a fragment, which pages can offer or include."""
    cells: tuple[str, ...] = ()
    listings: tuple[str, ...] = ()
    """Code that only these and its cells use may be an answer."""


def prerequisites(front_matter: dict[str, Any]) -> tuple[str, ...]:
    """The names under `builds_on`."""
    names = front_matter.get("builds_on") or []
    return tuple(map(str, names if isinstance(names, list) else [names]))


def skim(path: Path, folder: Path, myst: MdParserConfig) -> Dropped | None:
    """An unlisted file of an edition, if it may be a chapter."""
    return _skim(path, folder, _text(path), frozenset(myst.enable_extensions))


def _text(path: Path) -> str:
    return whole(path.read_text("utf-8-sig", "replace"))


@lru_cache  # the preview loads the course at every save
def _skim(
    path: Path, folder: Path, text: str, extensions: frozenset[str]
) -> Dropped | None:
    parser = create_parser(MdParserConfig(enable_extensions=set(extensions)))
    matter, prose = _parts(path, text, parser)
    tokens = list(_tokens(parser, prose, (path,)))
    title = next((at for at, token in enumerate(tokens) if token.tag == "h1"), None)
    is_private = (path.parent, path.suffix) == (folder, ".md")
    if title is None and not is_private:
        return None
    name = whole(path.relative_to(folder).with_suffix("").as_posix())
    blocks = list(filter(None, map(directive_of, tokens)))
    return Dropped(
        name,
        path,
        name if title is None else _words(tokens[title + 1]),
        str(matter.get("part") or ""),
        bool(matter.get("numbered", True)),
        prerequisites(matter),
        {label.strip().lower(): target for label, target in _labels(tokens, title)},
        is_private or bool(SECRETS.search(text)),
        tuple(block.body for block in blocks if block.name == "code-cell"),
        tuple(n for b in blocks if b.name == "source" for n in b.argument.split()),
    )


def _parts(path: Path, text: str, parser: MarkdownIt) -> tuple[dict[str, Any], str]:
    """The front matter and the MyST, as far as they can be read."""
    try:
        if path.suffix == ".ipynb":
            notebook = json.loads(text)
            text = "\n\n".join(
                AS_MYST.get(cell["cell_type"], "").format("".join(cell["source"]))
                for cell in notebook["cells"]
            )
            return dict(notebook["metadata"]), text
        first = parser.parse(text)[0]
        if first.type == "front_matter" and first.map:
            text = "\n".join(text.split("\n")[first.map[1] :])
            return dict(yaml.safe_load(first.content)), text
    except (yaml.YAMLError, LookupError, TypeError, ValueError):
        pass
    return {}, text


def _tokens(parser: MarkdownIt, text: str, files: tuple[Path, ...]) -> Iterator[Token]:
    """With those of included files, and those that an unclosed fence has swallowed."""
    for _, token in walk(parser, text, 1):
        yield token
        found = directive_of(token)
        if found and found.name == "include":
            file = (files[-1].parent / found.argument).resolve()
            if file.is_file() and file not in files:
                yield from _tokens(parser, _text(file), (*files, file))
        is_code = token.type == "fence" and (not found or found.name in NOT_MYST)
        if is_code and slips.swallows(token):
            yield from _tokens(parser, token.content, files)


def _labels(tokens: list[Token], title: int | None) -> Iterator[tuple[str, Target]]:
    for at, token in enumerate(tokens):
        if token.type == "myst_target":
            on = (n for n in range(at, len(tokens)) if tokens[n].type != "myst_target")
            yield token.content, _target(tokens, next(on, at), title)
        elif token.type == "math_block_label":
            yield token.info, ("equation", "")
        elif token.type == "amsmath":
            for label in re.findall(r"\\label\{(.+?)\}", token.content):
                yield label, ("equation", "")
        elif "id" in token.attrs:
            yield str(token.attrs["id"]), _target(tokens, at, title)
        elif found := directive_of(token):
            yield from _labels_of(found)


def _labels_of(found: Directive) -> Iterator[tuple[str, Target]]:
    if found.name == "caption":
        kind = "table" if found.argument.startswith("tab") else "figure"
        yield found.argument, (kind, "")
    elif found.name == "glossary":
        terms = re.findall(r"(?m)^[^\s:].*", found.body)
        yield from ((term, ("term", term)) for term in terms)
    elif found.name == "code-cell":  # under `mystnb: figure:`
        names = re.findall(r"(?m)^ +name: *([\w:-]+)$", found.source)
        yield from ((name, ("figure", "")) for name in names)
    for option in found.options.keys() & {"label", "name"}:
        yield found.options[option], (_kind(found), "")


def _kind(found: Directive | None) -> str:
    return KINDS.get(found.name.removesuffix("-start"), "") if found else ""


def _target(tokens: list[Token], at: int, title: int | None) -> Target:
    if at == title:
        return "chapter", ""
    if tokens[at].type == "heading_open":
        return "heading", _words(tokens[at + 1])
    if tokens[at].type == "dl_open":
        return "term", _words(tokens[at + 2])
    return _kind(directive_of(tokens[at])), ""


def _words(inline: Token) -> str:
    """A line as plain text, but for `$` round maths. No run gives its values."""
    words = ""
    for token in inline.children or []:
        match token.type:
            case "text" | "code_inline":
                words += token.content.replace("$", r"\$")
            case "math_inline":
                words += f"${token.content}$"
            case "myst_role" if token.meta["name"] != "claim":
                words += token.content.partition("<")[0].rstrip()
            case "substitution_inline":
                words += "{{ value }}"
    return slips.VALUE.sub("…", words)


def record_of(chapters: Iterable[Dropped]) -> bytes:
    """The content of `RECORD`."""
    entries = [{key: getattr(c, key) for key in RECORDED} for c in chapters]
    record = {"version": RECORD_VERSION, "chapters": entries}
    return json.dumps(record, ensure_ascii=False, indent=1, sort_keys=True).encode()


def recorded(folder: Path) -> list[Dropped]:
    """The chapters in an edition's `RECORD`, if it has one."""
    path = folder / RECORD
    if not path.is_file():
        return []
    try:
        record = json.loads(read_text(path))
        if record["version"] == RECORD_VERSION:
            return [
                Dropped(
                    str(entry["name"]),
                    None,
                    str(entry["title"]),
                    str(entry["part"]),
                    bool(entry["numbered"]),
                    prerequisites(entry),
                    {label: (a, b) for label, (a, b) in entry["labels"].items()},
                )
                for entry in record["chapters"]
            ]
    except (AttributeError, LookupError, TypeError, ValueError):
        pass
    cause = "this is damaged, or from a later rlbook; take it again from the wheel"
    raise SourceError(Problem(path, 1, cause))
