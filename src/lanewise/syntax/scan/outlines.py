"""Tell from a line's skeleton, without parsing it, that it is one whole instruction, and which."""

from __future__ import annotations

from ...ir.forms import Form, Outline
from ...ir.names import name_of
from ...ir.opcodes import CALLS, OPCODES, TAIL_FLAGS, TERMINATORS
from ...patterns import pattern
from .statements import STARTERS
from .tokens import HOLE, NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# What may stand right before an opcode. The end of a float cannot in a call, whose names are full of those.
_ENDINGS: Final = b"()[]{}<>*,0123456789\0"
_CALL_TO_WORDS: Final = bytes.maketrans(_ENDINGS, b" " * len(_ENDINGS))
_TO_WORDS: Final = bytes.maketrans(_ENDINGS + b".ABCDEF", b" " * len(_ENDINGS + b".ABCDEF"))
_STARTERS: Final = frozenset([word.encode() for word in STARTERS])
_CALLEE: Final = pattern(rf"(@{NAME})\(")
_ATTACHMENT: Final = pattern(r",\s*+!")
_VALUE = rf"(?:\w++|<[0-9]++ x \w++>) (?:{HOLE}|[-+.\w]++)"
_DESCRIBED = r"![0-9]++, !DIExpression\([\w, ]*+\), ![0-9]++"
_LONG_RECORD: Final = pattern(
    rf" *+#dbg_(?:value\(!DIArgList\({_VALUE}(?:, {_VALUE})*+\), {_DESCRIBED}"
    rf"|assign\({_VALUE}, {_DESCRIBED}, {_VALUE}, !DIExpression\([\w, ]*+\), ![0-9]++)\)"
)
PLAIN_OPENINGS: Final = {
    opening + kind: kind
    for opening in ("#dbg_", "call void @llvm.dbg.", "tail call void @llvm.dbg.")
    for kind in ("value", "declare")
}
"""How LLVM starts a debug record with one location, and the record's kind."""
RECORD_TAIL: Final = pattern(
    r", (?:metadata )?(![0-9]++), (?:metadata )?!DIExpression\(([\w, ]*+)\)(, ![0-9]++\)"
    r"|\)(?: #[0-9]++)?, !dbg ![0-9]++)"
)
"""The rest of such a record: its variable, its expression, and its place in the source."""
_NEVER_NAMED: Final = (TERMINATORS - {"invoke", "callbr", "catchswitch"}) | {"store", "fence"}
DEBUG_INTRINSICS: Final = frozenset(
    f"llvm.dbg.{kind}" for kind in ("value", "declare", "assign", "addr", "label")
)


class LineKind:
    """What all lines with one skeleton have in common."""

    __slots__ = ("outline", "named", "is_record", "is_long")

    def __init__(self, outline: Outline, named: bool, is_record: bool = False) -> None:
        self.outline = outline
        self.named = named
        self.is_record = is_record
        """Whether the skeleton is a debug record up to its `RECORD_TAIL`."""
        self.is_long = outline.opcode in ("switch", "invoke", "callbr", "landingpad")
        """Whether LLVM prints such an instruction on several lines."""


def debug_form(skeleton: str) -> Form:
    """A debug instruction is never decoded: it is its text, with a hole for each local."""
    return Form("debug", (), skeleton=skeleton)


def kind_of_line(skeleton: str) -> LineKind | None:
    """None if it takes the parser to tell."""
    code = skeleton
    if '"' in code:
        pieces = code.split('"')
        code = " ".join(pieces[::2])
        if len(pieces) % 2 == 0 or code.count(HOLE) != skeleton.count(HOLE) or "%" in "".join(pieces[1::2]):
            return None
    if ";" in code or ":" in code or "blockaddress" in code or ("!" in code and _ATTACHMENT.search(code)):
        return None
    code = code.lstrip()
    named = code.startswith(f"{HOLE} = ")
    if named:
        code = code[4:]
    if "=" in code or code.find("#dbg_", 1) >= 0:
        return None
    if code.startswith("#dbg_") or _opens_debug_call(code):
        return None if named else LineKind(debug_form(skeleton), False, is_record=True)
    opcode, _, rest = code.partition(" ")
    if opcode in TAIL_FLAGS:
        opcode, _, rest = rest.partition(" ")
    words = (
        rest.encode("ascii", "replace").translate(_CALL_TO_WORDS if opcode in CALLS else _TO_WORDS).split()
    )
    if opcode not in OPCODES or not _STARTERS.isdisjoint(words) or not _is_balanced(rest):
        return None
    callee = ""
    if opcode == "call" and b"asm" in words:
        # Its text can look like a callee.
        if "@" in rest or (b"void" in words if named else "void asm " not in rest):
            return None
    elif opcode in CALLS:
        match = _CALLEE.search(skeleton)
        if (match is None and f" {HOLE}(" not in rest) or ("asm" in rest and '"' in skeleton):
            return None
        callee = name_of(match[1]) if match else ""
        if named == ("void @" in rest or f"void {HOLE}(" in rest):
            return None
        if callee in DEBUG_INTRINSICS:
            return LineKind(debug_form(skeleton), False) if opcode == "call" and not named else None
    elif named == (opcode in _NEVER_NAMED):
        return None
    return LineKind(Outline(opcode, callee, "<" in rest, skeleton), named)


def long_record_kind(skeleton: str) -> LineKind | None:
    """Of a whole debug record that has more than one place for a local."""
    return LineKind(debug_form(skeleton), False) if _LONG_RECORD.fullmatch(skeleton) else None


def _opens_debug_call(code: str) -> bool:
    opening, _, location = code.partition("(")
    return opening in PLAIN_OPENINGS and _is_balanced(location) and "call" not in location


def _is_balanced(code: str) -> bool:
    return code.count("(") == code.count(")")
