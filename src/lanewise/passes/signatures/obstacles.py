"""Why a function's signature must stay. Each question gives the reason, or "" if it finds none."""

from __future__ import annotations

from ...ir import attribute_value
from .attributes import is_about_result

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Function, Instruction
    from ...ir.function import Global
    from .change import Change

ADDRESS_TAKEN = "the function's address is taken, or it has an alias"
_DEOPTIMIZE = "llvm.experimental.deoptimize"
_LOCAL = ("internal", "private")
_KERNELS = frozenset(
    "spir_kernel ptx_kernel amdgpu_kernel amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_hs amdgpu_es "
    'amdgpu_ls amdgpu_cs_chain amdgpu_cs_chain_preserve "hlsl.shader" "CMGenxMain" "kernel" "nvvm.kernel" '
    "!kernel_arg_addr_space".split()
)
# Linkage and the like, and the calling conventions that take any number of any scalars. Not among them:
# `coldcc`, `preserve_mostcc` and `preserve_allcc`, which restore registers that several results are returned
# in, and `tailcc`, whose calls must stay jumps and cannot once a result goes through memory.
_HARMLESS = frozenset(
    "internal private external linkonce linkonce_odr weak weak_odr dso_local dso_preemptable default hidden "
    "protected dllexport ccc fastcc swiftcc preserve_nonecc "
    "spir_func ptx_device amdgpu_gfx intel_ocl_bicc x86_stdcallcc x86_fastcallcc x86_vectorcallcc "
    "x86_regcallcc x86_64_sysvcc win64cc arm_apcscc arm_aapcscc arm_aapcs_vfpcc aarch64_vector_pcs "
    "aarch64_sve_vector_pcs riscv_vector_cc".split()
)
_FIXED_BY = {
    "naked": "the function is naked",
    "presplitcoroutine": "the function is a coroutine",
    '"coroutine.presplit"': "the function is a coroutine",
    "!callback": "callback metadata counts the function's arguments",
}
_FRAME_ATTRIBUTES = ("inalloca", "preallocated")


def in_header(function: Function, whole_program: bool) -> str:
    signature = function.signature
    words = [each.partition("=")[0].partition(" ")[0] for each in (*signature.prefix, *function.attributes)]
    if not _KERNELS.isdisjoint(words):
        return "the function is a GPU kernel"
    if signature.type.variadic:
        return "the function is variadic"
    for word in words:
        if word in _FIXED_BY:
            return _FIXED_BY[word]
    if "available_externally" in signature.prefix:
        return "the function is defined in another module"
    for word in signature.prefix:
        if word not in _HARMLESS and not is_about_result(word):
            return f"the function is marked {word}"
    for argument in signature.arguments:
        if any(attribute_value(argument.attributes, name) is not None for name in _FRAME_ATTRIBUTES):
            return "the function's callers lay out its arguments in memory"
    if not whole_program and not any(word in _LOCAL for word in signature.prefix):
        return "the function is exported, so its signature changes only with --whole-program"
    return ""


def in_new_signature(change: Change) -> str:
    position = 0
    for passing, argument in zip(change.parameters, change.function.arguments, strict=True):
        if position > 1 and attribute_value(argument.attributes, "sret") is not None:
            return "an sret argument must stay the first or the second"
        if passing.changes and "swifterror" in argument.attributes:
            return "a swifterror argument cannot be cast"
        position += len(passing.types)
    return ""


def in_mentions(mentions: dict[Global | None, int], calls_as_read: dict[Global | None, int]) -> str:
    for place, count in mentions.items():
        if place is None:
            return "the function is named in metadata, in inline or module asm, or in a function's header"
        if place.name in ("llvm.used", "llvm.compiler.used"):
            return f"the function is in {place.name}"
        if count != calls_as_read.get(place, 0):
            return ADDRESS_TAKEN
    return ""


def in_calls(function: Function, calls: list[Instruction]) -> str:
    own = (
        [each for each in function.instructions if each.opcode == "call"]
        if function.may_spell("musttail") or function.may_call(_DEOPTIMIZE)
        else []
    )
    if any("musttail" in call.form.flags for call in (*calls, *own)):
        return "the function is part of a musttail call"
    if any(call.callee.startswith(_DEOPTIMIZE) for call in own):
        return f"the function must return what {_DEOPTIMIZE} does"
    copies = _copies([argument.attributes for argument in function.arguments])
    for call in calls:
        site = call.form.call
        if site is None or call.opcode == "callbr" or call.operands[0].ref != function.ref:
            return ADDRESS_TAKEN
        if site.type is not function.type or _copies(site.argument_attributes) != copies:
            return "the function is called with another type than its own"
    return ""


def _copies(arguments: Sequence[tuple[str, ...]]) -> list[bool]:
    return [attribute_value(attributes, "byval") is not None for attributes in arguments]
