"""Tell from a line's skeleton, without parsing it, that it is one whole instruction, and which."""

from __future__ import annotations

from ...ir.forms import Form, Outline
from ...ir.names import name_of
from ...ir.opcodes import CALLS, OPCODES, TAIL_FLAGS, TERMINATORS
from .characters import after_name, after_node, after_word, code_at, is_in_word
from .statements import STARTERS
from .tokens import HOLE, token_end

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

# What may stand right before an opcode. The end of a float cannot in a call, whose names are full of those.
_ENDINGS: Final = b"()[]{}<>*,0123456789\0"
_CALL_TO_WORDS: Final = bytes.maketrans(_ENDINGS, b" " * len(_ENDINGS))
_TO_WORDS: Final = bytes.maketrans(_ENDINGS + b".ABCDEF", b" " * len(_ENDINGS + b".ABCDEF"))
_STARTERS: Final = frozenset([word.encode() for word in STARTERS])
PLAIN_OPENINGS: Final = {
    opening + kind: kind
    for opening in ("#dbg_", "call void @llvm.dbg.", "tail call void @llvm.dbg.")
    for kind in ("value", "declare")
}
"""How LLVM starts a debug record with one location, and the record's kind."""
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
        """Whether the skeleton is a debug record up to its tail."""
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
    if ";" in code or ":" in code or "blockaddress" in code or ("!" in code and _has_attachment(code)):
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
        symbol = _callee(skeleton)
        if (not symbol and f" {HOLE}(" not in rest) or ("asm" in rest and '"' in skeleton):
            return None
        callee = name_of(symbol) if symbol else ""
        if named == ("void @" in rest or f"void {HOLE}(" in rest):
            return None
        if callee in DEBUG_INTRINSICS:
            return LineKind(debug_form(skeleton), False) if opcode == "call" and not named else None
    elif named == (opcode in _NEVER_NAMED):
        return None
    return LineKind(Outline(opcode, callee, "<" in rest, skeleton), named)


def _has_attachment(code: str) -> bool:
    return any(each.rstrip().endswith(",") for each in code.split("!")[:-1])


def _callee(skeleton: str) -> str:
    """The first symbol that a parenthesis follows; "" if there is none."""
    at, end = skeleton.find("@"), len(skeleton)
    while at >= 0:
        after = after_name(skeleton, at + 1, end)
        if after > at + 1 and code_at(skeleton, after, end) == ord("("):
            return skeleton[at:after]
        at = skeleton.find("@", at + 1)
    return ""


def _after_expression(text: str, at: i64, opening: str) -> i64:
    """Past an opening, plain words and numbers, and a parenthesis; -1 if they are not there."""
    end: i64 = len(text)
    if at < 0 or text.find(opening, at, at + len(opening)) < 0:
        return -1
    at += len(opening)
    while at < end and (is_in_word(ord(text[at])) or ord(text[at]) in (32, 44)):
        at += 1
    return at + 1 if code_at(text, at, end) == 41 else -1


def record_tail_end(tail: str) -> i64:
    """Where the expression ends in the rest of a record with one location, as LLVM writes that; else -1.

    It is `, !7, !DIExpression(), !9)`, or for a call `, metadata !7, metadata !DIExpression()), !dbg !9`.
    """
    if not tail.startswith(", metadata "):
        at = _after_expression(tail, after_node(tail, 0, ", !"), ", !DIExpression(")
        return at if after_node(tail, at, ", !") == len(tail) - 1 and tail.endswith(")") else -1
    at = _after_expression(tail, after_node(tail, 0, ", metadata !"), ", metadata !DIExpression(")
    call = after_node(tail, at, ") #")
    place = after_node(tail, at, "), !dbg !") if call < 0 else after_node(tail, call, ", !dbg !")
    return at if place == len(tail) else -1


def _after_value(text: str, at: i64) -> i64:
    """Past a plain type, and a hole or a plain constant; -1 if they are not there."""
    end: i64 = len(text)
    if at < 0:
        return -1
    type = after_word(text, at, end) if code_at(text, at, end) != ord("<") else token_end(text, at, end)
    if type <= at + 1 or code_at(text, type, end) != 32:
        return -1
    first = code_at(text, type + 1, end)
    return token_end(text, type + 1, end) if first == 0 or first == 45 or is_in_word(first) else -1


def long_record_kind(skeleton: str) -> LineKind | None:
    """Of a whole debug record that has more than one place for a local."""
    text = skeleton.lstrip(" ")
    if text.startswith("#dbg_assign("):
        at = _after_expression(text, after_node(text, _after_value(text, 12), ", !"), ", !DIExpression(")
        at = after_node(text, at, ", !")
        at = _after_value(text, at + 2) if at >= 0 and text.find(", ", at, at + 2) >= 0 else -1
    else:
        at = _after_value(text, 22) if text.startswith("#dbg_value(!DIArgList(") else -1
        while at >= 0 and text.find(", ", at, at + 2) >= 0:
            at = _after_value(text, at + 2)
        at = after_node(text, at, "), !")
    at = after_node(text, _after_expression(text, at, ", !DIExpression("), ", !")
    is_whole = at == len(text) - 1 and text.endswith(")") and ":" not in text
    return LineKind(debug_form(skeleton), False) if is_whole else None


def _opens_debug_call(code: str) -> bool:
    opening, _, location = code.partition("(")
    return opening in PLAIN_OPENINGS and _is_balanced(location) and "call" not in location


def _is_balanced(code: str) -> bool:
    return code.count("(") == code.count(")")
