"""What `--llvm-version` costs: casts beside clang 14's, time beside `opt-22 -S`, and growth.

    python benchmarks/translation.py [casts] [speed]

It needs clang-14 and clang-22, and the libraries that fresh_modules.py names.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import lanewise
from fresh_modules import SOURCES, fresh_modules
from measure import LANEWISE, OPT, costs, print_table, readable_by_opt, real_modules

PROGRAMS = ("xxhash.c", "stb.c", "objects.cc", "eigen.cc", "highway.cc")
VERSIONS = (16, 14, 7)
_POINTER_CAST = re.compile(r"bitcast \(?[^\n]*?\* [^\n]*? to [^\n]*?\*")


def compiled(source, version, *flags):
    standard = ["-std=c++17"] * source.endswith(".cc")
    command = [
        f"clang-{version}",
        "-w",
        "-S",
        "-emit-llvm",
        "-I/usr/include/eigen3",
        "-o-",
        *standard,
        *flags,
    ]
    return subprocess.run([*command, SOURCES / source], capture_output=True, text=True, check=True).stdout


def casts(source, level):
    """Of pointers: in our translation of clang 22's IR for LLVM 14, and in clang 14's own."""
    ours = str(lanewise.run(lanewise.parse(compiled(source, 22, level), llvm_version=14), ()))
    return [len(_POINTER_CAST.findall(each)) for each in (ours, compiled(source, 14, level))]


def times(path, output):
    """Our time for each version, relative to opt's."""
    commands = [[*LANEWISE, "opt", "--llvm-version", each, path, "-o", output] for each in VERSIONS]
    *ours, theirs = costs([*commands, [*OPT, "-S", path, "-o", output]], 3)
    return [each.seconds / theirs.seconds for each in ours]


def growth(folder):
    """The time for a module of ten times as many functions, relative to the time for the module."""
    text = compiled("stb.c", 22, "-O2")
    names = set(re.findall(r"(?m)^define [^@]*@([\w.]+)", text))
    bodies = "".join(re.findall(r"(?ms)^define .*?^}\n", text))
    paths = [Path(folder, f"copies{count}.ll") for count in (2, 20)]
    for path, count in zip(paths, (2, 20), strict=True):
        copies = [
            re.sub(r"@([\w.]+)", lambda found, at=at: found[0] + f".{at}x" * (found[1] in names), bodies)
            for at in range(1, count)
        ]
        path.write_text(text + "".join(copies))
    small, large = costs(
        [[*LANEWISE, "opt", "--llvm-version", 7, each, "-o", f"{each}.out"] for each in paths], 3
    )
    return large.seconds / small.seconds


def main(parts):
    if "casts" in parts:
        rows = [(each, level, *casts(each, level)) for each in PROGRAMS for level in ("-O0", "-O2")]
        print_table(
            ["Casts of pointers", "", "lanewise", "clang 14", "ratio"], [(*r, r[2] / r[3]) for r in rows]
        )
    if "speed" in parts:
        with tempfile.TemporaryDirectory() as folder:
            groups = {
                "corpus": readable_by_opt(real_modules(folder)),
                **{
                    name: [p for p in fresh_modules(debug) if "neon" not in p.name]
                    for name, debug in (("fresh", False), ("fresh, `-g`", True))
                },
            }
            rows = []
            for name, paths in groups.items():
                columns = list(zip(*[times(each, Path(folder, "out.ll")) for each in paths], strict=True))
                rows.append(
                    [f"{name} ({len(paths)})", *[f"{geometric_mean(c):.2f} ({max(c):.2f})" for c in columns]]
                )
            print_table(
                ["Time beside `opt-22 -S`: mean (worst)", *[f"for LLVM {each}" for each in VERSIONS]], rows
            )
            print(f"Ten times the input takes {growth(folder):.1f} times as long.\n")


if __name__ == "__main__":
    main(sys.argv[1:] or ("casts", "speed"))
