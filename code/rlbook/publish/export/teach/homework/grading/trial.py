"""The program of one test's process: it reads its orders, and writes how it ended.

The answer and the test each have their own variables, so the student's names cannot
replace the book's. Whatever is printed is thrown away.
"""

import ast
import builtins
import json
import os
import sys
import traceback
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

ANSWER = "<answer>"
LONGEST_MESSAGE = 2_000


class _Handed(BaseException):
    """The answer has called its checks. On the page, nothing after that counts."""


def _main() -> None:
    orders = json.load(sys.stdin)  # it is then empty, so `input` fails at once
    report, nowhere = os.dup(1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    _limit(orders["bytes"])
    slips: list[BaseException] = []
    try:
        _prepare(orders)
        book: dict[str, Any] = {"__name__": "__main__"}
        for statement in orders["before_test"]:
            exec(statement, book)
        kept = [(names, names.copy()) for names in _checks_modules(book)]
        work = _work(orders, slips)
        for names, before in kept:  # the answer may have set `check.RUNS`
            names.update(before)
        exec(orders["test"], book | work)
        ending = "passed"
    except BaseException as error:
        ending = f"failed\n{_described([*slips, error][0])[:LONGEST_MESSAGE]}"
    os.write(report, ending.encode(errors="replace"))
    os._exit(0)  # a thread of the student's may still be running


def _limit(most_bytes: int) -> None:
    with suppress(ImportError):  # Windows
        import resource

        limits = {resource.RLIMIT_AS: most_bytes, resource.RLIMIT_FSIZE: 2**26}
        for kind, most in limits.items():
            with suppress(ValueError, OSError):  # macOS; or it is lower already
                resource.setrlimit(kind, (most, most))


def _prepare(orders: dict[str, Any]) -> None:
    """Find the course, put the page's edited listings in, and speak its language."""
    course = Path(orders["course"])
    edition = course / "book" / orders["language"]
    own = [str((edition / orders["page"]).parent), str(course / "code")]
    sys.path[:] = [orders["path"][0], *sys.path, *orders["path"], *own]
    if orders["listings"]:
        from rlbook.present.live.blocks import LiveBlock
        from rlbook.present.live.listings import Replacing
        from rlbook.present.live.places import Places

        blocks = [LiveBlock(**block) for block, _ in orders["listings"]]
        places = Places({block["id"]: code for block, code in orders["listings"]})
        sys.meta_path.insert(0, Replacing(blocks, places))
        for name in [name for name in sys.modules if name.split(".")[0] == "rlbook"]:
            del sys.modules[name]
    language = import_module("rlbook.present.language")
    language.set_page_language(replace(language.Language.load(edition), missing=set()))
    vars(builtins)["display"] = print


def _checks_modules(book: dict[str, Any]) -> list[dict[str, Any]]:
    """The variables of each of the book's modules that holds a check."""
    check_class = import_module("rlbook.present.checks").Check
    modules = (vars(m) for m in book.values() if isinstance(m, ModuleType))
    return [names for names in modules if check_class in map(type, names.values())]


def _work(orders: dict[str, Any], slips: list[BaseException]) -> dict[str, Any]:
    """Run the answer. Give what it hands to its checks, under the stub's names."""
    waiting = list(orders["checks"])
    handed: dict[str, Any] = {}

    def receive(check: Any, *work: Any) -> None:
        for name, parameters in waiting if is_answer else []:
            if name == getattr(check.function, "__name__", ""):
                handed.update(zip(parameters, work, strict=False))
                waiting.remove([name, parameters])
                break
        if not waiting:
            raise _Handed

    module = sys.modules["__main__"] = ModuleType("__main__")
    check_class = import_module("rlbook.present.checks").Check
    show, check_class.__call__ = check_class.__call__, receive
    try:
        is_answer = False
        for statement in orders["before_answer"]:
            exec(statement, vars(module))
        is_answer = True
        for node in ast.parse(orders["answer"], ANSWER).body:
            try:
                exec(compile(ast.Module([node], []), ANSWER, "exec"), vars(module))
            except Exception as error:  # an unused import may work only in Colab
                slips.append(error)
    except _Handed:
        pass
    except BaseException as error:  # as in a notebook, what it has defined stays
        slips.append(error)
    check_class.__call__ = show
    found = vars(module) | handed
    return {name: found[name] for name in orders["work"] if name in found}


def _described(error: BaseException) -> str:
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == ANSWER]
    place = f"{ANSWER}:{lines[-1]}: " if lines else ""
    return place + "".join(traceback.format_exception_only(error)).strip()


if __name__ == "__main__":
    _main()
