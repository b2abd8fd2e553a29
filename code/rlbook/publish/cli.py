"""The `rlbook` command. Each command imports what it needs, so help is instant."""

import os
import subprocess
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from rlbook.publish import collect_garbage_seldom, describe_slip, leave_garbage
from rlbook.publish.terminal import describe_os_error, print_anything

PACKAGE = Path(__file__).resolve().parents[1]
# PYTHONPATH cannot hold a folder whose name has a colon or, on Windows, a semicolon.
RESTART = (
    "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); "
    "runpy.run_module('rlbook', run_name='__main__')"
)

course_folder = click.argument(
    "folder",
    default=".",
    metavar="[DIR]",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
)
language_option = click.option(
    "-l",
    "--language",
    "languages",
    multiple=True,
    metavar="CODE",
    help="Only this edition, such as tr. May be repeated.",
)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rlbook")
def main() -> None:
    """Copy, edit, check and build the course on exploration and exploitation."""
    collect_garbage_seldom()
    print_anything()


@main.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Write an editable copy of the course into a new or empty folder."""
    from rlbook.publish.export.new import new_course

    with _plain_errors(folder):
        new_course(folder)
    click.echo(f'The course is in {folder}. Build it with: rlbook build "{folder}"')


@main.command()
@course_folder
@language_option
@click.option("--draft", is_flag=True, help="Mark false claims; write to _build/draft.")
@click.option("--no-solutions", is_flag=True, help="Leave out every solution.")
@click.option("--pdf", is_flag=True, help="Add a PDF of each edition (needs Chromium).")
@click.option(
    "--build-folder",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="Where the book and its cache go, in place of DIR/_build.",
)
def build(
    folder: Path,
    languages: tuple[str, ...],
    draft: bool,
    no_solutions: bool,
    pdf: bool,
    build_folder: Path | None,
) -> None:
    """Build the book into DIR/_build/html. This runs the chapters' code."""
    _restart_for(folder)
    from rlbook.publish.output import holds_solutions

    build_folder = build_folder or folder / "_build"
    last = build_folder / ("draft" if draft else "html")

    def closing(released: frozenset[str] | None) -> str:
        words = "The build failed, and the last good book is untouched."
        if released is not None and holds_solutions(last, beyond=released):
            words += " That book still holds solutions that you may not have released."
        return words

    with _plain_errors(folder, closing(frozenset())):  # the setting is not yet known
        leave_garbage()
        from rlbook.publish import build as builder
        from rlbook.publish.source.course import load_course

        released = frozenset() if no_solutions else load_course(folder).released
    with _plain_errors(folder, closing(released)):
        options = builder.Options(languages, draft, not no_solutions, pdf)
        book = builder.build(folder, options, click.echo, build_folder)
    click.echo(f"The book is at {book / 'index.html'}")
    for path in sorted(book.glob("*/downloads/*.pdf")):
        click.echo(f"A PDF is at {path}")


@main.command()
@course_folder
@language_option
def teach(folder: Path, languages: tuple[str, ...]) -> None:
    """Write slides, homework and quizzes into DIR/_build/teach. Keep them private."""
    _restart_for(folder)
    with _plain_errors(folder, "That failed, and the last good kit is untouched."):
        leave_garbage()
        from rlbook.publish.export.teach.kit import teach as write_kit

        kit = write_kit(folder, languages, click.echo, folder / "_build")
    click.echo(f"The kit is in {kit}. It holds answers, so do not publish it.")


@main.command()
@course_folder
@language_option
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
def preview(folder: Path, languages: tuple[str, ...], port: int) -> None:
    """Serve a draft on this computer only, and refresh it on every save."""
    _restart_for(folder)
    with _plain_errors(folder):
        from rlbook.publish.preview.server import serve

        serve(folder, languages, port, click.echo)


@main.command()
@course_folder
def check(folder: Path) -> None:
    """Without building, find where editions differ, typed results and other slips."""
    _restart_for(folder)
    with _plain_errors(folder):
        from rlbook.publish.check import check_course

        reminders = check_course(folder)
    verdict = "The editions match, and no result is typed."
    click.echo(
        "\n".join([*reminders, "Nothing else was found." if reminders else verdict])
    )


@main.command()
@course_folder
@click.option("--from", "source", metavar="CODE", help="Copy this edition's cells.")
@click.option("--accept", is_flag=True, help="Record that the prose is in step again.")
def sync(folder: Path, source: str | None, accept: bool) -> None:
    """Carry one edition's cells to the others, or record that their prose agrees."""
    if bool(source) == accept:
        raise click.UsageError("give either --from CODE, such as tr, or --accept")
    _restart_for(folder)
    with _plain_errors(folder, "No file was changed."):
        from rlbook.publish.source import sync as editions

        done = (
            editions.copy_cells(folder, source) if source else editions.accept(folder)
        )
    click.echo("\n".join(done))


def _restart_for(folder: Path) -> None:
    """Start again, if need be, with the course's own `code/` and with UTF-8 names."""
    own = folder / "code" / "rlbook"
    package = own.resolve() if own.is_dir() else PACKAGE
    if package == PACKAGE and sys.getfilesystemencoding() == "utf-8":
        return
    if not (package / "__init__.py").is_file():
        # Python would import the installed package again, and restart for ever.
        raise click.ClickException(f"{own / '__init__.py'} is missing; put it back")
    code = str(own.parent if own.is_dir() else PACKAGE.parent)
    # -P keeps the working folder off the import path.
    command = [sys.executable, "-P", "-c", RESTART, code, *sys.argv[1:]]
    environment = dict(os.environ)
    if sys.getfilesystemencoding() != "utf-8":
        environment["PYTHONUTF8"] = "1"  # as the kernels have it
    if os.name == "posix":
        os.execve(sys.executable, command, environment)
    # Windows cannot replace a process: its exec would return to the prompt at once.
    sys.exit(subprocess.call(command, env=environment))


@contextmanager
def _plain_errors(root: Path, closing: str = "") -> Iterator[None]:
    try:
        from rlbook.files.problems import SourceError

        try:
            yield
        except SourceError as error:
            lines = [problem.describe(root) for problem in error.problems]
        else:
            return
    except OSError as error:
        lines = [describe_os_error(error)]
    except Exception as error:
        # The course's own code is this command too, and may hold a slip.
        frames = traceback.extract_tb(error.__traceback__)
        ours = [f for f in frames if Path(f.filename).is_relative_to(PACKAGE)]
        if os.environ.get("RLBOOK_TRACEBACK"):
            raise
        lines = [describe_slip(error, ours[-1])]
    click.echo("\n".join([*lines, closing]).rstrip(), err=True)
    sys.exit(1)
