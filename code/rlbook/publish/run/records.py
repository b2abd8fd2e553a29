"""What stands in, in prose, for a chapter's objects and for what it cannot use."""

from types import SimpleNamespace
from typing import Any, NoReturn

USES = (
    "abs add array bool call contains eq float ge getitem gt index int iter le len lt "
    "mul ne neg pow radd rmul round rsub rtruediv sub truediv"
)


class Record(SimpleNamespace):
    """An object's fields and properties, without its methods."""

    def __len__(self) -> int:
        if "_length" not in vars(self):
            raise TypeError("this object has no length")
        return int(self._length)

    def __bool__(self) -> bool:
        return "_length" not in vars(self) or bool(len(self))


class NamedItems(tuple[Any, ...]):
    """A named tuple, whose class the build does not have."""


class AbsentError(Exception):
    """Prose has used a value that it cannot have."""


class Absent:
    """A value that prose cannot have. Any use of it says why."""

    __hash__ = object.__hash__

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def refuse(self, *_: Any, **__: Any) -> NoReturn:
        """Raise the reason."""
        raise AbsentError(self.reason)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # pickle and NumPy probe for these
            raise AttributeError(name)
        self.refuse()


for use in USES.split():
    setattr(Absent, f"__{use}__", Absent.refuse)
