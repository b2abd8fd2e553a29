"""Bundle CodeMirror as one classic script, since modules do not load from `file://`."""

import json
import shutil
from pathlib import Path

from rlbook.publish.browser.fetch import run_node
from rlbook.publish.browser.recipe import RECIPE

ENTRY = "codemirror.js"


def bundle_editor(modules: Path, script: Path) -> list[Path]:
    """Write the script, and give the folders of the packages that went into it."""
    work = modules.parent
    shutil.copyfile(RECIPE / ENTRY, work / ENTRY)
    arguments = [str(modules / "esbuild" / "bin" / "esbuild"), ENTRY, "--bundle"]
    arguments += ["--format=iife", "--global-name=CodeMirror", "--target=es2020"]
    arguments += ["--minify", "--metafile=bundled.json", f"--outfile={script}"]
    run_node("esbuild could not bundle CodeMirror", "node", arguments, work)
    inputs = json.loads((work / "bundled.json").read_bytes())["inputs"]
    lock = json.loads((work / "package-lock.json").read_bytes())
    return [
        work / place
        for place in lock["packages"]
        if any(name.startswith(f"{place}/") for name in inputs)
    ]
