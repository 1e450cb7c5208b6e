"""What ten times the input costs, for every pass on awkward shapes, through the command and the API.

    python benchmarks/scaling.py [SIZE]    SIZE is the smaller input's, about its lines (default 5000)

The fixed cost of starting is taken off first, since it would hide growth.
"""

import sys
import tempfile
from pathlib import Path

import shapes
from lanewise.passes.table import PASSES
from measure import LANEWISE, OPT, cost, costs, print_table

MASKED = "scalarize-masked-mem-intrin"
API = "import sys, lanewise; str(lanewise.lower(lanewise.load(sys.argv[1])))"


def jobs():
    yield "lower", [*LANEWISE, "lower"]
    yield "lower, by the API", [sys.executable, "-c", API]
    for each in PASSES:
        options = "<load-store>" * (each.names[0] == "scalarizer")
        yield each.names[0], [*LANEWISE, "opt", f"-passes={each.names[0]}{options}"]


def growth(command, paths):
    """Of time and of memory; and the larger run's cost. Runs that are all start-up count as linear."""
    fixed, small, large = costs([[*command, path] for path in paths], 3)
    time = (large.seconds - fixed.seconds) / max(small.seconds - fixed.seconds, fixed.seconds / 4)
    memory = (large.megabytes - fixed.megabytes) / max(small.megabytes - fixed.megabytes, 1)
    return time, memory, large


def written(folder, shape, sizes):
    paths = [Path(folder) / f"{shape.__name__}{size}.ll" for size in sizes]
    for path, size in zip(paths, sizes, strict=True):
        path.write_text(shape(size))
    return paths


def main(size=5000):
    with tempfile.TemporaryDirectory() as folder:
        paths = written(folder, shapes.masked_calls, (2, 6000, 60000))
        command = [*LANEWISE, "opt", f"-passes={MASKED}"]
        ours, theirs = cost([*command, paths[1]]), cost([*OPT, "-S", f"-passes={MASKED}", paths[1]])
        print_table(
            ["6,000 masked calls", "opt-22", "speed", "time for 10x", "memory for 10x"],
            [
                [
                    f"{ours.seconds:.2f} s",
                    f"{theirs.seconds:.1f} s",
                    theirs.seconds / ours.seconds,
                    *growth(command, paths)[:2],
                ]
            ],
        )
        rows = []
        for shape in shapes.SHAPES:
            paths = written(folder, shape, (10, size, 10 * size))
            found = {name: growth(command, paths) for name, command in jobs()}
            slowest, largest = (max(found, key=lambda name, at=at: found[name][at]) for at in (0, 1))
            whole, size_in_mb = found["lower"][2], paths[2].stat().st_size / 1e6
            rows.append(
                [
                    shape.__name__.replace("_", " "),
                    f"{size_in_mb:.1f} MB, {whole.seconds:.1f} s, {whole.megabytes:.0f} MB",
                    *found["lower"][:2],
                    f"{found[slowest][0]:.1f} ({slowest})",
                    f"{found[largest][1]:.1f} ({largest})",
                ]
            )
        print_table(
            [
                "Shape",
                "`lower`: input, time, memory",
                "time for 10x",
                "memory for 10x",
                "worst time",
                "worst memory",
            ],
            rows,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
