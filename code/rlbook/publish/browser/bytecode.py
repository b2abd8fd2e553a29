"""Run in Pyodide: compile the modules that a page imports before its first result.

Compiling them in the page would take most of its start.
"""

import importlib
import importlib.util
import json
import marshal
import pkgutil
import sys
import zipfile

# What rlbook, Babel and Gymnasium import, beyond what Pyodide does as it starts.
IMPORTED = """
    numpy.ma numpy.polynomial numpy.random numpy.typing
    csv decimal difflib fractions hashlib html multiprocessing.sharedctypes
    statistics unicodedata xml.etree.ElementTree zoneinfo
"""
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)
"""The header of bytecode that is never compared with a source."""


def main() -> None:
    """Write `/compiled.zip`."""
    sys.path.append("/packages")
    names = {found.name for found in pkgutil.iter_modules()}
    for name in IMPORTED.split():
        importlib.import_module(name)
    with zipfile.ZipFile("/compiled.zip", "w") as archive:
        for spec in [getattr(m, "__spec__", None) for m in [*sys.modules.values()]]:
            if spec and spec.origin and spec.origin.endswith(".py"):
                place = spec.origin.removeprefix("/packages/").rpartition(".zip/")[2]
                if f"{place}c" not in archive.namelist():
                    code = compile(spec.loader.get_data(spec.origin), place, "exec")
                    header = importlib.util.MAGIC_NUMBER + UNCHECKED
                    archive.writestr(f"{place}c", header + marshal.dumps(code))
        modules = sorted({*names, *sys.builtin_module_names})
        archive.writestr("modules.json", json.dumps(modules))


if __name__ == "__main__":
    main()
