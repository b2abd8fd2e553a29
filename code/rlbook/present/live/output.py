"""What a run shows, as plain events, and never more than a page can bear."""

import copy
import io
from collections.abc import Callable
from typing import Any

from rlbook.present.live.missing import NoDrawingError, of_this_run

Event = dict[str, Any]
Emit = Callable[[Event], None]

MOST_CHARACTERS = 50_000
MOST_LINES = 1_000
MOST_PIECES = 2_000
"""Until so many pieces of text are sent, even part of a line is sent at once."""
MOST_RESULTS = 20
MOST_VERDICTS = 50
MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 200, 20, 200
MOST_CURVES, MOST_POINTS = 20, 10_000
LONGEST_MESSAGE = 2_000


class Output:
    """The output of one run. Verdicts are shown however much was printed."""

    def __init__(self, emit: Emit) -> None:
        self.emit = emit
        self.is_muted = False
        self._is_cut = False
        self._characters, self._lines = MOST_CHARACTERS, MOST_LINES
        self._pieces, self._results = MOST_PIECES, MOST_RESULTS
        self._verdicts = MOST_VERDICTS
        self._held, self._stream = "", "stdout"

    def write(self, text: str, stream: str) -> None:
        """A busy worker has no timer, so a line is never held back for later."""
        if self.is_muted or not text:
            return
        kept = text[: self._characters]
        lines = kept.split("\n", self._lines)
        if len(lines) > self._lines:
            kept = kept[: len(kept) - len(lines[-1])]
        self._characters -= len(kept)
        self._lines -= kept.count("\n")
        if stream != self._stream:
            self.flush()
        self._held, self._stream = self._held + kept, stream
        if self._pieces > 0 or "\n" in kept:
            self.flush()
        if len(kept) < len(text):
            self._cut()

    def flush(self) -> None:
        """Send the part of a line that was held back."""
        if self._held:
            text, self._held = self._held, ""
            self._pieces -= 1
            self.emit({"type": "text", "text": text, "stream": self._stream})

    def display(self, *values: object) -> None:
        """Show each value as a notebook would."""
        for value in () if self.is_muted else values:
            self.flush()
            if isinstance(value, of_this_run("checks", "Verdict")):
                self._verdict(value)
            elif isinstance(value, of_this_run("tables", "Table")):
                self._result(self._table, value)
            elif isinstance(value, of_this_run("curves", "Curves")):
                self._result(self._curves, value)
            elif isinstance(value, of_this_run("figures", "Plot")):
                raise NoDrawingError
            else:
                self.write(f"{value!r}\n", "stdout")

    def _cut(self) -> None:
        if not self._is_cut:
            self._is_cut = True
            self.flush()
            self.emit({"type": "notice", "kind": "cut"})

    def _verdict(self, verdict: Any) -> None:
        self._verdicts -= 1
        if self._verdicts < 0:
            return self._cut()
        message = str(verdict)[:LONGEST_MESSAGE]
        passed = bool(verdict.passed)
        return self.emit({"type": "verdict", "passed": passed, "message": message})

    def _result(self, show: Callable[[Any], bool], value: object) -> None:
        """`show` tells whether it showed the whole."""
        self._results -= 1
        if self._results < 0 or not show(value):
            self._cut()

    def _table(self, whole: Any) -> bool:
        table = copy.copy(whole)
        table.columns = {}
        is_whole = len(whole.columns) <= MOST_COLUMNS
        for heading, column in [*whole.columns.items()][:MOST_COLUMNS]:
            table.columns[heading] = copy.copy(column)
            table.columns[heading].values = column.values[:MOST_ROWS]
            is_whole &= len(column.values) <= MOST_ROWS
        full = table.rows()
        rows = [[cell[:LONGEST_CELL] for cell in row] for row in full]
        numeric = [column._is_numeric() for column in table.columns.values()]
        self.emit({"type": "table", "rows": rows, "numeric": numeric})
        return is_whole and rows == full

    def _curves(self, curves: Any) -> bool:
        data = curves.data()
        every = -(-len(data["at"]) // MOST_POINTS) or 1
        lines = [
            {key: line[key] and line[key][::every] for key in ("mean", "low", "high")}
            | {"name": line["name"][:LONGEST_CELL]}
            for line in data["lines"][:MOST_CURVES]
        ]
        axes = {axis: data[axis][:LONGEST_CELL] for axis in "xy"}
        shown = {"type": "curves", "at": data["at"][::every], "lines": lines}
        self.emit(data | axes | shown)
        return every == 1 and len(lines) == len(data["lines"])


class Stream(io.TextIOBase):
    """Stands in for `sys.stdout` or `sys.stderr`."""

    encoding = "utf-8"

    def __init__(self, output: Output, name: str) -> None:
        self._output, self._name = output, name

    def writable(self) -> bool:
        return True

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._output.write(text, self._name)
        return len(text)
