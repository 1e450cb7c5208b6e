"""What the passes say of their work when a run is observed, beyond what the text shows. It is plain data."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Instruction, Value


class Member:
    """`size` bytes at `start` in a struct, which went to `moved` in a piece. Padding has the type ""."""

    __slots__ = ("type", "start", "size", "piece", "moved")

    def __init__(self, type: str, start: int, size: int, piece: Instruction | None, moved: int) -> None:
        self.type = type
        self.start = start
        self.size = size
        self.piece = piece
        """None for padding that was dropped."""
        self.moved = moved


class StructSplit:
    """`members` are in order. Those of a large struct stop short of its end."""

    __slots__ = ("alloca", "type", "size", "members", "pieces")

    def __init__(self, alloca: Instruction, type: str, size: int) -> None:
        self.alloca = alloca
        self.type = type
        self.size = size
        self.members: list[Member] = []
        self.pieces: list[tuple[Instruction, str, int]] = []
        """Each new alloca, with its type and size."""


class Trace:
    """Of one function. It may name new instructions that were never placed, since nothing used them."""

    __slots__ = ("pieces", "words", "looped", "replacements", "origins", "structs")

    def __init__(self) -> None:
        self.pieces: dict[Value, tuple[int, list[Value]]] = {}
        """For a vector, how many lanes a piece has, and the pieces. For a struct, 0 and all of them."""
        self.words: dict[Value, list[Value]] = {}
        """For a vector whose lanes were packed, the words that hold them."""
        self.looped: dict[Value, Value] = {}
        """For an instruction that was put in a loop, what does its work for one lane."""
        self.replacements: dict[Value, Value] = {}
        self.origins: dict[Value, Value] = {}
        """For a new instruction, the old one for whose sake it was made."""
        self.structs: list[StructSplit] = []
