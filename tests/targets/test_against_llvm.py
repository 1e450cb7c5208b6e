"""A call is native exactly when opt-22 leaves it in place, and a select is branch-free when llc-22's is."""

import random
import re
import subprocess
from itertools import product
from typing import NamedTuple

import pytest

from lanewise.targets import MaskedAccess, target_for
from support.tools import find_llvm, llvm

OPERATIONS = ["load", "store", "gather", "scatter", "expandload", "compressstore"]
BITS = {"i1": 1, "i8": 8, "i16": 16, "i24": 24, "i32": 32, "i64": 64, "i128": 128}
BITS |= {"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128, "ptr": None}
STREAMING = ["aarch64_pstate_sm_enabled", "aarch64_pstate_sm_body", "aarch64_pstate_sm_compatible"]


class Setup(NamedTuple):
    """The attributes of one function."""

    cpu: str = ""
    features: str = ""
    vscale: int = 0
    attribute: str = ""
    tune_cpu: str = ""

    def target(self, triple):
        vscale_range = (self.vscale, 0) if self.vscale else None
        attributes = frozenset(self.attribute.split())
        return target_for(triple, self.cpu, self.features, vscale_range, attributes, tune_cpu=self.tune_cpu)

    def text(self):
        values = {"target-cpu": self.cpu, "target-features": self.features, "tune-cpu": self.tune_cpu}
        words = [f'"{name}"="{value}"' for name, value in values.items() if value]
        words += [f"vscale_range({self.vscale},0)"] if self.vscale else []
        return " ".join(words + [f'"{name}"' for name in self.attribute.split()])


class Call(NamedTuple):
    operation: str
    element: str
    lanes: int
    align: int = 64
    address_space: int = 0
    constant_mask: bool = True

    def access(self, triple):
        bits = BITS[self.element] or (64 if "64" in triple else 32)
        return MaskedAccess(self.operation, self.element, bits, *self[2:])

    def text(self, number):
        """The call, tagged so that it can be found in the output. Its operands are loaded or constant."""
        data, lanes = f"<{self.lanes} x {self.element}>", f"<{self.lanes} x i1>"
        pointer = f"ptr addrspace({self.address_space})"
        if self.operation in ("gather", "scatter", "histogram"):
            pointer = f"<{self.lanes} x {pointer}>"
        mask = f"{lanes} " + ("zeroinitializer" if self.constant_mask else f"%m{number}")
        address = f"{pointer} align {self.align} poison"
        if self.operation == "histogram":
            call = f"void @llvm.experimental.vector.histogram.add({pointer} poison, {self.element} 1, {mask})"
        elif self.operation in ("load", "gather", "expandload"):
            call = f"{data} @llvm.masked.{self.operation}({address}, {mask}, {data} poison)"
        else:
            call = f"void @llvm.masked.{self.operation}({data} poison, {address}, {mask})"
        load = "" if self.constant_mask else f"%m{number} = load {lanes}, ptr %p\n"
        return f'{load}call {call} [ "call"(i32 {number}) ]\n'


def grid(elements, lanes, operations=OPERATIONS, aligns=(64,), spaces=(0,), constant=(True,)):
    found = [Call(*row) for row in product(operations, elements, lanes, aligns, spaces, constant)]
    # These two intrinsics exist only for the default address space.
    return [c for c in found if not (c.address_space and c.operation in ("expandload", "compressstore"))]


def calls(text):
    """Calls from rows such as "load i8 16"."""
    return [Call(row[0], row[1], *map(int, row[2:])) for row in map(str.split, text.split(","))]


BROAD = (
    grid(BITS, [1, 2, 3, 4, 8, 16, 128])
    + grid(["i8", "i16", "i32", "double", "ptr"], [4], aligns=[1, 2, 4, 8], spaces=[0, 1])
    + grid(["i32"], [1, 4], constant=[False])
    + grid(["i32", "i64"], [2, 4], ["histogram"])
)


def assert_same_decisions(triple, setups, probes, *options):
    body = "".join(call.text(number) for number, call in enumerate(probes))
    functions = [
        f"define void @f{n}(ptr %p) {s.text()} {{\n{body}ret void\n}}\n" for n, s in enumerate(setups)
    ]
    module = f'target triple = "{triple}"\n' + "".join(functions)
    printed = llvm("opt", "-S", "-passes=scalarize-masked-mem-intrin", *options, text=module)
    wrong = []
    for setup, function in zip(setups, printed.split("\ndefine ")[1:], strict=True):
        kept = {int(number) for number in re.findall(r'"call"\(i32 (\d+)\)', function)}
        target = setup.target(triple)
        wrong += [
            (setup, call, "kept" if number in kept else "expanded")
            for number, call in enumerate(probes)
            if target.is_native(call.access(triple)) != (number in kept)
        ]
    assert not wrong, f"{len(wrong)} differ:\n" + "\n".join(map(str, wrong[:: len(wrong) // 20 + 1]))


def listed(triple):
    """The CPUs and the features that LLVM knows for a triple."""
    command = [find_llvm("llc"), f"-mtriple={triple}", "-mcpu=help"]
    printed = subprocess.run(command, input="", capture_output=True, text=True, check=True).stderr
    return [re.findall(r"^  (\S+) +- ", part, re.M) for part in printed.split("Available features")[:2]]


def with_features(text, **others):
    return [Setup(features=features, **others) for features in text.split()]


X86 = with_features(
    "+sse4.2 +avx +avx2 +avx2,+fast-gather +avx512f +avx512vl +avx512bw +avx512bf16 +avx512vbmi2 +cf "
    "+avx10.2,+cf +avx512vl,+prefer-no-gather +avx512vl,+prefer-no-scatter"
)
SVE = [
    Setup("", features, vscale, attribute)
    for features, vscale, attribute in [
        *product(["+neon", "+sve", "+sve2p2,+bf16", "+sve,-neon"], [0, 2], [""]),
        *product(["+sme", "+sme2p2,+sve", "+sme-fa64"], [1], ["", *STREAMING]),
    ]
]
RVV = [
    *with_features("+m +v +zve32x +zve32x,+zvl64b +zve32f,+zvl128b +zve64x +zve64f +v,+zvfh,+zvfbfmin"),
    Setup(features="+v,+unaligned-vector-mem"),
    Setup(features="+zve32x", vscale=1),
]
SETUPS = {
    "x86_64-unknown-linux-gnu": X86,
    "i686-pc-windows-msvc": with_features("+sse2 +avx +avx512vl +cf"),
    "aarch64-unknown-linux-gnu": SVE,
    "thumbv8.1m.main-none-eabi": with_features("+dsp +mve +mve.fp"),
    "armv7-unknown-linux-gnueabihf": with_features("+neon"),
    "riscv64-unknown-linux-gnu": RVV,
    "riscv32-unknown-elf": RVV,
    "nvptx64-nvidia-cuda": [Setup()],
    "amdgcn-amd-amdhsa": [Setup("gfx900"), Setup("gfx1250")],
    "spirv64-unknown-unknown": [Setup()],
    "wasm32-unknown-unknown": with_features("+simd128,+relaxed-simd"),
    "powerpc64le-unknown-linux-gnu": [Setup("pwr10")],
    "s390x-ibm-linux": [Setup("z16")],
    "loongarch64-unknown-linux-gnu": with_features("+lasx"),
    "": with_features("+avx512f"),
}


@pytest.mark.parametrize("triple", SETUPS)
def test_every_shape_of_call(triple):
    assert_same_decisions(triple, SETUPS[triple], BROAD)


# For each family: calls that tell its features apart, and settings under which a change of feature shows.
FAMILIES = {
    "i686": (
        calls(
            "load i32 4, load i8 4, load bfloat 4, load i32 1, gather i32 8, gather i32 4, gather i32 2,"
            "scatter i32 8, expandload i32 4, expandload i8 4"
        ),
        [Setup(), Setup("skylake"), Setup("sapphirerapids"), Setup(features="+fast-gather")],
    ),
    "aarch64": (
        calls("load i32 4, load i32 8, load bfloat 8, gather i32 4, compressstore i32 4"),
        [
            Setup(),
            Setup(features="+sve"),
            Setup(features="+sve,-neon"),
            Setup(features="+sve", attribute=STREAMING[2]),
            Setup(features="+sme-fa64", attribute=STREAMING[2]),
        ],
    ),
    "thumbv8.1m.main": (calls("load i32 4"), [Setup(), Setup("cortex-m55")]),
    "riscv64": (
        calls(
            "load i8 4, load i64 4, load half 4, load bfloat 4, load float 4, load double 4, load i32 4 1,"
            "gather i8 4"
        ),
        [Setup(vscale=1024), Setup(features="+zve32x"), Setup("sifive-p870")],
    ),
}
# LLVM stops with an error on these, because they contradict the triple or another feature.
CONTRADICTORY = re.compile(
    r"(16|32|64)bit.*|thumb-mode|e|i|.*inx.*|zc[ef]|zcm[pt]|zclsd|zilsd.*|xq.*|xwchc|xsfvfbfexp16e|zvl.*|zve32x|zicsr|.*u32"
)


@pytest.mark.parametrize("triple", FAMILIES)
def test_every_cpu(triple):
    cpus = listed(triple)[0]
    assert len(cpus) > 40
    if triple == "riscv64":
        cpus = [cpu for cpu in cpus if is_64_bit_riscv(cpu)]
    setups = [Setup(cpu) for cpu in cpus]
    if triple == "i686":
        setups += [Setup("haswell", tune_cpu=cpu) for cpu in cpus] + [Setup("skylake", tune_cpu="generic")]
    if triple == "aarch64":
        setups += [Setup(cpu, "+sve") for cpu in cpus]
        setups += [Setup(cpu, attribute=STREAMING[0]) for cpu in ["apple-m4", "apple-a19", "c1-pro"]]
    assert_same_decisions(triple, setups, FAMILIES[triple][0])


def is_64_bit_riscv(cpu):
    return not re.search(r"rv32|-e\d|hazard|scr1|andes-[an]\d|series|^rocket$|ooo", cpu)


@pytest.mark.parametrize("triple", FAMILIES)
def test_every_feature_on_and_off(triple):
    probes, bases = FAMILIES[triple]
    features = [name for name in listed(triple)[1] if not CONTRADICTORY.fullmatch(name)]
    assert len(features) > 150
    setups = [
        base._replace(features=f"{base.features},{sign}{name}".lstrip(","))
        for base, sign, name in product(bases, "+-", features)
        if sign == "+" or base.cpu or base.features
    ]
    assert_same_decisions(triple, setups, probes)


def test_riscv_expands_many_bytes_only_with_long_registers():
    setups = [
        Setup("sifive-x280"),
        Setup("sifive-x390"),
        Setup("spacemit-x60"),
        Setup(features="+v", vscale=8),
    ]
    setups += with_features("+v +v,+zvl512b +v,+zvl4096b,-zvl1024b")
    probes = grid(["i8", "i16"], [128, 256, 257, 511, 512], ["expandload", "compressstore"])
    assert_same_decisions("riscv64", setups, probes)


def test_later_features_win():
    generator = random.Random(1)
    cpus, features = listed("i686")
    features = [name for name in features if re.match(r"avx|s?sse|f16c|fma|fast-gather|prefer-no|cf", name)]
    setups = [
        Setup(cpu, ",".join(generator.choice("++-") + name for name in generator.sample(features, 4)))
        for cpu in cpus * 2
    ]
    assert_same_decisions("i686", setups, FAMILIES["i686"][0])


@pytest.mark.parametrize(
    "setup",
    [Setup(cpu) for cpu in "sm_90 sm_100 sm_100a sm_100f sm_101 sm_103 sm_110 sm_120a sm_120f sm_121".split()]
    + [
        Setup("sm_90", "+ptx88"),
        Setup("sm_100", "+ptx87"),
        Setup("sm_100a", "+ptx88"),
        Setup("sm_120", "+ptx90"),
    ],
    ids=lambda setup: setup.cpu + setup.features,
)
def test_nvptx_chips(setup):
    # This back end takes the chip from the command line, which a driver sets to match the attributes.
    probes = grid(BITS, [2, 4, 8, 16], ["load", "store"], [16, 32], [0, 1])
    probes += grid(["i32"], [8], spaces=[1], constant=[False, True])
    assert_same_decisions("nvptx64", [setup], probes, f"-mcpu={setup.cpu}", f"-mattr={setup.features}")


SELECTS = {
    "x86_64": [Setup()],
    "aarch64": [Setup()],
    "armv4t": [Setup(), Setup(features="+thumb-mode")],
    "armv7": [Setup(), Setup(features="+thumb-mode")],
    "armv6m": [Setup()],
    "thumbv6m": [Setup(), Setup("cortex-m0")],
    "thumbv6t2": [Setup()],
    "thumbv7em": [Setup()],
    "thumbv8m.base": [Setup(), Setup("cortex-m23")],
    "thumbv8m.main": [Setup()],
    "thumb": [Setup(), Setup("cortex-m3"), Setup("cortex-a9"), Setup(features="+v7")],
    "riscv64": [
        *with_features(
            "+m +v +zicond +xventanacondops +xtheadcondmov +xmipscmov +rva23u64 +rva23u64,-zicond"
        ),
        Setup("veyron-v1"),
    ],
    "riscv32": with_features("+m +zicond +xqcicm +xqcics"),
    "powerpc64le": [Setup(), Setup("pwr9"), Setup("pwr9", "-isel")],
    "mips64el": [Setup(), Setup("mips3"), Setup("mips64r6")],
    "mips": [Setup(), Setup("mips2"), Setup(features="+mips16,-mips16")],
    "s390x": [Setup(), Setup("z10"), Setup("z196"), Setup("z16")],
    **{
        name: [Setup()]
        for name in "wasm32 loongarch64 loongarch32 sparc sparcv9 hexagon ve bpfel avr".split()
    },
    "nvptx64": [Setup()],
}


@pytest.mark.parametrize("triple", [*SELECTS, "i686", "powerpc"])
def test_conditional_move_means_no_branch(triple):
    setups = SELECTS.get(triple) or [Setup(cpu) for cpu in ["", *listed(triple)[0]]]
    body = "{\n%c = icmp eq i32 %x, 0\n%r = select i1 %c, ptr %a, ptr %b\nret ptr %r\n}\n"
    module = "".join(
        f"define ptr @f{number}(i32 %x, ptr %a, ptr %b) {setup.text()} {body}"
        for number, setup in enumerate(setups)
    )
    printed = llvm("llc", f"-mtriple={triple}", "-stop-after=finalize-isel", text=module)
    branch_free = ["bb.1" not in function for function in printed.split("\nbody:")[1:]]
    pairs = zip(setups, branch_free, strict=True)
    assert [setup for setup, free in pairs if setup.target(triple).conditional_move != free] == []
