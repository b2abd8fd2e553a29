"""Find, among the parser's tokens, markup that would reach a page unparsed."""

import re
from collections.abc import Iterator

from markdown_it import rules_block
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.token import Token

from rlbook.publish.source.tokens import NOT_MYST, directive_of

MARK = re.compile(r"\{\{|\{claim\}")
"""The start of a value or a claim."""
VALUE = re.compile(r"\{\{(?!\{)(?P<value>[^{}\n]+)\}\}")
UNPARSED = {
    MARK.pattern: "write a value as {{ name }} and a claim as {claim}`condition`",
    r"\$\$": "this $$ opens or closes no formula; leave a blank line before $$",
    r"\$": r"this $ opens or closes no formula; write a dollar sign as \$",
    r"\*\*": r"this ** opens or closes no bold text; write asterisks as \*\*",
    r"\\[a-zA-Z]{2}": "this is TeX outside a formula; put it in $…$, or in backticks",
    r"(?:```|:::|~~~) *\{|\{solution": "this block needs a fence on a line of its own",
    r"^\|? *:?-+:? *\|": "a table needs as many headings as its dashes have cells",
    r"<!--": "this comment is not closed; end it with -->",
}
ANY_UNPARSED = re.compile("|".join(f"({pattern})" for pattern in UNPARSED))
FENCE_LINE = r"(?m)^ {{0,3}}{}+ *[\w{{]"
TOP_LEVEL_ONLY = re.compile(r"[`:~]{3} *\{(caption|code-cell|solution|source|\w+-end)")
PERCENTAGE = re.compile(r"(?m)^ ?(?:[-+−]?\d|\{\{)")
MISTYPED_SOLUTION = re.compile(r"(?i)(?!\{[\w-]+\}(\s|$))\W*solution")


def unparsed(text: str) -> Iterator[tuple[int, str]]:
    """The first piece of markup in plain text: its line from 0, and the cause."""
    if (found := ANY_UNPARSED.search(text)) and found.lastindex:
        causes = list(UNPARSED.values())
        yield text.count("\n", 0, found.start()), causes[found.lastindex - 1]


def in_inline(tokens: list[Token]) -> list[Token]:
    """A `slip` token for the first slip of a run of text, in which escapes count."""
    for token, cause in _inline_slips(tokens):
        return [Token("slip", "", 0, content=cause, meta={"line": token.meta["line"]})]
    return []


def _inline_slips(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    escapes = {token.markup for token in tokens if token.type == "text_special"}
    has_loose_tick = any(t.type == "text" and "`" in t.content for t in tokens)
    neighbours = zip([None, *tokens], tokens, [*tokens[1:], None], strict=False)
    for earlier, token, following in neighbours:
        text = token.content
        rest = following.content if following and following.type == "text" else ""
        match token.type:
            case "text" if not (
                earlier and earlier.info == "auto" and earlier.nesting > 0
            ):
                yield from ((token, cause) for _, cause in unparsed(text))
            case "text_special" if re.fullmatch(r"\\[a-zA-Z]", text):
                yield from ((token, cause) for _, cause in unparsed(text + rest[:1]))
            case "text_special" if token.markup == r"\(" and r"\)" in escapes:
                yield token, r"write a formula as $…$, and not as \(…\)"
            case "text_special" if token.markup == r"\[" and re.search(
                r"^$|[=^_]", rest
            ):
                if following and (rest or following.type == "softbreak"):
                    yield token, r"write a formula as $$…$$, and not as \[…\]"
            case "code_inline" if re.search(r".\{claim\}$", text) or (
                has_loose_tick and MARK.search(text)
            ):
                yield token, r"a stray ` makes code of a value or claim; write it as \`"
            case "code_inline" if re.match(r"\{solution\S*\} \S+ \S", text):
                yield token, "a solution needs a fence of three backticks"
            case "math_inline" if _is_two_prices(earlier, text, rest):
                yield token, r"these two $ make a formula; write a dollar sign as \$"
            case "math_inline_double" if re.match(r" *\([\w:.-]+\)$", rest):
                yield token, "a labelled formula needs a blank line before $$"


def _is_two_prices(earlier: Token | None, between: str, rest: str) -> bool:
    """As in `$5 or $6`, or `5$ ya da 6$`."""
    follows_a_digit = earlier is not None and earlier.content[-1:].isdigit()
    return (between[-1].isspace() and rest[:1].isdigit()) or (
        follows_a_digit and bool(re.fullmatch(r"['’,]?\w* [^\\]*\d", between))
    )


def in_block(token: Token, strict: bool = False) -> Iterator[tuple[int, str]]:
    """A block's own slips, by line from 0; if `strict`, any fence left open too."""
    text = token.content
    match token.type:
        case "myst_line_comment" if found := PERCENTAGE.search(text):
            cause = r"% starts a comment, which hides this line; write \%"
            yield text.count("\n", 0, found.start()), cause
        case "code_block" if re.search(r"\{\{ |\{claim\}`|\{solution", text):
            yield 0, "this indent makes code of these lines; remove it, or use a fence"
        case "myst_target" | "myst_block_break" if MARK.search(text):
            yield 0, "a value or claim cannot stand on this line"
        case "tr_open" if token.meta.get("loses_a_cell"):
            yield (
                0,
                r"this row has more cells than its table; write a bar as \| or \vert",
            )
        case "fence" | "colon_fence":
            if _is_left_open(token) and (strict or _loses_by_it(token)):
                cause = (
                    f"this fence is not closed; end it with a line of {token.markup}"
                )
                yield 0, f"{cause}, and make it longer than any fence inside it"
            elif MISTYPED_SOLUTION.match(token.info.strip()):
                yield 0, "write a solution's first line as ```{solution} label"


def runs_to_the_end(fence: Token) -> bool:
    """Whether only the end of the text around it closes a fence."""
    first, end = fence.map or (0, 0)
    return end - first != fence.content.count("\n") + 2


def swallows(fence: Token) -> bool:
    """A fence left open usually ends at the close of the next."""
    return bool(re.search(FENCE_LINE.format(fence.markup), fence.content))


def _is_left_open(fence: Token) -> bool:
    return swallows(fence) or runs_to_the_end(fence)


def _loses_by_it(fence: Token) -> bool:
    """A box may end with the box inside it, as in stock; code may hide no MyST."""
    found = directive_of(fence)
    if not found or found.name in NOT_MYST:
        return swallows(fence) or bool(MARK.search(fence.content))
    return bool(TOP_LEVEL_ONLY.search(f"{fence.markup}{fence.info}\n{fence.content}"))


def table(state: rules_block.StateBlock, start: int, end: int, silent: bool) -> bool:
    """The parser's table rule, which drops a row's surplus cells without a word."""
    known = len(state.tokens)
    found = rules_block.table(state, start, end, silent)
    columns = sum(token.type == "th_open" for token in state.tokens[known:])
    for row in state.tokens[known:]:
        if row.type == "tr_open" and row.map:
            cells = escapedSplit(getLine(state, row.map[0]).strip().removeprefix("|"))
            row.meta["loses_a_cell"] = any(map(str.strip, cells[columns:]))
    return found
