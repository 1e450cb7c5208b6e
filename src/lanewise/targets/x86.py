"""x86: masked moves from AVX, gathers from AVX2, the rest from AVX-512, and single lanes from APX."""

from __future__ import annotations

from .features import FeatureRules
from .target import MaskedAccess, Target

_SKYLAKE_SERVERS = "cannonlake cascadelake cooperlake skx skylake-avx512 skylake_avx512 x86-64-v4"
_ICE_LAKES = "icelake-client icelake-server icelake_client icelake_server rocketlake tigerlake"
_RAPIDS = "diamondrapids emeraldrapids graniterapids graniterapids-d graniterapids_d novalake sapphirerapids"
_XEON_PHIS = "knl knm mic_avx512"
_AVX2_WITH_FAST_GATHER = (
    "alderlake arrowlake arrowlake-s arrowlake_s clearwaterforest lunarlake meteorlake pantherlake "
    "raptorlake skylake wildcatlake"
)
_FAST_GATHER = f"{_AVX2_WITH_FAST_GATHER} {_SKYLAKE_SERVERS} {_ICE_LAKES} {_RAPIDS} {_XEON_PHIS}"

_RULES = FeatureRules(
    implied_by={
        "sse": "sse2",
        "sse2": "sse3 aes gfni kl pclmul sha widekl",
        "sse3": "ssse3 sse4a",
        "ssse3": "sse4.1",
        "sse4.1": "sse4.2",
        "sse4.2": "avx",
        "avx": "avx2 f16c fma fma4 sm3 vpclmulqdq xop",
        "avx2": "avxifma avxneconvert avxvnni avxvnniint16 avxvnniint8 sha512 sm4 vaes",
        "avx2 f16c fma": "avx512f",
        "avx512f": "avx512bw avx512cd avx512dq avx512ifma avx512vl avx512vnni avx512vp2intersect "
        "avx512vpopcntdq",
        "avx512bw": "avx512bf16 avx512bitalg avx512fp16 avx512vbmi avx512vbmi2",
        "avx512bf16 avx512vbmi2 avx512vl": "avx10.1 avx10.1-512 avx10.2 avx10.2-512",
    },
    cpus={
        "cmov": "athlon athlon-tbird i686 pentium2 pentium_ii pentium_pro pentiumpro",
        # Below AVX, the level of SSE decides nothing.
        "cmov sse": "amdfam10 athlon-4 athlon-fx athlon-mp athlon-xp athlon64 athlon64-sse3 atom atom_sse4_2 "
        "atom_sse4_2_movbe barcelona bonnell btver1 c3-2 core2 core_2_duo_sse4_1 core_2_duo_ssse3 "
        "core_aes_pclmulqdq core_i7_sse4_2 corei7 goldmont goldmont-plus goldmont_plus k8 k8-sse3 nehalem "
        "nocona opteron opteron-sse3 penryn pentium-m pentium3 pentium3m pentium4 pentium4m pentium_4 "
        "pentium_4_sse3 pentium_iii pentium_iii_no_xmm_regs pentium_m prescott silvermont slm tremont "
        "westmere x86-64 x86-64-v2 yonah",
        "cmov avx": "bdver1 bdver2 bdver3 btver2 core-avx-i core_2nd_gen_avx core_3rd_gen_avx corei7-avx "
        "ivybridge sandybridge",
        "cmov avx2": f"{_AVX2_WITH_FAST_GATHER} bdver4 broadwell core-avx2 core_4th_gen_avx "
        "core_4th_gen_avx_tsx core_5th_gen_avx core_5th_gen_avx_tsx gracemont grandridge haswell "
        "sierraforest x86-64-v3 znver1 znver2 znver3",
        "cmov avx512f": _XEON_PHIS,
        "cmov avx512vl avx512bw": _SKYLAKE_SERVERS,
        "cmov avx512vl avx512vbmi2": f"{_ICE_LAKES} {_RAPIDS} znver4 znver5",
        "avx512bf16": f"{_RAPIDS} cooperlake znver4 znver5",
    },
)

_FEATURE_OF = {"sse41": "sse4.1", "sse42": "sse4.2", "avx512": "avx512f"}
_WORDS = ("i32", "i64", "float", "double", "ptr")


class X86(Target):
    __slots__ = ("_features",)

    def __init__(self, is_64_bit: bool, cpu: str, tune_cpu: str, features: str) -> None:
        tuning = "fast-gather" if tune_cpu in _FAST_GATHER.split() else ""
        self._features = _RULES.resolve(cpu, features, tuning)
        if not is_64_bit:
            self._features.discard("cf")  # APX has no 32-bit encoding.
        super().__init__(False, is_64_bit or "cmov" in self._features or "sse" in self._features)
        if is_64_bit and "-sse" not in features:
            self._features.update(("sse", "sse2"))
        self.has_vectors, self.intrinsic_family = "sse" in self._features, "x86"

    def has_intrinsic(self, name: str) -> bool:
        if not name.startswith("llvm.x86."):
            return super().has_intrinsic(name)
        extension = name.split(".")[2]
        return _FEATURE_OF.get(extension, extension) in self._features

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
