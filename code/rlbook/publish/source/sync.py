"""`rlbook sync`: carry cells between editions, and record that they agree."""

import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import combinations, count
from pathlib import Path

from rlbook.files.problems import Problem, SourceError
from rlbook.publish.source.cells import Block
from rlbook.publish.source.chapter import Chapter, read_chapters
from rlbook.publish.source.course import Course, load_course
from rlbook.publish.source.editions.lag import record_prose
from rlbook.publish.source.editions.layout import (
    Layout,
    Outline,
    fingerprint,
    lay_out,
    shared_anchors,
    spots,
)
from rlbook.publish.source.editions.merge import Plan, plan_merge
from rlbook.publish.source.editions.parity import (
    by_name,
    chapter_differences,
    contents_differences,
)
from rlbook.publish.source.editions.record import RECORD, Record, key_of, read_record
from rlbook.publish.source.editions.rewrite import rewritten
from rlbook.publish.source.editions.sections import sections_of

BACKUPS = "_sync-backup"
ALONE = "The course has one edition, so there is nothing to keep in step."


def copy_cells(root: Path, source: str) -> list[str]:
    """Carry one edition's cells to the others: in every file, or else in none."""
    course = load_course(root)
    codes = [edition.code for edition in course.editions]
    if source not in codes:
        cause = f"there is no {source} edition; this course has {', '.join(codes)}"
        raise SourceError(Problem(root / "_toc.yml", 1, cause))
    if len(codes) == 1:
        return [ALONE]
    with _Files() as files:
        run = _Copying(course, files)
        for editions in by_name(_read(course, files)):
            run.chapter({chapter.edition: chapter for chapter in editions}, source)
        return run.finish(source)


def accept(root: Path) -> list[str]:
    """Record that the editions agree, if they differ in nothing but their prose."""
    course = load_course(root)
    if len(course.editions) == 1:
        return [ALONE]
    with _Files() as files:
        record = read_record(root)
        chapters = _read(course, files)
        problems: list[Problem] = []
        for editions in by_name(chapters):
            layouts = [lay_out(chapter) for chapter in editions]
            read = [(layout.chapter, sections_of(layout)) for layout in layouts]
            problems += chapter_differences(read)
            record_prose(read, record)
            for one, other in combinations(layouts, 2):
                key = key_of(one.chapter, other.chapter)
                record.cells[key] = _shared_outline(one, [one, other], [])
        if problems:
            raise SourceError(*problems)
        files.stage_record(root, record)
        files.commit()
    notes = [problem.describe(root) for problem in sorted(contents_differences(course))]
    return [f"The editions are in step, and {RECORD} says so.", *notes]


def _read(course: Course, files: "_Files") -> list[Chapter]:
    entries = [listed for edition in course.editions for listed in edition.chapters]
    files.saved |= {listed.path: listed.path.read_bytes() for listed in entries}
    return read_chapters(course, entries)


def _shared_outline(source: Layout, pair: list[Layout], old: Outline) -> Outline:
    """The source's, without a count of paragraphs that the pair did not share."""
    anchors = shared_anchors([source, *pair])
    outline = source.outline(anchors)
    agreed = set.intersection(*(set(spots(x.outline(anchors), anchors)) for x in pair))
    agreed |= set(spots(old, anchors))
    known = iter([spot in agreed for spot in spots(outline, anchors)])
    return [x if isinstance(x, str) or next(known) else (x[0], None) for x in outline]


class _Copying:
    def __init__(self, course: Course, files: "_Files") -> None:
        self.course, self.files = course, files
        self.record = read_record(course.root)
        self.done: list[str] = []
        self.notes = list(contents_differences(course))
        self.kept: list[Problem] = []
        self.problems: list[Problem] = []
        self.unrecorded: list[Path] = []

    def chapter(self, editions: dict[str, Chapter], source: str) -> None:
        if source not in editions:
            return
        layouts = {code: lay_out(chapter) for code, chapter in editions.items()}
        for code in editions.keys() - {source}:
            try:
                layouts[code] = self._carry(layouts[source], layouts[code])
            except SourceError as error:
                self.problems += error.problems
        for one, other in combinations(editions, 2):
            key = key_of(editions[one], editions[other])
            pair, old = [layouts[one], layouts[other]], self.record.cells.get(key, [])
            self.record.cells[key] = _shared_outline(layouts[source], pair, old)

    def _carry(self, source: Layout, target: Layout) -> Layout:
        path = target.chapter.path
        base = self.record.cells.get(key_of(source.chapter, target.chapter))
        own = target.outline(shared_anchors([source, target]))
        plan = plan_merge(source, target, own if base is None else base)
        self.kept += plan.kept
        if not plan:
            return target
        content = rewritten(self.files.saved[path], source, target, plan)
        result = self._read_back(target, plan, self.files.stage(path, content))
        if base is None and (plan.changed or plan.leaving):
            self.unrecorded.append(path)
        name = path.relative_to(self.course.root).as_posix()
        self.done.append(f"{name}: {_summary(plan)}")
        self.notes += _lone_captions(source, result)
        self.notes += _lone_captions(result, source)
        return result

    def _read_back(self, target: Layout, plan: Plan, staged: Path) -> Layout:
        """The new text, which must hold the planned cells and the old prose."""
        old = target.chapter
        texts = {plan.twins[cell]: cell for cell in plan.changed}
        expected = []
        for piece in [*target.pieces, None]:
            for cell in (c for c, before in plan.arriving.items() if before is piece):
                expected.append(plan.twins.get(cell, cell))
            if piece and piece.cell and piece not in plan.leaving:
                expected.append(piece)
        cells = [c for piece in expected if (c := texts.get(piece, piece).cell)]
        try:
            (new,) = read_chapters(self.course, [replace(old.listed, path=staged)])
        except SourceError as error:
            cause = error.problems[0].cause
        else:
            if list(map(fingerprint, new.cells)) != list(map(fingerprint, cells)):
                cause = (
                    "a file under `:load:`, or `mystnb` in its front matter, differs"
                )
            elif _prose(new) != _prose(old):
                cause = "that would show or hide prose that is tagged remove-cell"
            else:
                return lay_out(replace(new, listed=old.listed))
        cause = f"cannot carry the cells to this file: {cause}; edit it by hand"
        raise SourceError(Problem(old.path, 1, cause))

    def finish(self, source: str) -> list[str]:
        root = self.course.root
        if self.problems or (self.kept and not self.done):
            raise SourceError(*(self.problems or self.kept))
        lines = sorted(self.done) or [f"No cell of {source} needed carrying."]
        if self.unrecorded:
            lines.append(
                "No record said which edition had changed, so the replaced files "
                f"are saved in {self._back_up()}. Delete it if you need none."
            )
        self.files.stage_record(root, self.record)
        self.files.commit()
        return lines + [p.describe(root) for p in sorted({*self.notes, *self.kept})]

    def _back_up(self) -> str:
        root = self.course.root
        name = next(
            x for n in count(1) if not (root / (x := f"{BACKUPS}/{n}")).exists()
        )
        for path in self.unrecorded:
            copy = root / name / path.relative_to(root / "book")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(self.files.saved[path])
        return name


def _prose(chapter: Chapter) -> list[list[str]]:
    shown = [block for block in chapter.blocks if isinstance(block, Block)]
    return [" ".join(b.text for b in row).split() for row in (shown, chapter.removed)]


def _summary(plan: Plan) -> str:
    moved = sum(cell in plan.twins for cell in plan.arriving)
    counts = Counter(
        added=len(plan.arriving) - moved,
        changed=len(plan.changed),
        moved=moved,
        removed=len(plan.leaving) - moved,
    )
    return ", ".join(
        f"{n} cell{'s' * (n > 1)} {deed}" for deed, n in counts.items() if n
    )


def _lone_captions(having: Layout, lacking: Layout) -> Iterator[Problem]:
    for piece in having.pieces:
        if piece.kind == "caption" and piece.anchor not in lacking.anchors:
            cause = (
                f"{lacking.chapter.edition} has no {piece.anchor}; "
                "a caption is prose, so add it there, or remove it here, by hand"
            )
            yield Problem(having.chapter.path, piece.line, cause)


class _Files(ExitStack):
    """New texts wait beside their files, and then replace all of them or none."""

    def __init__(self) -> None:
        super().__init__()
        self.saved: dict[Path, bytes] = {}
        self.staged: dict[Path, Path] = {}

    def stage(self, path: Path, content: bytes) -> Path:
        staged = self.staged[path] = path.with_name(f".sync-{path.name}")
        self.callback(staged.unlink, missing_ok=True)
        staged.write_bytes(content)
        if path.exists():
            shutil.copymode(path, staged)
        return staged

    def stage_record(self, root: Path, record: Record) -> None:
        if record != read_record(root):
            self.stage(root / RECORD, record.text().encode())

    def commit(self) -> None:
        """The record goes last, so that after a kill the next sync does the rest."""
        for path in self.staged.keys() & self.saved.keys():
            if path.read_bytes() != self.saved[path]:
                cause = "this file was saved while sync ran; sync again"
                raise SourceError(Problem(path, 1, cause))
        with ExitStack() as undo:
            for path, staged in self.staged.items():
                staged.replace(path.resolve())
                if path in self.saved:
                    undo.callback(path.write_bytes, self.saved[path])
            undo.pop_all()
