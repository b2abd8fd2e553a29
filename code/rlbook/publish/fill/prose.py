"""Fill `{{ values }}` into a chapter's tokens, and test its claims."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from html import escape, unescape
from typing import Any
from urllib.parse import quote, unquote

from markdown_it.token import Token

from rlbook.files.problems import Problem
from rlbook.present.language import CatalogueError, current, using
from rlbook.present.words import Label, Verbatim, _, text
from rlbook.publish.fill.claims import FalseClaim
from rlbook.publish.fill.expressions import ExpressionError, free_names, split_format
from rlbook.publish.fill.passage import Passage
from rlbook.publish.fill.scope import Scope
from rlbook.publish.fill.tex import as_maths, final_number
from rlbook.publish.run.records import AbsentError
from rlbook.publish.source import slips
from rlbook.publish.source.chapter import Chapter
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
TARGET = re.compile(r"(.*?)(\s*<(?:\{\{.*?\}\}|[^<>{}])*>|)", re.S)
UNKNOWN = "?"
SPHINX_ENV = re.compile(r"env\.(app|config|docname|metadata|project|titles)\b")
CODE_ROLES = ("code", "eval", "literal")


class Prose:
    """Works out one chapter's values and claims, and gathers what it finds."""

    def __init__(self, chapter: Chapter, scope: Scope) -> None:
        self.chapter = chapter.listed.name
        self.path = chapter.path
        """The file being read, which may be an included one."""
        self.scope = scope
        released = chapter.released
        extent = "all" if released is None else "some" if released else "none"
        scope.offer("book_title", chapter.book_title)
        scope.offer("book_solutions", extent)
        scope.offer("has_solutions", released is None or self.chapter in released)
        self.substitutions = {"env", *chapter.myst.substitutions} - scope.kept
        self.passage = Passage()
        self.shown: dict[str, str] = {}
        self.problems: list[Problem] = []
        self.false_claims: list[FalseClaim] = []

    def refuse(self, line: int, cause: str) -> None:
        """Note a fault that stops the build."""
        self.problems.append(Problem(self.path, line, cause))

    def lacks(self, label: str, line: int) -> None:
        """Note a label that the catalogue does not translate."""
        if current().needs_entry(label):
            self.refuse(line, current().lack_of(label))

    def fill(self, tokens: list[Token]) -> None:
        """Turn values into text and claims into `verdict` tokens, in place."""
        for line, token in with_lines(tokens, 1):
            for below, cause in slips.in_block(token):
                self.refuse(line + below, cause)
            self.fill_token(token, line)

    def fill_token(self, token: Token, line: int) -> None:
        """Fill one token, without its inline children."""
        content, role = token.content, token.meta.get("name")
        if token.block:
            self.passage = Passage()
        match token.type:
            case "slip":
                self.refuse(line, content)
                token.type, token.content = "text", ""
            case "text" | "text_special":
                token.content = self._typed(content, line)
            case "code_inline" | "softbreak" | "hardbreak":
                self.passage.add(content or " ")
            case "substitution_inline" if not self._is_substitution(content):
                token.type, token.content = "text", self._value(content, line)
            case "substitution_inline":
                self.passage.add("…")
            case "myst_role" if role == "claim":
                token.type, token.meta["holds"] = "verdict", self._holds(content, line)
            case "myst_role" if role == "math":
                token.content = self._formula(content, line)
            case "myst_role" if role in CODE_ROLES:
                self.passage.add(content)
            case "myst_role":
                token.content = self._role(content, line)
            case "html_block" | "html_inline":
                token.content = self.html(content, line)
            case kind if kind.startswith("math_") or kind == "amsmath":
                token.content = self._formula(content, line)
            case "image" | "link_open":
                self._fill_link(token, line)

    def _typed(self, words: str, line: int) -> str:
        try:
            return self.passage.add_typed(words)
        except ValueError as error:
            self.refuse(line, str(error))
            return words

    def _value(self, written: str, line: int) -> str:
        shown = self.show(written, line)
        self.passage.add(shown, None if shown == UNKNOWN else shown)
        return shown

    def _formula(self, source: str, line: int) -> str:
        tex = self.maths(source, line)
        number = final_number(source, tex)
        self.passage.add(f"${tex.strip()}$", number)
        return tex

    def _role(self, content: str, line: int) -> str:
        title, target = TARGET.fullmatch(content).groups()  # type: ignore[union-attr]
        if not target and not slips.MARK.search(title):
            self.passage.add(f"[{title}]")  # its words come later, from its target
            return content
        # To docutils, a null marks the next character as mere text.
        filled = self._outside_myst(title, line, lambda x: x.replace("<", "\0<"), str)
        return filled + self.plain(target, line)

    def _fill_link(self, token: Token, line: int) -> None:
        for name, value in token.attrs.items():
            if name == "title":
                token.attrs[name] = self.plain(str(value), line)
            elif slips.MARK.search(address := unquote(str(value))):
                token.attrs[name] = self.plain(address, line, quote)
        for child in token.children or []:  # alt text, of which only `text` counts
            if child.type == "substitution_inline":
                child.type, child.content = "text", self._value(child.content, line)
                continue
            self.fill_token(child, line)
            if child.type in ("text_special", "code_inline", "math_inline"):
                child.type = "text"

    def plain(self, source: str, line: int, protect: Callable[[str], str] = str) -> str:
        """Text that is no MyST, with each value passed through `protect`."""
        around, self.passage = self.passage, Passage()
        filled = self._outside_myst(source, line, protect, str)
        self.passage = around
        return filled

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
        if unclosed := slips.MARK.search(rest := _without_marks(source)):
            below = rest.count("\n", 0, unclosed.start())
            self.refuse(line + below, slips.UNPARSED[slips.MARK.pattern])
        filled, done, here = "", 0, line
        for found in VALUE_OR_CLAIM.finditer(source):
            filled += self._typed(source[done : found.start()], here)
            done, here = found.end(), line + source.count("\n", 0, found.start())
            if found["value"]:
                filled += protect(self._value(unescape(found["value"]), here))
            elif not self._holds(unescape(found["claim"]), here):
                filled += mark()
        return filled + self._typed(source[done:], here)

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
            if written and not self._is_value_in_maths(
                written, source[: found.start()]
            ):
                continue
            filled += source[done : found.start()]
            done = found.end()
            if written:
                shown = self.show(written, line + source.count("\n", 0, done))
                signed = split_format(written)[1].startswith("+")
                filled += as_maths(shown, filled, source[done:], signed)
        return filled + source[done:]

    def _is_value_in_maths(self, written: str, before: str) -> bool:
        """TeX may double its braces too, as in `x^{{10}}`; a value's are spaced."""
        expression, spec = split_format(written)
        if spec or (written[0].isspace() and written[-1].isspace()):
            return "\\" not in written
        chosen = self.scope.chosen
        known = (
            chosen if before.endswith(("_", "^")) else self.scope.names
        )  # Q_{{best}}
        return any(
            name in chosen
            or (len(name) > 3 and (name in known or get_close_matches(name, chosen)))
            for name in free_names(expression)
        )

    def _is_substitution(self, written: str) -> bool:
        names = self.substitutions & set(re.findall(r"(?<![.\w])\w+", written))
        is_the_chapters = "env" in self.scope.variables.values
        if is_the_chapters and not SPHINX_ENV.search(written):
            names -= {"env"} - self.scope.chosen
        return bool(names)

    def show(self, written: str, line: int) -> str:
        """A value as text; `Verbatim` if it is no number."""
        written = written.strip()
        expression, spec = split_format(written)
        untranslated: set[str] = set()
        try:
            value = _verbatim(self.scope.value(expression))
            with using(replace(current(), missing=untranslated)):
                shown = self.shown[written] = text(value, spec).replace("\n", " ")
        except (
            AbsentError,
            ExpressionError,
            CatalogueError,
            ArithmeticError,
            TypeError,
            ValueError,
        ) as error:
            self.refuse(line, f"{{{{ {written} }}}}: {error}")
            return UNKNOWN
        for label in untranslated:
            self.lacks(label, line)
        return Verbatim(shown) if isinstance(value, str | Label) else "".join(shown)

    def _holds(self, claim: str, line: int) -> bool:
        written, sentence = " ".join(claim.split()), self.passage.claimed()
        try:
            fault = self.scope.fault_in(claim)
        except ExpressionError as error:
            self.refuse(line, f"claim `{written}`: {error}")
            return False
        if fault is not None:
            place = Problem(self.path, line, sentence and f"“{sentence}”")
            self.false_claims.append(FalseClaim(place, self.chapter, written, fault))
        return fault is None


def _without_marks(source: str) -> str:
    return VALUE_OR_CLAIM.sub(lambda found: " " + "\n" * found[0].count("\n"), source)


def _verbatim(value: Any) -> Any:
    # A string is shown as it is; only a label is translated.
    if isinstance(value, list | tuple):
        return [_verbatim(item) for item in value]
    return Verbatim(value) if isinstance(value, str) else value
