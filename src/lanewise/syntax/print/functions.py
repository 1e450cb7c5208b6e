"""Write a whole function, and keep the text of one whose blocks have been let go."""

from __future__ import annotations

from ...ir.values import Argument
from ..parse.body import newline_of
from .bodies import write_body
from .entities import write_line
from .naming import Naming

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Final

    from ...ir import Block, Function
    from ..scan.source import Source

_PIECE: Final = 1 << 18


class FunctionText:
    """`header` includes the opening brace, and `body` is all between the braces.

    Each is None if it is as read.
    """

    __slots__ = ("header", "body", "renumbered_blocks")

    def __init__(self, function: Function, source: Source, settles: bool = False) -> None:
        """With `settles`, the names of arguments stay as they are written, for a body that is to be read
        again."""
        self.header: str | None = None
        self.body: Iterable[str] | None = None
        self.renumbered_blocks: dict[str, str] = {}
        """The new number of each block by its old one."""
        if function.written is not None:
            self.body = written_pieces(function.written)
        elif not function.is_declaration and (function.body_changed or _orders_uses(function, source)):
            self._write_body(function, source, settles)
        self._write_header(function)

    def _write_header(self, function: Function) -> None:
        # In `__init__`, mypyc would take `header` to be None still.
        if self.header is None and function.header_changed:
            self.header = write_line(function)

    def _write_body(self, function: Function, source: Source, settles: bool) -> None:
        blocks: list[tuple[str, Block]] = [(block.ref, block) for block in function.blocks]
        naming = Naming(function)
        try:
            self.body = write_body(function, naming.renumbered, newline_in(function, source))
            if function.header_changed or any(isinstance(each, Argument) for each in naming.renumbered):
                self.header = write_line(function)
            self.renumbered_blocks = {old: block.ref for old, block in blocks if block in naming.renumbered}
        finally:
            if not settles:
                naming.undo()


def newline_in(function: Function, source: Source) -> str:
    text, start = source.text, max(function.body_start, 0)
    return newline_of(text[start : text.find("\n", start) + 1])


def _orders_uses(function: Function, source: Source) -> bool:
    """A `uselistorder` may be about a global or constant whose uses have changed."""
    return source.orders_uses and source.find_word("uselistorder", function.body_start, function.end) >= 0


def packed(pieces: Iterable[str]) -> bytes:
    import zlib

    packer = zlib.compressobj(1)
    return b"".join(
        [*[packer.compress(each.encode("utf-8", "surrogateescape")) for each in pieces], packer.flush()]
    )


def written_pieces(written: list[str] | bytes) -> Iterable[str]:
    return _unpacked(written) if isinstance(written, bytes) else written


def _unpacked(data: bytes) -> Iterator[str]:
    import codecs
    import zlib

    unpacker, decoder = zlib.decompressobj(), codecs.getincrementaldecoder("utf-8")("surrogateescape")
    while not unpacker.eof:
        yield decoder.decode(unpacker.decompress(data, _PIECE))
        data = unpacker.unconsumed_tail
