"""Where each byte of a struct goes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Type
    from .partitions import Partition

_MAX_LEAVES = 1024


class Spot:
    """One occurrence of a partition: its bytes in the struct, and where its share of each piece starts."""

    __slots__ = ("partition", "start", "end", "moved", "parent", "index", "array")

    def __init__(
        self, partition: Partition, start: int, moved: dict[Type, int], parent: Spot | None, index: int
    ) -> None:
        self.partition = partition
        self.start = start
        self.end = start + partition.size
        self.moved = moved
        self.parent = parent
        self.index = index
        self.array: Spot | None = parent and (parent if parent.partition.count > 1 else parent.array)
        """The nearest array of several mixed elements around it."""

    def child_at(self, offset: int) -> Spot:
        partition, moved = self.partition, {}
        if partition.count:
            member = partition.members[0]
            index = (offset - self.start) // member.size
            for base, part in member.pieces.items():
                moved[base] = self.moved[base] + index * part.size
            return Spot(member, self.start + index * member.size, moved, self, index)
        index = bisect_right(partition.starts, offset - self.start) - 1
        for base in partition.members[index].pieces:
            piece = partition.pieces[base]
            moved[base] = self.moved[base] + piece.offsets[bisect_left(piece.members, index)]
        return Spot(partition.members[index], self.start + partition.starts[index], moved, self, index)

    def arrays(self) -> list[Spot]:
        """The arrays of several mixed elements around it, the outermost first."""
        found, array = [], self.array
        while array is not None:
            found.append(array)
            array = array.array
        return found[::-1]


class ByteRun:
    """`size` bytes that move together from `start` in the struct to `moved` in the piece of `base`."""

    __slots__ = ("base", "start", "moved", "size")

    def __init__(self, base: Type, start: int, moved: int, size: int) -> None:
        self.base = base
        self.start = start
        self.moved = moved
        self.size = size


class ByteMap:
    """Each search starts from the last answer, so that asking in order visits each level of nesting once."""

    __slots__ = ("partition", "_last", "_leaves")

    def __init__(self, partition: Partition) -> None:
        self.partition = partition
        self._last = Spot(partition, 0, dict.fromkeys(partition.pieces, 0), None, 0)
        self._leaves: dict[int, Spot] = {}

    def leaf_at(self, offset: int) -> Spot:
        if offset not in self._leaves:
            spot = self._last
            while spot.parent is not None and not spot.start <= offset < spot.end:
                spot = spot.parent
            while spot.partition.members:
                spot = spot.child_at(offset)
            self._last = self._leaves[offset] = spot
        return self._leaves[offset]

    def _leaf_from(self, offset: int, end: int) -> ByteRun:
        """The bytes from `offset` to the end of its leaf, or to `end` if that comes first."""
        leaf = self.leaf_at(offset)
        ((base, moved),) = leaf.moved.items()
        return ByteRun(base, offset, moved + offset - leaf.start, min(leaf.end, end) - offset)

    def run_from(self, offset: int, end: int) -> ByteRun:
        """The bytes from `offset` on that move together, up to `end` at most."""
        run = self._leaf_from(offset, end)
        for _ in range(_MAX_LEAVES):
            if offset + run.size == end:
                break
            following = self._leaf_from(offset + run.size, end)
            if following.base is not run.base or following.moved != run.moved + run.size:
                break
            run.size += following.size
        return run

    def one_run(self, start: int, end: int) -> ByteRun | None:
        """None unless all of these bytes move together."""
        run = self.run_from(start, end)
        return run if run.size == end - start else None

    def spans(self, start: int, end: int) -> list[ByteRun]:
        """For each piece, the stretch that has its share of some bytes and, besides, only its own padding.

        The `start` of these runs is that of all the bytes.
        """
        if end - start == self.partition.size:
            return [ByteRun(base, 0, 0, piece.size) for base, piece in self.partition.pieces.items()]
        found = []
        for base in self.partition.pieces:
            first, last = self._boundary(base, start, True), self._boundary(base, end - 1, False)
            if first < last:
                found.append(ByteRun(base, start, first, last - first))
        return found

    def _boundary(self, base: Type, offset: int, is_start: bool) -> int:
        """In a piece, where the bytes from `offset` on start, or where those up to and with it end."""
        spot = self.leaf_at(offset)
        if base in spot.moved:
            return spot.moved[base] + offset - spot.start + (not is_start)
        index = 0
        while base not in spot.moved and spot.parent is not None:
            index, spot = spot.index, spot.parent
        # An array has the bases of its element, so this is a struct.
        piece = spot.partition.pieces[base]
        following = bisect_left(piece.members, index)
        if is_start:
            return spot.moved[base] + (
                piece.offsets[following] if following < len(piece.parts) else piece.size
            )
        return spot.moved[base] + (
            piece.offsets[following - 1] + piece.parts[following - 1].size if following else 0
        )
