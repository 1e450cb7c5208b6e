"""AArch64: NEON has no masks; SVE has, where LLVM uses it for fixed-width vectors."""

from __future__ import annotations

from .aarch64_features import RULES
from .features import meets_needs
from .target import MaskedAccess, Target

# By patterns for the name after `llvm.aarch64.`, the features that an intrinsic needs.
_NEEDS = {
    r"^(neon|crypto)\.": "neon",
    r"^sve\.": "sve|sme",
    r"^sme\.": "sme",
    r"^neon\.[su]dot": "dotprod",
    r"^neon\.(usdot|(s|u|us)mmla)": "i8mm",
    r"^neon\.sqrdml[as]h": "rdm",
    r"^neon\.fml[as]l": "fp16fml",
    r"^neon\.vc(add|mla)": "complxnum",
    r"^neon\.frint(32|64)": "fptoint",
    r"^neon\.(?!ld|st|vluti|fp8).*\.v\d+f16": "fullfp16",
    r"^neon\.bf": "bf16",
    r"^neon\.fam(in|ax)": "faminmax",
    r"^neon\.fp8": "fp8",
    r"^neon\.vluti": "lut",
    r"^crypto\.aes|^neon\.pmull64": "aes",
    r"^crypto\.sha(1|256)": "sha2",
    r"^crypto\.(sha512|eor3|bcax|rax1|xar)": "sha3",
    r"^crypto\.sm": "sm4",
}
_ELEMENTS = ("i1", "i8", "i16", "i32", "i64", "half", "float", "double", "ptr")


class AArch64(Target):
    __slots__ = ("_features", "_contiguous", "_full_sve", "_any_width")

    def __init__(self, cpu: str, features: str, least_vscale: int, attributes: frozenset[str]) -> None:
        super().__init__(False, True)
        enabled = self._features = RULES.resolve(cpu, features, "neon")
        streaming = "aarch64_pstate_sm_enabled" in attributes or "aarch64_pstate_sm_body" in attributes
        # Code that may run in streaming mode has no NEON and only a part of SVE.
        restricted = (streaming or "aarch64_pstate_sm_compatible" in attributes) and "sme-fa64" not in enabled
        self.has_vectors = "neon" in enabled or "sve" in enabled
        self._contiguous = "sve" in enabled or (streaming and "sme" in enabled)
        self._full_sve = "sve" in enabled and not restricted
        # Fixed-width vectors go to SVE when it is known to be wider than NEON, or NEON cannot be used.
        self._any_width = least_vscale >= 2 or restricted or "neon" not in enabled

    def has_intrinsic(self, name: str) -> bool:
        if not name.startswith("llvm.aarch64."):
            return super().has_intrinsic(name)
        return meets_needs(self._features, name.removeprefix("llvm.aarch64."), _NEEDS)

    def is_native(self, access: MaskedAccess) -> bool:
        operation, element = access.operation, access.element
        if element not in _ELEMENTS and not (element == "bfloat" and "bf16" in self._features):
            return False
        # LLVM takes the width of a vector of pointers to be zero here.
        bits = 0 if element == "ptr" else access.bits
        if operation in ("load", "store"):
            return self._contiguous and (self._any_width or bits == 128)
        if operation in ("gather", "scatter"):
            return self._full_sve and self._any_width and access.lanes >= 2
        return operation == "compressstore" and self._full_sve and bits >= 128 and access.element_bits >= 32
