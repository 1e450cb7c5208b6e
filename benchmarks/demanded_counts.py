"""Compare the instructions that `demanded` leaves with those that opt-22 leaves, function by function.

    python benchmarks/demanded_counts.py [--list]

The BDCE regression files are compared with `bdce`, and the InstCombine files that have `demand` in their
name with `instcombine`. `--list` names each function in which we leave more.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

import lanewise

TESTS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "tests" / "llvm-21" / "Transforms"


def sizes(module):
    """The number of instructions of each function, without debug notes."""
    return {f.name: sum(each.opcode != "debug" for each in f.instructions) for f in module.functions}


def opt(text, passes, *flags):
    command = ["opt-22", "-S", f"-passes={passes}", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def compare(path, passes):
    """Each function's name, our count and opt's. opt gets the target that the first RUN line names."""
    text = path.read_text()
    run_line = re.search(r"RUN:.*", text)
    target = re.findall(
        r"-m(?:triple|cpu|attr)=[^\s|]+|-data-layout=[^\s|]+", run_line[0] if run_line else ""
    )
    theirs = sizes(lanewise.parse(opt(text, passes, *[flag.replace('"', "") for flag in target])))
    ours = sizes(lanewise.run(lanewise.parse(text), "demanded,verify").module)
    return [(name, count, theirs[name]) for name, count in ours.items()]


def report(title, paths, passes, goal, listing):
    print(f"{title}: functions in which we leave no more than {passes}")
    good = total = 0
    for path in paths:
        rows = compare(path, passes)
        worse = [row for row in rows if row[1] > row[2]]
        good, total = good + len(rows) - len(worse), total + len(rows)
        print(f"  {len(rows) - len(worse):4} of {len(rows):4}  {path.relative_to(TESTS)}")
        for name, ours, theirs in worse if listing else ():
            print(f"{'':18}{name}: {ours} against {theirs}")
    print(f"  {good:4} of {total:4}  {good / total:.1%}; the goal is {goal:.0%}\n")
    return good >= goal * total


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--list", action="store_true", help="name the functions in which we leave more")
    listing = parser.parse_args().list
    if not TESTS.is_dir():
        sys.exit(f"{TESTS} is missing")
    named = sorted(path for path in (TESTS / "InstCombine").rglob("*.ll") if "demand" in path.name.lower())
    met = report("BDCE", sorted((TESTS / "BDCE").glob("*.ll")), "bdce", 1, listing)
    met &= report("InstCombine", named, "instcombine<no-verify-fixpoint>", 0.8, listing)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
