"""Read the little x86 inline asm that can be ported: `cpuid`, `xgetbv`, fences and hints.

Programs wrap `cpuid` in moves that save a register, each in its own way, so the moves are followed.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ..ir import InlineAsm, Instruction, IntType, StructType, Type, Value

_EFFECTS = {
    "pause": "sse2.pause",
    "mfence": "sse2.mfence",
    "lfence": "sse2.lfence",
    "sfence": "sse.sfence",
    "vzeroupper": "avx.vzeroupper",
}
_WRITTEN = {"cpuid": "abcd", "xgetbv": "ad"}
# Other spellings, once spaces are gone.
_SPELLINGS = {".byte0x0f,0x01,0xd0": "xgetbv", ".byte0x0f,0xa2": "cpuid", "repnop": "pause"}
_REGISTER = re.compile(r"%?[er]([abcd]x|si|di)")
_OPERAND = re.compile(r"\$(\d+)|\$\{(\d+):[kq]\}")
_CONSTRAINT = re.compile(r"(=?)&?(?:\{[er]?([abcd]x|si|di)\}|(\d+)|r)")
# What a register holds: an input, a register's letter for that part of the answer, or None for anything.
_Held = Value | str | None


class AssemblyMeaning(NamedTuple):
    effects: list[str]
    """The intrinsics that do what it does besides."""
    question: str
    """"cpuid", "xgetbv" or ""."""
    asked: list[Value | None]
    """What eax and ecx hold then; None for zero or for anything."""
    outputs: list[tuple[str, Type]]
    """The letter of the register that gives each."""


def read_assembly(call: Instruction) -> AssemblyMeaning | None:
    """None unless all of it is understood."""
    asm = call.operands[0]
    if call.opcode != "call" or not isinstance(asm, InlineAsm):
        return None
    listed = [each for each in asm.constraints.split(",") if each and each[0] != "~"]
    constraints = [found for each in listed if (found := _CONSTRAINT.fullmatch(each))]
    types = list(call.type.fields) if isinstance(call.type, StructType) else [call.type] * bool(call.ref)
    all_types = types + [each.type for each in call.arguments]
    if not len(listed) == len(constraints) == len(all_types) or not all(map(_is_register, all_types)):
        return None
    places: list[str] = []
    for at, each in enumerate(constraints):
        if bool(each[1]) != (at < len(types)) or (each[3] and int(each[3]) >= min(at, len(types))):
            return None
        places.append(places[int(each[3])] if each[3] else each[2] or f"${at}")
    machine = _Registers(places, dict(zip(places[len(types) :], call.arguments, strict=True)))
    statements = _statements(asm)
    if not statements or not all(machine.follows(*each) for each in statements):
        return None
    given = [machine.held.get(place) for place in places[: len(types)]]
    outputs = [(name, type) for name, type in zip(given, types, strict=True) if isinstance(name, str)]
    if len(outputs) < len(types) or machine.stack:
        return None
    if "~{memory}" in asm.constraints:
        # `cpuid` waits for all before it, and any asm with this clobber holds the optimiser back.
        machine.effects.append(_EFFECTS["mfence" if machine.question == "cpuid" else "pause"])
    return AssemblyMeaning(list(dict.fromkeys(machine.effects)), machine.question, machine.asked, outputs)


def _is_register(type: Type) -> bool:
    return isinstance(type, IntType) and type.bits in (32, 64)


def _statements(asm: InlineAsm) -> list[tuple[str, list[str]]]:
    """Each mnemonic and its operands, the destination last."""
    is_intel = "inteldialect" in asm.ref.partition('"')[0]
    spelled = re.sub(r"\$\((.*?)\$\|(.*?)\$\)", r"\2" if is_intel else r"\1", asm.assembly.lower())
    found = []
    for line in filter(None, map(str.strip, re.split(r"[;\n]", re.sub(r"\brep\s*[;\n]", "rep ", spelled)))):
        mnemonic, *rest = _SPELLINGS.get("".join(line.split()), line).split(None, 1)
        operands = [each.strip() for each in rest[0].split(",")] if rest else []
        found.append((mnemonic, operands[::-1] if is_intel else operands))
    return found


class _Registers:
    """Their low 32 bits. The answers have zeros above those, which a move of either width keeps."""

    def __init__(self, places: list[str], held: dict[str, _Held]) -> None:
        self.places = places
        self.held = held
        self.stack: list[_Held] = []
        self.effects: list[str] = []
        self.question = ""
        self.asked: list[Value | None] = []

    def follows(self, mnemonic: str, operands: list[str]) -> bool:
        """Carry out one instruction, if it is known."""
        places, held = [self._place(each) for each in operands], self.held
        shape = (mnemonic[:-1] if mnemonic[-1] in "lq" else mnemonic, len(places))
        if "" in places:
            return False
        if mnemonic in _EFFECTS and not places:
            self.effects.append(_EFFECTS[mnemonic])
        elif mnemonic in _WRITTEN and not (places or self.question):
            self.question = mnemonic
            self.asked = [each if isinstance(each, Value) else None for each in map(held.get, ("ax", "cx"))]
            held.update({f"{letter}x": letter for letter in _WRITTEN[mnemonic]})
        elif shape == ("mov", 2):
            held[places[1]] = held.get(places[0])
        elif shape == ("xchg", 2):
            held[places[0]], held[places[1]] = held.get(places[1]), held.get(places[0])
        elif shape == ("xor", 2) and places[0] == places[1]:
            held[places[0]] = None
        elif shape == ("push", 1):
            self.stack.append(held.get(places[0]))
        elif shape == ("pop", 1) and self.stack:
            held[places[0]] = self.stack.pop()
        else:
            return False
        return True

    def _place(self, operand: str) -> str:
        if register := _REGISTER.fullmatch(operand):
            return register[1]
        numbered = _OPERAND.fullmatch(operand)
        at = int(numbered[1] or numbered[2]) if numbered else len(self.places)
        return self.places[at] if at < len(self.places) else ""
