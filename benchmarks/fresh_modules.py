"""Build modules afresh from the programs in fresh_sources/, so that nothing is tuned to the corpus.

    python benchmarks/fresh_modules.py [--debug]    prints their paths

It needs clang-22 and Debian's libhwy-dev, libsimde-dev, libeigen3-dev and libstb-dev. ISPC is taken from
$ISPC or from PATH. Without it, or without libstdc++-12-dev-arm64-cross, the modules that need it are left
out. The modules are kept in build/fresh/ until their source or their command changes.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent / "fresh_sources"
CACHE = SOURCES.parents[1] / "build" / "fresh"
CLANG = "clang-22"
_SSE4 = "-march=x86-64-v2 -maes -mpclmul"
_AVX2 = "-march=haswell -maes"
_AVX512 = "-march=skylake-avx512"
_NEON = "--target=aarch64-linux-gnu"
_NEON_HEADERS = Path("/usr/aarch64-linux-gnu/include/c++")

RECIPES = {
    "highway_sse4": ("highway.cc", f"-O2 {_SSE4}"),
    "highway_avx2": ("highway.cc", f"-O3 {_AVX2}"),
    "highway_avx512": ("highway.cc", f"-O3 {_AVX512}"),
    "highway_neon": ("highway.cc", f"-O2 {_NEON}"),
    "highway_unoptimized": ("highway.cc", f"-O0 {_AVX2}"),
    "simde_sse2": ("simde.c", "-O2"),
    "simde_avx2": ("simde.c", f"-O3 {_AVX2}"),
    "simde_neon": ("simde.c", f"-O2 {_NEON}"),
    "simde_unoptimized": ("simde.c", "-O0"),
    "eigen_sse4": ("eigen.cc", f"-O2 -DNDEBUG {_SSE4}"),
    "eigen_avx2": ("eigen.cc", f"-O3 -DNDEBUG {_AVX2}"),
    "eigen_avx512": ("eigen.cc", f"-O2 -DNDEBUG {_AVX512}"),
    "eigen_neon": ("eigen.cc", f"-O2 -DNDEBUG {_NEON}"),
    "stb_sse2": ("stb.c", "-O2"),
    "stb_avx2": ("stb.c", f"-O3 {_AVX2}"),
    "stb_neon": ("stb.c", f"-O2 -DSTBI_NEON {_NEON}"),
    "ispc_sse4": ("kernels.ispc", "-O2 --target=sse4-i32x4"),
    "ispc_avx2": ("kernels.ispc", "-O2 --target=avx2-i32x8"),
    "ispc_avx512": ("kernels.ispc", "-O2 --target=avx512skx-i32x16"),
}


def fresh_modules(debug=False):
    """The path of each module that this machine can build. With `debug`, of its `-g` variant."""
    return [fresh_module(name, debug) for name in RECIPES if _command(name, debug)]


def fresh_module(name, debug=False):
    command = _command(name, debug)
    if command is None:
        raise FileNotFoundError(f"a compiler or the headers for {name} are missing")
    path = CACHE / f"{name}{'_g' * debug}.ll"
    stamp = path.with_suffix(".stamp")
    digest = hashlib.sha256(repr(command).encode() + (SOURCES / command[-1]).read_bytes()).hexdigest()
    if not (path.exists() and stamp.exists() and stamp.read_text() == digest):
        CACHE.mkdir(parents=True, exist_ok=True)
        # Another process may be reading or building the same module.
        partial = path.with_suffix(f".{os.getpid()}.ll")
        subprocess.run([*command, "-o", partial], cwd=SOURCES, check=True)
        partial.replace(path)
        stamp.write_text(digest)
    return path


def _command(name, debug):
    source, flags = RECIPES[name]
    if source.endswith(".ispc"):
        compiler, own = os.environ.get("ISPC") or shutil.which("ispc"), "--emit-llvm-text --woff"
    else:
        compiler, own = shutil.which(CLANG), "-S -emit-llvm -w -I/usr/include/eigen3"
    if compiler is None or (_NEON in flags and not _NEON_HEADERS.exists()):
        return None
    return [compiler, *own.split(), *flags.split(), *["-g"] * debug, source]


if __name__ == "__main__":
    print(*fresh_modules(debug="--debug" in sys.argv), sep="\n")
