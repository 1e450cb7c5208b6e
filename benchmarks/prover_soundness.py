"""Damage right rewrites of loops, run both sides, and check that none that differs is proved.

    python benchmarks/prover_soundness.py [--pairs 400] [--seed 0] [--timeout 4] [-j 1] [--list]

The loops of prover_sources/loops.c are rewritten by opt-22 -O2, for proofs by induction and with inlined
callees, and then by `lower`, for proofs block by block. Each damaged pair is run on lengths up to 300, with
arrays apart and overlapping. A false attribute shows only where an optimiser believes it, so a pair that
gains one is optimised with its caller first. The exit status is 1 if a pair that differs is proved.
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import lanewise
from support import jit, tools

SOURCE = Path(__file__).with_name("prover_sources") / "loops.c"
KERNELS = [
    "apart_" * (kind == "APART") + name
    for kind, name in re.findall(r"(?m)^(KERNEL|APART)\((\w+)", SOURCE.read_text())
]
REWRITES = ("induction", "induction", "blocks", "attributes")
LENGTHS = (*range(20), 23, 31, 32, 33, 40, 63, 64, 65, 100, 127, 128, 129, 200, 255, 256, 257, 299, 300)
WORDS = ("add sub xor or", "eq ne ult ule ugt uge slt sgt", "zext sext", "shl lshr", "umax umin")
# Where in the header each may go: after the parameters, on a pointer, on the last one, or on the result.
ATTRIBUTES = {
    r"(?= \{$)": (
        "memory(none);memory(read);memory(write);memory(argmem: read);memory(argmem: write);"
        "memory(inaccessiblemem: readwrite);noreturn"
    ),
    r"(?<=ptr)(?= )": "readnone;readonly;writeonly;noalias;align 64;initializes((0, 4));dead_on_return",
    r"(?= %\w+\) )": "returned;range(i32 0, 256)",
    r"(?= i32 @)": "range(i32 0, 16);range(i32 0, -2147483648);range(i32 1, 0)",
}
DRIVER = """
define i32 @run(ptr %m, i32 %gap, i32 %n, i32 %x) {{
  %a = getelementptr i32, ptr %m, i32 64
  %b = getelementptr i32, ptr %a, i32 %gap
  store i32 %x, ptr %a
  %r = call i32 @{}(ptr %a, ptr %b, i32 %n, i32 %x) noinline
  %first = load i32, ptr %a
  store i32 %first, ptr %m
  store i32 %n, ptr %a
  %least = call i32 @llvm.umax.i32(i32 %r, i32 1)
  %high = lshr i32 %least, 4
  %sign = lshr i32 %r, 31
  %both = add i32 %high, %sign
  %other = getelementptr i32, ptr %m, i32 1
  store i32 %both, ptr %other
  %all = add i32 %least, %r
  %third = getelementptr i32, ptr %m, i32 2
  store i32 %all, ptr %third
  ret i32 %r
}}
"""


@cache
def right_pair(kernel, rewrite):
    command = [
        tools.find_llvm("clang"),
        "-O2",
        "-Xclang",
        "-disable-llvm-passes",
        "-S",
        "-emit-llvm",
        "-o-",
        SOURCE,
    ]
    whole = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    plain = tools.llvm(
        "opt", "-S", "-passes=internalize,globaldce", f"-internalize-public-api-list={kernel}", text=whole
    )
    optimised = tools.llvm("opt", "-S", "-O2", text=plain)
    if rewrite == "blocks":
        return optimised, str(lanewise.lower(lanewise.parse(optimised)))
    return plain, optimised if rewrite == "induction" else tools.llvm("opt", "-S", "-O1", text=plain)


def with_attribute(text, random):
    """One more attribute in the header, in place of any that it contradicts."""
    header = re.search(r"(?m)^define .*$", text)
    pattern = random.choice(sorted(ATTRIBUTES))
    added, line = random.choice(ATTRIBUTES[pattern].split(";")), header[0]
    rivals = r" (read(none|only)|writeonly|(range|initializes)\(.*?\)+)"
    line = re.sub(r" #\d+" if "memory" in added else rivals, "", line)
    at = random.choice([each.start() for each in re.finditer(pattern, line)])
    return f"{text[: header.start()]}{line[:at]} {added}{line[at:]}{text[header.end() :]}"


def damaged(text, random):
    """One change to a bound, a step, a start value, an operation, a branch, a store or an operand."""
    start = text.index("\ndefine ") + 1
    end = text.index("\n}", start)
    body, edits = text[start:end], {}

    def offer(kind, pattern, replace):
        for found in re.finditer(pattern, body):
            edits.setdefault(kind, []).append((found, replace))

    def number(found):
        old = int(found[0])
        return str(random.choice((old + 1, old - 1, old * 2, old // 2, old ^ 4, old & 0x7F, 0)))

    for kind in ("phi", "icmp", "add", "and", "getelementptr"):
        for line in re.finditer(rf"(?m)^.* = {kind} .*?(?=, !|$)", body):
            for found in re.compile(r"(?<=[ (])-?\d+(?=[,)>]|$)").finditer(body, *line.span()):
                edits.setdefault(kind, []).append((found, number))
    for words in map(str.split, WORDS):
        offer(
            "operation", rf"(?<=[ .])({'|'.join(words)})(?=[ .])", lambda _, words=words: random.choice(words)
        )
    offer("branch", r"label (%\S+), label (%[^\s,]+)", lambda found: f"label {found[2]}, label {found[1]}")
    offer("branch", r"(?<=br i1 )%[^,]+", lambda _: random.choice(("true", "false")))
    offer("store", r"(?m)^  store .*$", lambda _: "")
    values = re.findall(r"(?m)^  (%\S+) =", body)
    offer("operand", r"(?<=[ ])%[\w.]+(?=[,\n])", lambda _: random.choice(values))
    found, replace = random.choice(edits[random.choice(sorted(edits))])
    return text[: start + found.start()] + replace(found) + text[start + found.end() :]


def outcomes(text, kernel, optimise=False):
    random, gaps = Random(0), (400,) if kernel.startswith("apart_") else (400, 0, 1, -1, 5)
    memory = jit.Buffer(random.randbytes(4400))
    calls = [("run", memory, gap, length, random.getrandbits(32)) for gap in gaps for length in LENGTHS]
    text += DRIVER.format(kernel)
    if optimise:
        text = tools.llvm("opt", "-S", "-passes=function(instcombine,gvn,dse,simplifycfg)", text=text)
    text = str(lanewise.run(lanewise.parse(text), "translate<version=19>").module)
    return [(each.value, each.buffers) for each in jit.run(text, calls, seconds=3)]


@cache
def expected(kernel):
    return outcomes(right_pair(kernel, "induction")[0], kernel)


def judge(timeout, seed):
    """The kind of proof, whether the runs differ, and the verdict; None if the damage is no valid change."""
    random = Random(seed)
    kernel, rewrite = random.choice(KERNELS), random.choice(REWRITES)
    before, right = right_pair(kernel, rewrite)
    after = (with_attribute if rewrite == "attributes" else damaged)(right, random)
    if after == right or tools.rejection(after):
        return None
    try:
        differs = outcomes(after, kernel, optimise=rewrite == "attributes") != expected(kernel)
    except jit.JitError:
        differs = True
    # Without unrolling, all the time goes to proofs.
    modules = lanewise.parse(before), lanewise.parse(after)
    (verdict,) = lanewise.verify(*modules, timeout=timeout, unroll=0, functions=[kernel], jobs=1)
    return rewrite, differs, verdict.status, f"{seed} {kernel}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairs", type=int, default=400, help="how many to try; some are not valid IR")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=4)
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="give each verdict")
    options = parser.parse_args()
    counts, seeds = Counter(), [f"{options.seed}.{at}" for at in range(options.pairs)]
    with ProcessPoolExecutor(options.jobs) as pool:
        for rewrite, differs, status, name in filter(None, pool.map(partial(judge, options.timeout), seeds)):
            counts[rewrite, differs, status == "proved"] += 1
            if options.list or (differs and status == "proved"):
                print(name, rewrite, "differs" if differs else "agrees", status, flush=True)
    print(f"{'':12}{'differ':>8}{'proved':>8}{'agree':>8}{'proved':>8}")
    for rewrite in sorted(set(REWRITES)):
        cells = [
            (counts[rewrite, each, False] + counts[rewrite, each, True], counts[rewrite, each, True])
            for each in (True, False)
        ]
        print(f"{rewrite:12}" + "".join(f"{total:8}{proved:8}" for total, proved in cells))
    return int(any(counts[each, True, True] for each in REWRITES))


if __name__ == "__main__":
    sys.exit(main())
