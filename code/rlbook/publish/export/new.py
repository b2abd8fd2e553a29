"""`rlbook new`: an instructor's own copy of the course."""

import shutil
from contextlib import suppress
from pathlib import Path

from rlbook.files.installation import PACKAGE, PACKED_COURSE, STAMP, home, package_files
from rlbook.files.problems import SourceError
from rlbook.files.text import files_in
from rlbook.publish.export.shipping import content_of, shipped
from rlbook.publish.source.sync import accept

STARTER = Path(__file__).parent / "starter"
STARTER_FILES = {"gitignore": ".gitignore", "pages.yml": ".github/workflows/pages.yml"}


def new_course(target: Path) -> None:
    """Write an editable copy of the course into a new or empty folder."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise FileExistsError(f"{target} already holds something; choose a new folder")
    tops = {place.partition("/")[0] for place in shipped()} - {"code"}
    patterns = (
        ["**/*"] if home() == PACKED_COURSE else [*tops, *(f"{t}/**/*" for t in tops)]
    )
    files = {p.relative_to(home()): p for x in patterns for p in files_in(home(), x)}
    files |= {"code" / p.relative_to(PACKAGE.parent): p for p in package_files()}
    files.pop(Path(STAMP), None)
    for place, source in files.items():
        (target / place).parent.mkdir(parents=True, exist_ok=True)
        (target / place).write_bytes(content_of(source))
    for name, copy in STARTER_FILES.items():
        (target / copy).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(STARTER / name, target / copy)
    # Made afresh, since a wheel's chapters lack parts of their removed cells.
    with suppress(SourceError):  # editions that differ start without a record
        accept(target.resolve())
