"""Names, and the references (`%x`, `@"a b"`) that spell them."""

from __future__ import annotations

from .errors import IRError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_PLAIN: Final = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-$._"
# LLVM cuts local names at 1,024 characters, which would cut off the suffix.
_LONGEST_STEM: Final = 200
_LONGEST_NAME: Final = 1000
_LANE_SUFFIXES: Final = [f".i{lane}" for lane in range(64)]


def reference(sigil: str, name: str) -> str:
    """The one spelling of a name that is not a number."""
    if name.isascii() and name.replace(".", "_").isidentifier():
        return sigil + name
    if name and not name.strip(_PLAIN) and not name[0].isdigit():
        return sigil + name
    return sigil + quoted_text(name)


def local_reference(name: str) -> str:
    """The reference that a value wishes for. LLVM would cut a longer name short."""
    if not name or "\0" in name or len(name.encode("utf-8", "surrogateescape")) > _LONGEST_NAME:
        raise IRError(f"a name needs from 1 to {_LONGEST_NAME} characters, and no null character")
    return reference("%", name)


def quoted(data: bytes) -> str:
    """A string literal."""
    return '"' + "".join([chr(c) if 32 <= c < 127 and c not in b'"\\' else f"\\{c:02X}" for c in data]) + '"'


def quoted_text(text: str) -> str:
    return quoted(text.encode("utf-8", "surrogateescape"))


def unquoted_text(literal: str) -> str:
    return unescape(literal).decode("utf-8", "surrogateescape") if "\\" in literal else literal[1:-1]


def unescape(literal: str) -> bytes:
    """The bytes of a string literal, given with its quotes."""
    runs = []
    for run in literal[1:-1].encode("utf-8", "surrogateescape").split(b"\\\\"):
        pieces = run.split(b"\\")
        for index in range(1, len(pieces)):
            escape = pieces[index]
            is_hex = len(escape) > 1 and not escape[:2].strip(b"0123456789abcdefABCDEF")
            pieces[index] = bytes([int(escape[:2], 16)]) + escape[2:] if is_hex else b"\\" + escape
        runs.append(b"".join(pieces))
    return b"\\".join(runs)


def name_of(ref: str) -> str:
    """The name in a reference, without sigil and quotes."""
    return unquoted_text(ref[1:]) if ref[1:2] == '"' else ref[1:]


def is_numbered(ref: str) -> bool:
    return ref[1:].isdecimal()


def number_of(ref: str) -> int:
    """The number of a canonical reference. Python refuses thousands of digits, and so does LLVM."""
    return int(ref[1:24])


def canonical(ref: str) -> str:
    """The spelling that all references to one name share: `%"x"` is `%x`, and `%07` is `%7`."""
    if ref[1:2] == '"' and ref[-1] == '"' and len(ref) > 2:
        return reference(ref[0], name_of(ref))
    return ref[0] + (ref[1:].lstrip("0") or "0") if is_numbered(ref) else ref


def stem_of(ref: str) -> str:
    """A start for the names of values made from this one, which stays valid with any plain suffix."""
    if len(ref) > 1 and ref[1] == '"':
        ref = "%" + "".join([c if c in _PLAIN else "_" for c in name_of(ref)])
    if len(ref) < 2:
        return "v"
    return "v" + ref[1:_LONGEST_STEM] if ref[1].isdigit() else ref[1:_LONGEST_STEM]


def lane_ref(whole: str, lane: int) -> str:
    """`%x.i3` for `%x` and 3."""
    return whole + _LANE_SUFFIXES[lane] if lane < 64 else f"{whole}.i{lane}"


def is_type_suffix(part: str) -> bool:
    """Whether a dotted part of a name spells a type, as `v4f32`, `p0` and `i8` do."""
    stem = part.removeprefix("nx").removeprefix("ppc")
    return part.startswith(("sl_", "s_")) or (
        stem[:1] in "vipfba" and stem[1:].removeprefix("f")[:1].isdigit()
    )


_MOST_SPLIT_NAMES: Final = 500
_SPLIT_NAMES: Final[dict[str, tuple[str, list[str]]]] = {}


def split_intrinsic_name(name: str) -> tuple[str, list[str]]:
    """`llvm.fptosi.sat.v2i8.v2f32` is "fptosi.sat" with the suffixes ["v2i8", "v2f32"]."""
    found = _SPLIT_NAMES.get(name)
    if found is None:
        parts = name.split(".")[1:] if name.startswith("llvm.") else []
        end = next((at for at in range(1, len(parts)) if is_type_suffix(parts[at])), len(parts))
        if len(_SPLIT_NAMES) >= _MOST_SPLIT_NAMES:
            _SPLIT_NAMES.clear()
        found = _SPLIT_NAMES[name] = ".".join(parts[:end]), parts[end:]
    return found[0], found[1].copy()
