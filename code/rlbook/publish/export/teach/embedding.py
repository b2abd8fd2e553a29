"""Put the book's fonts inside a file, so that it can be copied anywhere alone."""

import base64
import mimetypes
import re
from pathlib import Path

import fontpkg_sarabun

from rlbook.publish.html.assets import MATPLOTLIB_FONTS, symbol_font
from rlbook.publish.html.libraries import browser_libraries
from rlbook.publish.html.site import THEME
from rlbook.publish.run.cache import Cache

FONT = re.compile(r"url\(fonts/([\w.-]+)\)")


def data_address(name: str, content: bytes) -> str:
    """An address that holds the file itself."""
    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def joined(*paths: Path) -> str:
    """The text of stylesheets or notices."""
    return "\n\n".join(path.read_text("utf-8-sig", "replace") for path in paths)


def with_fonts(styles: str, scratch: Path) -> str:
    """KaTeX's styles and then these, with each font in place of its name."""
    folders = [_katex() / "fonts", fontpkg_sarabun.ROOT / "files"]
    folders += [THEME / "assets" / "fonts"]

    def font(found: re.Match[str]) -> str:
        if (name := found[1]) == "symbols.woff":
            content = symbol_font(Cache(scratch / "fonts"))
        else:
            paths = (folder / name for folder in folders)
            content = next((path.read_bytes() for path in paths if path.exists()), b"")
        return f"url({data_address(name, content)})"

    return FONT.sub(font, f"{joined(_katex() / 'katex.min.css')}\n{styles}")


def font_notices() -> str:
    """The licences that must go with `with_fonts`."""
    return joined(
        _katex() / "LICENSE.txt",
        _katex() / "fonts" / "OFL.txt",
        fontpkg_sarabun.ROOT / "LICENSE",
        MATPLOTLIB_FONTS / "LICENSE_DEJAVU",
    )


def _katex() -> Path:
    return browser_libraries() / "assets" / "katex"
