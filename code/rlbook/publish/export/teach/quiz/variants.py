"""A chapter's quiz in one language: the worded variants of each of its families."""

from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches

from markdown_it.token import Token

from rlbook.files.problems import Problem, SourceError
from rlbook.present.language import Language, using
from rlbook.present.numbers import MINUS, number
from rlbook.present.quiz import Question
from rlbook.present.words import _
from rlbook.publish.export.teach.private import Private
from rlbook.publish.export.teach.quiz.families import Loaded, load_families
from rlbook.publish.export.teach.quiz.wording import Wording, read_wordings
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.tokens import with_lines

VARIANTS = 20


@dataclass(frozen=True)
class Variant:
    """One question with its words."""

    question: Question
    asked: list[Token]
    explained: list[Token]

    @property
    def words(self) -> str:
        """What the student reads, without its markup."""
        tokens = (token for _line, token in with_lines(self.asked, 1))
        return " ".join(
            t.content for t in tokens if t.type not in ("inline", "verdict")
        )

    @property
    def answer(self) -> Decimal:
        """Rounded as an explanation rounds it."""
        with using(Language()):
            shown = number(self.question.answer, self.spec, grouped=False)
        return Decimal(shown.replace(MINUS, "-"))

    @property
    def tolerance(self) -> Decimal:
        """The question's, in exact digits."""
        return Decimal(f"{self.question.tolerance:{self.spec}}")

    @property
    def spec(self) -> str:
        """The format of the answer."""
        return f".{self.question.places}f"

    @property
    def instruction(self) -> str:
        """How to write the answer."""
        if self.question.places:
            how = _("Round your answer to {n} decimals.", n=self.question.places)
        else:
            how = _("Give your answer as a whole number.")
        # Moodle may take a mark between thousands for a decimal one.
        is_long = abs(self.answer) >= 1000
        return f"{how} {_('Do not group the digits.')}" if is_long else how


@dataclass(frozen=True)
class Drawn:
    """A family's variants, no two of which read the same."""

    name: str
    title: str
    variants: list[Variant]


def draw_quiz(chapter: Chapter, private: Private) -> tuple[list[Drawn], list[str]]:
    """The chapter's families, and the names of those with no text in its language."""
    name = chapter.listed.name
    families = load_families(private.files(name, ".py"))
    wordings: dict[str, Wording] = {}
    for path in private.files(name, f".{chapter.edition.partition('-')[0]}.md"):
        wordings |= read_wordings(chapter, path)
    for unknown in sorted(wordings.keys() - families.keys()):
        near = get_close_matches(unknown, families, n=1)
        hint = f"did you mean {near[0]}?" if near else "is its @family missing?"
        raise _error(wordings[unknown], f"there is no family {unknown}; {hint}")
    drawn: dict[str, Drawn] = {}
    kept = [family for family in families.values() if family]
    for family in (family for family in kept if family.name in wordings):
        wording = wordings[family.name]
        if (title := wording.title) in drawn:
            cause = f"{drawn[title].name} has this title too, and so its category"
            raise _error(wording, cause)
        seed = private.seed_for("quiz", name, family.name)
        drawn[title] = Drawn(family.name, title, _variants(family, wording, seed))
    return [*drawn.values()], [f.name for f in kept if f.name not in wordings]


def _variants(family: Loaded, wording: Wording, seed: int) -> list[Variant]:
    found: dict[str, Variant] = {}
    for question, again in zip(*(family.questions(seed) for _n in "12"), strict=False):
        if question.answer != again.answer:
            raise family.error("must take all its chance from rng, to fit printed keys")
        values = question.values
        asked = wording.filled(wording.question, values)
        explained = wording.filled(
            wording.explanation, values | {"answer": question.answer}
        )
        variant = Variant(question, asked, explained)
        if found.setdefault(variant.words, variant).answer != variant.answer:
            cause = "this question has two answers; show all that they depend on"
            raise _error(wording, cause)
        if len(found) == VARIANTS:
            return list(found.values())
    raise family.error(
        f"gave only {len(found)} different questions of the {VARIANTS} that are "
        "needed; draw from wider ranges, and show what is drawn"
    )


def _error(wording: Wording, cause: str) -> SourceError:
    return SourceError(Problem(wording.path, wording.line, cause))
