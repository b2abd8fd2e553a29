"""What stands in, in prose, for a chapter's objects and for what it cannot use."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NoReturn

from rlbook.present.words import Label

USES = (
    "abs add array bool call contains eq float ge getitem gt index int iter le len lt "
    "mul ne neg pow radd rmul round rsub rtruediv sub truediv"
)
ASK_THE_CELL = "prose cannot tell {} of a {}; use its fields, or decide this in a cell"


class AbsentError(Exception):
    """Prose has used a value that it cannot have."""


@dataclass(frozen=True)
class Kind:
    """As much of an object's behaviour as can be had without its class."""

    name: str
    length: int | None
    compared: tuple[str, ...] | None
    """The fields that decide `==`, if nothing else does."""
    has_own_truth: bool


class Record(SimpleNamespace):
    """An object's fields and properties, without its methods."""

    __slots__ = ("_kind",)
    _kind: Kind

    @classmethod
    def of(cls, kind: Kind) -> "Record":
        """One without fields yet."""
        record = cls()
        record._kind = kind
        return record

    def __reduce__(self) -> Any:
        return Record.of, (self._kind,), vars(self)

    def __len__(self) -> int:
        if self._kind.length is None:
            raise TypeError(f"a {self._kind.name} has no length")
        return self._kind.length

    def __bool__(self) -> bool:
        if self._kind.has_own_truth:
            raise AbsentError(ASK_THE_CELL.format("the truth", self._kind.name))
        return self._kind.length != 0

    def __eq__(self, other: object) -> bool:
        if (names := self._kind.compared) is None:
            raise AbsentError(ASK_THE_CELL.format("the equality", self._kind.name))
        if not isinstance(other, Record) or other._kind != self._kind:
            return False
        return all(getattr(self, name) == getattr(other, name) for name in names)

    def __ne__(self, other: object) -> bool:
        return not self == other


@dataclass(frozen=True)
class Member:
    """One of an enumeration."""

    enumeration: str
    name: str
    value: Any


class NamedItems(tuple[Any, ...]):
    """A named tuple, whose class the build does not have."""


class SavedLabel(Label):
    """Equal to its other copies, since each variable is saved apart."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Label):
            raise AbsentError("a label's words depend on the page; compare labels")
        return (self.message, self.values) == (other.message, other.values)

    def __hash__(self) -> int:
        return hash(self.message)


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


class AbsentFunction(Absent):
    """A chapter's function, which one of prose's own must not pass for."""


for use in USES.split():
    setattr(Absent, f"__{use}__", Absent.refuse)
