"""How many pairs from sixteen LLVM passes the prover decides, beside Alive2.

    python benchmarks/prover_pairs.py [--timeout 4] [-j 1] [--only REGEX] [--list] [FOLDER]

The folder holds NAME.before.ll, NAME.after.ll and INDEX.tsv; by default it is the corpus's pairs.tar.xz.
Arguments are assumed not to be undef, as they were for Alive2. A pair that is proved although
Alive2 finds it wrong is always listed.
"""

import argparse
import csv
import re
import statistics
import sys
import tarfile
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import lanewise
from lanewise.prove.verdicts import Verdict
from support import tools

STATUSES = ("proved", "bounded", "wrong", "undecided")


def judge(folder, name, timeout):
    """The verdict on the function that the pair is named for."""
    before, after = (
        lanewise.load(folder / f"{name}.{side}.ll", llvm_version=22) for side in ("before", "after")
    )
    names = sorted(
        (each.name for each in before.functions), key=lambda each: (name.endswith(each), len(each))
    )
    try:
        return lanewise.verify(
            before, after, timeout=timeout, assume="no-undef", jobs=1, functions=names[-1:]
        )[0]
    except lanewise.Error as error:
        return Verdict(name, "undecided", str(error))


def report(title, rows):
    counts = Counter(verdict.status for _, verdict in rows)
    alive = sum(row["alive2"] != "unknown" for row, _ in rows)
    print(
        f"{title:28}{len(rows):6}"
        + "".join(f"{counts[status]:10}" for status in STATUSES)
        + f"{1 - counts['undecided'] / len(rows):9.0%}{alive / len(rows):8.0%}"
        + f"{1000 * statistics.median(verdict.seconds for _, verdict in rows):11.1f}"
    )


@contextmanager
def corpus_folder():
    with tempfile.TemporaryDirectory() as folder, tarfile.open(tools.corpus() / "pairs.tar.xz") as archive:
        for member in archive:
            if member.isfile():
                Path(folder, Path(member.name).name).write_bytes(archive.extractfile(member).read())
        yield Path(folder)


def judged(folder, only, timeout, jobs):
    """Each row of the index whose name matches, with its verdict."""
    index = csv.DictReader((folder / "INDEX.tsv").read_text().splitlines(), delimiter="\t")
    rows = [row for row in index if re.search(only, row["pair"])]
    with ProcessPoolExecutor(jobs) as pool:
        verdicts = pool.map(partial(judge, folder, timeout=timeout), [row["pair"] for row in rows])
        yield from zip(rows, verdicts, strict=True)


def measure(folder, options):
    rows = []
    for row, verdict in judged(folder, options.only, options.timeout, options.jobs):
        rows.append((row, verdict))
        if options.list or (verdict.status, row["alive2"]) == ("proved", "wrong"):
            print(
                *row.values(), verdict.status, f"{verdict.seconds:.2f}", verdict.reason, sep="\t", flush=True
            )
    print(f"{'':28} pairs" + "".join(f"{status:>10}" for status in STATUSES) + "  decided  Alive2  median ms")
    for name in sorted({row["pair"].partition(".")[0] for row, _ in rows}):
        report(name, [each for each in rows if each[0]["pair"].startswith(f"{name}.")])
    report("all", rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--timeout", type=float, default=4)
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--only", default="", help="take the pairs whose names match this")
    parser.add_argument("--list", action="store_true", help="give each verdict")
    options = parser.parse_args()
    with nullcontext(options.folder) if options.folder else corpus_folder() as folder:
        measure(folder, options)


if __name__ == "__main__":
    main()
