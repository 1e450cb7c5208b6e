"""How much real code the prover decides: whole -O2, SIMD against C, what `lower` changes, and LLVM's passes.

    python benchmarks/prover_reach.py [-j 2] [--rows REGEX] [--list]

It takes about six minutes on two cores. prover_real.py and prover_pairs.py give the last three rows in more
detail.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import lanewise
import prover_pairs
import prover_real
from support import tools

SIMD_FLAGS = ("-O1", "-fwrapv", "-mavx2")
EVERYDAY = Path(__file__).resolve().with_name("prover_sources") / "everyday.c"


def compiled(name, *flags):
    command = [tools.find_llvm("clang"), *flags, "-S", "-emit-llvm", "-o-", tools.corpus() / "c" / name]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def verdicts_on(before, after, **options):
    return lanewise.verify(lanewise.parse(before), lanewise.parse(after), **options)


def everyday_c(jobs):
    for path in (tools.corpus() / "c" / "functions.c", EVERYDAY):
        before = compiled(path, "-O2", "-Xclang", "-disable-llvm-passes")
        names = [each.name for each in lanewise.parse(before).functions]
        after = tools.llvm("opt", "-S", "-O2", text=before)
        yield f"{path.name} through -O2", ("proved",), verdicts_on(before, after, jobs=jobs, functions=names)


def simd(jobs):
    reference = compiled("reference.c", *SIMD_FLAGS)
    for title, status, bug in (
        ("simd.c beside reference.c", "proved", 0),
        ("the same with bugs", "wrong", 1),
    ):
        routines = compiled("simd.c", *SIMD_FLAGS, f"-DBUG={bug}")
        yield title, (status,), verdicts_on(reference, routines, jobs=jobs, assume="no-undef,no-poison")


def real_modules(jobs):
    found = [
        each for text in prover_real.corpus_modules().values() for each in prover_real.changed(text, 5, jobs)
    ]
    yield "what lower changes, 5 s", ("proved",), found


def pairs(jobs):
    with prover_pairs.corpus_folder() as folder:
        rows = list(prover_pairs.judged(folder, "", 4, jobs))
    decided = ("proved", "bounded", "wrong")
    yield "pairs from LLVM's passes, 4 s", decided, [verdict for _, verdict in rows]
    yield (
        "the loop vectoriser's",
        decided,
        [verdict for row, verdict in rows if row["pair"].startswith("LoopVectorize.")],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("-j", "--jobs", type=int, default=2)
    parser.add_argument("--rows", default="", help="everyday_c, simd, real_modules or pairs")
    parser.add_argument("--list", action="store_true", help="give each verdict that does not count")
    options = parser.parse_args()
    for measure in (everyday_c, simd, real_modules, pairs):
        for title, wanted, verdicts in (
            measure(options.jobs) if re.search(options.rows, measure.__name__) else ()
        ):
            for verdict in verdicts if options.list else ():
                if verdict.status not in wanted:
                    print(f"    {str(verdict).splitlines()[0]}")
            count, what = (
                sum(each.status in wanted for each in verdicts),
                wanted[0] if len(wanted) == 1 else "decided",
            )
            print(
                f"{title:32}{count:4} of {len(verdicts):3} {what:8}{count / len(verdicts):5.0%}", flush=True
            )


if __name__ == "__main__":
    main()
