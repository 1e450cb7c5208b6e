"""What `lanewise lower --verify` makes of real modules.

    python benchmarks/prover_real.py [--timeout 10] [-j 1] [--list] [FILE.ll ...]

Without files, it takes the corpus's compiler outputs. Only functions that `lower` changes are counted.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import lanewise
from support import tools

STATUSES = ("proved", "bounded", "undecided", "wrong")


def row(name, counts):
    print(f"{name:28}{counts.total():8}" + "".join(f"{counts[status]:11}" for status in STATUSES), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="name each function that is not proved")
    options = parser.parse_args()
    texts = {path.name: path.read_text() for path in options.files}
    for path in () if texts else sorted((tools.corpus() / "real").glob("*.ll.xz")):
        texts[path.name.removesuffix(".ll.xz")] = tools.real_module(path.name.removesuffix(".ll.xz"))
    print(f"{'':28} changed" + "".join(f"{status:>11}" for status in STATUSES))
    total = Counter()
    for name, text in texts.items():
        result = lanewise.lower(lanewise.parse(text))
        verdicts = lanewise.verify(
            lanewise.parse(text),
            lanewise.parse(str(result)),
            timeout=options.timeout,
            jobs=options.jobs,
            split_signatures=result.split_signatures,
        )
        for verdict in verdicts:
            if verdict.status == "wrong" or (options.list and verdict.status != "proved"):
                print(verdict)
        counts = Counter(verdict.status for verdict in verdicts if verdict.reason != "unchanged")
        row(name, counts)
        total += counts
    row("all", total)
    print(f"\nproved for all iterations: {total['proved'] / max(total.total(), 1):.0%}")
    return int(bool(total["wrong"]))


if __name__ == "__main__":
    sys.exit(main())
