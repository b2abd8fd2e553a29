"""Each library's notice, at the place that the book's Sources page links to."""

import json
import zipfile
from pathlib import Path

from rlbook.publish.browser.recipe import RECIPE


def write_notices(
    modules: Path, bundled: list[Path], numpy: Path, assets: Path
) -> None:
    """`bundled` has the folders of the packages in the editor's script."""
    pyodide = _about(modules / "pyodide")["version"]
    python = json.loads((modules / "pyodide" / "pyodide-lock.json").read_bytes())
    # npm has no text for these two.
    fonts = (RECIPE / "katex-fonts-notice.txt").read_text("utf-8-sig")
    runtime = (RECIPE / "pyodide-notice.txt").read_text("utf-8-sig")
    notices = {
        "katex/LICENSE.txt": _licence(modules / "katex"),
        "katex/fonts/OFL.txt": fonts,
        "uplot/LICENSE.txt": _licence(modules / "uplot"),
        "live/CodeMirror-LICENSE.txt": "\n\n".join(map(_licence, bundled)),
        "python/Pyodide-LICENSE.txt": runtime.format(
            pyodide=pyodide, python=python["info"]["python"]
        ),
        "python/NumPy-LICENSE.txt": _wheel_licences(numpy),
    }
    for place, text in notices.items():
        # Without the mark, a browser guesses the encoding of a plain text file.
        (assets / place).write_bytes(text.encode("utf-8-sig"))


def write_slide_notices(modules: Path, folder: Path) -> None:
    """reveal.js bundles marked without its notice, for which alone marked is pinned."""
    texts = [_licence(modules / name) for name in ("reveal.js", "marked")]
    (folder / "LICENSE.txt").write_bytes("\n\n".join(texts).encode("utf-8-sig"))


def _about(package: Path) -> dict[str, str]:
    return dict(json.loads((package / "package.json").read_bytes()))


def _licence(package: Path) -> str:
    about, text = _about(package), min(package.glob("LICENSE*")).read_text("utf-8")
    return _headed(f"{about['name']} {about['version']}", text)


def _wheel_licences(wheel: Path) -> str:
    with zipfile.ZipFile(wheel) as archive:
        names = [n for n in archive.namelist() if ".dist-info/licenses/" in n]
        texts = {name: archive.read(name).decode() for name in sorted(names)}
    return "\n\n".join(_headed(name, text) for name, text in texts.items() if text)


def _headed(title: str, text: str) -> str:
    return f"{title}\n{'=' * len(title)}\n\n{text}"
