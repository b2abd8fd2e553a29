"""Solutions, folded boxes and hidden cells, as `<details>` that need no script."""

from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from myst_nb.sphinx_ import HideCodeCellNode
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import OptionSpec
from sphinx_exercise.nodes import solution_node

from rlbook.present.words import _


class fold(nodes.General, nodes.Element):
    """Content that opens under its first child, a summary."""


class summary(nodes.title):
    """The line of a fold that is always in sight."""


def folded(words: str, *body: nodes.Node) -> fold:
    """A fold with a plain summary."""
    return fold("", summary("", words), *body)


def box_title(kind: str) -> str:
    """The title of a box such as `{note}`, which has none of its own."""
    if kind in ("tip", "hint"):
        return _("Hint")
    return _("Note") if kind in ("note", "seealso") else _("Caution")


class Toggle(SphinxDirective):
    """sphinx-togglebutton's directive."""

    optional_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[OptionSpec] = {"show": directives.flag}

    def run(self) -> list[nodes.Node]:
        title = self.parse_inline(self.arguments[0])[0] if self.arguments else []
        words = summary("", "" if title else _("Show"), *title)
        classes = ["toggle-shown"] * ("show" in self.options)
        return [fold("", words, *self.parse_content_to_nodes(), classes=classes)]


class Folds(SphinxPostTransform):
    """Turn what stock Jupyter Book would fold into `fold` nodes."""

    default_priority = 500  # after sphinx-exercise and myst-nb have made them

    def run(self, **kwargs: Any) -> None:
        # Inner ones first; myst-nb leaves the parents of a hidden cell's parts unset.
        for parent in reversed(list(self.document.findall(nodes.Element))):
            for at, node in enumerate(parent.children):
                if isinstance(node, nodes.Element) and (
                    made := self._fold(node, parent)
                ):
                    parent[at] = made

    def _fold(self, node: nodes.Element, parent: nodes.Element) -> fold | None:
        asked = node["classes"] and {"dropdown", "toggle"} & set(node["classes"])
        if isinstance(node, HideCodeCellNode):
            is_code = "above-input" in node["classes"]
            own = parent["cell_metadata"].get("mystnb", {}).get("code_prompt_show", "")
            words = _("Show the code") if is_code else _("Show the output")
            return folded(words if "{type}" in own else own or words, *node.children)
        if isinstance(node, solution_node):
            made = folded(_("Solution"), *node.children[1:])
        elif not asked or isinstance(node, nodes.Inline | nodes.section):
            return None
        elif isinstance(node, nodes.admonition):
            made = fold("", summary("", "", *node[0].children), *node.children[1:])
        elif isinstance(node, nodes.Admonition) and not isinstance(
            node[0], nodes.title
        ):
            made = folded(box_title(node.tagname), *node.children)
            node["classes"].append(node.tagname)
        else:  # it keeps its own title and number
            return folded(_("Show"), node)
        made["ids"], made["classes"] = node["ids"], node["classes"]
        if isinstance(node, solution_node):
            made["exercise"] = node["target_label"]
        elif "hint" in node["classes"]:
            made["exercise"] = _exercise_helped_by(node, parent)
        return made


def _exercise_helped_by(hint: nodes.Element, parent: nodes.Element) -> str:
    """The label of the exercise round it, or before it with no solution between."""
    earlier = reversed(parent.children[: parent.index(hint)])
    for node in [parent.parent, *earlier]:  # an exercise's body is a section in it
        if isinstance(node, fold) and not node["classes"]:
            node = node[-1]  # a folded exercise
        classes = node["classes"] if isinstance(node, nodes.Element) else []
        if "solution" in classes:
            break
        if "exercise" in classes and isinstance(node, nodes.Element):
            return str(node.get("label", ""))
    return ""


def _visit_fold(writer: Any, node: fold) -> None:
    attributes = {"open": ""} if "toggle-shown" in node["classes"] else {}
    if node.get("exercise"):  # by which a PDF moves it to the back
        attributes["data-exercise"] = node["exercise"]
    writer.body.append(writer.starttag(node, "details", **attributes))


def register(app: Sphinx) -> None:
    """Add the nodes, the directive and the transform."""
    app.add_node(fold, html=(_visit_fold, lambda w, _: w.body.append("</details>\n")))
    app.add_node(
        summary,
        html=(
            lambda writer, _: writer.body.append("<summary>"),
            lambda writer, _: writer.body.append("</summary>\n"),
        ),
    )
    app.add_directive("toggle", Toggle)
    app.add_post_transform(Folds)
