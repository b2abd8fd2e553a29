"""A chapter's parts: runs of prose, top-level directives and cells."""

import difflib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rlbook.files.problems import Problem, SourceError
from rlbook.publish.source.tokens import Directive

TAGS = (
    *(f"hide-{part}" for part in ("cell", "input", "output")),
    *(f"remove-{part}" for part in ("cell", "input", "output", "stderr", "stdout")),
    *("scroll-input", "scroll-output", "output_scroll", "full-width", "margin"),
    *("raises-exception", "skip-execution"),
)
LIVE_TAGS = {"live", "stub"}
PAGE_TAGS = (*sorted(LIVE_TAGS), "carry")
NOT_WITH_LIVE = {
    "carry",
    "hide-input",
    "hide-output",
    "remove-cell",
    "remove-input",
    "skip-execution",
}
REMOVING = {
    "remove_code_source": "remove-input",
    "remove_code_outputs": "remove-output",
}


@dataclass(frozen=True)
class Block:
    """Prose, or one top-level directive, from `line` on."""

    line: int
    text: str
    directive: Directive | None = None

    @property
    def kind(self) -> str:
        """The directive's name; empty for prose."""
        return self.directive.name if self.directive else ""


@dataclass(frozen=True)
class Cell:
    """A code cell, whose `source` starts at `line`."""

    line: int
    source: str
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def tags(self) -> list[str]:
        """Its tags, those that a setting implies included."""
        return list(self.metadata.get("tags", []))

    @property
    def is_removed(self) -> bool:
        """Whether readers are not to see its source."""
        return bool({"remove-cell", "remove-input"} & set(self.tags))

    @property
    def is_live(self) -> bool:
        """Whether readers can edit and run it in the page."""
        return bool(LIVE_TAGS & set(self.tags))

    @property
    def shows_output(self) -> bool:
        """Whether readers are to see what it prints and draws."""
        return not {"remove-cell", "remove-output"} & set(self.tags)


def _tags_like(tag: str) -> list[str]:
    """A slip in a short tag has its letters: `line` and `array` may be meant."""
    letters = tag.lower().removesuffix("s")
    short = [
        known
        for known in PAGE_TAGS
        if set(letters) == set(known) and abs(len(letters) - len(known)) < 2
    ]
    return short or difflib.get_close_matches(tag.lower(), TAGS, n=1, cutoff=0.75)


def tidy_metadata(
    metadata: dict[str, Any], defaults: dict[str, Any], path: Path, line: int
) -> dict[str, Any]:
    """A cell's options, with its settings as tags. A slip would show what it hides."""

    def refuse(cause: str) -> SourceError:
        return SourceError(Problem(path, line, cause))

    tags, own = metadata.get("tags", []), metadata.get("mystnb", {})
    if not isinstance(tags, list) or not isinstance(own, dict):
        raise refuse("write tags as a list, [remove-cell], and `mystnb` as a mapping")
    for name in map(str, metadata.keys() - {"tags"}):
        if difflib.get_close_matches(name.lower(), ["tags"], cutoff=0.75):
            raise refuse(
                f"there is no option `{name}`; write `:tags: {metadata[name]}`".replace(
                    "'", ""
                )
            )
        if name.lower() in PAGE_TAGS:
            raise refuse(
                f"a cell has no option `{name}`; write `:tags: [{name.lower()}]`"
            )
    tidy = []
    for tag in map(str, tags):
        near = _tags_like(tag)
        if near and near[0] not in (tag, tag.replace("_", "-")):
            raise refuse(f"there is no tag {tag}; did you mean `:tags: [{near[0]}]`?")
        tidy.append(near[0] if near else tag)
    settings = defaults | own
    tidy += [tag for name, tag in REMOVING.items() if settings.get(name)]
    if settings.get("execution_allow_errors"):
        tidy.append("raises-exception")
    if str(settings.get("output_stderr")).startswith("remove"):
        tidy.append("remove-stderr")
    elif settings.get("output_stderr") == "show":
        tidy.append("show-stderr")
    if LIVE_TAGS & set(tidy) and (clash := sorted(NOT_WITH_LIVE & set(tidy))):
        raise refuse(f"readers see and run a live cell, so it cannot be {clash[0]}")
    if "carry" in tidy and {"remove-cell", "remove-input"} & set(tidy):
        raise refuse("a notebook must run a cell that is tagged carry; use hide-cell")
    tidy += ["remove-output"] * ("stub" in tidy)  # it has only failed its check
    return metadata | {"tags": list(dict.fromkeys(tidy))}
