"""Run one test in a process of its own, within limits, and isolated if that can be."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from rlbook.files.installation import PACKAGE, home

TRIAL = Path(__file__).with_name("trial.py")
LONGEST_REPORT = 50_000
SYSTEM = ("/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives")
ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    "TQDM_DISABLE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Ending:
    """How a test ended: `passed`, `failed`, `slow` or `died`."""

    kind: str
    message: str = ""

    @property
    def passed(self) -> bool:
        """Only a test that ran to its end has."""
        return self.kind == "passed"


@dataclass(frozen=True)
class Runner:
    """The limits of each test. `sandbox` is the start of its command."""

    seconds: float
    megabytes: int = 2048
    sandbox: tuple[str, ...] = ()
    course: Path | None = None
    """By default, the one in the installed wheel."""

    def run(self, trial: dict[str, Any]) -> Ending:
        """Run `trial.py`, and end whatever it has started."""
        orders = trial | {
            "course": str(self.course or home()),
            "path": [str(PACKAGE.parent), *map(str, _libraries())],
            "bytes": self.megabytes * 2**20,
        }
        inherited = {"HOME": "/tmp"} if self.sandbox else dict(os.environ)
        command = [*self.sandbox, sys.executable, "-c", TRIAL.read_text("utf-8")]
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            tempfile.TemporaryFile() as report,
            subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=report,
                stderr=subprocess.DEVNULL,
                cwd=folder,
                env=inherited | ENVIRONMENT,
                start_new_session=True,
            ) as process,
        ):
            try:
                process.communicate(json.dumps(orders).encode(), self.seconds)
            except subprocess.TimeoutExpired:
                return Ending("slow")
            finally:
                process.kill()
                with suppress(AttributeError, OSError):  # Windows; or all have ended
                    os.killpg(process.pid, signal.SIGKILL)
            report.seek(0)
            kind, _, message = report.read(LONGEST_REPORT).partition(b"\n")
        if kind not in (b"passed", b"failed"):
            return Ending("died")
        return Ending(kind.decode(), message.decode(errors="replace"))


@cache
def bubblewrap(private: Path) -> tuple[str, ...]:
    """A sandbox with no network, and no files but Python's; empty if there is none."""
    if not (program := shutil.which("bwrap")):
        return ()
    python = [sys.prefix, sys.base_prefix, *_libraries(), PACKAGE, home() / "book"]
    command = [program, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]
    command += ["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
    command += ["--size", str(2**26), "--tmpfs", "/tmp", "--chdir", "/tmp"]
    for place in dict.fromkeys(map(str, [*SYSTEM, *python])):
        command += ["--ro-bind-try", place, place]
        if private.is_relative_to(place):
            command += ["--tmpfs", str(private), "--remount-ro", str(private)]
    command += ["--remount-ro", "/"]
    tried = subprocess.run([*command, sys.executable, "-c", ""], capture_output=True)
    return () if tried.returncode else tuple(command)


def _libraries() -> list[Path]:
    return [path for path in map(Path, sys.path) if path.name.endswith("-packages")]
