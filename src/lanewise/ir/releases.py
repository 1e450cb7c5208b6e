"""The release of LLVM that brought each construct.

Inferring a text's version reads these tables, and so does translating it for an older LLVM.
"""

from __future__ import annotations

from .opcodes import FAST_MATH_FLAGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

OLDEST_VERSION: Final = 7
NEWEST_VERSION: Final = 23
UNKNOWN: Final = NEWEST_VERSION
"""What is in no table is taken for the newest LLVM's."""


def by_word(words: dict[int, str]) -> dict[str, int]:
    """Turn {release: "words"} around."""
    return {word: release for release, listed in words.items() for word in listed.split()}


ATTRIBUTES: Final = by_word(
    {
        7: "addrspace align alignstack allocsize alwaysinline argmemonly builtin byval cold convergent "
        "dereferenceable dereferenceable_or_null inaccessiblemem_or_argmemonly inaccessiblememonly inalloca "
        "inlinehint inreg jumptable metadata minsize naked nest noalias nobuiltin nocapture nocf_check "
        "noduplicate noimplicitfloat noinline nonlazybind nonnull norecurse noredzone noreturn nounwind "
        "optforfuzzing optnone optsize readnone readonly returned returns_twice safestack sanitize_address "
        "sanitize_hwaddress sanitize_memory sanitize_thread shadowcallstack signext speculatable sret ssp "
        "sspreq sspstrong strictfp swifterror swiftself uwtable writeonly zeroext",
        8: "speculative_load_hardening",
        9: "immarg nofree nosync sanitize_memtag willreturn",
        11: "nomerge noundef null_pointer_is_valid preallocated",
        12: "byref hot mustprogress nocallback noprofile",
        13: "elementtype nosanitize_coverage swiftasync vscale_range",
        14: "disable_sanitizer_instrumentation",
        15: "allocalign allockind allocptr fn_ret_thunk_extern nosanitize_bounds presplitcoroutine",
        16: "memory skipprofile",
        17: "nofpclass",
        18: "coro_only_destroy_when_complete dead_on_unwind optdebug writable",
        19: "hybrid_patchable initializes range sanitize_numerical_stability",
        20: "captures coro_elide_safe nodivergencesource noext sanitize_realtime sanitize_realtime_blocking "
        "sanitize_type",
        21: "dead_on_return",
        22: "nocreateundeforpoison sanitize_alloc_token",
        23: "denormal_fpenv flatten nooutline",
    }
)
FIRST_WITH_TYPE: Final = by_word(
    {9: "byval", 11: "preallocated", 12: "byref sret", 13: "elementtype inalloca"}
)
"""The attributes that name a type, as `byval(T)` does."""

WORDS: Final = by_word(
    {
        8: "fneg",
        9: "callbr vscale",
        10: "freeze",
        11: "bfloat",
        12: "dso_local_equivalent poison x86_amx",
        13: "ptr nodeduplicate",
        14: "no_cfi",
        16: "target",
        18: "splat",
        19: "ptrauth #dbg_value #dbg_declare #dbg_assign #dbg_label",
        22: "ptrtoaddr #dbg_declare_value",
    }
)
"""Opcodes, types, constants and the like."""

DEBUG_WORDS: Final = by_word({8: "spFlags nameTableKind", 13: "DIArgList"})
"""The words of debug info that tell a version. Translation has the rest."""

_FLAGS: Final = {
    ("select", "fast"): 9,
    ("phi", "fast"): 10,
    ("or", "disjoint"): 18,
    ("zext", "nneg"): 18,
    ("uitofp", "nneg"): 19,
    ("trunc", "nuw"): 19,
    ("trunc", "nsw"): 19,
    ("getelementptr", "nusw"): 19,
    ("getelementptr", "nuw"): 19,
    ("icmp", "samesign"): 20,
    ("fpext", "fast"): 20,
    ("fptrunc", "fast"): 20,
    ("sitofp", "fast"): 23,
    ("uitofp", "fast"): 23,
}


def first_with_flag(opcode: str, flag: str) -> int:
    """For a flag that the opcode has in the newest LLVM."""
    return _FLAGS.get((opcode, "fast" if flag in FAST_MATH_FLAGS else flag), OLDEST_VERSION)


FIRST_WITH_NUMBERED_ARGUMENTS: Final = 10
FIRST_WITH_OPAQUE_POINTERS: Final = 15
"""By default. Two releases before it read them under a flag."""
FIRST_WITHOUT_TYPED_POINTERS: Final = 17
FIRST_WITH_NUMBER_GAPS: Final = 18
FIRST_WITH_UNDECLARED_INTRINSICS: Final = 18
