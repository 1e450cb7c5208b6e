"""The share of vector functions that end with no vector type at all, beside LLVM's pipeline.

    python benchmarks/coverage.py [--programs N] [--debug]

A vector function is a definition whose text spells a vector type, or names a type that leads to one. That is
judged from the text alone, and not from what `lower` says it left. Functions that have inline asm on vectors
or a hardware approximation are left aside, for both tools. Programs are generated without volatile accesses,
which must stay whole.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import lanewise
from fresh_modules import fresh_modules
from measure import CORPUS, LLVM_PIPELINE, OPT, real_modules

_VECTOR = re.compile(r"<(?:vscale x )?\d+ x ")
_NAME = r'(?:[-\w$.]+|"[^"]*")'
_DEFINITION = re.compile(rf"(?ms)^define [^@]*(@{_NAME})\(.*?^}}")
_TYPE = re.compile(rf"(?m)^(%{_NAME}) = type (.*)")
_ASIDE = re.compile(r"(?m)^(?=.*<\d+ x ).*(?: asm |@llvm\.(?:x86|aarch64)\.[\w.]*(?:rsqrt|rcp|recpe|rsqrte))")
_INTRINSIC = re.compile(r"(?m)^(?=.*<\d+ x ).*call .*?@(llvm\.[\w.]+)")


def _spells_vector(text):
    return _VECTOR.search(re.sub(r'"[^"]*"|;.*', "", text))


def vector_functions(text):
    """The text of each, by name."""
    types = {name: (body, set(re.findall(f"%{_NAME}", body))) for name, body in _TYPE.findall(text)}
    leading = {name for name, (body, _) in types.items() if _spells_vector(body)}
    while more := {name for name, (_, inner) in types.items() if inner & leading} - leading:
        leading |= more
    return {
        found[1]: found[0]
        for found in _DEFINITION.finditer(text)
        if _spells_vector(found[0]) or (leading and not leading.isdisjoint(re.findall(f"%{_NAME}", found[0])))
    }


def by_lanewise(text):
    return str(lanewise.lower(lanewise.parse(text), whole_program=True))


def by_llvm(text):
    """None if opt cannot read it."""
    command = [*OPT, "-S", f"-passes={LLVM_PIPELINE}"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    return None if done.returncode else done.stdout


def tally(text, intrinsics):
    """Counts of functions. The intrinsics that keep lanewise from clearing one go into `intrinsics`."""
    everything = vector_functions(text)
    counted = {name for name, body in everything.items() if not _ASIDE.search(body)}
    ours, theirs = vector_functions(by_lanewise(text)), by_llvm(text)
    for name in counted & ours.keys():
        intrinsics.update(set(_INTRINSIC.findall(ours[name])) or [f"no intrinsic, in {name[:60]}"])
    counts = Counter(aside=len(everything) - len(counted), all=len(counted), ours=len(counted - ours.keys()))
    if theirs is not None:
        counts.update(read=len(counted), theirs=len(counted - vector_functions(theirs).keys()))
    return counts


def print_row(name, counts):
    def share(part, whole):
        return f"{counts[part]:5} {counts[part] / counts[whole]:7.1%}" if counts[whole] else f"{'-':>13}"

    print(
        f"{name:28}{counts['all']:10}{counts['aside']:7}  {share('ours', 'all')}  {share('theirs', 'read')}"
    )


def report(title, texts, intrinsics, each_row):
    total = Counter()
    for name, text in texts:
        counts = tally(text, intrinsics)
        total.update(counts)
        if each_row:
            print_row(f"  {name}", counts)
    print_row(title, total)


def generated(count):
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
    from support import programs
    from support.programs import storage

    for seed in range(count):
        version = programs.VERSIONS[seed % len(programs.VERSIONS)]
        yield seed, programs.generate(seed, programs.EVERYTHING - {"volatile"}, version).text
        if seed % 4 == 0:
            yield seed, storage.generate(seed, typed=seed % 8 == 0)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--programs", type=int, default=200, help="how many seeds to generate programs from")
    parser.add_argument("--debug", action="store_true", help="build the fresh modules with -g")
    options, intrinsics = parser.parse_args(), Counter()
    print(f"{'':28}{'functions':>10}{'aside':>7}  {'lanewise':>13}  {'LLVM':>13}")
    with tempfile.TemporaryDirectory() as folder:
        groups = {
            "corpus": real_modules(folder) if CORPUS.is_dir() else [],
            "fresh": fresh_modules(options.debug),
        }
        for title, paths in groups.items():
            report(title, ((path.stem, path.read_text()) for path in paths), intrinsics, each_row=True)
    report("generated", generated(options.programs), intrinsics, each_row=False)
    for name, count in intrinsics.most_common():
        print(f"{count:5} left with {name}")


if __name__ == "__main__":
    main()
