"""Where the libraries are installed: in a folder named after what made them."""

import hashlib
from pathlib import Path

RECIPE = Path(__file__).parent
PACKAGE_NAME = "rlbook_browser"


def recipe_digest() -> str:
    """It changes with a pin or a step, but not with how an editor saved the file."""
    kinds = (".js", ".json", ".py", ".txt")
    files = [p for p in RECIPE.glob("[!.]*") if p.suffix in kinds]
    texts = sorted(path.read_text("utf-8-sig") for path in files)
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]
