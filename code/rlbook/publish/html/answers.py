"""The `{answer}` directive: a prompt, and a field that `answers.js` judges."""

import json
import math
import re
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator

from rlbook.present.numbers import MINUS, SPEC, exact_places, number
from rlbook.present.words import Verbatim, _
from rlbook.publish.fill.answers import NESTED, Answer, answers_of
from rlbook.publish.fill.expressions import split_format
from rlbook.publish.html.state import JOB

NO_NUMBER = (
    "an {answer} needs a finite number, or a list of them; of an estimate, use .mean"
)


class answer_prompt(nodes.paragraph):
    """To search and notebooks, a paragraph. Only a page gives it its field."""


class TypedAnswer(SphinxDirective):
    """Asks for a value of the chapter."""

    required_arguments = 1
    final_argument_whitespace = True
    has_content = True

    def run(self) -> list[nodes.Node]:
        chapter = JOB.get().pages[self.env.docname].chapter
        own = (answer for answer in answers_of(chapter) if answer.line == self.lineno)
        answer = next(own, None)
        if not answer or Path(self.state.document["source"]) != chapter.path:
            raise self.error(NESTED)
        parsed = self.parse_content_to_nodes()
        if len(parsed) != 1 or not isinstance(parsed[0], nodes.paragraph):
            raise self.error("an {answer} holds one paragraph, which asks for it")
        renderer = self.state.document["nb_renderer"].renderer
        renderer.reading.marks += 1  # the argument is read here, and by no parser
        prose = renderer.filler
        known = len(prose.problems)
        prose.show(answer.written, self.lineno)
        if len(prose.problems) > known:
            return []
        expression, spec = split_format(answer.written)
        if not (values := _numbers(prose.scope.value(expression))):
            raise self.error(NO_NUMBER)
        prompt = answer_prompt("", "", *parsed[0].children)
        prompt["opening"], prompt["closing"] = _form(answer, values, spec)
        self.set_source_info(prompt)
        return [prompt]


def _numbers(value: Any) -> list[float]:
    """All of them, or none if anything else is among them."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    items = value if isinstance(value, list | tuple | range) else [value]
    kinds = int | float | np.integer | np.floating
    are_numbers = all(isinstance(x, kinds) and math.isfinite(x) for x in items)
    return [float(x) for x in items] if are_numbers else []


def expected(value: float, spec: str) -> dict[str, Any]:
    """What `answer-judge.js` compares with. `shown` counts in the last place."""
    asked = SPEC.fullmatch(spec)
    assert asked
    # From the text itself, so that the field and the solution round alike.
    shown = number(value, spec)
    digits = int(re.sub(r"\D", "", shown))
    is_percent = asked["kind"] == "%"
    return {
        "value": value * 100 if is_percent else value,
        "shown": -digits if MINUS in shown else digits,
        "places": int(asked["places"] or exact_places(value)),
        "isRounded": bool(asked["places"]),
        "isPercent": is_percent,
    }


def _form(answer: Answer, values: list[float], spec: str) -> tuple[str, str]:
    """The HTML before and after the prompt."""
    field, blank = escape(f"answer-{answer.id}"), Verbatim("{n}")
    data = {
        "id": answer.id,
        "expected": json.dumps([expected(value, spec) for value in values]),
        "right": _("That is right."),
        "wrong": _("That is not right. Try again."),
        "close": _("You are close. Give {n} decimals.", n=blank),
        "unread": _("Type a number, such as {x} or 1/4.", x=-1.5),
    }
    advice = ""
    if len(values) > 1:
        data["unread"] = advice = _(
            "Type {n} numbers in order, with semicolons (;) between them.",
            n=len(values),
        )
        data["wrong"] = _("Number {n} of your list is not right.", n=blank)
    attributes = "".join(f' data-{name}="{escape(x)}"' for name, x in data.items())
    # A text field, since the number pads of phones lack a minus.
    return (
        f'<form class="answer"{attributes}><p><label for="{field}">',
        f'</label></p><div class="answer-field" hidden><input id="{field}" type="text" '
        'maxlength="500" autocomplete="off" autocapitalize="off" autocorrect="off" '
        f'spellcheck="false" enterkeyhint="done" aria-describedby="{field}-advice">'
        f"<button>{escape(_('Check the answer'))}</button>"
        f'<small id="{field}-advice">{escape(advice)}</small>'
        '<p class="answer-verdict" role="status"></p></div></form>\n',
    )


def _open(writer: HTML5Translator, node: answer_prompt) -> None:
    writer.body += [f'<span id="{escape(name)}"></span>' for name in node["ids"]]
    writer.body.append(node["opening"])


def _close(writer: HTML5Translator, node: answer_prompt) -> None:
    writer.body.append(node["closing"])


def register(app: Sphinx) -> None:
    """Add the directive and its node."""
    app.add_directive("answer", TypedAnswer)
    app.add_node(answer_prompt, html=(_open, _close))
