"""Print every figure that the docs give, and redraw the chart. It takes about forty minutes.

    pip install '.[test]' z3-solver && python benchmarks/all.py

Each script also runs alone, and its docstring says what it needs. Run nothing else meanwhile.
"""

import subprocess
import sys
from pathlib import Path

SCRIPTS = (
    "masked --chart",
    "programs",
    "simd --chart",
    "tool",
    "large_modules",
    "scaling",
    "translation",
    "coverage",
    "structs",
    "structs_scaling",
    "demanded_counts",
    "demanded_costs",
    "demanded_soundness",
    "prover",
    "prover_real",
    "prover_pairs",
    "prover_reach",
    "prover_soundness",
    "prover_solvers",
)


def main():
    for script in SCRIPTS:
        name, *arguments = script.split()
        print(f"## {name}\n", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *arguments], check=True)


if __name__ == "__main__":
    main()
