"""Tell which figure or table each `{caption}` belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rlbook.publish.source.cells import Block, Cell

LABEL = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")


@dataclass(frozen=True)
class Captioned:
    """A figure or table that has left its cell for its `{caption}`."""

    index: int
    cell: Cell


def match_captions(
    blocks: Sequence[Block | Cell], shown: dict[int, list[int]]
) -> tuple[dict[str, Captioned], list[tuple[int, str]]]:
    """Each label's result, and the slips; `shown` has the results by cells' lines.

    They pair in order if every result has a caption. If not, a caption takes the
    first free result of the nearest cell above it that shows any.
    """
    captions = sum(isinstance(b, Block) and b.kind == "caption" for b in blocks)
    in_order = captions == sum(map(len, shown.values()))
    captioned: dict[str, Captioned] = {}
    waiting: list[Captioned] = []
    slips = []
    for block in blocks:
        if isinstance(block, Cell):
            new = [Captioned(index, block) for index in shown.get(block.line, [])]
            waiting = [*waiting, *new] if in_order else new or waiting
        elif block.directive and block.kind == "caption":
            label = block.directive.argument
            if not LABEL.fullmatch(label) or label in captioned:
                cause = (
                    "a caption needs a label of its own, of a–z, 0–9 and -: fig-lock-in"
                )
                slips.append((block.line, cause))
            elif not waiting:
                slips.append(
                    (block.line, "no cell above this caption shows a figure or table")
                )
            else:
                captioned[label] = waiting.pop(0)
    return captioned, slips
