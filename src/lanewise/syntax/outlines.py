"""Tell from a line's skeleton, without parsing it, that it is one whole instruction, and which."""

from __future__ import annotations

import re

from ..ir.forms import Form, Outline
from ..ir.names import name_of
from ..ir.opcodes import CALLS, OPCODES, TAIL_FLAGS, TERMINATORS
from .statements import STARTERS
from .tokens import HOLE, NAME

# What may stand right before an opcode. The end of a float cannot in a call, whose names are full of those.
_ENDINGS = "()[]{}<>*,0123456789" + HOLE
_CALL_TO_WORDS = str.maketrans(dict.fromkeys(_ENDINGS, " "))
_TO_WORDS = str.maketrans(dict.fromkeys(_ENDINGS + ".ABCDEF", " "))
_CALLEE = re.compile(rf"(@{NAME})\(", re.ASCII)
_ATTACHMENT = re.compile(r",\s*+!")
_NEVER_NAMED = (TERMINATORS - {"invoke", "callbr", "catchswitch"}) | {"store", "fence"}
DEBUG_INTRINSICS = frozenset(f"llvm.dbg.{kind}" for kind in ("value", "declare", "assign", "addr", "label"))


class Shape:
    """What all lines with one skeleton have in common."""

    __slots__ = ("outline", "holes", "named", "ends_block", "is_record")

    def __init__(self, outline: Outline, named: bool, is_record: bool = False) -> None:
        self.outline = outline
        self.holes = outline.skeleton.count(HOLE)
        self.named = named
        self.ends_block = outline.opcode in TERMINATORS
        self.is_record = is_record


def debug_form(skeleton: str) -> Form:
    """A debug instruction is never decoded: it is its text, with a hole for each local."""
    form = Form("debug", ())
    form.skeleton, form.mentions_vector = skeleton, "<" in skeleton
    return form


def shape_of(skeleton: str) -> Shape | None:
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
    if code.startswith("#dbg_"):
        return None if named else Shape(debug_form(skeleton), False, is_record=True)
    opcode, _, rest = code.partition(" ")
    if opcode in TAIL_FLAGS:
        opcode, _, rest = rest.partition(" ")
    words = rest.translate(_CALL_TO_WORDS if opcode in CALLS else _TO_WORDS).split()
    if opcode not in OPCODES or not STARTERS.isdisjoint(words) or not _is_balanced(rest):
        return None
    callee = ""
    if opcode in CALLS:
        match = _CALLEE.search(skeleton)
        # The text of inline asm can look like a callee.
        if (match is None and f" {HOLE}(" not in rest) or ("asm" in rest and '"' in skeleton):
            return None
        callee = name_of(match[1]) if match else ""
        if named == ("void @" in rest or f"void {HOLE}(" in rest):
            return None
        if callee in DEBUG_INTRINSICS:
            return Shape(debug_form(skeleton), False) if opcode == "call" and not named else None
    elif named == (opcode in _NEVER_NAMED):
        return None
    return Shape(Outline(opcode, callee, "<" in rest, skeleton), named)


def _is_balanced(code: str) -> bool:
    return code.count("(") == code.count(")")
