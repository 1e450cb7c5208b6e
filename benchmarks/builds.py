"""Build real projects with `lanewise cc --strict`, by their own build systems, and run their own tests.

    apt-get source --download-only $(python benchmarks/builds.py --packages)     in SOURCES
    python benchmarks/builds.py SOURCES WORK [NAME...] [--jobs N]

The packages are Debian's, and any recent release of them should do. It needs clang-22, lld-22, cmake, make,
qemu-user and libstdc++-12-dev-riscv64-cross. A name is a project, or a project and `-riscv64`, `-plain` for
`--plain-lanes`, or `-clang` for the same build without lanewise.
"""

import argparse
import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from measure import LANEWISE, print_table

# The crate has BLAKE3's C code and its tests, but not the published vectors that those read.
PACKAGES = ("rust-blake3", "golang-lukechampine-blake3", "libsodium", "opus", "simdutf")
DEFAULT = ("blake3", "libsodium", "opus", "simdutf", "blake3-riscv64", "simdutf-riscv64")
# An early copy of those vectors does not say which context they were made with.
_BLAKE3_CONTEXT = "BLAKE3 2019-12-27 16:29:52 test vectors context"
RISCV = ["-mtriple=riscv64-linux-gnu", "-Xtarget=-fuse-ld=lld", "-Xtarget=-static"]


class Build:
    def __init__(self, name, sources, work, jobs):
        self.project, _, self.variant = name.partition("-")
        self.sources, self.folder, self.jobs = sources, work / name, f"-j{jobs}"
        self.is_ported = self.variant == "riscv64"
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.log = self.folder / "log"
        self.seconds = 0.0

    def launcher(self, *options):
        more = {"riscv64": RISCV, "plain": ["--plain-lanes"]}.get(self.variant, [])
        return [] if self.variant == "clang" else [*LANEWISE, "cc", "--strict", *options, *more]

    def unpacked(self, package):
        packed = max(self.sources.glob(f"{package}_*.orig.tar.*z"), default=None)
        if packed is None:
            sys.exit(f"{self.sources} lacks {package}")
        with tarfile.open(packed) as archive:
            archive.extractall(self.folder / package, filter="data")
        return next((self.folder / package).iterdir())

    def run(self, *command, cwd, is_timed=False):
        """What it printed."""
        start, before = self.log.stat().st_size if self.log.exists() else 0, _cpu_time()
        with self.log.open("ab") as log:
            done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        if done.returncode:
            sys.exit(f"{shlex.join(map(str, command))} failed; see {self.log}")
        self.seconds += (_cpu_time() - before) * is_timed
        return self.log.read_bytes()[start:].decode(errors="replace")

    def by_cmake(self, root, library, options, *settings):
        """Only the library is timed."""
        folder, launcher = self.folder / "build", ";".join(self.launcher(*options))
        chosen = [
            "-DCMAKE_C_COMPILER=clang-22",
            "-DCMAKE_CXX_COMPILER=clang++-22",
            "-DCMAKE_BUILD_TYPE=Release",
        ]
        for language in ("C", "CXX"):
            chosen += [f"-DCMAKE_{language}_{step}_LAUNCHER={launcher}" for step in ("COMPILER", "LINKER")]
        if self.is_ported:
            chosen += ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-riscv64"]
        self.run("cmake", "-S", root, "-B", folder, *chosen, *settings, cwd=root)
        self.run("make", self.jobs, library, cwd=folder, is_timed=True)
        self.run("make", self.jobs, cwd=folder)
        printed = self.run("ctest", self.jobs, "--timeout", "3600", cwd=folder)
        return re.search(r"100% tests passed, 0 tests failed out of (\d+)", printed)[1] + " programs"


def _cpu_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def blake3(build):
    """Its test hashes each input under every subset of the features that `cpuid` reports."""
    root = build.unpacked("rust-blake3")
    (root / "test_vectors").mkdir()
    vectors = build.unpacked("golang-lukechampine-blake3") / "testdata" / "vectors.json"
    published = {"context_string": _BLAKE3_CONTEXT, **json.loads(vectors.read_text())}
    (root / "test_vectors" / "test_vectors.json").write_text(json.dumps(published))
    settings = [
        f"CC={shlex.join([*build.launcher(), 'clang-22'])}",
        "EXTRAFLAGS=-DBLAKE3_TESTING",
        "LDFLAGS=",
    ]
    build.run("make", "-f", "Makefile.testing", build.jobs, *settings, cwd=root / "c", is_timed=True)
    program = root / "c" / "blake3"
    if build.is_ported:
        # The test runs the program by this name.
        program.rename(program.with_suffix(".riscv64"))
        program.write_text('#!/bin/sh\nexec qemu-riscv64 "$0.riscv64" "$@"\n')
        program.chmod(0o755)
    build.run(sys.executable, "test.py", cwd=root / "c")
    return f"all vectors, under {build.run(program, cwd=root).count('Testing')} sets of features"


def libsodium(build):
    """It compares secrets through volatile vectors."""
    root = build.unpacked("libsodium")
    build.run(
        "./configure",
        "--disable-shared",
        f"CC={shlex.join([*build.launcher('--relaxed'), 'clang-22'])}",
        cwd=root,
    )
    build.run("make", build.jobs, cwd=root, is_timed=True)
    return re.search(r"# PASS: +(\d+)", build.run("make", build.jobs, "check", cwd=root))[1] + " programs"


def opus(build):
    """Its search for pulses uses estimates."""
    return build.by_cmake(build.unpacked("opus"), "opus", ["--relaxed"], "-DOPUS_BUILD_TESTING=ON")


def simdutf(build):
    """Each test runs on every kernel that `cpuid` allows. They draw numbers with a `long double`."""
    settings = ["-DSIMDUTF_FAST_TESTS=ON", "-DSIMDUTF_TOOLS=OFF"]
    settings += ["-DCMAKE_CXX_FLAGS=-mlong-double-128"] * build.is_ported
    return build.by_cmake(build.unpacked("simdutf"), "simdutf", [], *settings)


PROJECTS = {each.__name__: each for each in (blake3, libsodium, opus, simdutf)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--packages", action="store_true", help="print the source packages")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("sources", type=Path, nargs="?")
    parser.add_argument("work", type=Path, nargs="?")
    parser.add_argument("names", nargs="*", default=DEFAULT)
    options = parser.parse_args()
    if options.packages:
        print(*PACKAGES)
        return
    if options.work is None:
        parser.error("SOURCES and WORK are required")
    for name in options.names:
        if not re.fullmatch(f"({'|'.join(PROJECTS)})(-(riscv64|plain|clang))?", name):
            parser.error(f"no such build: {name}")
    rows = []
    for name in options.names:
        build = Build(name, options.sources.resolve(), options.work.resolve(), options.jobs)
        passed = PROJECTS[build.project](build)
        rows.append((name, f"{build.seconds:.1f}", passed))
        print(*rows[-1], file=sys.stderr, flush=True)
    print_table(("Build", "CPU seconds for the library", "Tests passed"), rows)


if __name__ == "__main__":
    main()
