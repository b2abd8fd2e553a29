"""Run one chapter's cells in a fresh kernel."""

import asyncio
import logging
import os
import pickle
import re
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from sphinx.util.console import strip_escape_sequences

from rlbook.files.installation import PACKAGE
from rlbook.files.problems import Problem, SourceError
from rlbook.publish.run.results import RESULT_MIME, Output, Report
from rlbook.publish.source.cells import Cell
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.course import Course

HAS_IPC = os.name == "posix"
# PYTHONPATH cannot hold a folder whose name has a colon or, on Windows, a semicolon.
FIND_PACKAGE = f"__import__('sys').path.insert(0, {str(PACKAGE.parent)!r})"
KERNEL = "__import__('importlib').import_module('rlbook.publish.run.kernel')"
RECORDER = "get_ipython().rlbook_recorder"  # where %reset does not reach
MOST_TEXT = 100_000
MOST_PIECES = 10_000
LONGEST_MESSAGE = 2_000
MOST_OUTPUT = 25_000_000
KERNEL_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MATPLOTLIBRC": os.devnull,  # the user's own style stays out of the book
    "TQDM_DISABLE": "1",
    # Chapters run side by side, and sums must not depend on the number of cores.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
}
# Failures reach the author as problems, so nbclient's own log would repeat them.
SILENT = logging.Logger("rlbook.kernel", logging.CRITICAL + 1)
# Nor should asyncio report the tasks that nbclient drops when a cell times out.
logging.getLogger("asyncio").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class Script:
    """The cells of a chapter that are to run, under the name that caches them."""

    chapter: Chapter
    cells: tuple[Cell, ...]
    name: str


class Runner(NotebookClient):
    """Runs a script once for several editions that have the same cells."""

    def __init__(self, course: Course, scripts: list[Script]) -> None:
        # No kernel folders: always this Python, whatever kernels the user has.
        specs = KernelSpecManager(kernel_dirs=[])
        self.manager = AsyncKernelManager(kernel_spec_manager=specs, log=SILENT)
        own = scripts[0].chapter.front_matter.get("mystnb") or {}
        super().__init__(
            nbformat.v4.new_notebook(),
            self.manager,
            timeout=own.get("execution_timeout", course.cell_seconds),
            shutdown_kernel="immediate",
            coalesce_streams=True,
            record_timing=False,
            on_cell_execute=self._note_cell,
            extra_arguments=["--InteractiveShell.xmode=Plain"],
            log=SILENT,
        )
        self.root = course.root
        self.scripts = scripts
        self.reached = self.text_size = self.size = 0
        self.refusal = ""

    def run(self, known: set[Path]) -> tuple[list[list[Output]], Report]:
        """Each cell's outputs, and the kernel's report; `known` files are no breach."""
        script = self.scripts[0]
        folders = [each.chapter.listed.folder for each in self.scripts]
        is_live = any(cell.is_live for cell in script.cells)
        sources = [None if cell.is_removed else cell.source for cell in script.cells]
        tags = [cell.tags for cell in script.cells if is_live]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            orders = Path(scratch, "orders")
            orders.write_bytes(pickle.dumps((self.root, folders, known, sources, tags)))
            start = f"{RECORDER} = {KERNEL}.Recorder(get_ipython(), {str(orders)!r})"
            first = Cell(1, f"{FIND_PACKAGE}; {start}")
            cells = [first, *script.cells, Cell(1, f"{RECORDER}.report()")]
            self.nb.cells = [nbformat.v4.new_code_cell(cell.source) for cell in cells]
            for cell, made in zip(cells, self.nb.cells, strict=True):
                made.metadata.tags = cell.tags
            self._execute(scratch)
            outputs = []
            for index, made in enumerate(self.nb.cells):
                self.reached = index
                outputs.append([o for o in made.outputs if self._shows(o, made)])
            return outputs[1:-1], pickle.loads(orders.read_bytes())

    def stop(self) -> None:
        """End the kernel now, from any thread."""
        with suppress(AttributeError):  # it has not started, or has ended
            self.manager.provisioner.process.kill()  # type: ignore[union-attr]

    def output(self, outs: list[Any], msg: dict[str, Any], *args: Any) -> Any:
        """Take one output, unless the cell has passed a limit."""
        if not outs or self.clear_before_next_output:
            self.text_size = self.size = 0
        data = msg["content"].get("data", {})
        text = len(msg["content"].get("text", data.get("text/plain", "")))
        self.text_size += text
        self.size += text + len(str(data)) + data.get(RESULT_MIME, {}).get("size", 0)
        if (
            self.text_size > MOST_TEXT
            or len(outs) > MOST_PIECES
            or self.size > MOST_OUTPUT
        ):
            self.refusal = (
                f"this cell's output is past the limit of {MOST_TEXT:,} characters, "
                f"of {MOST_PIECES:,} pieces, or "
                f"of {MOST_OUTPUT // 10**6} MB with its images; show less of it"
            )
            self.stop()
            return None
        return super().output(outs, msg, *args)

    def _note_cell(self, cell_index: int, **_: Any) -> None:
        self.reached = self.reached if self.refusal else cell_index

    def _execute(self, scratch: str) -> None:
        if HAS_IPC:
            # Kernels that start together can pick the same TCP port.
            self.manager.transport, self.manager.ip = "ipc", f"{scratch}/kernel"
        else:
            self.manager.transport_encryption = "auto"
        # For the programs that a cell starts.
        code = "" if os.pathsep in str(PACKAGE) else str(PACKAGE.parent)
        # An empty IPYTHONDIR keeps the user's start-up files out of the book.
        paths = {"PYTHONPATH": code, "IPYTHONDIR": scratch}
        environment = os.environ | KERNEL_ENVIRONMENT | paths
        folder = self.scripts[0].chapter.path.parent
        try:
            # nbclient's plain `execute` would leave its event loop open.
            asyncio.run(
                self.async_execute(
                    cwd=str(folder), env=environment, cleanup_kc=True, stdout=DEVNULL
                )
            )
        except CellExecutionError:
            pass  # the error is among the outputs
        except CellTimeoutError:
            self.refusal = self.refusal or (
                f"this cell did not end within {self.timeout} seconds, "
                "the limit that execute.timeout sets in _config.yml"
            )
        except DeadKernelError:
            self.refusal = self.refusal or "Python died while it ran this cell"
        if self.refusal:
            raise self._error(self.refusal)

    def _shows(
        self, output: nbformat.NotebookNode, cell: nbformat.NotebookNode
    ) -> bool:
        """Whether the output is to be shown; a fault stops the build."""
        tags = cell.metadata.tags
        if output.output_type == "error":
            if "raises-exception" not in tags:
                raise self._exception(output)
            output.traceback = [f"{output.ename}: {output.evalue[:MOST_TEXT]}"]
        if "application/vnd.jupyter.widget-view+json" in output.get("data", {}):
            raise self._error("a widget needs a running kernel; show a figure instead")
        if output.get("name") != "stderr":
            return output.get("name") != "stdout" or "remove-stdout" not in tags
        if not {"remove-stderr", "show-stderr"} & set(tags):
            warning = strip_escape_sequences(output.text).strip()
            raise self._error(
                "this cell gave a warning; mend its cause, or allow it with "
                f"`:tags: [remove-stderr]` or `[show-stderr]`:\n{warning}"
            )
        return "remove-stderr" not in tags

    def _exception(self, output: nbformat.NotebookNode) -> SourceError:
        trace = strip_escape_sequences("\n".join(output.traceback))
        trace = trace.split("Traceback (most recent call last)")[-1]
        # A syntax error in a cell names the kernel's scratch file.
        message = re.sub(r" \(\d+\.py, line \d+\)$", "", output.evalue)
        cause = f"{output.ename}: {message}"
        frames = re.findall(
            r"File \"?.*?(rlbook[/\\][\w/\\]+\.py)(?::|\", line )(\d+)", trace
        )
        frames = [
            f for f in frames if not re.search(r"(checks|language|words)\.py", f[0])
        ]
        if frames:
            cause += f" (at code/{frames[-1][0]}:{frames[-1][1]})"
        if output.ename in ("SyntaxError", "TypeError"):
            cause += decimal_hint(trace)
        in_cell = re.search(r"Cell In\[(\d+)\], line (\d+)", trace)
        return self._error(cause, int(in_cell[2]) - 1 if in_cell else 0)

    def _error(self, cause: str, offset: int = 0) -> SourceError:
        # A missing translation is the fault of one edition only.
        named = [s for s in self.scripts if f"book/{s.chapter.edition}/" in cause]
        script = (named or self.scripts)[0]
        lines = [1, *(cell.line + offset for cell in script.cells), 1]
        return SourceError(
            Problem(script.chapter.path, lines[self.reached], cause[:LONGEST_MESSAGE])
        )


def decimal_hint(code: str) -> str:
    """What to add to an error in code that may hold a decimal comma."""
    hint = "; if you meant a decimal, write it with a point, as in 0.1"
    return hint if re.search(r"[=(] ?\d+,\d", code) else ""
