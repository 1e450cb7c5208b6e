"""The flags, alignments, calling conventions and attributes of an instruction, as a release spells them."""

from __future__ import annotations

from ..ir import ArrayType, Form, InlineAsm, PointerType, StructType
from ..ir.opcodes import FAST_MATH_FLAGS, ORDERINGS, POISON_FLAGS, TAIL_FLAGS
from ..ir.releases import UNKNOWN, WORDS, by_word, first_with_flag
from .constants import is_scalable
from .refusals import Untranslatable, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Attributes, CallSite, Instruction, Module, Type
    from .attributes import AttributeSpeller
    from .constants import ConstantSpeller
    from .layouts import Relayout

_CONVENTIONS: Final = by_word(
    {
        7: "ccc fastcc coldcc intel_ocl_bicc x86_stdcallcc x86_fastcallcc x86_thiscallcc x86_vectorcallcc "
        "x86_regcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc avr_intrcc avr_signalcc "
        "ptx_kernel ptx_device spir_kernel spir_func x86_64_sysvcc win64cc anyregcc swiftcc preserve_mostcc "
        "preserve_allcc ghccc x86_intrcc hhvmcc hhvm_ccc cxx_fast_tlscc webkit_jscc amdgpu_vs amdgpu_ls "
        "amdgpu_hs amdgpu_es amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_kernel",
        8: "aarch64_vector_pcs",
        10: "cfguard_checkcc aarch64_sve_vector_pcs tailcc",
        12: "amdgpu_gfx",
        13: "swifttailcc",
        16: "aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2",
        17: "amdgpu_cs_chain amdgpu_cs_chain_preserve",
        18: "m68k_rtdcc graalcc",
        19: "aarch64_sme_preservemost_from_x1 preserve_nonecc riscv_vector_cc",
        21: "riscv_vls_cc",
        22: "amdgpu_gfx_whole_wave cheriot_compartmentcallcc cheriot_compartmentcalleecc "
        "cheriot_librarycallcc",
    }
)
# An older LLVM reads these tags, and ignores what they ask for.
_BUNDLES: Final = by_word(
    {
        10: "cfguardtarget",
        11: "preallocated gc-live",
        13: "clang.arc.attachedcall",
        14: "ptrauth",
        16: "kcfi",
        20: "convergencectrl",
        22: "deactivation-symbol",
    }
)
_KNOWN_FLAGS: Final = (FAST_MATH_FLAGS | ORDERINGS | POISON_FLAGS | TAIL_FLAGS) | frozenset(
    ("volatile", "atomic", "weak", "inalloca", "swifterror", "cleanup", "catch", "filter", "to caller", "...")
)
_FIRST_WITH_ATOMIC_ALIGNMENTS: Final = 13
# With opaque pointers these name the type that they access.
_NEED_ELEMENT_TYPES: Final = (
    *[f"llvm.aarch64.{each}xr" for each in ("ld", "lda", "st", "stl")],
    *[f"llvm.arm.{each}ex." for each in ("ldr", "lda", "str", "stl")],
    "llvm.preserve.array.",
    "llvm.preserve.struct.",
    "llvm.experimental.gc.statepoint",
)


def check_convention(convention: str, version: int) -> None:
    if convention and not convention.lstrip("c ").isdigit():
        since = _CONVENTIONS.get(convention.partition("(")[0], UNKNOWN)
        require(version, since, f"the calling convention {convention}")


class FormSpeller:
    __slots__ = ("_module", "_version", "_attributes", "_constants", "_relayout", "_done")

    def __init__(
        self,
        module: Module,
        version: int,
        attributes: AttributeSpeller,
        constants: ConstantSpeller,
        relayout: Relayout,
    ) -> None:
        self._module = module
        self._version = version
        self._attributes = attributes
        self._constants = constants
        self._relayout = relayout
        self._done: dict[Form, Form] = {}

    def respelled(self, form: Form) -> Form:
        found = self._done.get(form)
        if found is None:
            found = self._respell(form)
            # Few calls share a form.
            if form.call is None:
                self._done[form] = found
        return found

    def _respell(self, form: Form) -> Form:
        version, opcode = self._version, form.opcode
        for type in (form.type, form.element, *form.operand_types):
            if type is not None:
                self._constants.check_type(type)
        if opcode == "ptrtoaddr" and version < WORDS[opcode]:
            return Form("ptrtoint", form.operand_types, form.type)
        if opcode == "callbr":
            # Its labels were arguments before.
            require(version, 15 if self._module.syntax.shows_at_least(13) else WORDS[opcode], opcode)
        flags = (
            tuple([each for each in form.flags if self._has_flag(form, each)]) if form.flags else form.flags
        )
        align = form.align
        if opcode in ("alloca", "load", "store", "getelementptr"):
            self._check_access(form)
        elif opcode in ("atomicrmw", "cmpxchg") and version < _FIRST_WITH_ATOMIC_ALIGNMENTS:
            flags, align = _with_weaker_failure(flags), self._without_alignment(form)
        call = form.call and self._call(form, form.call)
        is_same = flags == form.flags and align == form.align and call is form.call
        return form if is_same else form.changed(flags=flags, align=align, call=call)

    def _has_flag(self, form: Form, flag: str) -> bool:
        if flag not in _KNOWN_FLAGS and not flag.startswith("syncscope"):
            require(self._version, UNKNOWN, f"{form.opcode} {flag}")
        if flag in FAST_MATH_FLAGS and form.call is not None and form.call.type.variadic:
            return self._version >= 10
        if flag in FAST_MATH_FLAGS and isinstance(form.type, (ArrayType, StructType)):
            return self._version >= (10 if isinstance(form.type, ArrayType) else 20)
        return self._version >= first_with_flag(form.opcode, flag)

    def _check_access(self, form: Form) -> None:
        type = form.element or (form.type if form.opcode == "load" else form.operand_types[0])
        if isinstance(type, StructType) and any(map(is_scalable, type.fields)):
            require(self._version, 17, f"{type} in memory")
        if "atomic" in form.flags and type.lanes:
            require(self._version, 22, f"an atomic {form.opcode} of a vector")
        layout = self._module.layout
        if form.opcode == "alloca" and isinstance(form.type, PointerType) and layout is not None:
            is_elsewhere = form.type.address_space != layout.alloca_address_space
            require(self._version, 14 * is_elsewhere, "an alloca outside the stack's address space")
        if form.align > 1 << 29:
            require(self._version, 14, f"an alignment of {form.align}")

    def _without_alignment(self, form: Form) -> int:
        """It was always the size."""
        type, layout = form.operand_types[1], self._module.layout
        if form.align and form.align < (layout.store_size(type) if layout else type.bits // 8):
            raise Untranslatable(f"{form.opcode} on memory that is not aligned to its size")
        return 0

    def _call(self, form: Form, site: CallSite) -> CallSite:
        version, speller, is_intrinsic = self._version, self._attributes, form.callee.startswith("llvm.")
        check_convention(site.convention, version)
        for tag, _ in site.bundles:
            require(version, _BUNDLES.get(tag[1:-1], 0), f"the operand bundle {tag}")
        result = speller.of_value(site.result_attributes, site.type.result)
        if version < 8 and "addrspace" in result:
            require(version, 8 * bool(result.number("addrspace")), "a call in another address space")
            result = result.without("addrspace")
        arguments = tuple(
            [
                self.of_argument(each, form.operand_types[at], is_intrinsic)
                for at, each in enumerate(site.argument_attributes, 1)
            ]
        )
        attributes = speller.of_function(site.attributes)
        if (
            result is site.result_attributes
            and attributes is site.attributes
            and arguments == site.argument_attributes
        ):
            return site
        return site.changed(argument_attributes=arguments, result_attributes=result, attributes=attributes)

    def of_argument(self, attributes: Attributes, type: Type, is_intrinsic: bool) -> Attributes:
        if not attributes.words:
            return attributes
        found = self._attributes.of_value(attributes, type, is_intrinsic)
        for word in found.words:
            if word[-1] == ")" and word.startswith(("by", "sret", "inalloca", "preallocated", "elementtype")):
                for each in found.members():
                    self._constants.check_type(each.type or type)
                return self._relayout.attributes(found)
        return found

    def may_need_element_types(self, call: Instruction) -> bool:
        return call.callee.startswith(_NEED_ELEMENT_TYPES) or (
            not call.callee and isinstance(call.operands[0], InlineAsm)
        )

    def with_element_types(self, call: Instruction) -> Form:
        """For a call with typed pointers: `elementtype` where the release needs it, and nowhere else."""
        form, site, callee = call.form, call.form.call, call.operands[0]
        in_asm = isinstance(callee, InlineAsm)
        assert site is not None
        listed, wanted = list(site.argument_attributes), self._version >= 13
        # An output that is not in memory takes no argument.
        takers = (
            [each for each in callee.constraints.split(",") if each[:1] not in "=~!" or "*" in each]
            if isinstance(callee, InlineAsm)
            else []
        )
        for at, type in enumerate(form.operand_types[1 : 1 + len(listed)]):
            if isinstance(type, PointerType) and type.pointee is not None:
                if wanted and (not in_asm or (at < len(takers) and "*" in takers[at])):
                    wanted = in_asm
                    listed[at] = (
                        listed[at] if "elementtype" in listed[at] else listed[at].adding("elementtype")
                    )
                listed[at] = self._attributes.with_pointee(listed[at], type.pointee, in_asm)
        return form.changed(call=site.changed(argument_attributes=tuple(listed)))


def _with_weaker_failure(flags: tuple[str, ...]) -> tuple[str, ...]:
    """A `cmpxchg` could not order more when it fails than when it succeeds."""
    if len(flags) < 2 or flags[-2] not in ORDERINGS:
        return flags
    success, failure = flags[-2:]
    if failure == "seq_cst" or (failure == "acquire" and success == "monotonic"):
        success = failure
    elif failure == "acquire" and success == "release":
        success = "acq_rel"
    return (*flags[:-2], success, failure)
