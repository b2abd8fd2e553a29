"""The record of a build."""

from rlbook.files import installation
from rlbook.present import Table, Verbatim


def code_version() -> str:
    """The version with which the names of the book's wheels start."""
    return installation.versions()["rlbook"]


def versions() -> Table:
    """What computed the numbers and drew the figures."""
    found = installation.versions()
    return Table(
        {"Software": map(Verbatim, found), "Version": map(Verbatim, found.values())}
    )
