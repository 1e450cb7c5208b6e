"""What the benchmarks share: real modules, the two commands, and measuring a whole process."""

import lzma
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
LANEWISE = [str(Path(sys.executable).with_name("lanewise"))]
OPT = ["opt-22"]
LLVM_PIPELINE = "sroa,scalarize-masked-mem-intrin,expand-reductions,scalarizer<load-store>,instsimplify,adce"


@dataclass(frozen=True)
class Cost:
    seconds: float
    """User and system CPU time."""
    megabytes: float
    """Peak resident memory."""


def cost(command, allowed=()):
    """Run a command that must succeed, or exit with a status that is `allowed`."""
    with tempfile.NamedTemporaryFile("r") as report:
        # GNU time forks from a small process, so that this one's memory is not counted as the command's.
        timed = ["/usr/bin/time", "-f", "%M", "-o", report.name, *map(str, command)]
        process = subprocess.Popen(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, *allowed):
            raise subprocess.CalledProcessError(process.returncode, command, stderr=errors)
        return Cost(usage.ru_utime + usage.ru_stime, int(report.read().split()[-1]) / 1024)


def costs(commands, repeats):
    """The least cost of each command. They take turns, so that a noisy spell hits them alike."""
    rounds = [[cost(command) for command in commands] for _ in range(repeats)]
    return [
        Cost(min(run.seconds for run in runs), min(run.megabytes for run in runs))
        for runs in zip(*rounds, strict=True)
    ]


def real_modules(folder):
    """Unpack the corpus's compiler outputs into a folder, and return their paths."""
    paths = []
    for packed in sorted((CORPUS / "real").glob("*.ll.xz")):
        paths.append(Path(folder) / packed.stem)
        paths[-1].write_bytes(lzma.decompress(packed.read_bytes()))
    return paths


def readable_by_opt(paths):
    command = [*OPT, "-disable-output"]
    return [path for path in paths if subprocess.run([*command, path], capture_output=True).returncode == 0]


def print_table(heading, rows):
    """As Markdown, for the docs."""
    cells = [[f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    for row in (heading, ["---"] * len(heading), *cells):
        print(f"| {' | '.join(row)} |")
    print(flush=True)
