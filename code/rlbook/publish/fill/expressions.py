"""Work out the expressions in a chapter's prose from its kept values."""

import ast
import builtins
import difflib
import math
import pickle
import textwrap
from collections.abc import Iterator, Mapping, ValuesView
from typing import Any

import numpy as np

from rlbook.stats import Estimate

MOST_SHOWN = 20
BUILTINS = "abs all any float int len list max min range round sorted sum zip"
FUNCTIONS = {name: getattr(builtins, name) for name in BUILTINS.split()}
FUNCTIONS |= {"sqrt": math.sqrt, "log": math.log, "exp": math.exp, "diff": np.diff}
# An array's methods import their helpers through their caller's builtins.
FUNCTIONS["__import__"] = builtins.__import__


class ExpressionError(Exception):
    """An expression in prose has no value."""


class Groundless(ExpressionError):
    """A claim is about NaN or about nothing, and so says nothing."""


class Scope:
    """The values that one chapter kept."""

    def __init__(self, kept: Mapping[str, bytes]) -> None:
        self.values = {name: pickle.loads(data) for name, data in kept.items()}

    def value(self, expression: str) -> Any:
        """The value of a Python expression over the kept names."""
        return self._evaluate(parse_expression(expression))

    def fault_in(self, claim: str) -> str | None:
        """Why a claim does not hold, with the values that it compared; or None."""
        tree = parse_expression(claim)
        operands = self._operands(tree)  # before _Grounding rewrites the tree
        try:
            verdict = self._evaluate(_Grounding().visit(tree))
        except Groundless as error:
            return str(error)
        if not isinstance(verdict, bool | np.bool_):
            raise ExpressionError("a claim must be one condition, true or false")
        if not operands:
            raise ExpressionError("a claim must use a kept value, or it cannot fail")
        if verdict:
            return None
        shown = {}
        for operand in operands:
            try:
                shown[operand] = _brief(self.value(operand))
            except ExpressionError:
                continue  # it uses a comprehension's own variable
        return "; ".join(f"{operand} = {value}" for operand, value in shown.items())

    def _evaluate(self, tree: ast.Expression) -> Any:
        names = {"__builtins__": FUNCTIONS, "_grounded": _grounded, **self.values}
        try:
            with np.errstate(all="raise"):
                return eval(compile(ast.fix_missing_locations(tree), "", "eval"), names)
        except Groundless:
            raise
        except NameError as error:
            near = difflib.get_close_matches(error.name or "", self.values, n=1)
            hint = (
                f"did you mean {near[0]}?" if near else "name it in a cell with keep()"
            )
            raise ExpressionError(f"unknown value {error.name}; {hint}") from None
        except Exception as error:
            raise ExpressionError(f"{type(error).__name__}: {error}") from None

    def _operands(self, node: ast.AST) -> list[str]:
        root = node
        while isinstance(root, ast.Attribute | ast.Subscript):
            root = root.value
        if isinstance(root, ast.Name) and root.id in self.values:
            return [ast.unparse(node)]
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            children[0] = node.func.value
        return [operand for child in children for operand in self._operands(child)]


def free_names(expression: str) -> set[str]:
    """The names in an expression; none if it is no Python."""
    try:
        tree = parse_expression(expression)
    except ExpressionError:
        return set()
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def parse_expression(expression: str) -> ast.Expression:
    """The tree of a value or claim, which may run over several lines."""
    try:
        return ast.parse(f"({expression}\n)", mode="eval")
    except (SyntaxError, ValueError) as error:
        raise ExpressionError(
            f"this is no Python expression: {error.args[0]}"
        ) from None


class _Grounding(ast.NodeTransformer):
    """Passes each value that a claim uses through `_grounded`."""

    def visit(self, node: ast.AST, is_counted: bool = False) -> Any:
        if not isinstance(node, ast.expr) or isinstance(node, ast.Slice | ast.Starred):
            return self.generic_visit(node)
        if isinstance(getattr(node, "ctx", None), ast.Store):
            return node
        written = ast.unparse(node)
        match node:
            case ast.Constant() | ast.List(elts=[]) | ast.Tuple(elts=[]):
                return node
            case ast.Attribute() | ast.Subscript():
                self._visit_part(node)
            case ast.Call(func=ast.Name(id="len"), args=[counted]):
                node.args = [self.visit(counted, is_counted=True)]
            case ast.Call(func=ast.Name(id="sum"), args=[ast.GeneratorExp() as terms]):
                is_count = isinstance(terms.elt, ast.Constant)
                node.args = [self.visit(terms, is_counted=is_count)]
            case ast.Call(func=ast.Attribute(value=owner) as method):
                self.generic_visit(
                    called := ast.Call(ast.Constant(0), node.args, node.keywords)
                )
                node.args, method.value = called.args, self.visit(owner)
            case ast.Compare(comparators=[ast.List(elts=[]) | ast.Tuple(elts=[])]):
                node.left = self.visit(node.left, is_counted=True)
            case _:
                self.generic_visit(node)
        about = [node, ast.Constant(written), ast.Constant(is_counted)]
        return ast.Call(ast.Name("_grounded", ast.Load()), about, [])

    def _visit_part(self, node: ast.Attribute | ast.Subscript) -> None:
        """Of `a[0].low`, only that part counts, and not the rest of `a`."""
        if isinstance(node, ast.Subscript):
            node.slice = self.visit(node.slice)
        if isinstance(node.value, ast.Attribute | ast.Subscript):
            self._visit_part(node.value)
        elif not isinstance(node.value, ast.Name):
            node.value = self.visit(node.value)


def _grounded(value: Any, written: str, is_counted: bool) -> Any:
    if isinstance(value, Iterator):
        value = list(value)
    if is_counted:  # how many there are does not depend on what they are
        return value
    is_collection = hasattr(value, "__len__") and not isinstance(value, str | type)
    size = value.size if isinstance(value, np.ndarray) else is_collection and len(value)
    if is_collection and not size:
        raise Groundless(f"{written} is empty")
    if _holds_nan(value):
        raise Groundless(f"{written} holds NaN")
    return value


def _holds_nan(value: Any) -> bool:
    match value:
        case float() | np.floating():
            return math.isnan(value)
        case np.ndarray():
            return value.dtype.kind == "f" and bool(np.isnan(value).any())
        case Estimate():
            return _holds_nan([value.mean, value.error])
        case dict():
            return _holds_nan(value.values())
        case list() | tuple() | ValuesView():
            return any(map(_holds_nan, value))
    return False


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
    return textwrap.shorten(repr(value), 200)
