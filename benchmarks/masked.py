"""The speed of expanded masked operations, relative to LLVM 22's expansion of the same IR.

    python benchmarks/masked.py [--chart]    --chart redraws the one in the docs

Every variant's memory is compared with LLVM's before it is timed.
"""

import array
import ctypes
import random
import re
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from chart import ratio_chart
from masked_kernels import ELEMENTS, MASKS, OPERATIONS, REGION, TABLE, flags, kernels, module_text
from measure import LLVM_PIPELINE, print_table
from native import CPU, Library, by_lanewise, by_opt

REPEATS = 5
SOURCE = Path(__file__).parent / "kernel_sources" / "kernels.c"
CHART = Path(__file__).parents[1] / "docs" / "images" / "masked.svg"
_RANDOM = random.Random(0)
_INDICES = array.array("i", _RANDOM.choices(range(TABLE), k=ELEMENTS + 64)).tobytes()
_CONTENTS = _RANDOM.randbytes(3 * REGION)
_MEMORY, _VALUES = ctypes.create_string_buffer(3 * REGION), ctypes.create_string_buffer(REGION)


def speeds(ours, theirs, names, kinds=MASKS, fresh_masks=True):
    """By name and kind of mask. With `fresh_masks`, the branch predictor cannot learn a mask by heart."""
    found = {}
    for kind in kinds:
        masks = [flags(kind, seed * fresh_masks) + bytes(64) for seed in range(REPEATS)]
        for name in names:
            assert _outcome(ours, name, masks[0]) == _outcome(theirs, name, masks[0]), (
                f"{name} differs on {kind}"
            )
            ours_took, theirs_took = (
                min(_seconds(each, name, mask) for mask in masks) for each in (ours, theirs)
            )
            found[name, kind] = theirs_took / ours_took
    return found


def _seconds(library, name, mask):
    return library.seconds(name, mask, _MEMORY, _VALUES, _INDICES, ctypes.c_long(ELEMENTS))


def _outcome(library, name, mask):
    ctypes.memmove(_MEMORY, _CONTENTS, len(_MEMORY))
    ctypes.memmove(_VALUES, _CONTENTS[1:], len(_VALUES))
    _seconds(library, name, mask)
    return _MEMORY.raw, _VALUES.raw


def row(label, found, names=None, size=""):
    kinds = list(dict.fromkeys(kind for _, kind in found))
    means = [
        geometric_mean(v for (n, k), v in found.items() if k == kind and (not names or n in names))
        for kind in kinds
    ]
    return [label, *means, geometric_mean(means), size]


def compare(label, chosen, ours=by_lanewise, theirs=by_opt, cpu=CPU, **how):
    text = module_text(chosen)
    libraries = [Library(rewrite(text, cpu=cpu), cpu) for rewrite in (ours, theirs)]
    found = speeds(*libraries, [kernel.name for kernel in chosen], **how)
    return found, row(label, found, size=libraries[0].code_bytes / libraries[1].code_bytes)


def then_optimized(rewrite):
    return lambda text, cpu: by_opt(rewrite(text, cpu=cpu), "default<O2>", cpu)


def using(rewrite, passes):
    return lambda text, cpu: rewrite(text, passes, cpu)


def grid():
    chosen = kernels()
    found, total = compare("**all**", chosen)
    rows = [row(name, found, {k.name for k in chosen if k.operation == name}) for name in OPERATIONS]
    rows += [row(f"{n} lanes", found, {k.name for k in chosen if k.lanes == n}) for n in (4, 8, 16, 32)]
    return [*rows, total]


def variations():
    some = kernels(elements=("i8", "i32", "double"))
    narrow = kernels((16, 32), ("load", "store"), ("i8", "i16"))
    select = using(by_lanewise, "scalarize-masked-mem-intrin<strategy=select>")
    return [
        compare("the same mask in each repetition", some, fresh_masks=False)[1],
        compare("both then `opt -O2`", some, then_optimized(by_lanewise), then_optimized(by_opt))[1],
        compare("`strategy=select`", some, select)[1],
        compare("3, 5, 7, 12 and 24 lanes", kernels((3, 5, 7, 12, 24), elements=("i16", "float")))[1],
        compare(
            "three calls on one mask", kernels(operations=OPERATIONS[:4], elements=("i8", "float"), calls=3)
        )[1],
        compare("8- and 16-bit lanes on AVX2", narrow, cpu="x86-64-v3")[1],
        compare(
            "`lower`, against LLVM's pipeline",
            some,
            using(by_lanewise, "lower"),
            using(by_opt, LLVM_PIPELINE),
        )[1],
    ]


def whole_kernels():
    """Clang vectorises for AVX-512, so as to use masks. The code is then compiled for a CPU without them."""
    command = [
        "clang-22",
        "-O2",
        "-march=skylake-avx512",
        "-fwrapv",
        "-ffp-contract=off",
        "-S",
        "-emit-llvm",
        "-o-",
        SOURCE,
    ]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    text = re.sub(r'"(target-cpu|target-features|tune-cpu)"="[^"]*"', "", text)
    bodies = {each.split("(")[0]: each for each in text.split("define dso_local void @")[1:]}
    assert all("call" in body and "@llvm.masked." in body.split("\n}")[0] for body in bodies.values())
    ours, theirs = Library(by_lanewise(text)), Library(by_opt(text))
    found = speeds(ours, theirs, list(bodies))
    rows = [row(name.replace("_", " "), found, {name}) for name in bodies]
    return [*rows, row("**all**", found, size=ours.code_bytes / theirs.code_bytes)]


def main():
    heading = [*MASKS, "mean", "code size"]
    rows = grid()
    print_table(["Lanes on", *heading], rows)
    print_table(["Lanes on", *heading], variations())
    tails = compare(
        "prefix masks from loop tails", kernels(elements=("i8", "i32", "double")), kinds=("tails",)
    )[1]
    print_table(["", "speed", "code size"], [[tails[0], *tails[2:]]])
    print_table(["Lanes on", *heading], whole_kernels())
    if "--chart" in sys.argv:
        labels = [f"{kind} of lanes on" if kind != "runs" else "runs of about 50" for kind in MASKS]
        ratios = dict(zip([*labels, "geometric mean"], rows[-1][1:], strict=False))
        CHART.write_text(ratio_chart("Speed of masked loads and stores, on a logarithmic scale", ratios))


if __name__ == "__main__":
    main()
