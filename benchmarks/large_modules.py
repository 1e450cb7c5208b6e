"""Large modules: memory beside the input's size, the API beside the command, and what `-j` gains.

    python benchmarks/large_modules.py

The script that uses the API makes no call to `gc`.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import shapes
from measure import LANEWISE, costs, print_table, real_modules

SIZE = 10e6
SCRIPT = "import sys, lanewise; lanewise.save(lanewise.lower(lanewise.load(sys.argv[1])).module, sys.argv[2])"
TARGET = 'target triple = "x86_64-unknown-linux-gnu"\n'


def functions_of(shape, size):
    """Copies of a shape of some 200 lines."""
    one = shape(200)
    return TARGET + "".join(one.replace("@f(", f"@f{n}(") for n in range(round(size / len(one))))


def inputs(folder):
    real = {path.name.split("_")[0]: path.read_text() for path in real_modules(folder)}
    return {
        "small functions, all vectors": TARGET + shapes.many_small_functions(65_000),
        "loads, products and stores": functions_of(shapes.one_huge_function, SIZE),
        "shuffles and selects": functions_of(shapes.shuffle_and_select_chain, SIZE),
        "xxHash, repeated": shapes.repeated(real["xxhash"], SIZE),
        "stb_image, repeated": shapes.repeated(real["stb"], SIZE),
    }


def elapsed(command):
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start


def main():
    jobs, rows = os.cpu_count(), []
    with tempfile.TemporaryDirectory() as folder:
        path, output = Path(folder, "in.ll"), Path(folder, "out.ll")
        for name, text in inputs(folder).items():
            size = path.write_text(text)
            lower = [*LANEWISE, "lower", path, "-o", output]
            command, script = costs([lower, [sys.executable, "-c", SCRIPT, path, output]], 2)
            gain = elapsed(lower) / elapsed([*lower, f"-j{jobs}"])
            memory = [each.megabytes * 2**20 / size for each in (command, script)]
            rows.append([name, size / 1e6, command.seconds, script.seconds / command.seconds, *memory, gain])
    heading = [
        "`lower` on",
        "MB",
        "seconds",
        "API's time",
        "memory",
        "API's memory",
        f"speed with `-j{jobs}`",
    ]
    print_table(heading, rows)


if __name__ == "__main__":
    main()
