"""How many pairs from sixteen LLVM passes the prover decides, beside Alive2.

    python benchmarks/prover_pairs.py [--timeout 4] [--only REGEX] [--list] [FOLDER]

The folder holds NAME.before.ll, NAME.after.ll and INDEX.tsv; by default it is the corpus's pairs.tar.xz.
Arguments are assumed not to be undef, as they were for Alive2. The exit status is 1 if a pair is proved that
Alive2 finds wrong.
"""

import argparse
import csv
import re
import statistics
import sys
import tarfile
import tempfile
from collections import Counter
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


def measure(folder, options):
    rows, contradictions = [], 0
    for row in csv.DictReader((folder / "INDEX.tsv").read_text().splitlines(), delimiter="\t"):
        if re.search(options.only, row["pair"]):
            verdict = judge(folder, row["pair"], options.timeout)
            rows.append((row, verdict))
            contradicts = (verdict.status, row["alive2"]) == ("proved", "wrong")
            contradictions += contradicts
            if options.list or contradicts:
                fields = (*row.values(), verdict.status, f"{verdict.seconds:.2f}", verdict.reason)
                print("\t".join(fields), flush=True)
    print(f"{'':28} pairs" + "".join(f"{status:>10}" for status in STATUSES) + "  decided  Alive2  median ms")
    for name in sorted({row["pair"].partition(".")[0] for row, _ in rows}):
        report(name, [each for each in rows if each[0]["pair"].startswith(f"{name}.")])
    report("all", rows)
    return int(bool(contradictions))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--timeout", type=float, default=4)
    parser.add_argument("--only", default="", help="take the pairs whose names match this")
    parser.add_argument("--list", action="store_true", help="give each verdict")
    options = parser.parse_args()
    if options.folder:
        return measure(options.folder, options)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(tools.corpus() / "pairs.tar.xz") as archive:
        for member in archive:
            if member.isfile():
                Path(folder, Path(member.name).name).write_bytes(archive.extractfile(member).read())
        return measure(Path(folder), options)


if __name__ == "__main__":
    sys.exit(main())
