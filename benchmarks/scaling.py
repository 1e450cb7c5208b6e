"""What ten times the input costs, for every pass and `verify`, through the command and the API.

    python benchmarks/scaling.py [SIZE]    SIZE is the smaller shape's, about its lines (default 5000)

The fixed cost of starting is taken off first, since it would hide growth. It takes about ten minutes.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import shapes
from lanewise.passes.table import PASSES
from measure import LANEWISE, OPT, cost, costs, print_table, real_modules
from tool import TEN_LINES

MASKED = "scalarize-masked-mem-intrin"
OPTIONS = {"scalarizer": "<load-store>", "translate": "<version=7>"}
UNDECIDED = 3
# Seconds for each function. The prover needs far more for a huge one, so there it is the limit that is timed.
TIMEOUT = 2


def script(code):
    return [sys.executable, "-c", f"import sys, lanewise; module = lanewise.load(sys.argv[1]); {code}"]


def rewrites():
    """By name, the command and the same through the API. Each takes a path."""
    found = {"lower": ([*LANEWISE, "lower"], script("str(lanewise.lower(module))"))}
    for each in PASSES:
        passes = each.names[0] + OPTIONS.get(each.names[0], "")
        found[passes] = (
            [*LANEWISE, "opt", f"-passes={passes}"],
            script(f"str(lanewise.run(module, '{passes}'))"),
        )
    return found


def proofs():
    """Each takes two paths."""
    by_api = script(f"lanewise.verify(module, lanewise.load(sys.argv[2]), timeout={TIMEOUT})")
    return [*LANEWISE, "verify", "--jobs=1", f"--timeout={TIMEOUT}"], by_api


def lowered(path):
    output = path.with_suffix(".lowered")
    subprocess.run([*LANEWISE, "lower", path, "-o", output], capture_output=True, check=True)
    return output


def growth(fixed, small, large):
    """Of time and of memory. Runs that are all start-up count as linear."""
    time = (large.seconds - fixed.seconds) / max(small.seconds - fixed.seconds, fixed.seconds / 4)
    memory = (large.megabytes - fixed.megabytes) / max(small.megabytes - fixed.megabytes, 1)
    return time, memory


def measured(command, paths, repeats=3):
    return costs([[*command, path] for path in paths], repeats)


def proved(command, paths):
    return [cost([*command, path, lowered(path)], allowed=(UNDECIDED,)) for path in paths]


def written(folder, texts):
    paths = [Path(folder) / f"{index}.ll" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    return paths


def masked_calls(folder):
    paths = written(folder, [shapes.masked_calls(size) for size in (2, 6000, 60000)])
    ours, theirs = measured(rewrites()[MASKED][0], paths), cost([*OPT, "-S", f"-passes={MASKED}", paths[1]])
    seconds = ours[1].seconds
    print_table(
        ["6,000 masked calls", "opt-22", "speed", "time for 10x", "memory for 10x"],
        [[f"{seconds:.2f} s", f"{theirs.seconds:.1f} s", theirs.seconds / seconds, *growth(*ours)]],
    )


def real_code(folder):
    typical = next(path for path in real_modules(folder) if path.name.startswith("xxhash")).read_text()
    paths = written(folder, [TEN_LINES, typical, *[shapes.repeated(typical, size) for size in (5e6, 50e6)]])
    rows = []
    for name, commands in rewrites().items():
        by_command, by_api = (measured(command, paths) for command in commands)
        times = [f"{a.seconds:.3f} / {b.seconds:.3f}" for a, b in zip(by_command, by_api, strict=True)]
        grown = " / ".join(f"{growth(each[0], *each[2:])[0]:.1f}" for each in (by_command, by_api))
        rows.append([f"`{name}`", *times, grown, f"{by_command[-1].megabytes:.0f} MB"])
    print_table(["Seconds: command / API", "10 lines", "0.5 MB", "5 MB", "50 MB", "10x", "memory"], rows)


def awkward_shapes(folder, size):
    rows, proof_rows = [], []
    for shape in shapes.SHAPES:
        name = shape.__name__.replace("_", " ")
        paths = written(folder, [shape(each) for each in (10, size, 10 * size)])
        found = {job: [measured(each, paths) for each in commands] for job, commands in rewrites().items()}
        whole, row = found["lower"][0][2], [name, f"{paths[2].stat().st_size / 1e6:.1f} MB"]
        row.append(f"{whole.seconds:.1f} s, {whole.megabytes:.0f} MB")
        for way in (0, 1):
            grown = {job: growth(*runs[way])[0] for job, runs in found.items()}
            worst = max(grown, key=grown.get)
            row += [f"{grown['lower']:.1f}", f"{grown[worst]:.1f} (`{worst}`)"]
        rows.append([*row, f"{max(growth(*each)[1] for runs in found.values() for each in runs):.1f}"])
        runs = [proved(command, paths) for command in proofs()]
        seconds = [" / ".join(f"{each[at].seconds:.1f}" for each in runs) for at in (1, 2)]
        proof_rows.append([name, *seconds, " / ".join(f"{growth(*each)[0]:.1f}" for each in runs)])
    heading = ["Shape", "input", "`lower`", "10x: command", "worst pass", "API", "worst pass", "worst memory"]
    print_table(heading, rows)
    print_table(["`verify`, seconds: command / API", "1x", "10x", "growth"], proof_rows)


def main(size=5000):
    with tempfile.TemporaryDirectory() as folder:
        masked_calls(folder)
        real_code(folder)
        awkward_shapes(folder, size)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
