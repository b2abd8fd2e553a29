"""Find the earlier statements that a block needs, so that no other is waited for.

It goes by the reader's own code, which may use any name of the chapter so far.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rlbook.present.live import names
from rlbook.present.live.blocks import SHARED, LiveBlock


@dataclass
class _Step:
    block: LiveBlock
    statement: ast.stmt
    changes: set[str]
    error: SyntaxError | None = None
    """That of the reader's version, if this stands in for code that is no Python."""


def needed_before(
    blocks: Sequence[LiveBlock], block_id: str, edits: Mapping[str, str]
) -> list[tuple[LiveBlock, ast.stmt]]:
    """What to run first, in order. A `SyntaxError` has a block's id as its file."""
    at = next(at for at, block in enumerate(blocks) if block.id == block_id)
    own = ast.parse(edits.get(block_id, blocks[at].source), block_id).body
    earlier = list(_steps_before(blocks, at, edits))
    last = [_Step(blocks[at], s, names.bound_by(s)) for s in own]
    steps = [*earlier, *last]
    needed, taken = {SHARED}, []
    for place, read in reversed(list(enumerate(_reads(steps)))):
        step, is_own = steps[place], place >= len(earlier)
        if is_own or step.changes & needed:
            if step.error:
                raise step.error
            gone = names.surely_bound_by(step.statement) - {SHARED}
            needed = (needed - gone) | read
            taken += [] if is_own else [(step.block, step.statement)]
    return taken[::-1]


def _steps_before(
    blocks: Sequence[LiveBlock], at: int, edits: Mapping[str, str]
) -> Iterator[_Step]:
    """For a stub, what earlier stubs define is the student's, not the solutions'."""
    students: set[str] = set()
    imported: set[str] = set()
    for block in blocks[:at]:
        if block.kind == "listing":
            continue
        built = [
            _Step(block, s, {*seen, *names.bound_by(s), *names.altered_by(s)})
            for s, seen in zip(
                ast.parse(block.source).body, block.changes, strict=False
            )
        ]
        imported |= {name for step in built if _imports(step) for name in step.changes}
        is_edited = bool(block.id) and block.id in edits
        for step in _edited(block, built, edits, imported) if is_edited else built:
            if block.kind == "stub" == blocks[at].kind and not _imports(step):
                students |= names.bound_by(step.statement)
            if not (block.in_solution and names.bound_by(step.statement) & students):
                yield step


def _edited(
    block: LiveBlock, built: list[_Step], edits: Mapping[str, str], imported: set[str]
) -> Iterator[_Step]:
    """A new statement may change whatever those that it replaces did."""
    yield from filter(_imports, built)  # later blocks keep these, come what may
    try:
        statements = ast.parse(edits[block.id], block.id).body
    except SyntaxError as error:
        changes = {n for step in built if not _imports(step) for n in step.changes}
        yield _Step(block, ast.Pass(), changes, error)
        return
    known: dict[str, set[str]] = defaultdict(set)
    for step in built:
        known[ast.dump(step.statement)] |= step.changes
    gone = known.keys() - set(map(ast.dump, statements))
    replaced = {name for code in gone for name in known[code]}
    own = {name for statement in statements for name in names.bound_by(statement)}
    for statement in statements:
        changes = names.bound_by(statement)
        if (code := ast.dump(statement)) in known:
            changes = known[code]
        elif not isinstance(statement, (*names.IMPORTS, *names.DEFINITIONS)):
            changes |= names.altered_by(statement)
            changes |= names.altered_by(statement, by_calls=True) - imported
            changes |= (replaced | (own & names.read_by(statement))) - imported
        yield _Step(block, statement, changes)


def _imports(step: _Step) -> bool:
    return isinstance(step.statement, names.IMPORTS)


def _reads(steps: list[_Step]) -> Iterator[set[str]]:
    """What each step reads, with all that the functions in its reach look up."""
    later: dict[str, set[str]] = defaultdict(set)
    for step in steps:
        read = names.read_by(step.statement)
        carried = names.read_later_by(step.statement)
        while more := {n for name in read | carried for n in later[name]} - carried:
            carried |= more
        for name in names.surely_bound_by(step.statement):
            later[name] = set()
        for name in step.changes:
            later[name] |= carried
        yield read | carried
