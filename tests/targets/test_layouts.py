"""The layout assumed for a triple is the one that opt-22 writes into a module that has none."""

import re

import pytest

from lanewise.ir.triples import layout_of_triple
from support.tools import llvm

APPLE = "apple-macosx14.0 apple-ios apple-none-macho"
WINDOWS = "pc-windows-msvc pc-windows-gnu pc-win32 pc-windows-elf pc-windows-itanium w64-mingw32"
SYSTEMS = {
    "i686": f"{APPLE} {WINDOWS} pc-linux-gnu pc-elfiamcu pc-windows-cygnus pc-cygwin unknown-uefi",
    "x86_64": "apple-darwin pc-windows-msvc pc-linux-gnux32 pc-linux-muslx32 linux-gnux32 pc-linux-gnu",
    "aarch64": f"{APPLE} {WINDOWS} unknown-linux-gnu unknown-linux-gnu_ilp32 linux-android unknown-uefi",
    "aarch64_be arm64_32 arm64e": "apple-watchos unknown-linux-gnu_ilp32",
    "armv7 armv7k thumbv7em": f"{APPLE} apple-ios-eabi unknown-netbsd unknown-netbsd-eabihf none-eabi",
    "armv7a thumbv7": "unknown-linux-gnueabihf pc-windows-msvc",
    "powerpc powerpc64": "ibm-aix7.2 unknown-linux-gnu unknown-freebsd scei-lv2",
    "powerpc64le": "unknown-linux-gnu",
    "mips64 mipsisa64r6el": "unknown-linux-gnuabin32 unknown-linux-gnuabi64",
    "mipsn32": "unknown-linux-gnu",
    "s390x": "ibm-zos ibm-linux",
    "wasm32 wasm64": "unknown-emscripten unknown-wasi",
    "spirv32 spirv64": "amd-amdhsa intel-unknown",
    "spirv1.6": "unknown-vulkan1.3-compute",
    "dxilv1.3": "pc-shadermodel6.3-library",
}
BARE = """
    i386 amd64 x86_64h arm64 arm64ec aarch64_32 arm armeb armebv7 armv7eb thumb thumbeb thumbv8.1m.main xscale
    riscv32 riscv64 riscv32be riscv64be ppc ppc32le ppc64 ppc64le mips mipsel mips64el mipsn32 mipsn32el
    mipsisa32r6 systemz sparc sparcel sparcv9 sparc64 loongarch32 loongarch64 hexagon bpf bpfel bpfeb nvptx
    nvptx64 amdgcn r600 spir spir64 spirv spirv32 spirv64v1.5 dxil avr msp430 m68k lanai ve xcore xtensa csky
"""
TRIPLES = BARE.split() + [
    f"{architecture}-{system}"
    for architectures, systems in SYSTEMS.items()
    for architecture in architectures.split()
    for system in systems.split()
]
DEFAULTS = "p:64:64 i1:8 i8:8 i16:16 i32:32 f16:16 f32:32 f64:64 v64:64 A0"


def meaning(layout):
    """The entries that bear on types, without those that repeat a default."""
    entries = {entry for entry in layout.split("-") if not re.match(r"m:|n\d|S|F", entry)}
    # A preferred alignment that equals the ABI alignment need not be written.
    entries = {re.sub(r"^([ifv]\d+|p\d*:\d+)(:\d+)\2$", r"\1\2", entry) for entry in entries}
    return entries - set(DEFAULTS.split())


@pytest.mark.parametrize("triple", TRIPLES)
def test_layout_is_the_one_llvm_infers(triple):
    printed = llvm("opt", "-S", text=f'target triple = "{triple}"')
    assert meaning(layout_of_triple(triple)) == meaning(re.search('datalayout = "(.*)"', printed)[1])


@pytest.mark.parametrize("triple", ["", "-", "unknown-unknown-unknown", "armadillo-pc-linux", "genx64"])
def test_unknown_architecture_has_no_layout(triple):
    assert layout_of_triple(triple) is None
