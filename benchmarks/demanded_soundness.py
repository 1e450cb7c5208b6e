"""Run `demanded`, then the prover, on generated functions and on the corpus's InstCombine and BDCE files.

    python benchmarks/demanded_soundness.py [--generated 10000] [--first-seed 0] [--no-corpus]

Each output must also be valid, and a second run must leave it alone.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))

import lanewise  # noqa: E402
from passes.demanded.checking import simplified, verdicts  # noqa: E402
from passes.demanded.generator import generate  # noqa: E402
from support import tools  # noqa: E402


def corpus_files():
    for path, versions in tools.corpus_index():
        if versions and {"InstCombine", "BDCE"} & set(path.parts):
            yield str(path.relative_to(tools.CORPUS)), path.read_text(), versions[-1]


def check(title, inputs, timeout):
    """Prints each failure and a summary, and returns the number of failures."""
    counts, reasons = Counter(), Counter()
    for name, text, version in inputs:
        counts["modules"] += 1
        try:
            after = simplified(text)
            assert not (version and (problem := tools.rejection(after, version))), problem
        except (AssertionError, lanewise.Error) as error:
            counts["failed"] += 1
            print(f"{name}: {str(error)[:2000]}", flush=True)
            continue
        for verdict in verdicts(text, after, timeout):
            counts[verdict.status] += 1
            if verdict.status == "wrong":
                print(f"{name}: {verdict}", flush=True)
            elif verdict.status == "undecided":
                reasons["AMDGPU files" if "AMDGPU" in name else verdict.reason[:90]] += 1
    print(f"{title}: " + ", ".join(f"{count} {what}" for what, count in counts.items()))
    for reason, count in reasons.most_common(12):
        print(f"  {count:5} undecided: {reason}", flush=True)
    return counts["failed"] + counts["wrong"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--generated", type=int, default=10_000, help="how many functions to generate")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--no-corpus", action="store_true")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each proof")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.generated)
    failures = check("generated", ((f"seed {seed}", generate(seed), 0) for seed in seeds), options.timeout)
    if not options.no_corpus:
        failures += check("corpus", corpus_files(), options.timeout)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
