"""How lowered SIMD routines compare with their projects' own scalar code, and with SIMDe.

    python benchmarks/simd.py [FOLDER...] [NAME...] [--machine x86-64|riscv64|wasm32] [--means] [--chart]

The folders default to the corpus's simd/ and to the two that simd_corpus.py builds, if they are in
build/simd. Every variant's result is compared with the scalar code's before it is measured. riscv64 needs
Debian's qemu-user, lld-22, libc6-dev-riscv64-cross and libgcc-12-dev-riscv64-cross. wasm32 needs lld-22,
Binaryen's wasm-opt (121 works) and `pip install wasmtime`; simd_machines.py says how its pointers become 32
bits.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from chart import paired_chart
from measure import CORPUS, print_table
from simd_machines import MACHINES, X86, Failure
from simd_routines import routines_in
from simd_variants import DEFAULT, OPTIMISED, PLAIN, SCALAR, SIMDE, lowerings, measured

BUILT = Path(__file__).parents[1] / "build" / "simd"
FOLDERS = (CORPUS / "simd", BUILT / "tuning", BUILT / "held_out")
CHART = Path(__file__).parents[1] / "docs" / "images" / "simd.svg"


def speeds(results, label, baseline):
    """By routine, for those that have both variants."""
    return {
        routine: figures[baseline].cost / figures[label].cost
        for routine, figures in results.items()
        if label in figures and baseline in figures
    }


def _cell(value):
    return "" if value is None else f"{value:.2f}" if value >= 0.1 else f"{value:.3f}"


def print_figure(title, columns, worst, means_only):
    """`columns` has each variant's values by routine. `worst` is a row's label and `min` or `max`."""
    routines = list(dict.fromkeys(routine for values in columns.values() for routine in values))
    if not routines:
        return
    groups = {} if means_only else {f"`{routine.name}`": [routine] for routine in routines}
    folders = dict.fromkeys(routine.folder for routine in routines)
    for folder in folders if len(folders) > 1 else ():
        members = [routine for routine in routines if routine.folder == folder]
        groups[f"**Geometric mean of {len(members)} in {folder.name}**"] = members
    groups[f"**Geometric mean of all {len(routines)}**"] = routines
    rows = []
    for label, members in groups.items():
        found = ([values[routine] for routine in members if routine in values] for values in columns.values())
        rows.append([label, *(_cell(geometric_mean(each) if each else None) for each in found)])
    label, pick = worst
    extremes = [pick(values.items(), key=lambda item: item[1]) for values in columns.values()]
    rows.append([f"**{label}**", *(f"{_cell(value)} (`{routine.name}`)" for routine, value in extremes)])
    print_table([title, *columns], rows)


def report(results, labels, means_only):
    def figure(title, worst, labels, values):
        columns = {label: column for label in labels if (column := values(label))}
        print_figure(title, columns, worst, means_only)

    def sizes(label):
        having = {routine: figures for routine, figures in results.items() if label in figures}
        return {routine: each[label].code_bytes / each[SCALAR].code_bytes for routine, each in having.items()}

    def seconds(label):
        return {routine: figures[label].build_seconds for routine, figures in results.items()}

    slowest = "Slowest", min
    figure(
        "Speed beside the scalar code",
        slowest,
        [*labels, SIMDE],
        lambda label: speeds(results, label, SCALAR),
    )
    figure("Speed beside SIMDe", slowest, labels, lambda label: speeds(results, label, SIMDE))
    figure("Speed beside plain lanes", slowest, [DEFAULT], lambda label: speeds(results, label, PLAIN))
    figure("Code size beside the scalar code", ("Largest", max), [*labels, SIMDE], sizes)
    figure("Seconds to lower and compile", ("Longest", max), labels, seconds)
    print_table(["In all", *labels], [["Seconds", *(sum(seconds(label).values(), 0.0) for label in labels)]])


def draw(results, path=CHART):
    ours, simde = speeds(results, DEFAULT, SCALAR), speeds(results, SIMDE, SCALAR)
    pairs = {
        routine.name: (ours[routine], simde.get(routine)) for routine in sorted(ours, key=ours.get)[::-1]
    }
    title = "Speed without vector instructions, on a logarithmic scale"
    path.write_text(paired_chart(title, pairs, ("lanewise lower", "SIMDe"), "the project's own scalar code"))


def measure_all(routines, machine, forms, work):
    """The figures of each routine that could be measured. The others are reported."""
    results = {}
    for routine in routines:
        print(f"{machine.name}: {routine.name}", file=sys.stderr, flush=True)
        try:
            results[routine] = measured(routine, machine, forms, Path(tempfile.mkdtemp(dir=work)))
        except Failure as failure:
            print(f"`{routine.name}` FAILED: {failure}\n", flush=True)
        except subprocess.CalledProcessError as error:
            reason = error.stderr.decode(errors="replace").strip()[:400] or f"status {error.returncode}"
            print(f"`{routine.name}` FAILED in {Path(error.cmd[0]).name}: {reason}\n", flush=True)
    return results


def chosen(words, parser):
    folders = [Path(word).resolve() for word in words if Path(word, "INDEX.tsv").exists()]
    names = {word for word in words if not Path(word, "INDEX.tsv").exists()}
    if not folders:
        for folder in FOLDERS:
            if (folder / "INDEX.tsv").exists():
                folders.append(folder)
            else:
                print(f"Left out: {folder} is absent.\n")
    routines = [routine for folder in folders for routine in routines_in(folder)]
    if unknown := names - {routine.name for routine in routines}:
        parser.error(f"neither a routine nor a folder with an INDEX.tsv: {', '.join(sorted(unknown))}")
    return [routine for routine in routines if routine.name in names or not names]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="FOLDER|NAME")
    parser.add_argument("--machine", action="append", choices=MACHINES, help="repeatable (default: all)")
    parser.add_argument("--means", action="store_true", help="print no row for each routine")
    parser.add_argument("--chart", action="store_true", help="redraw the chart in the docs, from x86-64")
    options = parser.parse_intermixed_args()
    if options.chart and options.machine and X86.name not in options.machine:
        parser.error(f"the chart is of {X86.name}")
    routines, forms, failed = chosen(options.words, parser), lowerings(), False
    for name in (options.machine or MACHINES) if routines else ():
        print(f"### {name}: {MACHINES[name].unit}\n", flush=True)
        if missing := MACHINES[name].missing():
            print(f"Left out: it needs {', '.join(missing)}.\n")
            failed |= bool(options.machine)
            continue
        with tempfile.TemporaryDirectory() as work:
            results = measure_all(routines, MACHINES[name](Path(work)), forms, work)
        failed |= len(results) < len(routines)
        if results:
            report(results, [*forms, OPTIMISED], options.means)
        if options.chart and name == X86.name and len(results) == len(routines):
            draw(results)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
