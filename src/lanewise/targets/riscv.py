"""RISC-V: the vector extension masks every access to the element types it supports."""

from __future__ import annotations

from .features import FeatureRules
from .target import MaskedAccess, Target

# zvl<N>b promises vector registers of at least N bits.
_LENGTHS = [32 << step for step in range(12)]

_RULES = FeatureRules(
    implied_by={
        **{f"zvl{bits // 2}b": f"zvl{bits}b" for bits in _LENGTHS[1:]},
        "zicsr": "f",
        "f": "d zve32f",
        "zicsr zvl32b": "zve32x",
        "zve32x": "zve32f zve64x zvbb zvkb zvkg zvkned zvknha zvks zvksed zvksg zvksh experimental-zvbc32e "
        "experimental-zvkgs experimental-zvqdotq xandesvdot xandesvsinth xandesvsintload xsfmm32a8i "
        "xsfmmbase xsfvcp",
        "zve32f": "zve64f zvfbfmin zvfhmin experimental-zvfbfa experimental-zvfofp8min xandesvbfhcvt "
        "xsfmm32a16f xsfmm32a32f xsfmm32a8f xsfvfexp32e xsfvfexpa xsfvfnrclipxfqf xsmtvdot",
        "zvl64b": "zve64x",
        "zve64x": "zve64f zvbc zvkn zvknc zvkng zvknhb zvksc",
        "d zve64f": "zve64d",
        "zve64d": "xsfmm64a64f xsfvfexpa64e",
        "zve64d zvl128b": "v",
        "v": "xtheadvdot",
        "zve32x zvl64b": "xsfmm16t",
        "zve32x zvl128b": "xsfmm32t xsfvqmaccdod",
        "zve32x zvl256b": "xsfmm64t xsfvqmaccqoq",
        "zve32x zvl512b": "xsfmm128t",
        "zvfhmin": "zvfh xsfvfexp16e",
        "zvfbfmin": "zvfbfwma",
        "zvfbfmin zvl128b": "xsfvfwmaccqqq",
        "v zvfhmin zicond": "rva23s64 rva23u64",
        "zicond": "rvb23s64 rvb23u64 experimental-rvm23u32",
        "xqcicm xqcics": "xqci",
    },
    cpus={
        "v": "andes-ax45mpv sifive-p470 sifive-p670 syntacore-scr7",
        "v zvfhmin": "sifive-x280",
        "v zvfhmin zicond": "sifive-p870 sifive-x390 spacemit-x60 tt-ascalon-d8 xiangshan-kunminghu",
        "zvfbfmin": "sifive-p870 sifive-x390 tt-ascalon-d8",
        "zvl256b": "spacemit-x60 tt-ascalon-d8",
        "zvl512b": "sifive-x280",
        "zvl1024b": "sifive-x390",
        "unaligned-vector-mem": "sifive-p450 sifive-p470 sifive-p670 sifive-p870 tt-ascalon-d8",
        "xmipscmov": "mips-p8700",
        "xventanacondops": "veyron-v1",
    },
)

_CONDITIONAL_MOVES = ("zicond", "xventanacondops", "xtheadcondmov", "xmipscmov", "xqcicm", "xqcics")
_NEEDS = {
    "i8": "zve32x",
    "i16": "zve32x",
    "i32": "zve32x",
    "i64": "zve64x",
    "half": "zvfhmin",
    "bfloat": "zvfbfmin",
    "float": "zve32f",
    "double": "zve64d",
}
_LARGEST_REGISTER_GROUP = 8


class RiscV(Target):
    __slots__ = ("_features", "_address", "_register_bits")

    def __init__(self, is_64_bit: bool, cpu: str, features: str, least_vscale: int) -> None:
        enabled = _RULES.resolve(cpu, features)
        super().__init__(False, not enabled.isdisjoint(_CONDITIONAL_MOVES))
        if "experimental-zvfbfa" in enabled:
            enabled.add("zvfbfmin")
        self._features = enabled
        self._address = "i64" if is_64_bit else "i32"
        promised = max((bits for bits in _LENGTHS if f"zvl{bits}b" in enabled), default=0)
        self._register_bits = least_vscale * 64 or promised
        self.has_vectors = "zve32x" in enabled

    def is_native(self, access: MaskedAccess) -> bool:
        operation = access.operation
        element = f"i{access.element_bits}" if access.element == "ptr" else access.element
        # LLVM maps fixed-width vectors only to registers of 64 bits or more.
        if operation == "histogram" or self._register_bits < 64 or not self._supports(element):
            return False
        if access.align * 8 < access.element_bits and "unaligned-vector-mem" not in self._features:
            return False
        if operation in ("gather", "scatter"):
            return self._supports(self._address)
        if operation == "expandload" and element == "i8" and access.lanes > 256:
            # So many lanes need 16-bit indices, which take twice the registers of the data.
            return access.bits < _LARGEST_REGISTER_GROUP * self._register_bits
        return True

    def _supports(self, element: str) -> bool:
        return element in _NEEDS and _NEEDS[element] in self._features
