"""A page's live blocks: their lasting ids, and what keeps one from running there."""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from rlbook.files.problems import Problem
from rlbook.present.language import Language
from rlbook.present.live.blocks import LiveBlock
from rlbook.present.live.names import read_by
from rlbook.present.live.needs import needed_before
from rlbook.publish.fill.comments import translated
from rlbook.publish.fill.handed_on import carried_imports, lost_names
from rlbook.publish.fill.page import Page, result_index
from rlbook.publish.run import literals
from rlbook.publish.run.cache import digest
from rlbook.publish.run.results import VERDICT_MIME, Changed, FigureResult
from rlbook.publish.source.cells import Block, Cell
from rlbook.publish.source.modules import parse

PAGE_SHOWS = {"text/plain", VERDICT_MIME}
Needs = dict[int, list[ast.stmt]]


def blocks_by_line(page: Page, carrying: bool = True) -> dict[int, LiveBlock]:
    """What goes in `Page.live`. Unless `carrying`, no values stand in for a cell."""
    ids = _ids(page)
    blocks: dict[int, LiveBlock] = {}
    in_solution = False
    for block in page.blocks if ids else []:
        if isinstance(block, Cell):
            if made := _of_cell(page, block, ids.get(block.line, ""), carrying):
                blocks[block.line] = replace(made, in_solution=in_solution)
        elif block.directive and block.line in ids:
            names = block.directive.argument.split()
            code = "\n\n\n".join(page.listings.get(name, "") for name in names)
            below = (c for c in page.cells if c.line > block.line and c.line in ids)
            cells = (c for c in below if "stub" not in c.tags)
            blocks[block.line] = LiveBlock(
                ids[block.line],
                "listing",
                code,
                in_solution=in_solution,
                base=digest(code)[:8],
                names=names,
                experiment=next((ids[cell.line] for cell in cells), ""),
            )
        elif block.kind.startswith("solution-"):
            in_solution = block.kind == "solution-start"
    return blocks


def in_language(block: LiveBlock, language: Language) -> LiveBlock:
    """A listing with its comments as the page shows them."""
    if block.kind != "listing":
        return block
    code = translated(block.source + "\n", language.translate_if_known)
    return replace(block, source=code.removesuffix("\n"))


def _of_cell(page: Page, cell: Cell, block_id: str, carrying: bool) -> LiveBlock | None:
    changed = page.changes.get(cell.line, Changed())
    changes = changed.by_statement
    if carrying and "carry" in cell.tags:
        lines = [*literals.IMPORTS.split("\n"), *changed.carried]
        return LiveBlock("", "fixed", "\n".join(lines), [[] for _ in lines])
    if block_id:
        base = digest(cell.source)[:8]
        kind = "stub" if "stub" in cell.tags else "cell"
        return LiveBlock(block_id, kind, cell.source, changes, base=base)  # type: ignore[arg-type]
    if not cell.is_removed:
        return LiveBlock("", "fixed", ast.unparse(parse(cell.source)), changes)
    imports = [x for (at, _), x in carried_imports(page).items() if at == cell.line]
    source = "\n".join(imports)
    return LiveBlock("", "fixed", source, [[] for _ in imports]) if imports else None


def _ids(page: Page) -> dict[int, str]:
    """By line. Labels make them, so that saved work finds its block in a new build."""
    captions = {c.cell.line: label for label, c in reversed(page.captioned.items())}
    ids: dict[int, str] = {}
    counts: Counter[str] = Counter()
    for block, label in _under_labels(page) if any(map(_is_live, page.blocks)) else []:
        if not _is_live(block):
            continue
        if isinstance(block, Block) and block.directive:
            name = (block.directive.argument.split() or [""])[0]
        elif isinstance(block, Cell) and "stub" in block.tags:
            name = label
        else:
            name = captions.get(block.line, f"{label}.cell")
        counts[name] += 1
        ids[block.line] = name if counts[name] == 1 else f"{name}.{counts[name]}"
    return ids


def _under_labels(page: Page) -> Iterator[tuple[Block | Cell, str]]:
    """Each block, with the label of the last heading or exercise above it."""
    targets = dict(page.chapter.targets)
    for block in page.blocks:
        if isinstance(block, Block) and block.directive:
            label = block.directive.options.get("label")
            if label and block.kind.startswith("exercise"):
                targets[block.line] = label
        above = [line for line in targets if line <= block.line]
        yield block, targets[max(above)] if above else "page"


def _is_live(block: Block | Cell) -> bool:
    if isinstance(block, Cell):
        return block.is_live
    options = block.directive.options if block.directive else {}
    return block.kind == "source" and "live" in options


def needs_by_line(blocks: dict[int, LiveBlock]) -> Needs:
    """What runs before each live cell. One that is no plain Python is left out."""
    needs = {}
    for line, block in blocks.items():
        if block.kind in ("cell", "stub"):
            with suppress(SyntaxError):
                before = needed_before([*blocks.values()], block.id, {})
                needs[line] = [statement for _, statement in before]
    return needs


def live_problems(page: Page, needs: Needs) -> Iterator[Problem]:
    """The checks that ended wrongly, and what the page could not run or show."""
    for cell in page.cells:
        causes = [*_check_slips(page, cell)] if not page.foreseen else []
        if refusal := page.changes.get(cell.line, Changed()).refusal:
            causes.append(f"{refusal}; set that in a cell above")
        if cell.is_live:
            causes += _page_slips(page, cell, needs)
        yield from (Problem(page.chapter.path, cell.line, c) for c in causes[:1])


def _check_slips(page: Page, cell: Cell) -> Iterator[str]:
    shown = (output.get("data", {}) for output in page.outputs_of(cell))
    verdicts = [data[VERDICT_MIME] for data in shown if VERDICT_MIME in data]
    failed = [v["words"][page.chapter.edition] for v in verdicts if not v["passed"]]
    if "stub" not in cell.tags:
        hint = "if the student is to finish this cell, tag it stub"
        yield from (f"this cell fails its check ({hint}): {why}" for why in failed)
    elif not verdicts:
        yield "a stub must call a check; without one, tag this cell live"
    elif not failed:
        yield "this stub passes its check already, and leaves the student nothing to do"


def _page_slips(page: Page, cell: Cell, needs: Needs) -> Iterator[str]:
    if cell.line not in needs:
        if parse(cell.source).body:  # any other is reported as it is for every cell
            yield "a live cell is plain Python, with no % or ! command"
        return
    if any("get_ipython" in read_by(statement) for statement in needs[cell.line]):
        yield "this live cell needs a % or ! command above it, which no page can run"
    for line, names in lost_names(page).items():
        if line < cell.line:
            yield (
                f"live cells cannot get {', '.join(names)} from the removed cell at "
                f"line {line}; tag that hide-cell, or set it in a shown cell"
            )
    for output in page.outputs_of(cell) if cell.shows_output else []:
        if (index := result_index(output)) is None:
            can_show = output.get("data", {}).keys() <= PAGE_SHOWS
        else:
            result = page.results[index]
            can_show = not isinstance(result, FigureResult) or result.is_curves
        if not can_show:
            yield (
                "a page has no matplotlib, so a live cell shows only text, a Table or "
                "Curves; show this in a cell of its own"
            )
