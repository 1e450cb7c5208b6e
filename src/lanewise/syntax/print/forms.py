"""Spell a form as a skeleton, with a hole for the result's name and for each operand."""

from __future__ import annotations

from ...ir import opcodes
from ...ir.types import LABEL, VOID, PointerType
from ..scan.tokens import HOLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import CallSite, Form

_CONTINUED: Final = "\n          "


def spell_form(form: Form) -> str:
    return f"  {'' if form.type is VOID else HOLE + ' = '}{_spell(form)}"


def _join(*words: str) -> str:
    return " ".join(filter(None, words))


def _spell(form: Form) -> str:
    opcode, result = form.opcode, form.type.text
    typed = [f"{type.text} {HOLE}" for type in form.operand_types]
    listed = ", ".join(typed)
    if form.call is not None:
        return _call(form, form.call, typed)
    if opcode in opcodes.PADS or opcode in ("catchret", "cleanupret"):
        return _exception_handling(form, typed)
    ordering = [flag for flag in form.flags if flag in opcodes.ORDERINGS or flag.startswith("syncscope")]
    head = _join(opcode, *[flag for flag in form.flags if flag not in ordering], form.predicate)
    align = f", align {form.align}" if form.align else ""
    if opcode in opcodes.BINARY or opcode in opcodes.COMPARES:
        listed = f"{typed[0]}, {HOLE}"
    elif opcode in opcodes.CASTS:
        listed = f"{listed} to {result}"
    elif form.element is not None:
        listed = ", ".join([form.element.text, *typed])
        if opcode == "alloca" and isinstance(form.type, PointerType) and form.type.address_space:
            align += f", addrspace({form.type.address_space})"
    elif opcode == "load":
        listed = f"{result}, {listed}"
    elif opcode == "va_arg":
        listed = f"{listed}, {result}"
    elif opcode == "phi":
        listed = _join(result, ", ".join([f"[ {HOLE}, {HOLE} ]"] * (len(typed) // 2)))
    elif opcode == "switch":
        cases = "".join([f"\n    {case}, label {HOLE}" for case in typed[2::2]])
        listed = f"{typed[0]}, {typed[1]} [{cases}\n  ]"
    elif opcode == "indirectbr":
        listed = f"{typed[0]}, [{', '.join(typed[1:])}]"
    elif opcode == "ret":
        listed = listed or "void"
    else:
        listed += "".join([f", {index}" for index in form.indices])
    return _join(head, listed, *ordering) + align


def _call(form: Form, call: CallSite, typed: list[str]) -> str:
    arguments = []
    for type, attributes in zip(form.operand_types[1:], call.argument_attributes, strict=False):
        words = attributes.words
        arguments.append(
            _join(*words, type.text, HOLE) if words == ("metadata",) else _join(type.text, *words, HOLE)
        )
    at = 1 + len(arguments)
    bundles = []
    for tag, count in call.bundles:
        bundles.append(f"{tag}({', '.join(typed[at : at + count])})")
        at += count
    arguments += [flag for flag in form.flags if flag == "..."]
    text = _join(
        *[flag for flag in form.flags if flag in opcodes.TAIL_FLAGS],
        form.opcode,
        *[flag for flag in form.flags if flag in opcodes.FAST_MATH_FLAGS],
        call.convention,
        *call.result_attributes.words,
        call.type.text if call.type.variadic else call.type.result.text,
        f"{HOLE}({', '.join(arguments)})",
        *call.attributes.words,
        f"[ {', '.join(bundles)} ]" if bundles else "",
    )
    if form.opcode == "invoke":
        return f"{text}{_CONTINUED}to {typed[at]} unwind {typed[at + 1]}"
    if form.opcode == "callbr":
        return f"{text}{_CONTINUED}to {typed[at]} [{', '.join(typed[at + 1 :])}]"
    return text


def _exception_handling(form: Form, typed: list[str]) -> str:
    opcode = form.opcode
    if opcode == "landingpad":
        operands = iter(typed)
        clauses = [flag if flag == "cleanup" else f"{flag} {next(operands)}" for flag in form.flags]
        return _CONTINUED.join([f"landingpad {form.type.text}", *clauses])
    if opcode == "catchret":
        return f"catchret from {HOLE} to {LABEL.text} {HOLE}"
    if opcode in ("catchpad", "cleanuppad"):
        return f"{opcode} within {HOLE} [{', '.join(typed[1:])}]"
    unwind = form.flags[0] if form.flags else typed.pop()
    if opcode == "cleanupret":
        return f"cleanupret from {HOLE} unwind {unwind}"
    return f"catchswitch within {HOLE} [{', '.join(typed[1:])}] unwind {unwind}"
