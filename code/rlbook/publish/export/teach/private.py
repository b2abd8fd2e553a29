"""The instructor's own seed and material, in a folder that is never published."""

import hashlib
import secrets
from dataclasses import dataclass
from pathlib import Path

from rlbook.files.problems import Problem, SourceError
from rlbook.files.text import files_in, read_text
from rlbook.publish.source.course import Course

FOLDER = "_private"
SEED = "seed.txt"
MATERIAL = Path(__file__).parent / "material"
SHORTEST_SEED = 16
"""Characters. Students could try every shorter one against a quiz they have seen."""


@dataclass(frozen=True)
class Private:
    """What only the instructor has."""

    folder: Path
    secret: str

    @classmethod
    def of(cls, root: Path) -> "Private":
        """A course's; its first use makes the seed."""
        folder = root / FOLDER
        folder.mkdir(exist_ok=True)
        # In the folder itself, so that an older course's `git add .` skips it too.
        for name, text in {".gitignore": "*", SEED: secrets.token_hex(16)}.items():
            if not (folder / name).exists():
                (folder / name).write_text(f"{text}\n", "utf-8")
        secret = " ".join(read_text(folder / SEED).split())
        if len(secret) < SHORTEST_SEED:
            cause = (
                f"a seed needs {SHORTEST_SEED} characters or more, or it can be "
                "guessed; delete this file to get a new one"
            )
            raise SourceError(Problem(folder / SEED, 1, cause))
        return cls(folder, secret)

    def seed_for(self, *purpose: str) -> int:
        """A seed of 128 bits, which tells nothing of the secret or of any other."""
        digest = hashlib.sha256("\0".join([self.secret, *purpose]).encode()).digest()
        return int.from_bytes(digest[:16])

    def files(self, chapter: str, ending: str) -> list[Path]:
        """A chapter's shipped file and then the instructor's, where they exist."""
        names = dict.fromkeys([chapter.replace("-", "_"), chapter])
        places = (MATERIAL, self.folder)
        paths = (place / f"{name}{ending}" for place in places for name in names)
        return [path for path in paths if path.is_file()]

    def unused(self, course: Course) -> list[Path]:
        """The instructor's files whose names fit no chapter, even a dropped one."""
        names = {
            name
            for edition in course.all_editions
            for name in [
                *(chapter.name for chapter in edition.chapters),
                *(chapter.name for chapter in edition.dropped),
            ]
        }
        codes = {edition.code.partition("-")[0] for edition in course.all_editions}
        endings = [".py", "_checks.py", *(f".{code}.md" for code in codes)]
        used = {path for n in names for end in endings for path in self.files(n, end)}
        own = files_in(self.folder, "**/*.py") + files_in(self.folder, "**/*.md")
        return [path for path in own if path not in used]
