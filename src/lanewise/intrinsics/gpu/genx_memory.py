"""Which bytes Intel's GenX intrinsics touch, for those that are given a plain address."""

from __future__ import annotations

from ...ir import Int

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Instruction, Type, Value

_PREFIX = "llvm.genx."
# Each argument's role: (a)ddress, (d)ata written, log2 of the (b)locks or of the (n)umber of bytes, (c)hannel
# mask, (s)urface, a scale that must be (z)ero or (o)ne, the (k)ind of message, the code for an (e)lement's
# size, or (-) nothing that matters here. Several addresses are added up. The first row that fits is the one.
_ROLES = (
    ("svm.block.ld", "a"),
    ("svm.block.st", "ad"),
    ("svm.gather4.scaled", "-czaa-"),
    ("svm.scatter4.scaled", "-czaad"),
    ("svm.gather", "-ba-"),
    ("svm.scatter", "-bad"),
    ("svm.atomic.inc", "-a-"),
    ("svm.atomic.dec", "-a-"),
    ("svm.atomic.cmpxchg", "-a---"),
    ("svm.atomic.fcmpwr", "-a---"),
    ("svm.atomic", "-a--"),
    ("lsc.load.stateless", "-k--oae---a-"),
    ("lsc.store.stateless", "-k--oae---ad-"),
    ("gather.scaled", "-nzsaa-"),
    ("scatter.scaled", "-nzsaad"),
    ("gather4.scaled", "-czsaa-"),
    ("scatter4.scaled", "-czsaad"),
    ("oword.ld.unaligned", "-sa"),
    ("vload", "a"),
    ("vstore", "da"),
)
# The stack and stateless surfaces, in which an offset is an address.
_FLAT_SURFACES = (253, 255)
# A load and a store of adjacent elements. Other kinds of message skip some.
_PLAIN_KINDS = (0, 4)
_ELEMENT_BYTES = {1: 1, 2: 2, 3: 4, 4: 8, 5: 1, 6: 2, 7: 2}
_OWORD = 16
_DWORD = 4


class GenXAccess:
    """`size` bytes at each lane of the sum of `addresses`, which must be aligned to `align`."""

    __slots__ = ("addresses", "size", "align")

    def __init__(self, addresses: list[int], size: int, align: int) -> None:
        self.addresses = addresses
        """Indices of arguments."""
        self.size = size
        self.align = align


def genx_access(call: Instruction, layout: DataLayout) -> GenXAccess | None:
    """None for any other call, and for a signature that is not known."""
    if not call.callee.startswith(_PREFIX):
        return None
    name, arguments = call.callee[len(_PREFIX) :] + ".", call.arguments
    family, roles = next((row for row in _ROLES if name.startswith(row[0] + ".")), ("", ""))
    if not roles or len(roles) != len(arguments):
        return None
    given = dict(zip(roles, arguments, strict=True))
    numbers = {role: value.value for role, value in given.items() if isinstance(value, Int)}
    if (
        any(role in given and role not in numbers for role in "bncszoke")
        or numbers.get("k", 0) not in _PLAIN_KINDS
        or numbers.get("e", 1) not in _ELEMENT_BYTES
        or numbers.get("s", 255) not in _FLAT_SURFACES
    ):
        return None
    data = given["d"].type if "d" in given else call.type
    if numbers.get("z", 0) != 0 or numbers.get("o", 1) != 1 or not layout.is_sized(data):
        return None
    addresses = [index for index, role in enumerate(roles) if role == "a"]
    size, align = _lane_size(data, given["a"], numbers, layout), layout.store_size(data.scalar)
    if family.startswith(("svm.block", "oword")):
        align = _DWORD if ".unaligned." in name else _OWORD
    elif family in ("vload", "vstore"):
        align = layout.align(data)
    elif "e" in numbers:
        # The register may be typed as bytes while the message moves wider elements.
        align = _ELEMENT_BYTES[numbers["e"]]
    return GenXAccess(addresses, size, align)


def _lane_size(data: Type, address: Value, numbers: dict[str, int], layout: DataLayout) -> int:
    share = -(-layout.store_size(data) // (address.type.lanes or 1))
    if "n" in numbers:
        return 1 << min(numbers["n"], 8)
    if "b" in numbers:
        blocks = layout.store_size(data.scalar) << min(numbers["b"], 8)
        # Bytes are padded to four in the register, but not in memory.
        return blocks if data.scalar.bits == 8 else max(blocks, share)
    if "c" in numbers:
        # Releases differ on whether a set bit turns its channel on or off; the number of channels tells.
        masks = [mask & 15 for mask in (numbers["c"], ~numbers["c"])]
        fitting = [mask.bit_length() for mask in masks if _DWORD * mask.bit_count() == share]
        return max(share, _DWORD * max(fitting, default=4))
    return share
