"""How the time and memory of `split-structs` grow.

    python benchmarks/structs_scaling.py

Times are processor time to read, split and write, the least of three runs. Growth is the cost of one
unit at the largest size over that at the smallest, so 1 is linear.
"""

import sys
import time
import tracemalloc
from pathlib import Path

import lanewise

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.programs import large_structs

SIZES = (2_520, 5_000, 10_000)


def split(text):
    result = lanewise.run(lanewise.parse(text), "split-structs")
    assert result.counts and not result.remarks
    return str(result)


def seconds(work, text):
    times = []
    for _ in range(3):
        start = time.process_time()
        work(text)
        times.append(time.process_time() - start)
    return min(times)


def megabytes(text):
    tracemalloc.start()
    split(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def cells(costs):
    return (
        f"{', '.join(f'{cost:.2f}' for cost in costs)} | {costs[-1] / SIZES[-1] / (costs[0] / SIZES[0]):.2f}"
    )


def main():
    print(
        f"| Input of size {', '.join(map(str, SIZES))} | Seconds | Growth | Peak MB | Growth |\n"
        + "|---" * 5
        + "|"
    )
    for make in large_structs.GROWING:
        texts = [make(size) for size in SIZES]
        times, peaks = [seconds(split, text) for text in texts], [megabytes(text) for text in texts]
        print(f"| {make.__name__.replace('_', ' ')} | {cells(times)} | {cells(peaks)} |", flush=True)
    print("\n| Elements of a mixed array | Lines written | Milliseconds |\n|---|---|---|")
    for count in (10**3, 10**6, 10**9):
        text = large_structs.huge_array(count)
        print(f"| {count:,} | {len(split(text).splitlines())} | {1000 * seconds(split, text):.1f} |")


if __name__ == "__main__":
    main()
