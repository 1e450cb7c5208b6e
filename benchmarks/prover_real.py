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


def corpus_modules():
    names = [path.name.removesuffix(".ll.xz") for path in sorted((tools.corpus() / "real").glob("*.ll.xz"))]
    return {name: tools.real_module(name) for name in names}


def changed(text, timeout, jobs):
    """The verdicts on what `lower` changes."""
    result = lanewise.lower(lanewise.parse(text))
    modules = lanewise.parse(text), lanewise.parse(str(result))
    verdicts = lanewise.verify(*modules, timeout=timeout, jobs=jobs, split_signatures=result.split_signatures)
    return [each for each in verdicts if each.reason != "unchanged"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="name each function that is not proved")
    options = parser.parse_args()
    texts = {path.name: path.read_text() for path in options.files}
    texts = texts or corpus_modules()
    print(f"{'':28} changed" + "".join(f"{status:>11}" for status in STATUSES))
    total = Counter()
    for name, text in texts.items():
        verdicts = changed(text, options.timeout, options.jobs)
        for verdict in verdicts:
            if verdict.status == "wrong" or (options.list and verdict.status != "proved"):
                print(verdict)
        counts = Counter(verdict.status for verdict in verdicts)
        row(name, counts)
        total += counts
    row("all", total)
    print(f"\nproved for all iterations: {total['proved'] / max(total.total(), 1):.0%}")
    return int(bool(total["wrong"]))


if __name__ == "__main__":
    sys.exit(main())
