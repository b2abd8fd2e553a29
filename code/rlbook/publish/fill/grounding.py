"""A claim about NaN or about nothing says nothing, and so does not hold."""

import ast
import math
from collections.abc import Collection, Iterator, ValuesView
from typing import Any

import numpy as np

from rlbook.publish.fill.expressions import ExpressionError
from rlbook.stats import Estimate


class Groundless(ExpressionError):
    """A claim has met such a value."""


def with_grounding(claim: ast.Expression) -> ast.Expression:
    """The same tree, changed so that each value in it passes through `_grounded`."""
    _Grounding().visit(claim)
    return claim


class _Grounding(ast.NodeTransformer):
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


def grounded(value: Any, written: str, is_counted: bool) -> Any:
    """The value, unless it is empty or holds NaN."""
    if isinstance(value, Iterator):
        value = list(value)
    if is_counted:  # how many there are does not depend on what they are
        return value
    is_collection = isinstance(value, Collection) and not isinstance(value, str)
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
