"""The names that a chapter's prose can use, and what expressions over them give."""

import ast
import builtins
import difflib
import math
import pickle
import re
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from rlbook.present.words import Verbatim
from rlbook.publish.fill.expressions import (
    ExpressionError,
    free_names,
    parse_expression,
)
from rlbook.publish.fill.grounding import Groundless, grounded, with_grounding
from rlbook.publish.run.records import Absent, AbsentError, AbsentFunction
from rlbook.publish.run.results import Variables
from rlbook.publish.source.bindings import AMBIGUOUS, Bindings
from rlbook.stats import Estimate, estimate

MOST_SHOWN = 20
MINDS_GAPS = re.compile(r"nan|finite|len\(|size")
CANNOT_FAIL = "a claim must use a cell's value, or it cannot fail"
BUILTINS = "abs all any float int len list max min range round sorted sum zip"
FUNCTIONS = {name: getattr(builtins, name) for name in BUILTINS.split()}
FUNCTIONS |= {"sqrt": math.sqrt, "log": math.log, "exp": math.exp, "diff": np.diff}
FUNCTIONS["estimate"] = estimate
# An array's methods import their helpers through their caller's builtins.
FUNCTIONS["__import__"] = builtins.__import__


class Scope:
    """A kept value comes first, then a substitution, and then a variable."""

    def __init__(
        self,
        kept: Mapping[str, bytes],
        variables: Variables,
        substitutions: Mapping[str, Any],
    ) -> None:
        self.kept = set(kept)
        self.chosen = {*kept, *substitutions}
        """The names that were given for prose's sake."""
        self.names = self.chosen | set(variables.values)
        self.variables = variables
        self._stored = {**variables.values, **kept}
        self._loaded = {n: x for n, x in substitutions.items() if n not in kept}

    def offer(self, name: str, value: Any) -> None:
        """Add a name of the build's own, unless the chapter has it."""
        if name not in self.names:
            self.names.add(name)
            self._loaded[name] = value

    def value(self, expression: str) -> Any:
        """The value of a Python expression over these names."""
        tree = parse_expression(expression)
        return self._evaluate(tree, self._named_in(tree))

    def fault_in(self, claim: str) -> str | None:
        """Why a claim does not hold, with the values that it compared; or None."""
        try:
            verdict = self._verdict(claim)
        except Groundless as error:
            return str(error)
        if not isinstance(verdict, bool | np.bool_):
            hint = "; write a decimal with a point" * isinstance(verdict, tuple)
            raise ExpressionError(f"a claim must be one condition, true or false{hint}")
        if not self._named_in(parse_expression(claim)):
            raise ExpressionError(CANNOT_FAIL)
        return None if verdict else "; ".join(dict.fromkeys(self._compared(claim)))

    def unknown(self, name: str) -> ExpressionError:
        """The error for a name that no cell sets."""
        near = difflib.get_close_matches(name, sorted(self.names), n=1)
        hint = f"did you mean {near[0]}?" if near else "no cell of this chapter sets it"
        return ExpressionError(f"unknown value {name}; {hint}")

    def _verdict(self, claim: str) -> Any:
        tree = parse_expression(claim)
        names = self._named_in(tree)
        verdict = self._evaluate(with_grounding(tree), names)
        for _, condition, cells in self._conditions(claim):
            cells._ground(condition)
        return verdict

    def _ground(self, condition: str) -> None:
        """A cell has decided it, and its name must not hide NaN or an empty list."""
        try:
            self._verdict(condition)
        except Groundless:
            raise
        except ExpressionError:
            # It uses more than prose can, such as NumPy, so only its values are tried.
            tree = ast.parse(condition, mode="eval")
            if not MINDS_GAPS.search(condition) and not isinstance(tree.body, ast.Name):
                for operand in set(_operands(tree, self.names)) - {ast.unparse(tree)}:
                    self._ground(operand)

    def _conditions(self, claim: str) -> Iterator[tuple[str, str, "Scope"]]:
        """Each named claim in this one: its name, its code, and that code's scope."""
        conditions, values = self.variables.conditions, self.variables.values
        for name in sorted((free_names(claim) & conditions.keys()) - self.chosen):
            others = {n: code for n, code in conditions.items() if n != name}
            yield name, conditions[name], Scope({}, Variables(values, others), {})

    def _compared(self, claim: str) -> Iterator[str]:
        named = list(self._conditions(claim))
        tree = parse_expression(claim)
        for operand in _operands(tree, set(self._named_in(tree))):
            if operand not in self.variables.conditions.keys() - self.chosen:
                # It may use a comprehension's own variable.
                with suppress(ExpressionError, AbsentError):
                    yield f"{operand} = {_brief(self.value(operand))}"
        for name, condition, cells in named:
            with suppress(ExpressionError):
                yield f"{name}, which is `{condition}`, is {self.value(name)}"
                yield from cells._compared(condition)

    def _named_in(self, tree: ast.AST) -> dict[str, Any]:
        """A call of `max` means prose's, unless the chapter has such a function."""
        calls = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
        called = {getattr(function, "id", "") for function in calls}
        found = {}
        for name in self.names & {getattr(n, "id", "") for n in ast.walk(tree)}:
            if name not in self._loaded:
                self._loaded[name] = pickle.loads(self._stored[name])
            is_data = not isinstance(self._loaded[name], AbsentFunction)
            is_proses = name in FUNCTIONS and name not in self.chosen and is_data
            if not (is_proses and name in called):
                found[name] = self._loaded[name]
        return found

    def _evaluate(self, tree: ast.Expression, values: dict[str, Any]) -> Any:
        # A comprehension may reuse such a name, so it fails only where it is read.
        usable = {n: x for n, x in values.items() if not isinstance(x, Absent)}
        hidden = {n for n, x in values.items() if isinstance(x, AbsentFunction)}
        functions = {n: x for n, x in FUNCTIONS.items() if n not in hidden}
        names = {"__builtins__": functions, "_grounded": grounded, **usable}
        try:
            with np.errstate(all="raise"):
                code = compile(ast.fix_missing_locations(tree), "", "eval")
                value = eval(code, names)
            return value.refuse() if isinstance(value, Absent) else value
        except Groundless:
            raise
        except AbsentError as error:
            raise ExpressionError(str(error)) from None
        except NameError as error:
            if error.name in values:
                raise ExpressionError(values[error.name].reason) from None
            raise self.unknown(error.name or "") from None
        except Exception as error:
            hint = "; use its .mean, .low or .high" * ("'Estimate'" in str(error))
            raise ExpressionError(f"{type(error).__name__}: {error}{hint}") from None


class Foreseen(Scope):
    """Stands in for a run: it knows names, and gives each value as `STAND_IN`."""

    STAND_IN = 70775

    def __init__(self, bindings: Bindings, substitutions: Mapping[str, Any]) -> None:
        kept = dict.fromkeys(bindings.kept, b"")
        super().__init__(
            kept, Variables(dict.fromkeys(bindings.bound, b"")), substitutions
        )
        self.bindings = bindings

    def value(self, expression: str) -> int:
        parse_expression(expression)
        names = free_names(expression) if self.bindings.is_whole else set()
        for name in sorted(names - self.chosen - FUNCTIONS.keys()):
            if name in self.bindings.rebound:
                raise ExpressionError(AMBIGUOUS.format(name))
            if name not in self.names:
                raise self.unknown(name)
        return self.STAND_IN

    def fault_in(self, claim: str) -> None:
        self.value(claim)
        if not free_names(claim):
            raise ExpressionError(CANNOT_FAIL)


def _operands(node: ast.AST, names: set[str]) -> list[str]:
    root = node
    while isinstance(root, ast.Attribute | ast.Subscript):
        root = root.value
    if isinstance(root, ast.Name) and root.id in names:
        return [ast.unparse(node)]
    if isinstance(node, ast.GeneratorExp | ast.ListComp):
        # Of `r.low > 0 for r in results`, each `r.low`, and not all of each `r`.
        each = node.elt
        sides = (
            [each.left, *each.comparators] if isinstance(each, ast.Compare) else [each]
        )
        if any(not isinstance(side, ast.Name | ast.Constant) for side in sides):
            lists = (ast.ListComp(side, node.generators) for side in sides)
            return [
                ast.unparse(x) for x in lists if not isinstance(x.elt, ast.Constant)
            ]
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        children[0] = node.func.value
    return [operand for child in children for operand in _operands(child, names)]


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.8g}"
    if isinstance(value, np.ndarray | np.generic):
        return np.array2string(np.asarray(value), precision=5, threshold=MOST_SHOWN)
    if isinstance(value, Estimate):
        return f"{_brief(value.mean)} ± {_brief(value.margin)}"
    if isinstance(value, list | tuple):
        more = ", …" if len(value) > MOST_SHOWN else ""
        return f"[{', '.join(map(_brief, value[:MOST_SHOWN]))}{more}]"
    if isinstance(value, dict):
        return _brief([Verbatim(f"{k!r}: {_brief(v)}") for k, v in value.items()])
    return value if isinstance(value, Verbatim) else textwrap.shorten(repr(value), 200)
