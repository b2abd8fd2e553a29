"""Fill `{{ values }}` into a chapter's tokens, and test its claims."""

import difflib
import re
from collections.abc import Callable, Mapping
from html import escape, unescape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from markdown_it.token import Token

from rlbook.files.problems import Problem
from rlbook.present.language import CatalogueError
from rlbook.present.numbers import SPEC
from rlbook.present.words import Verbatim, _, text
from rlbook.publish.fill.expressions import ExpressionError, Scope, free_names
from rlbook.publish.fill.tex import as_maths
from rlbook.publish.source import slips
from rlbook.publish.source.slips import VALUE
from rlbook.publish.source.tokens import with_lines

# For text that the parser leaves whole: HTML, options and front matter.
VALUE_OR_CLAIM = re.compile(rf"{VALUE.pattern}|\{{claim\}}`(?P<claim>[^`]+)`")
HTML_PART = re.compile(
    r"(?P<comment><!--.*?-->)|(?P<code><(?P<name>script|style|pre|code)\b.*?</(?P=name)>)"
    r"|(?P<tag></?[a-z](?:\"[^\"]*\"|'[^']*'|[^<>'\"])*>)"
    r"|(?:\{claim\}`[^`]+`|\{\{[^{}\n]+\}\}|[^<])+|<(?:!--)?",
    re.S | re.I,
)
TEX_COMMENT = re.compile(r"(?<!\\)%.*")
PERCENTAGE = re.compile(r"\d%|(?<!\\)%\d")
CODE_ROLES = ("code", "eval", "literal")


class Prose:
    """Works out one chapter's values and claims, and gathers what it finds."""

    def __init__(
        self, path: Path, kept: Mapping[str, bytes], substitutions: Mapping[str, Any]
    ) -> None:
        self.path = path
        """The file being read, which may be an included one."""
        self.scope = Scope(kept)
        self.substitutions = {"env", *substitutions} - set(kept)
        self.scope.values = {**substitutions, **self.scope.values}
        self.shown: dict[str, str] = {}
        self.problems: list[Problem] = []
        self.false_claims: list[Problem] = []

    def refuse(self, line: int, cause: str) -> None:
        """Note a fault that stops the build."""
        self.problems.append(Problem(self.path, line, cause))

    def fill(self, tokens: list[Token]) -> None:
        """Turn values into text and claims into `verdict` tokens, in place."""
        for line, token in with_lines(tokens, 1):
            for below, cause in slips.in_block(token):
                self.refuse(line + below, cause)
            self.fill_token(token, line)

    def fill_token(self, token: Token, line: int) -> None:
        """Fill one token, without its inline children."""
        content, role = token.content, token.meta.get("name")
        match token.type:
            case "slip":
                self.refuse(line, content)
                token.type, token.content = "text", ""
            case "substitution_inline" if not self._is_substitution(content):
                token.type, token.content = "text", self.show(content, line)
            case "myst_role" if role == "claim":
                token.type, token.meta["holds"] = "verdict", self._holds(content, line)
            case "myst_role" if role == "math":
                token.content = self.maths(content, line)
            case "myst_role" if role not in CODE_ROLES:
                # To docutils, a null marks the next character as mere text.
                token.content = self.plain(
                    content, line, lambda x: x.replace("<", "\0<")
                )
            case "html_block" | "html_inline":
                token.content = self.html(content, line)
            case kind if kind.startswith("math_") or kind == "amsmath":
                token.content = self.maths(content, line)
            case "image" | "link_open":
                self._fill_link(token, line)

    def _fill_link(self, token: Token, line: int) -> None:
        for name, value in token.attrs.items():
            if name == "title":
                token.attrs[name] = self.plain(str(value), line)
            elif slips.MARK.search(address := unquote(str(value))):
                token.attrs[name] = self.plain(address, line, quote)
        for child in token.children or []:  # alt text, of which only `text` counts
            if child.type == "substitution_inline":
                child.type, child.content = "text", self.show(child.content, line)
            self.fill_token(child, line)
            if child.type in ("text_special", "code_inline", "math_inline"):
                child.type = "text"

    def plain(self, source: str, line: int, protect: Callable[[str], str] = str) -> str:
        """Text that is no MyST, with each value passed through `protect`."""
        return self._outside_myst(source, line, protect, lambda: "")

    def words(self, source: str, line: int) -> str:
        """The same for alt text or a description, which can show no markup."""
        for _below, cause in slips.unparsed(_without_marks(source).replace(r"\$", "")):
            self.refuse(line, f"only plain text can stand here: {cause}")
            return ""
        return " ".join(self.plain(source.replace(r"\$", "$"), line).split())

    def html(self, source: str, line: int, is_raw: bool = False) -> str:
        """HTML without its comments. MyST in it is a slip, unless it `is_raw`."""

        def mark() -> str:
            return f'<strong class="false-claim">{escape(_("false claim"))}</strong>'

        parts = []
        for part in HTML_PART.finditer(source):
            if part["code"]:
                parts.append(part[0])
            elif part["tag"]:
                parts.append(self.plain(part[0], line, escape))
            elif not part["comment"]:
                rest = _without_marks(part[0])
                is_meant = is_raw and "{solution" not in rest
                for below, cause in [] if is_meant else slips.unparsed(rest):
                    advice = "MyST is not read inside HTML until a blank line"
                    self.refuse(line + below, f"{advice}: {cause}")
                parts.append(self._outside_myst(part[0], line, escape, mark))
            line += part[0].count("\n")
        return "".join(parts)

    def _outside_myst(
        self,
        source: str,
        line: int,
        protect: Callable[[str], str],
        mark: Callable[[], str],
    ) -> str:
        def replace(found: re.Match[str]) -> str:
            here = line + source.count("\n", 0, found.start())
            if found["value"]:
                return protect(self.show(unescape(found["value"]), here))
            return "" if self._holds(unescape(found["claim"]), here) else mark()

        if "{" not in source:
            return source
        if unclosed := slips.MARK.search(rest := _without_marks(source)):
            below = rest.count("\n", 0, unclosed.start())
            self.refuse(line + below, slips.UNPARSED[slips.MARK.pattern])
        return VALUE_OR_CLAIM.sub(replace, source)

    def maths(self, source: str, line: int) -> str:
        """TeX with its values, and without its comments."""
        for below, row in enumerate(source.split("\n")):
            if "{claim}" in row:
                cause = r"a claim cannot stand inside maths; write a dollar sign as \$"
                self.refuse(line + below, cause)
            elif PERCENTAGE.search(VALUE.sub("0", row)):
                self.refuse(line + below, r"% hides the rest of this line; write \%")
        filled, done = "", 0
        for found in re.finditer(f"{VALUE.pattern}|{TEX_COMMENT.pattern}", source):
            written = found["value"]
            if written and not self._is_value_in_maths(written):
                continue
            filled += source[done : found.start()]
            done = found.end()
            if written:
                shown = self.show(written, line + source.count("\n", 0, done))
                signed = _split(written)[1].startswith("+")
                filled += as_maths(shown, filled, source[done:], signed)
        return filled + source[done:]

    def _is_value_in_maths(self, written: str) -> bool:
        """TeX may double its braces too, as in `x^{{10}}`; a value's are spaced."""
        expression, spec = _split(written)
        names, kept = free_names(expression), self.scope.values
        if spec or (written[0].isspace() and written[-1].isspace()):
            return "\\" not in written
        return any(
            name in kept or (len(name) > 3 and difflib.get_close_matches(name, kept))
            for name in names
        )

    def _is_substitution(self, written: str) -> bool:
        return not self.substitutions.isdisjoint(re.findall(r"(?<![.\w])\w+", written))

    def show(self, written: str, line: int) -> str:
        """A value as text; `Verbatim` if it is no number."""
        written = written.strip()
        expression, spec = _split(written)
        try:
            value = _verbatim(self.scope.value(expression))
            shown = self.shown[written] = text(value, spec).replace("\n", " ")
        except (
            ExpressionError,
            CatalogueError,
            ArithmeticError,
            TypeError,
            ValueError,
        ) as error:
            self.refuse(line, f"{{{{ {written} }}}}: {error}")
            return "?"
        return Verbatim(shown) if isinstance(value, str) else "".join(shown)

    def _holds(self, claim: str, line: int) -> bool:
        written = " ".join(claim.split())
        try:
            fault = self.scope.fault_in(claim)
        except ExpressionError as error:
            self.refuse(line, f"claim `{written}`: {error}")
            return False
        if fault is not None:
            cause = f"false claim `{written}`, where {fault}"
            self.false_claims.append(Problem(self.path, line, cause))
        return fault is None


def _split(written: str) -> tuple[str, str]:
    """A value's expression and its format."""
    expression, colon, spec = written.rpartition(":")
    has_spec = colon and SPEC.fullmatch(spec.strip())
    return (expression, spec.strip()) if has_spec else (written, "")


def _without_marks(source: str) -> str:
    return VALUE_OR_CLAIM.sub(lambda found: " " + "\n" * found[0].count("\n"), source)


def _verbatim(value: Any) -> Any:
    # Kept labels were translated in the kernel.
    if isinstance(value, list | tuple):
        return [_verbatim(item) for item in value]
    return Verbatim(value) if isinstance(value, str) else value
