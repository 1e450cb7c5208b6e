"""How many stack structs `split-structs` splits, and how many stack bytes that saves LLVM's `sroa`.

    python benchmarks/structs.py [--reasons] [FILE.c | FILE.cpp | FILE.ll ...]

With no files, this takes structs_sources/ and the stb libraries (Debian's libstb-dev). It needs clang-22 and
opt-22. Each source is compiled twice: unoptimised, and at -O2, which leaves what LLVM could not take apart.
"""

import argparse
import subprocess
from collections import Counter
from pathlib import Path

import lanewise
from lanewise.ir import Int
from lanewise.ir.summary import is_struct_or_array_of_them
from lanewise.passes.split_structs.partitions import Partitions

LEVELS = {"-O0": ["-O0", "-Xclang", "-disable-O0-optnone"], "-O2": ["-O2"]}
PASSES = ("split-structs", "split-structs<assume-indices-in-bounds>")
STB = Path("/usr/include/stb")
STB_LIBRARIES = "image image_write image_resize truetype rect_pack dxt sprintf vorbis hexwave".split()


def output_of(command, text=""):
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def compiled(path, level):
    if path.suffix == ".ll":
        return path.read_text()
    is_header = path.suffix == ".h"
    flags = ["-x", "c", "-include", "string.h", f"-D{path.stem.upper()}_IMPLEMENTATION"] if is_header else []
    return output_of(["clang-22", *LEVELS[level], *flags, "-w", "-S", "-emit-llvm", "-o", "-", str(path)])


def allocas_in(module):
    return [each for f in module.functions for each in f.instructions if each.opcode == "alloca"]


def stack_bytes_after_sroa(text):
    module = lanewise.parse(output_of(["opt-22", "-S", "-passes=sroa"], text))
    return sum(
        module.layout.size(each.form.element) * (each.operands[0].value if each.operands else 1)
        for each in allocas_in(module)
        if all(isinstance(count, Int) for count in each.operands)
    )


def measure(text, reasons):
    """Struct allocas, those of several bases, and bytes after `sroa`; then splits and bytes by option."""
    module = lanewise.parse(text)
    partitions = Partitions(module, module.layout)
    types = [each.form.element for each in allocas_in(module)]
    bases = [partitions.of(each).base for each in types if is_struct_or_array_of_them(each)]
    results = [lanewise.run(lanewise.parse(text), passes) for passes in PASSES]
    reasons.update(remark.reason.partition(": ")[2] for remark in results[0].remarks)
    splits = [result.counts.get("structs split", 0) for result in results]
    left = [stack_bytes_after_sroa(str(result)) for result in results]
    return [len(bases), bases.count(None), stack_bytes_after_sroa(text), *splits, *left]


def row(name, level, figures):
    structs, mixed, alone, split, assumed, left, assumed_left = figures
    shares = [f"{count} ({count / max(mixed, 1):.0%})" for count in (split, assumed)]
    sizes = [f"{size} ({size / max(alone, 1):.3f})" for size in (left, assumed_left)]
    return f"| {' | '.join(map(str, [name, level, structs, mixed, *shares, alone, *sizes]))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--reasons", action="store_true", help="count why the other structs stay")
    arguments = parser.parse_args()
    own = sorted((Path(__file__).parent / "structs_sources").iterdir())
    groups = {path.name: [path] for path in arguments.files or own}
    if not arguments.files and STB.is_dir():
        groups[f"{len(STB_LIBRARIES)} stb libraries"] = [STB / f"stb_{name}.h" for name in STB_LIBRARIES]
    print("| Source | Level | Structs | Mixed | Split | With the option ", end="")
    print("| Bytes: `sroa` | Split, `sroa` | With the option |\n" + "|---" * 9 + "|")
    reasons = Counter()
    for name, paths in groups.items():
        for level in ["as given"] if paths[0].suffix == ".ll" else LEVELS:
            each = [measure(compiled(path, level), reasons) for path in paths]
            print(row(name, level, [sum(column) for column in zip(*each, strict=True)]), flush=True)
    for reason, count in reasons.most_common() if arguments.reasons else ():
        print(f"{count:6}  {reason}")


if __name__ == "__main__":
    main()
