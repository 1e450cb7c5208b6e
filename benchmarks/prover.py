"""How much the prover decides, how fast, and whether running the code ever contradicts it.

    python benchmarks/prover.py [--uniform 500] [--functions 300] [--target-functions 150] [--seed 0] [--list]

Functions from the corpus's InstCombine, Scalarizer and masked tests are rewritten by opt-22, and every
second one is then damaged. Only functions that opt changes are taken. One sample is drawn evenly from all
of them. Most call a target intrinsic, so each of the two kinds also has a sample of its own.
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import lanewise
from lanewise.prove.limits import Undecided
from support import execution, jit, tools

FOLDERS = {
    "InstCombine": "instcombine<no-verify-fixpoint>",
    "Scalarizer": "scalarizer<load-store>",
    "ScalarizeMaskedMemIntrin": "scalarize-masked-mem-intrin",
}
TARGET_INTRINSIC = re.compile(r"@llvm\.(x86|amdgcn|aarch64|riscv|arm|dx|nvvm)\.")
OPCODES = (
    "add sub mul",
    "and or xor",
    "shl lshr ashr",
    "udiv sdiv urem srem",
    "fadd fsub fmul fdiv",
    "zext sext",
)
PREDICATES = ("eq ne ult ugt slt sgt", "oeq one olt ogt une")
FLAGS = {
    "add|sub|mul|shl|trunc": ("nsw", "nuw"),
    "lshr|ashr|udiv|sdiv": ("exact",),
    "or": ("disjoint",),
    "zext|uitofp": ("nneg",),
    "icmp": ("samesign",),
    "getelementptr": ("inbounds", "nuw"),
    "fadd|fsub|fmul|fdiv|fcmp|fneg": ("nnan", "ninf", "nsz"),
}
RUNS = 24


class Pair(NamedTuple):
    file: str
    name: str
    before: str
    after: str
    damage: str
    has_target_intrinsic: bool

    def functions(self):
        return [
            lanewise.parse(text, llvm_version=22).function(self.name) for text in (self.before, self.after)
        ]


@cache
def rewritten_functions():
    return list(_rewritten())


def _rewritten():
    for folder, passes in FOLDERS.items():
        for path in sorted((tools.corpus() / "tests/llvm-21/Transforms" / folder).rglob("*.ll")):
            triple = re.search(r"RUN:.*(-mtriple[= ]\S+)", path.read_text())
            command = [tools.find_llvm("opt"), "-S", *(triple[1].split() if triple else ()), str(path)]
            runs = [
                subprocess.run(command + more, capture_output=True, text=True)
                for more in ([], [f"-passes={passes}"])
            ]
            if any(each.returncode for each in runs):
                continue
            before, after = (each.stdout for each in runs)
            rewritten = lanewise.parse(after)
            for old in lanewise.parse(before).functions:
                new, text = rewritten.function(old.name), before[old.start : old.end]
                if new and text != after[new.start : new.end]:
                    yield Pair(
                        f"{folder}/{path.name}",
                        old.name,
                        before,
                        after,
                        "",
                        bool(TARGET_INTRINSIC.search(text)),
                    )


def edits(body):
    """Each way to damage a body: its kind, and the span and the text that replaces it."""
    for opcodes, flags in FLAGS.items():
        for found in re.finditer(rf"= (?:{opcodes}) ()(.*)", body):
            yield from (("flag", found.span(1), f"{flag} ") for flag in flags if flag not in found[2])
    for groups, lead in ((OPCODES, "="), (PREDICATES, "cmp")):
        for group in groups:
            for found in re.finditer(rf"{lead} ({group.replace(' ', '|')}) ", body):
                yield from (("opcode", found.span(1), other) for other in group.split() if other != found[1])
    for line in re.finditer(r"(?m)^  .*", body):
        kind = "lane" if re.search("element |shufflevector", line[0]) else "constant"
        for found in re.finditer(r"(?:\bi\d+|,) (-?\d+)\b(?![.e ]\S)", line[0]):
            yield kind, (line.start() + found.start(1), line.start() + found.end(1)), str(int(found[1]) ^ 1)


def damaged(pair, random):
    function = lanewise.parse(pair.after).function(pair.name)
    start, by_kind = function.body_start, {}
    for kind, span, text in edits(pair.after[start : function.end]):
        by_kind.setdefault(kind, []).append((span, text))
    for _ in range(8 * bool(by_kind)):
        kind = random.choice(sorted(by_kind))
        (first, last), text = random.choice(by_kind[kind])
        after = pair.after[: start + first] + text + pair.after[start + last :]
        if not tools.rejection(after):
            return pair._replace(after=after, damage=kind)
    return None


def sample(count, seed, target_intrinsics=None):
    """From the functions with target intrinsics, those without, or by default all."""
    random, chosen = Random(seed), []
    pairs = [pair for pair in rewritten_functions() if target_intrinsics in (None, pair.has_target_intrinsic)]
    random.shuffle(pairs)
    for pair in pairs:
        if len(chosen) < count:
            is_due = 2 * sum(bool(each.damage) for each in chosen) < len(chosen)
            chosen.append((damaged(pair, random) if is_due else None) or pair)
    return chosen, len(pairs)


def judge(pair, timeout):
    """The verdict, and the time that it took with the reading of both bodies."""
    before, after = pair.functions()
    start = time.perf_counter()
    (verdict,) = lanewise.verify(before.module, after.module, timeout=timeout, functions=[pair.name])
    return verdict, time.perf_counter() - start


def runs_apart(pair, inputs):
    """Whether the two differ when run where the original has one right answer; None if unknown."""
    before, after = pair.functions()
    try:
        defined = [
            (x, meant) for x, meant in zip(inputs, execution.mean(before, inputs), strict=True) if meant
        ]
        given, cpu = [x for x, _ in defined], "host" if pair.has_target_intrinsic else jit.BASELINE
        expected = execution.run(before, given, cpu) if given else None
    except (jit.JitError, Undecided):
        return None
    try:
        actual = expected and execution.run(after, given, cpu)
    except jit.JitError as error:
        return None if str(error).startswith("compiling") else True
    return actual and any(
        wanted is not None and x != y
        for (_, meant), old, new in zip(defined, expected, actual, strict=True)
        for wanted, x, y in zip(*(each.lanes + each.memory for each in (meant, old, new)), strict=True)
    )


def check_by_running(pair, verdict, random):
    """Which check applies, and whether the verdict passes it."""
    before, after = pair.functions()
    if not (execution.can_run(before) and execution.can_run(after)):
        return None
    if verdict.status in ("proved", "bounded") and pair.damage:
        apart = runs_apart(pair, [execution.random_input(before, random) for _ in range(RUNS)])
        return None if apart is None else ("damaged and proved, and alike when run", not apart)
    example = verdict.counterexample
    if example and example.kind == "value" and "ptr" not in before.type.text:
        lanes = [lane for each in example.arguments for lane in each.lanes]
        # Where the rewrite has a choice, as of an undef, running shows only one.
        is_plain = (
            None not in lanes
            and None not in (execution.mean(after, [execution.Input(lanes)])[0] or [[None]])[0]
        )
        try:
            cpu = "host" if pair.has_target_intrinsic else jit.BASELINE
            ran = [execution.run(side, [execution.Input(lanes)], cpu) for side in (before, after) if is_plain]
        except jit.JitError:
            return None
        apart = ran[0] != ran[1] if ran else None
        return None if apart is None else ("plain wrong values that reproduce when run", apart)
    return None


def report(title, rows):
    counts, seconds = Counter(verdict.status for _, verdict, _ in rows), sorted(each for _, _, each in rows)
    if rows:
        print(
            f"{title:28}{len(rows):6}{counts['proved']:8}{counts['bounded']:9}{counts['wrong']:7}"
            f"{counts['undecided']:11}{1 - counts['undecided'] / len(rows):9.1%}"
            f"{1000 * statistics.median(seconds):11.1f}{1000 * seconds[len(rows) * 9 // 10]:9.0f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--uniform", type=int, default=500, help="how many from all functions")
    parser.add_argument("--functions", type=int, default=300, help="how many without target intrinsics")
    parser.add_argument("--target-functions", type=int, default=150, help="how many with them")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--list", action="store_true", help="name each undecided or slow function")
    options = parser.parse_args()
    samples = {
        "all functions": sample(options.uniform, options.seed)[0],
        "no target intrinsic": sample(options.functions, options.seed, target_intrinsics=False)[0],
        "a target intrinsic": sample(options.target_functions, options.seed, target_intrinsics=True)[0],
    }
    pairs = list(dict.fromkeys(pair for chosen in samples.values() for pair in chosen))
    judge(pairs[0], options.timeout)
    rows, checks, random = {}, Counter(), Random(options.seed)
    for pair in pairs:
        verdict, seconds = judge(pair, options.timeout)
        rows[pair] = pair, verdict, seconds
        check = check_by_running(pair, verdict, random)
        checks[check] += 1
        is_notable = (
            verdict.status == "undecided" or seconds > 2 or (verdict.status == "wrong" and not pair.damage)
        )
        if (check and not check[1]) or (options.list and is_notable):
            flag = "CONTRADICTED " if check and not check[1] else ""
            print(
                f"{flag}{pair.file} {pair.damage or 'intact'} {seconds:.1f} s {str(verdict).splitlines()[0]}",
                flush=True,
            )
    kinds = Counter(pair.has_target_intrinsic for pair in rewritten_functions())
    print(
        f"\nOf {kinds[False]} rewritten functions without a target intrinsic, and {kinds[True]} with one:\n"
    )
    print(f"{'':28} pairs  proved  bounded  wrong  undecided  decided  median ms   p90 ms")
    for title, chosen in samples.items():
        own = [rows[pair] for pair in chosen]
        report(title, own)
        report("  as opt wrote them", [row for row in own if not row[0].damage])
        report("  damaged", [row for row in own if row[0].damage])
    print()
    for name in sorted({check[0] for check in checks if check}):
        print(f"{name}: {checks[name, True]} of {checks[name, True] + checks[name, False]}")
    print("\nreasons for undecided:")
    reasons = Counter(
        re.sub(r"@\S+|<vscale.*>", "...", v.reason) for _, v, _ in rows.values() if v.status == "undecided"
    )
    for reason, count in reasons.most_common(8):
        print(f"{count:6}  {reason}")
    return int(any(check and not check[1] for check in checks))


if __name__ == "__main__":
    sys.exit(main())
