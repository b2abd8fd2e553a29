"""The one parser: myst-parser's, with exact lines, Thai emphasis and slips marked."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline.state_inline import Scanned, StateInline
from markdown_it.token import Token
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser

from rlbook.publish.source import slips

ALWAYS_ON = {"amsmath", "linkify", "substitution"}
# Stock links every country's domain, and so takes agents.py for Paraguay's.
BARE_DOMAINS = ["com", "edu", "gov", "io", "net", "org", "th", "tr"]
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")
# A file's name with spaces, or an address with values.
SPACED_ADDRESS = re.compile(
    r"(?:[^()<>\"'\n\\]+\.[A-Za-z]\w{1,4}|[^\s(){]*(?:\{\{[^{}\n]+\}\}[^\s(){]*)+)"
    r"(?=\)| +\")"
)


def create_parser(
    config: MdParserConfig, renderer: Callable[..., Any] = RendererHTML
) -> MarkdownIt:
    """A parser whose inline tokens know their `meta["line"]` within their block."""
    config = config.copy(
        enable_extensions=set(config.enable_extensions) | ALWAYS_ON,
        dmath_double_inline=True,
        sub_delimiters=("{", "}"),
    )
    parser = create_md_parser(config, renderer)
    parser.disable("substitution_block")  # a value alone on its line is still text
    parser.linkify.tlds(BARE_DOMAINS)  # type: ignore[union-attr]
    parser.inline.parse = _parse_inline  # type: ignore[method-assign]
    parser.helpers = SimpleNamespace(  # type: ignore[assignment]
        **vars(helpers) | {"parseLinkDestination": _link_destination}
    )
    parser.block.ruler.at("table", slips.table, {"alt": ["paragraph", "reference"]})
    return parser


class _State(StateInline):
    """Notes where each token starts, and lets `*` stand against unspaced text."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self.starts: list[int] = []

    def pushPending(self) -> Token:
        self.starts.append(self.pos)
        return super().pushPending()

    def push(self, *args: Any) -> Token:
        token = super().push(*args)
        self.starts.append(self.pos)
        return token

    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        opens, closes, length = super().scanDelims(start, canSplitWord)
        before = self.src[max(start - 2, 0) : start]
        after = self.src[start + length : start + length + 2]
        if canSplitWord and before[-1:].strip() and after[:1].strip():
            # No space marks a word's edge in Thai, and a value counts as a word.
            opens |= bool(UNSPACED.match(before[-1])) or after == "{{"
            closes |= bool(UNSPACED.match(after)) or before == "}}"
        return Scanned(opens, closes, length)


def _parse_inline(src: str, md: MarkdownIt, env: Any, tokens: list[Token]) -> Any:
    state = _State(src, md, env, tokens)
    md.inline.tokenize(state)
    lines = [src.count("\n", 0, start) for start in state.starts]
    for token, line in zip(tokens, lines, strict=True):
        token.meta["line"] = line
    for rule in md.inline.ruler2.getRules(""):
        rule(state)
    tokens += slips.in_inline(tokens)
    return tokens


def _link_destination(src: str, start: int, end: int) -> Any:
    found = helpers.parseLinkDestination(src, start, end)
    if (name := SPACED_ADDRESS.match(src, start, end)) and name.end() > found.pos:
        found.ok, found.pos, found.str = True, name.end(), name[0]
    return found
