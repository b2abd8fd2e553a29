"""`_sync.toml`: what each pair of editions held when they last agreed."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import read_text
from rlbook.publish.source.chapter import Chapter
from rlbook.publish.source.editions.layout import Outline

RECORD = "_sync.toml"
VERSION = 1
HEADER = "# Written by `rlbook sync`. Keep it in git; see docs/translating.md."
END = "# The end."
CONFLICT = re.compile(r"(?m)^(<{7}|={7}|>{7}|\|{7})")
DIGEST = re.compile(r"[0-9a-f]{12}")

Key = tuple[str, str]
"""A chapter's name, and two editions' codes in order, as in `th tr`."""


def key_of(one: Chapter, other: Chapter) -> Key:
    """Each pair has its own entry, since an edition may be left out for a time."""
    return one.listed.name, " ".join(sorted([one.edition, other.edition]))


@dataclass
class Record:
    """Fingerprints only, and no text."""

    cells: dict[Key, Outline] = field(default_factory=dict)
    prose: dict[Key, dict[str, dict[str, str]]] = field(default_factory=dict)
    """By a section's label, and then by edition."""

    def text(self) -> str:
        """Git joins two edits if a line that neither changed stands between them."""
        parts = [f"{HEADER}\nversion = {VERSION}"]
        for key in sorted({*self.cells, *self.prose}):
            table = ".".join(map(_quoted, key))
            parts += [f"[chapters.{table}]\ncells = [", *self._rows(key), "]"]
            for label, editions in self.prose.get(key, {}).items():
                rows = [f'{code} = "{editions[code]}"' for code in sorted(editions)]
                heading = f"[chapters.{table}.prose.{_quoted(label)}]"
                parts.append("\n".join([heading, *rows]))
        return "\n\n".join([*parts, END + "\n"])

    def _rows(self, key: Key) -> Iterator[str]:
        for item in self.cells[key]:
            row = item if isinstance(item, str) else [x for x in item if x is not None]
            yield f"  {json.dumps(row, ensure_ascii=False)},"


def _quoted(name: str) -> str:
    is_bare = re.fullmatch(r"[A-Za-z0-9_-]+", name)
    return name if is_bare else json.dumps(name, ensure_ascii=False)


def read_record(root: Path) -> Record:
    """The course's record; an empty one if it has none."""
    path = root / RECORD

    def damaged(line: int, cause: object) -> SourceError:
        advice = "restore it from git, or delete it and run `rlbook sync --accept`"
        cause = f"this record is damaged ({cause}); {advice}"
        return SourceError(Problem(path, line, cause))

    if not path.exists():
        return Record()
    text = read_text(path)
    if marker := CONFLICT.search(text):
        cause = (
            "a git merge left a conflict here; keep either side, delete the marks, "
            "and run `rlbook check` and then `rlbook sync --accept`"
        )
        raise SourceError(Problem(path, text.count("\n", 0, marker.start()) + 1, cause))
    # A later version need not be TOML below this line.
    version = re.search(r"(?m)^version *= *(\d+)", text)
    if version and int(version[1]) > VERSION:
        cause = (
            f"this record has version {version[1]}, and this rlbook reads up to "
            f"version {VERSION}; use the newer rlbook that wrote it"
        )
        line = text.count("\n", 0, version.start()) + 1
        raise SourceError(Problem(path, line, cause))
    if not text.rstrip().endswith(END):
        raise damaged(1, "its end is missing")
    try:
        return _record(tomllib.loads(text))
    except ValueError as error:
        found = re.search(r" \(at line (\d+).*", str(error))
        cause = str(error).removesuffix(found[0] if found else "")
        raise damaged(int(found[1]) if found else 1, cause) from None


def _record(data: dict[str, Any]) -> Record:
    if data.get("version") != VERSION:
        raise ValueError("it has no version")
    if unknown := data.keys() - {"version", "chapters"}:
        raise ValueError(f"{min(unknown)} has no place in it")
    record = Record()
    for name, pairs in _table(data.get("chapters", {}), "chapters").items():
        for pair, entry in _table(pairs, name).items():
            entry = {"prose": {}} | _table(entry, name)
            if entry.keys() != {"cells", "prose"} or type(entry["cells"]) is not list:
                raise ValueError(f"the entry of {name} is malformed")
            record.cells[name, pair] = [_item(row, name) for row in entry["cells"]]
            for label, editions in _table(entry["prose"], name).items():
                if sorted(_table(editions, label)) != pair.split() or not all(
                    DIGEST.fullmatch(str(each)) for each in editions.values()
                ):
                    raise ValueError(f"the entry of {label} is malformed")
            if entry["prose"]:
                record.prose[name, pair] = entry["prose"]
    return record


def _table(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"the entry of {name} is malformed")
    return value


def _item(row: object, name: str) -> str | tuple[str, int | None]:
    match row:
        case str():
            return row
        case [str(code)] if DIGEST.fullmatch(code):
            return code, None
        case [str(code), int(below)] if DIGEST.fullmatch(code):
            return code, below
    raise ValueError(f"{row} is no cell of {name}")
