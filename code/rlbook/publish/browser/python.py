"""Pack Pyodide and NumPy for the page, with bytecode for all that a start imports."""

import gzip
import io
import json
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from rlbook.publish.browser.fetch import run_node
from rlbook.publish.browser.recipe import RECIPE

RUNTIME, MODULES = "runtime.tar.gz", "modules.json"
"""What the page loads, and the names of the modules that it can import from that."""
PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
NUMPY_NEEDED = re.compile(
    r"numpy/(?!f2py/|_pyinstaller/|conftest|.*\btests/|_core/(_simd|\w+_tests)\.)"
    r".*\.(py|so)"
)
OLD_ENCODING = re.compile(r"encodings/(?!cp437|cp874|cp125[24])(cp|iso|mac_|koi).*")
"""Those of files that a page will never meet; Turkish and Thai Windows' stay."""


def pack_python(pyodide: Path, numpy: Path, folder: Path) -> None:
    """Fill a new folder from npm's package and NumPy's wheel."""
    compiled = _compiled(pyodide, numpy)
    modules = compiled.pop(MODULES)
    library = _with_bytecode(_files_of(pyodide / "python_stdlib.zip"), compiled)
    library = {n: file for n, file in library.items() if not OLD_ENCODING.fullmatch(n)}
    kept = {
        n: file for n, file in _files_of(numpy).items() if NUMPY_NEEDED.fullmatch(n)
    }
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    files = {name: (pyodide / name).read_bytes() for name in PYODIDE_FILES}
    files["pyodide-lock.json"] = json.dumps(lock).encode()
    files["python_stdlib.zip"] = _uncompressed_zip(library)
    files |= {f"packages/{n}": f for n, f in _with_bytecode(kept, compiled).items()}
    folder.mkdir(parents=True)
    (folder / RUNTIME).write_bytes(packed(files, level=9))
    (folder / MODULES).write_bytes(modules)


def packed(files: Mapping[str, bytes], level: int = 6) -> bytes:
    """A `.tar.gz` that is the same whenever these files are."""
    buffer = io.BytesIO()
    with tarfile.open(
        fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT, encoding="utf-8"
    ) as archive:
        for name, content in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return gzip.compress(buffer.getvalue(), level, mtime=0)


def _compiled(pyodide: Path, numpy: Path) -> dict[str, bytes]:
    """Only the page's own Python can write its bytecode."""
    with tempfile.TemporaryDirectory() as work:
        result = Path(work, "compiled.zip")
        paths = [RECIPE / "bytecode.js", pyodide, numpy, RECIPE / "bytecode.py", result]
        arguments = [str(path.resolve()) for path in paths]
        run_node("Pyodide could not compile its modules", "node", arguments, Path(work))
        return _files_of(result)


def _files_of(archive: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def _with_bytecode(
    files: dict[str, bytes], compiled: dict[str, bytes]
) -> dict[str, bytes]:
    """Bytecode takes its source's place, since the page has no room for both."""
    return dict(
        (f"{name}c", compiled[f"{name}c"]) if f"{name}c" in compiled else (name, file)
        for name, file in files.items()
    )


def _uncompressed_zip(files: dict[str, bytes]) -> bytes:
    """Many files shrink more when they are compressed as one."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files, key=lambda name: (name.endswith(".pyc"), name)):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # the same from Windows
            archive.writestr(entry, files[name])
    return buffer.getvalue()
