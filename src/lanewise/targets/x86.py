"""x86: masked moves from AVX, gathers from AVX2, the rest from AVX-512, and single lanes from APX."""

from __future__ import annotations

from .features import meets_needs
from .target import MaskedAccess, Target
from .x86_features import RULES

_FAST_GATHER = (
    "alderlake arrowlake arrowlake-s arrowlake_s cannonlake cascadelake clearwaterforest cooperlake "
    "diamondrapids emeraldrapids graniterapids graniterapids-d graniterapids_d icelake-client icelake-server "
    "icelake_client icelake_server knl knm lunarlake meteorlake mic_avx512 novalake pantherlake raptorlake "
    "rocketlake sapphirerapids skx skylake skylake-avx512 skylake_avx512 tigerlake wildcatlake x86-64-v4"
)
# By patterns for the name after `llvm.x86.`, the features that an intrinsic needs.
_SHORT = r".*\.(128|256)$"
_NEEDS = {
    **{
        rf"^{each}\.": each
        for each in "mmx sse sse2 sse3 ssse3 sse4a avx avx2 xop fma4 avx512bf16 avx512fp16".split()
    },
    r"^sse41\.": "sse4.1",
    r"^sse42\.(?!crc32)": "sse4.2",
    r"^sse42\.crc32": "crc32",
    r"^bmi\.bextr": "bmi",
    r"^bmi\.(bzhi|pdep|pext)": "bmi2",
    r"^(addcarry|subborrow)": "",
    r"^fma\.": "fma|fma4",
    r"^vcvtp[sh]2p[sh]\.": "f16c",
    r"^aesni\.": "aes",
    r"^aesni\..*\.(256|512)$": "vaes",
    r"^pclmulqdq": "pclmul",
    r"^pclmulqdq\.": "vpclmulqdq",
    r"^vgf2p8": "gfni",
    r"^vgf2p8.*\.256$": "avx",
    r"\.512$": "avx512f",
    r"^sha": "sha",
    r"^vsha512": "sha512",
    r"^vsm3": "sm3",
    r"^vsm4": "sm4",
    r"^(aes(de|en)c\d+kl|encodekey|loadiwkey)": "kl",
    r"^aes(de|en)cwide": "widekl",
    r"^v(bcst|cvt)ne": "avxneconvert",
    r"^avx2\.vpdpb": "avxvnniint8|avx10.2",
    r"^avx2\.vpdpw": "avxvnniint16|avx10.2",
    r"^avx10\.|^vsm4.*512$": "avx10.2",
    # These two have short forms outside AVX-512.
    rf"^avx512\.vpdp{_SHORT}": "avx512vnni avx512vl|avxvnni",
    r"^avx512\.vpdp.*\.512$": "avx512vnni",
    rf"^avx512\.vpmadd52{_SHORT}": "avx512ifma avx512vl|avxifma",
    r"^avx512\.vpmadd52.*\.512$": "avx512ifma",
    r"^avx512\.(?!vpdp|vpmadd52)": "avx512f",
    rf"^avx512(?!\.vpdp|\.vpmadd52)({_SHORT}|.*(gather3|scatter[ds]iv|\.cvtpd2ps$))": "avx512vl",
    r"^avx512.*\.v(2.64|4.(32|64)|8.(16|32)|16.(8|16)|32.8)$": "avx512vl",
    r"^avx512\..*(\.(b|w|wb|hi)\.|pack|pmadd[wu]|pmul\.hr|sad|k(add|test.)\.[dq]$)": "avx512bw",
    r"^avx512\..*(qq|range|reduce|fpclass|k(add|test.)\.[bw]$|itofp.*i64$)": "avx512dq",
    r"^avx512\..*conflict": "avx512cd",
    r"^avx512\..*(\.qi\.|multishift)": "avx512vbmi",
    r"^avx512\..*(vpsh[lr]d|(compress|expand)\.([bw]\.|v\d+i(8|16)$))": "avx512vbmi2",
    r"^avx512\..*shufbit": "avx512bitalg",
    r"^avx512\.vp2intersect": "avx512vp2intersect",
}
_WORDS = ("i32", "i64", "float", "double", "ptr")


class X86(Target):
    __slots__ = ("_features",)

    def __init__(self, is_64_bit: bool, cpu: str, tune_cpu: str, features: str) -> None:
        tuning = "fast-gather" if tune_cpu in _FAST_GATHER.split() else ""
        self._features = RULES.resolve(cpu, features, f"sse2 {tuning}" if is_64_bit else tuning)
        if not is_64_bit:
            self._features.discard("cf")  # APX has no 32-bit encoding.
        super().__init__(False, is_64_bit or "cmov" in self._features or "sse" in self._features)
        self.has_vectors = "sse" in self._features

    def has_intrinsic(self, name: str) -> bool:
        if not name.startswith("llvm.x86."):
            return super().has_intrinsic(name)
        # Without SSE2, `pause` is a plain no-op.
        if name == "llvm.x86.sse2.pause":
            return True
        return meets_needs(self._features, name.removeprefix("llvm.x86."), _NEEDS)

    def is_native(self, access: MaskedAccess) -> bool:
        features, operation, element = self._features, access.operation, access.element
        if access.lanes == 1:
            return operation in ("load", "store") and "cf" in features and element in ("i16", "i32", "i64")
        if operation in ("load", "store"):
            if element in ("i8", "i16", "half"):
                return "avx512bw" in features
            if element == "bfloat":
                return "avx512bf16" in features
            return element in _WORDS and "avx" in features
        if operation in ("gather", "scatter"):
            return element in _WORDS and self._prefers_instruction(operation, access.lanes)
        if operation in ("expandload", "compressstore"):
            if element in ("i8", "i16"):
                return "avx512vbmi2" in features
            return element in _WORDS and element != "ptr" and "avx512f" in features
        return False

    def _prefers_instruction(self, operation: str, lanes: int) -> bool:
        """Whether a gather or scatter instruction exists and is thought to beat scalar code."""
        features = self._features
        if f"prefer-no-{operation}" in features:
            return False
        if "avx512f" in features:
            return lanes != 2 and (lanes != 4 or "avx512vl" in features)
        return operation == "gather" and "avx2" in features and "fast-gather" in features
