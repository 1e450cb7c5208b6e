"""What `demanded` costs, and what it finds that LLVM has left.

    python benchmarks/demanded_costs.py [time] [leftovers] [chains] [lower] [--repeats 5]

time: CPU time of the whole process beside `opt-22 -passes=bdce`, on the real modules.
leftovers: what it still removes from them after `instcombine,bdce`.
chains: time and memory on chains of up to 100,000 instructions, in the worst orders.
lower: what it saves, and costs, at each place in `lower`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import lanewise
from demanded_chains import CHAINS
from lanewise.passes import pipeline
from lanewise.passes.table import LOWER
from measure import LANEWISE, OPT, costs, readable_by_opt, real_modules

TIME_GOAL = 4
LENGTHS = (1, 25_000, 50_000, 100_000)
# How much more than twice the time or memory twice the length may take, and still count as linear.
SLACK = 1.3


def ours(path):
    return [*LANEWISE, "opt", "-passes=demanded", "-S", path, "-o", os.devnull]


def size(module):
    return sum(each.opcode != "debug" for function in module.functions for each in function.instructions)


def cpu_time(paths, repeats):
    print(f"{'CPU time, ms':28}{'demanded':>10}{'bdce':>10}{'ratio':>8}")
    rows = []
    for path in paths:
        mine, theirs = costs([ours(path), [*OPT, "-passes=bdce", "-S", path, "-o", os.devnull]], repeats)
        rows.append((path.stem, mine.seconds, theirs.seconds))
    rows.append(("all", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    for name, mine, theirs in rows:
        print(f"{name:28}{1000 * mine:10.0f}{1000 * theirs:10.0f}{mine / theirs:8.2f}")
    print(f"the goal is a ratio of at most {TIME_GOAL}")
    return rows[-1][1] <= TIME_GOAL * rows[-1][2]


def leftovers(paths, repeats):
    print(f"{'after instcombine,bdce':28}{'instructions':>14}{'removed':>9}{'rewritten':>11}{'operands':>10}")
    for path in paths:
        command = [*OPT, "-passes=instcombine<no-verify-fixpoint>,bdce", "-S", path]
        module = lanewise.parse(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
        before, counts = size(module), lanewise.run(module, "demanded").counts
        rewritten, operands = (
            counts.get(f"{what} simplified by demand", 0) for what in ("instructions", "operands")
        )
        print(f"{path.stem:28}{before:14}{before - size(module):9}{rewritten:11}{operands:10}")
    return True


def chains(paths, repeats):
    print(
        f"{'above start-up':20}"
        + "".join(f"{length:>18,}" for length in LENGTHS[1:])
        + "   growth on doubling"
    )
    linear = True
    for name, write in CHAINS.items():
        files = [paths[0].with_name(f"chain{length}.ll") for length in LENGTHS]
        for file, length in zip(files, LENGTHS, strict=True):
            file.write_text(write(length))
        start, *found = costs([ours(file) for file in files], min(repeats, 2))
        rows = [(each.seconds - start.seconds, each.megabytes - start.megabytes) for each in found]
        growths = [(last / first) ** 0.5 for first, last in zip(rows[0], rows[-1], strict=True)]
        cells = "".join(f"{seconds:8.2f} s {megabytes:4.0f} MB" for seconds, megabytes in rows)
        print(f"{name:20}{cells}   {growths[0]:.2f} in time, {growths[1]:.2f} in memory", flush=True)
        linear &= max(growths) <= 2 * SLACK
    return linear


def lower(paths, repeats):
    others = [step for step in LOWER if step != "demanded"]
    scalarizer = next(at for at, step in enumerate(others) if step.startswith("scalarizer"))
    pipelines = {
        "without it": others,
        "before the scalarizer": [*others[:scalarizer], "demanded", *others[scalarizer:]],
        "after the scalarizer": [*others[: scalarizer + 1], "demanded", *others[scalarizer + 1 :]],
    }
    print(f"{'lower: instructions, ms':28}" + "".join(f"{name:>24}" for name in pipelines))
    totals = {name: [0, 0.0] for name in pipelines}
    for path in paths:
        cells = ""
        for name, passes in pipelines.items():
            times = []
            for _ in range(repeats):
                start, module = time.process_time(), lanewise.load(path)
                with mock.patch.object(pipeline, "LOWER", passes):
                    str(lanewise.lower(module))
                times.append(time.process_time() - start)
            totals[name] = [totals[name][0] + size(module), totals[name][1] + min(times)]
            cells += f"{size(module):16}{1000 * min(times):8.0f}"
        print(f"{path.stem:28}{cells}", flush=True)
    print(f"{'all':28}" + "".join(f"{count:16}{1000 * seconds:8.0f}" for count, seconds in totals.values()))
    return True


PARTS = {"time": cpu_time, "leftovers": leftovers, "chains": chains, "lower": lower}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    if not set(options.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    met = True
    with tempfile.TemporaryDirectory() as folder:
        # An installed package has its bytecode compiled.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(Path(folder) / "bytecode")
        paths = readable_by_opt(real_modules(folder))
        if not paths:
            sys.exit("the corpus's real modules are missing")
        costs([ours(paths[0])], 1)
        for name in options.parts or PARTS:
            met &= PARTS[name](paths, options.repeats)
            print()
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
