"""Read a chapter, in MyST or as a notebook, into its blocks and cells."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from myst_nb.core.config import NbParserConfig
from myst_nb.core.nb_to_tokens import nb_node_to_dict
from myst_nb.core.read import standard_nb_read
from myst_parser.config.main import MdParserConfig, merge_file_level

from rlbook.files.problems import CELL_LINES, Problem, SourceError
from rlbook.files.text import read_text
from rlbook.publish.source import slips
from rlbook.publish.source.cells import Block, Cell, tidy_metadata
from rlbook.publish.source.course import Course, Listed, parse_yaml
from rlbook.publish.source.dialect import create_parser
from rlbook.publish.source.tokens import FENCES, Directive, directive_of, walk

CUT_SHORT = (
    "the bare fence at line {} may belong to this solution, which would then end "
    "early; make the solution's fence longer, or name that block's language"
)


@dataclass(frozen=True)
class Chapter:
    """A chapter as its author wrote it."""

    listed: Listed
    text: str
    front_matter: dict[str, Any]
    myst: MdParserConfig
    blocks: tuple[Block | Cell, ...]
    removed: tuple[Block, ...]
    """Prose that is tagged `remove-cell`."""
    title: Block
    description: Block
    book_title: str
    """That of its edition, which prose can show."""
    released: frozenset[str] | None
    """The chapters of its course whose solutions are published; None for all."""

    @property
    def path(self) -> Path:
        """Its file."""
        return self.listed.path

    @property
    def edition(self) -> str:
        """The language code that names its edition's folder."""
        return self.listed.folder.name

    @property
    def full_name(self) -> str:
        """Its name among the chapters of every edition, as in `tr/index`."""
        return f"{self.edition}/{self.listed.name}"

    @property
    def cells(self) -> list[Cell]:
        """The code cells, in order."""
        return [block for block in self.blocks if isinstance(block, Cell)]

    @property
    def parser(self) -> MarkdownIt:
        """The parser that reads it."""
        return _parser(frozenset(self.myst.enable_extensions))

    @cached_property
    def tokens(self) -> list[tuple[int, Token]]:
        """Every token of its description and prose, with its line. Change none."""
        return self._walked(self.parser)

    @cached_property
    def targets(self) -> list[tuple[int, str]]:
        """Each `(label)=` with its line. Finding them needs no inline markup read."""
        tokens = self._walked(_parser(frozenset(self.myst.enable_extensions), False))
        return [(line, t.content) for line, t in tokens if t.type == "myst_target"]

    def _walked(self, parser: MarkdownIt) -> list[tuple[int, Token]]:
        prose = (b for b in (self.description, *self.blocks) if isinstance(b, Block))
        return [pair for b in prose for pair in walk(parser, b.text, b.line)]


def read_chapters(course: Course, entries: list[Listed]) -> list[Chapter]:
    """Read chapters, and refuse together the slips that would lose part of any."""
    chapters, problems = [], []
    for listed in entries:
        try:
            chapters.append(_Reader(course, listed).read())
        except SourceError as error:
            problems += error.problems
        except (RecursionError, LookupError, TypeError, ValueError) as error:
            problems.append(Problem(listed.path, 1, f"this cannot be read: {error!r}"))
    if problems:
        raise SourceError(*problems)
    return chapters


@lru_cache
def _parser(extensions: frozenset[str], inline: bool = True) -> MarkdownIt:
    parser = create_parser(MdParserConfig(enable_extensions=set(extensions)))
    if not inline:
        parser.core.ruler.enableOnly(["normalize", "block"])
    return parser


class _Reader:
    def __init__(self, course: Course, listed: Listed) -> None:
        self.course = course
        self.listed = listed
        self.path = listed.path
        self.myst = course.myst
        self.matter: dict[str, Any] = {}
        self.defaults: dict[str, Any] = {}
        self.titles: list[Block] = []
        self.removed: list[Block] = []
        self.problems: list[Problem] = []

    def read(self) -> Chapter:
        text = read_text(self.path)
        is_notebook = self.path.suffix == ".ipynb"
        blocks = tuple(self._notebook(text) if is_notebook else self._markdown(text))
        if self.problems:
            raise SourceError(*self.problems)
        if not self.titles:
            raise self._error(1, "a chapter needs a `# Title` line")
        lines = enumerate(text.split("\n"), 1)
        line = next((n for n, x in lines if x.startswith("description:")), 1)
        description = Block(line, str(self.matter.get("description") or ""))
        editions = (self.course.landing, *self.course.all_editions)
        return Chapter(
            self.listed,
            text,
            self.matter,
            self.myst,
            blocks,
            tuple(self.removed),
            self.titles[0],
            description,
            next(e.title for e in editions if e.folder == self.listed.folder),
            self.course.released,
        )

    def _error(self, line: int, cause: str) -> SourceError:
        return SourceError(Problem(self.path, line, cause))

    def _tokens(self, text: str) -> list[Token]:
        return _parser(frozenset(self.myst.enable_extensions), False).parse(text)

    def _set_front_matter(self, matter: dict[str, Any]) -> None:
        def refuse(_: object, cause: str) -> None:
            if "deprecated" not in cause:
                raise self._error(1, cause)

        kernel, own = matter.get("kernelspec") or {}, matter.get("mystnb") or {}
        if not isinstance(kernel, dict) or not isinstance(own, dict):
            raise self._error(1, "write `kernelspec` and `mystnb` as mappings")
        if not str(kernel.get("language", "python")).lower().startswith("python"):
            raise self._error(1, "only Python cells run; show other code in a fence")
        try:
            NbParserConfig().copy(**own)
        except (TypeError, ValueError) as error:
            cause = str(error.args[0]).rpartition("() ")[2]
            raise self._error(1, f"mystnb: {cause}") from None
        self.matter = matter
        self.myst = merge_file_level(self.myst, matter, refuse)
        settings = self.course.settings.items()
        self.defaults = {
            k.removeprefix("nb_"): v for k, v in settings if k[:3] == "nb_"
        }
        if "stderr_output" not in self.course.config.get("execute", {}):
            self.defaults.pop("output_stderr", None)  # by default it stops the build
        self.defaults |= own

    def _markdown(self, text: str) -> Iterator[Block | Cell]:
        text = text.rstrip("\n") + "\n"
        tokens = self._tokens(text)
        if not tokens or tokens[0].type != "front_matter":
            self._set_front_matter({})
            return self._blocks(text, tokens, 1)
        self._set_front_matter(parse_yaml(tokens[0].content, self.path, first_line=2))
        if "myst" in self.matter:  # it may change how the rest is read
            tokens = self._tokens(text)
        return self._blocks(text, tokens, 1)

    def _notebook(self, text: str) -> Iterator[Block | Cell]:
        try:
            with warnings.catch_warnings(action="ignore"):  # of cells without ids
                notebook = standard_nb_read(text)
            cells = [
                (cell.cell_type, cell.source.rstrip(), nb_node_to_dict(cell.metadata))
                for cell in notebook.cells
            ]
        except Exception as error:
            line = getattr(error.__cause__, "lineno", 1)
            raise self._error(
                line, "this is no notebook that Jupyter can open"
            ) from None
        self._set_front_matter(nb_node_to_dict(notebook.metadata))
        for count, (kind, source, metadata) in enumerate(cells, 1):
            line = count * CELL_LINES + 1
            source = source.replace("\r\n", "\n")  # Windows leaves them inside JSON
            metadata = tidy_metadata(metadata, self.defaults, self.path, line)
            if kind == "code":
                yield Cell(line, source, metadata)
            elif "remove-cell" in metadata["tags"]:
                self.removed.append(Block(line, source))
            elif kind == "raw":
                yield from _raw(line, source, metadata)
            else:
                # The blank line keeps a rule of dashes from being front matter.
                source = f"\n{source}\n"
                yield from self._blocks(source, self._tokens(source), line - 1)

    def _blocks(
        self, text: str, tokens: list[Token], first_line: int
    ) -> Iterator[Block | Cell]:
        """Cut at each top-level directive, and at each `+++`."""
        lines = text.split("\n")
        start, removed, solution = 0, False, None

        def cut(first: int, end: int, found: Directive | None = None) -> list[Block]:
            block = Block(first_line + first, "\n".join(lines[first:end]), found)
            if removed:
                self.removed.append(block)
            return [block] if block.text.strip() and not removed else []

        for at, token in enumerate(tokens):
            if token.level or not token.map:
                continue
            first, end = token.map
            line = first_line + first
            found = directive_of(token)
            if token.type in FENCES:
                if solution and not token.info and token.markup.startswith(solution[1]):
                    raise self._error(solution[0], CUT_SHORT.format(line % CELL_LINES))
                for _, cause in slips.in_block(token, slips.runs_to_the_end(token)):
                    raise self._error(line, cause)
                is_solution = found and found.name == "solution"
                solution = (line, token.markup) if is_solution else None
            if token.tag == "h1" and not removed:
                self.titles.append(Block(line, tokens[at + 1].content))
            if not found and token.type not in ("front_matter", "myst_block_break"):
                continue
            yield from cut(start, first)
            start = end
            if token.type == "myst_block_break":
                metadata = parse_yaml(token.content, self.path, line)
                tags = tidy_metadata(metadata, {}, self.path, line)["tags"]
                removed = "remove-cell" in tags
            elif found and found.name in ("code-cell", "raw-cell"):
                removed = False
                try:
                    yield from self._cell(line, found)
                except SourceError as error:
                    self.problems += error.problems
            elif found:
                yield from cut(first, end, found)
        yield from cut(start, len(lines))

    def _cell(self, line: int, fence: Directive) -> Iterator[Block | Cell]:
        # A cell's options are full YAML, unlike those of other directives.
        header = fence.source.split("\n")[1 : fence.offset]
        header = [x.strip()[1:] if x.strip()[:1] == ":" else x for x in header]
        written = "\n".join("" if x.startswith("---") else x for x in header)
        options = parse_yaml(written, self.path, line + 1)
        metadata = tidy_metadata(options, self.defaults, self.path, line + 1)
        source = fence.body.rstrip()
        if fence.name == "raw-cell":
            yield from _raw(line, source, metadata)
            return
        if "load" in metadata:
            file = self.path.parent / str(metadata["load"])
            if not file.is_file():
                raise self._error(line + 1, f"there is no file {metadata['load']}")
            source = read_text(file).rstrip()
        yield Cell(line + fence.offset, source, metadata)


def _raw(line: int, source: str, metadata: dict[str, Any]) -> Iterator[Block]:
    """A raw cell shows only if it is HTML."""
    is_html = metadata.get("raw_mimetype", metadata.get("format")) == "text/html"
    if is_html and "remove-cell" not in metadata["tags"]:
        yield Block(line, f"~~~~~~~~{{raw}} html\n{source}\n~~~~~~~~")
