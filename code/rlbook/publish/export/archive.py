"""Pack a wheel. Hatchling would compress the browser libraries anew in every build."""

import hashlib
import tempfile
from base64 import urlsafe_b64encode
from csv import writer
from io import StringIO
from pathlib import Path
from stat import S_IFREG
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from hatchling.builders.wheel import WheelBuilder

Files = dict[str, bytes]
"""Contents, by their places with forward slashes."""


def wheel_metadata(about: dict[str, Any], course: Files) -> Files:
    """The `.dist-info` folder for a `[project]` table, which may name the files."""
    hatch = {"build": {"targets": {"wheel": {"bypass-selection": True}}}}
    with tempfile.TemporaryDirectory() as stage:
        for place, content in course.items():
            if "/" not in place or place == about.get("readme"):
                Path(stage, place).parent.mkdir(parents=True, exist_ok=True)
                Path(stage, place).write_bytes(content)
        builder = WheelBuilder(
            stage, config={"project": about, "tool": {"hatch": hatch}}
        )
        (empty,) = builder.build(directory=stage, versions=["standard"])
        with ZipFile(empty) as packed:
            return {name: packed.read(name) for name in packed.namelist()}


def pack_wheel(path: Path, files: Files, uncompressed: Files, metadata: Files) -> None:
    """Write the wheel, whose bytes depend on nothing but these."""
    (record,) = (place for place in metadata if place.endswith(".dist-info/RECORD"))
    contents = dict(sorted((files | uncompressed).items())) | metadata
    del contents[record]
    rows = [
        (place, _hash(content), len(content)) for place, content in contents.items()
    ]
    writer(listed := StringIO(), lineterminator="\n").writerows(
        [*rows, (record, "", "")]
    )
    contents[record] = listed.getvalue().encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(path, "w") as packed:
        for place, content in contents.items():
            entry = ZipInfo(place, date_time=(2020, 2, 2, 0, 0, 0))
            entry.external_attr = (S_IFREG | 0o644) << 16
            entry.compress_type = ZIP_STORED if place in uncompressed else ZIP_DEFLATED
            packed.writestr(entry, content)


def _hash(content: bytes) -> str:
    digest = urlsafe_b64encode(hashlib.sha256(content).digest())
    return f"sha256={digest.rstrip(b'=').decode()}"
