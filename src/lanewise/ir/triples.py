"""Read a target triple, and give the data layout that LLVM 22 assumes for it when a module states none.

Mangling, native widths, stack alignment and function pointer alignment are left out of the layouts:
they bear on no type's size or alignment.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_ARCHITECTURES = {
    "x86": "i386 i486 i586 i686 i786 i886 i986",
    "x86_64": "amd64 x86_64h",
    "aarch64": "arm64 arm64e arm64ec",
    "aarch64_32": "arm64_32",
    "ppc": "powerpc powerpcspe ppc32",
    "ppcle": "powerpcle ppc32le",
    "ppc64": "powerpc64 ppu",
    "ppc64le": "powerpc64le",
    "mips": "mipseb mipsallegrex mipsisa32r6 mipsr6",
    "mipsel": "mipsallegrexel mipsisa32r6el mipsr6el",
    "mips64": "mips64eb mipsn32 mipsisa64r6 mips64r6 mipsn32r6",
    "mips64el": "mipsn32el mipsisa64r6el mips64r6el mipsn32r6el",
    "s390x": "systemz",
    "sparcv9": "sparc64",
    "bpfel": "bpf bpf_le",
    "bpfeb": "bpf_be",
}
_CANONICAL: Final = {alias: name for name, aliases in _ARCHITECTURES.items() for alias in aliases.split()}
# These may be followed by a version, as in spirv64v1.5. The longer name comes first.
_VERSIONED: Final = ("spirv32", "spirv64", "spirv", "dxil")
_APPLE_SYSTEMS: Final = tuple("darwin macos ios tvos watchos xros visionos bridgeos driverkit".split())

_MIXED_POINTERS: Final = "p270:32:32-p271:32:32-p272:64:64"
_WIDE: Final = "i64:64-i128:128"
_WORD_PREFERRED: Final = "i8:8:32-i16:16:32"
_GPU_VECTORS = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"

_LAYOUTS: Final = {
    "x86_64": f"e-{_MIXED_POINTERS}-{_WIDE}-f80:128",
    "riscv32": "e-p:32:32-i64:64",
    "riscv32be": "E-p:32:32-i64:64",
    "riscv64": f"e-{_WIDE}",
    "riscv64be": f"E-{_WIDE}",
    "ppc": "E-p:32:32-i64:64",
    "ppcle": "e-p:32:32-i64:64",
    "ppc64": f"E-{_WIDE}",
    "ppc64le": f"e-{_WIDE}",
    "mips": f"E-p:32:32-{_WORD_PREFERRED}-i64:64",
    "mipsel": f"e-p:32:32-{_WORD_PREFERRED}-i64:64",
    "mips64": f"E-{_WORD_PREFERRED}-{_WIDE}",
    "mips64el": f"e-{_WORD_PREFERRED}-{_WIDE}",
    "s390x": "E-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16",
    "sparc": f"E-p:32:32-{_WIDE}-f128:64",
    "sparcel": f"e-p:32:32-{_WIDE}-f128:64",
    "sparcv9": f"E-{_WIDE}",
    "loongarch32": "e-p:32:32-i64:64",
    "loongarch64": f"e-{_WIDE}",
    "hexagon": "e-p:32:32-a:0-i64:64-v32:32-v512:512-v1024:1024-v2048:2048",
    "bpfel": f"e-{_WIDE}",
    "bpfeb": f"E-{_WIDE}",
    "wasm32": f"e-p:32:32-p10:8:8-p20:8:8-{_WIDE}-ni:1:10:20",
    "wasm64": f"e-p10:8:8-p20:8:8-{_WIDE}-ni:1:10:20",
    "nvptx": f"e-p:32:32-p6:32:32-p7:32:32-{_WIDE}-i256:256-v16:16-v32:32",
    "nvptx64": f"e-p6:32:32-{_WIDE}-i256:256-v16:16-v32:32",
    "amdgcn": "e-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48"
    f"-p9:192:256:256:32-{_GPU_VECTORS}-v2048:2048-A5-G1-ni:7:8:9",
    "r600": f"e-p:32:32-{_GPU_VECTORS}-v2048:2048-A5-G1",
    # Clang writes 32-bit pointers for spir, but LLVM assumes 64 when no layout is written.
    "spir": f"e-{_GPU_VECTORS}-G1",
    "spir64": f"e-{_GPU_VECTORS}-G1",
    "spirv": f"e-{_GPU_VECTORS}-G10",
    "spirv32": f"e-p:32:32-{_GPU_VECTORS}-G1",
    "spirv64": f"e-{_GPU_VECTORS}-G1",
    "dxil": "e-p:32:32-i1:32-i64:64-v48:16-v96:32-v192:64",
    "avr": "e-P1-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8-a:8",
    "msp430": "e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8",
    "m68k": "E-p:32:16:32-i32:16:32-a:0:16",
    "lanai": "E-p:32:32-i64:64-a:0:32",
    "ve": "e-i64:64-v128:64-v256:64-v512:64-v1024:64-v2048:64-v4096:64-v8192:64-v16384:64",
    "xcore": f"e-p:32:32-i1:8:32-{_WORD_PREFERRED}-i64:32-f64:32-a:0:32",
    "xtensa": f"e-p:32:32-{_WORD_PREFERRED}-i64:64",
    "csky": "e-p:32:32-i64:32-f64:32-v64:32-v128:32-a:0:32",
}


class Triple:
    """The parts of a triple. As in LLVM, a part's position gives its meaning: none is guessed."""

    __slots__ = ("architecture", "spelling", "vendor", "system", "environment")

    def __init__(self, text: str) -> None:
        parts = [*text.split("-", 3), "", "", ""]
        self.spelling = parts[0]  # Of the architecture, with any version: "thumbv7em".
        self.architecture = _architecture(parts[0])  # One name for all spellings: "arm".
        self.vendor = parts[1]
        self.system = parts[2]
        self.environment = parts[3]

    @property
    def arm_version(self) -> str:
        """What follows the "v" of a 32-bit Arm architecture, such as "7em"."""
        return self.spelling.partition("v")[2].removesuffix("eb")

    @property
    def is_arm_microcontroller(self) -> bool:
        return self.arm_version.endswith(("m", "m.base", "m.main"))

    @property
    def is_windows(self) -> bool:
        return self.system.startswith(("windows", "win32"))

    @property
    def is_mach_o(self) -> bool:
        if self.environment.endswith(("macho", "elf", "coff")):
            return self.environment.endswith("macho")
        return self.system.startswith(_APPLE_SYSTEMS)


def layout_of_triple(triple: str) -> str | None:
    """The data layout of a module that has this triple and no layout. None for an unknown architecture."""
    parts = Triple(triple)
    if parts.architecture == "x86":
        return f"e-p:32:32-{_MIXED_POINTERS}-{_x86_alignments(parts)}"
    if parts.architecture in ("aarch64", "aarch64_be", "aarch64_32"):
        return _aarch64_layout(parts)
    if parts.architecture in ("arm", "armeb"):
        return f"{'E' if parts.architecture == 'armeb' else 'e'}-p:32:32-{_arm_alignments(parts)}-a:0:32"
    layout = _LAYOUTS.get(parts.architecture)
    return None if layout is None else layout + _variant(parts)


def _architecture(spelling: str) -> str:
    if spelling in _CANONICAL:
        return _CANONICAL[spelling]
    family = spelling.partition("v")[0]
    if family in ("arm", "armeb", "thumb", "thumbeb", "xscale", "xscaleeb"):
        return "armeb" if family.endswith("eb") or spelling.endswith("eb") else "arm"
    for name in _VERSIONED:
        if spelling.startswith(name):
            return name
    return spelling


def _x86_alignments(triple: Triple) -> str:
    if triple.system.startswith("elfiamcu"):
        return "i64:32-f64:32-f128:32-a:0:32"
    if triple.is_windows:
        long_double = 32 if triple.environment.startswith(("gnu", "cygnus", "itanium")) else 128
        return f"{_WIDE}-f80:{long_double}-a:0:32"
    return f"i128:128-f64:32:64-f80:{128 if triple.system.startswith(_APPLE_SYSTEMS) else 32}"


def _aarch64_layout(triple: Triple) -> str:
    order = "E" if triple.architecture == "aarch64_be" else "e"
    if order == "e" and triple.is_mach_o:
        pointer = "-p:32:32" if triple.architecture == "aarch64_32" else ""
        return f"e{pointer}-{_MIXED_POINTERS}-{_WIDE}"
    is_coff = (triple.is_windows or triple.system == "uefi") and not triple.environment.endswith("elf")
    if order == "e" and is_coff:
        return f"e-{_MIXED_POINTERS}-{_WIDE}"
    pointer = "-p:32:32" if triple.environment.startswith("gnu_ilp32") else ""
    return f"{order}{pointer}-{_MIXED_POINTERS}-{_WORD_PREFERRED}-{_WIDE}"


def _arm_alignments(triple: Triple) -> str:
    """Arm has three procedure call standards: AAPCS, the older APCS, and the one of Apple's watches."""
    if triple.is_mach_o:
        embedded = triple.environment.partition("-")[0] == "eabi" or triple.is_arm_microcontroller
        apcs = not embedded and triple.system not in ("", "none", "unknown")
        if apcs and triple.arm_version == "7k":
            return "i64:64"
    else:
        apcs = triple.system.startswith("netbsd") and "eabi" not in triple.environment
    return "f64:32:64-v64:32:64-v128:32:128" if apcs else "i64:64-v128:64:128"


def _variant(triple: Triple) -> str:
    """What the vendor, system or environment adds to the architecture's layout."""
    architecture, system, environment = triple.architecture, triple.system, triple.environment
    if architecture == "x86_64" and environment.startswith(("gnux32", "muslx32")):
        return "-p:32:32"
    if architecture.startswith("mips64") and (
        "abin32" in environment or (triple.spelling.startswith("mipsn32") and not triple.vendor)
    ):
        return "-p:32:32"
    if architecture.startswith("ppc"):
        has_matrices = "64" in architecture and system.startswith(("linux", "aix"))
        return (
            ("-p:32:32" if "64" in architecture and system.startswith("lv2") else "")
            + ("-f64:32:64" if system.startswith("aix") else "")
            + ("-v256:256-v512:512" if has_matrices else "")
        )
    if architecture == "s390x" and system.startswith("zos"):
        return "-p1:32:32"
    if architecture.startswith("wasm") and system.startswith("emscripten"):
        return "-f128:64"
    if architecture == "spirv64" and triple.vendor == "amd" and system.startswith("amdhsa"):
        return "-P4"
    if architecture == "spirv64" and triple.vendor == "intel":
        return "-P9"
    return ""
