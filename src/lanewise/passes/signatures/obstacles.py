"""Why a function's signature must stay. Each question gives the reason, or "" if it finds none."""

from __future__ import annotations

from ...ir import GlobalVariable
from .attributes import ABOUT_RESULT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Attributes, Function, SymbolUse
    from .change import Change

ADDRESS_TAKEN = "the function's address is taken, or it has an alias"
TAIL_CYCLE = "the function may recurse through tail calls, which would use stack with another signature"
NO_VECTOR = "where the function is defined, its signature needs no change"
_DEOPTIMIZE = "llvm.experimental.deoptimize"
_MUSTTAIL = "the function is part of a musttail call"
_LOCAL = ("internal", "private")
_KERNELS = frozenset(
    "spir_kernel ptx_kernel amdgpu_kernel amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_hs amdgpu_es "
    "amdgpu_ls amdgpu_cs_chain amdgpu_cs_chain_preserve hlsl.shader CMGenxMain kernel nvvm.kernel "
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
    "coroutine.presplit": "the function is a coroutine",
    "!callback": "callback metadata counts the function's arguments",
}
_FRAME_ATTRIBUTES = ("inalloca", "preallocated")


def in_header(function: Function, keeps_abi: bool) -> str:
    if keeps_abi and function.linkage != "available_externally":
        return ""
    signature = function.signature
    words = [signature.convention, *[each.name for each in signature.attributes.members()]]
    words += [f"!{kind}" for kind in function.metadata]
    if not _KERNELS.isdisjoint(words):
        return "the function is a GPU kernel"
    if signature.type.variadic:
        return "the function is variadic"
    for word in words:
        if word in _FIXED_BY:
            return _FIXED_BY[word]
    if function.linkage == "available_externally":
        return "the function is defined in another module"
    for word in (
        *signature.qualifiers,
        signature.convention,
        *[e.name for e in signature.result_attributes.members()],
    ):
        if word and word not in _HARMLESS and word not in ABOUT_RESULT:
            return f"the function is marked {word}"
    for argument in signature.arguments:
        if any(name in argument.attributes for name in _FRAME_ATTRIBUTES):
            return "the function's callers lay out its arguments in memory"
    return ""


def in_linkage(function: Function, whole_program: bool) -> str:
    """This comes last, so that its advice works when it is followed."""
    is_exported = not whole_program and function.linkage not in _LOCAL
    return (
        "the function is exported, so its signature changes only with --whole-program" if is_exported else ""
    )


def in_new_signature(change: Change) -> str:
    position = 0
    for passing, argument in zip(change.parameters, change.function.arguments, strict=True):
        if position > 1 and "sret" in argument.attributes:
            return "an sret argument must stay the first or the second"
        if passing.changes and "swifterror" in argument.attributes:
            return "a swifterror argument cannot be cast"
        position += len(passing.types)
    return ""


def in_body(function: Function) -> str:
    summary = function.summary
    if summary.may_have_flag("musttail") or summary.may_call(_DEOPTIMIZE):
        calls = [each for each in function.instructions if each.opcode == "call"]
        if any("musttail" in call.form.flags for call in calls):
            return _MUSTTAIL
        if any(call.callee.startswith(_DEOPTIMIZE) for call in calls):
            return f"the function must return what {_DEOPTIMIZE} does"
    return ""


def in_use(function: Function, use: SymbolUse) -> str:
    call = use.instruction
    if use.entity.name in ("llvm.used", "llvm.compiler.used"):
        return f"the function is in {use.entity.name}"
    if use.in_assembly or (call is None and not isinstance(use.entity, GlobalVariable)):
        return "the function is named in metadata, in inline or module asm, or in a function's header"
    site = call.form.call if call is not None and use.is_call and call.opcode != "callbr" else None
    if call is None or site is None:
        return ADDRESS_TAKEN
    if "musttail" in call.form.flags:
        return _MUSTTAIL
    copies = _copies([argument.attributes for argument in function.arguments])
    if site.type is not function.type or _copies(site.argument_attributes) != copies:
        return "the function is called with another type than its own"
    return ""


def _copies(arguments: Sequence[Attributes]) -> list[bool]:
    return ["byval" in attributes for attributes in arguments]
