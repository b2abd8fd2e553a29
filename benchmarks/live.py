"""Live blocks in Chromium, in units of a bare start of Pyodide with NumPy.

`python -m benchmarks.live [BOOK]` measures a built book, `_build/html` by default.
"""

import gzip
import json
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from playwright.sync_api import Browser, Page

from rlbook.publish.browser import fetch
from rlbook.publish.browser.recipe import recipe_digest
from rlbook.publish.export.chromium import chromium
from tests.book.host import hosting
from tests.publish.courses import ROOT

REPEATS = 3
FIRST_BLOCKS = {
    "bandits": """\
from rlbook import bandits
from rlbook.present import Column, Table
run = bandits.play(bandits.THREE_ARMS, bandits.EpsilonGreedy(0.1), steps=100, seed=1)
Table({"Reward": Column([run.rewards.sum()], ".1f")})""",
    "mdp": """\
from rlbook import mdp
from rlbook.present import Column, Table
Table({"Reward": Column([mdp.policy_value(mdp.round_robin)], ".1f")})""",
}
BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const python = await loadPyodide({ indexURL: "./" });
await python.loadPackage(new URL("WHEEL", location).href);
postMessage(python.runPython("import numpy; numpy.__version__"));"""
BARE = """() => new Promise((resolve, reject) => {
  const start = performance.now(), worker = new Worker("bare.js", {type: "module"});
  worker.onmessage = () => resolve((performance.now() - start) / 1000);
  worker.onerror = (error) => reject(error.message);
})"""
RUN = """async (request) => {
  const start = performance.now(), events = [];
  const outcome = await rlbookPython.run(request, (event) => events.push(event));
  if (outcome !== "done") throw new Error(JSON.stringify([request, events.at(-1)]));
  return (performance.now() - start) / 1000;
}"""


def stock_pyodide() -> Path:
    """A folder with the pinned Pyodide and NumPy as their makers ship them."""
    work = ROOT / "_build" / "bare-python" / recipe_digest()
    folder = work / "node_modules" / "pyodide"
    if not (folder / "bare.js").exists():
        shutil.rmtree(work.parent, ignore_errors=True)
        work.mkdir(parents=True)
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
        node = [n for n in project["build-system"]["requires"] if "nodejs" in n]
        install = [sys.executable, "-m", "pip", "install", "--quiet", *node]
        subprocess.run([*install, "--target", work / "tools"], check=True)
        sys.path.append(str(work / "tools"))
        fetch.npm_packages(work)
        wheel = fetch.numpy_wheel(folder)
        (folder / "index.html").write_text("<title>Bare</title>")
        (folder / "bare.js").write_text(BARE_WORKER.replace("WHEEL", wheel.name))
    return folder


def live_pages(book: Path) -> Iterator[tuple[str, list[dict[str, Any]], Any]]:
    """Of one edition: each page's address, blocks, and list of Python's files."""
    edition = min(path.parent for path in book.glob("*/search.html"))
    for path in sorted(edition.rglob("*.html")):
        page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        if data := page.select_one("#live-data"):
            files = json.loads(page.select_one("#python-files").string)
            blocks = json.loads(data.string)["blocks"]
            yield path.relative_to(book).as_posix(), blocks, files


def requests_of(blocks: list[dict[str, Any]]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each block as shipped, and each stub with its solution's code typed in."""
    solved: dict[str, str] = {}
    for at, block in enumerate(blocks):
        if block["id"]:
            yield block["id"], {"id": block["id"], "edits": dict(solved)}
        if block["kind"] == "stub" and (code := solution_of(block, blocks[at + 1 :])):
            solved[block["id"]] = code
            yield f"{block['id']}+solution", {"id": block["id"], "edits": dict(solved)}


def solution_of(stub: dict[str, Any], later: list[dict[str, Any]]) -> str:
    """Its cells up to the stub's check; later ones may be a study of their own."""
    shown = takewhile(lambda block: block["in_solution"], later)
    cells = [block["source"] for block in shown if block["kind"] != "listing"]
    checks = set(re.findall(r"check\.\w+\(", stub["source"]))
    ends = (n + 1 for n, code in enumerate(cells) if any(c in code for c in checks))
    return "\n".join(cells[: next(ends, None)])


def opened(browser: Browser, address: str) -> Page:
    """A page with a cache of its own, so that nothing is compiled already."""
    page = browser.new_page()
    page.goto(address)
    return page


def timed(browser: Browser, address: str, script: str, request: Any = None) -> float:
    """Seconds, in a new page."""
    with opened(browser, address) as page:
        return float(page.evaluate(script, request))


def measure(book: Path = ROOT / "_build" / "html") -> dict[str, float]:
    """The first results, every block once Python has started, and the download."""
    pages = [*live_pages(book)]
    place, blocks, files = pages[0]
    first = next(block["id"] for block in blocks if block["kind"] in ("cell", "stub"))
    names = [name for pack in [files["worker"], *files["packs"]] for name, _ in pack]
    scripts = [(book / "assets" / "python" / name).read_bytes() for name in names]
    starts: dict[str, list[float]] = {name: [] for name in ["bare", *FIRST_BLOCKS]}
    seconds = {}
    with (
        hosting(stock_pyodide()) as stock,
        hosting(book) as host,
        chromium() as browser,
    ):
        for _ in range(REPEATS):  # they take turns, to share any slow spell
            starts["bare"].append(timed(browser, f"{stock.address}index.html", BARE))
            for name, code in FIRST_BLOCKS.items():
                request = {"id": first, "edits": {first: code}}
                starts[name].append(timed(browser, host.address + place, RUN, request))
        for place, blocks, _ in pages:
            requests = dict(requests_of(blocks))
            with opened(browser, host.address + place) as page:
                any_id = next(iter(requests))
                page.evaluate(RUN, {"id": any_id, "edits": {any_id: ""}})
                for name, request in requests.items():
                    label = f"live:{Path(place).stem}:{name}"
                    seconds[label] = float(page.evaluate(RUN, request))
    bare = min(starts.pop("bare"))
    return {
        "live_bare_start_seconds": bare,
        "live_gzipped_mb": sum(len(gzip.compress(s, 6)) for s in scripts) / 1e6,
        **{f"live_first_{name}": min(each) / bare for name, each in starts.items()},
        "live_slowest_block": max(seconds.values()) / bare,
        **{name: taken / bare for name, taken in seconds.items()},
    }


if __name__ == "__main__":
    for name, value in measure(*(Path(p).resolve() for p in sys.argv[1:])).items():
        print(f"{name:72}{value:8.2f}")
