"""The command's speed and memory beside `opt-22`, as whole processes, on real modules.

    python benchmarks/tool.py

It measures the `lanewise` that is installed beside this Python, and says which build that is.
"""

import compileall
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

import lanewise
from fresh_modules import fresh_modules
from measure import LANEWISE, LLVM_PIPELINE, OPT, costs, print_table, readable_by_opt, real_modules

JOBS = {
    "scalarize-masked-mem-intrin": (
        ["opt", "-passes=scalarize-masked-mem-intrin"],
        "scalarize-masked-mem-intrin",
    ),
    "scalarizer<load-store>": (["opt", "-passes=scalarizer<load-store>"], "scalarizer<load-store>"),
    "lower --plain-lanes": (["lower", "--plain-lanes"], LLVM_PIPELINE),
    "lower": (["lower"], LLVM_PIPELINE),
    "demanded": (["opt", "-passes=demanded"], "instcombine<no-verify-fixpoint>,bdce"),
}
TEN_LINES = """\
define void @scale(ptr %p, float %factor) {
entry:
  %v = load <4 x float>, ptr %p, align 16
  %one = insertelement <4 x float> poison, float %factor, i32 0
  %all = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %scaled = fmul <4 x float> %v, %all
  %biased = fadd <4 x float> %scaled, <float 1.0, float 2.0, float 3.0, float 4.0>
  store <4 x float> %biased, ptr %p, align 16
  ret void
}
"""


def compare(job, path, output, repeats=3):
    """Our speed and memory relative to opt's, and our memory relative to the input's size."""
    arguments, passes = JOBS[job]
    commands = [
        [*LANEWISE, *arguments, path, "-o", output],
        [*OPT, "-S", f"-passes={passes}", path, "-o", output],
    ]
    ours, theirs = costs(commands, repeats)
    return (
        theirs.seconds / ours.seconds,
        ours.megabytes / theirs.megabytes,
        ours.megabytes * 2**20 / path.stat().st_size,
    )


def main():
    # An editable install has no bytecode until it is first run, and none at all if Python may not write it.
    compileall.compile_dir(Path(lanewise.__file__).parent, quiet=1)
    print(subprocess.run([*LANEWISE, "--version"], capture_output=True, text=True, check=True).stdout)
    with tempfile.TemporaryDirectory() as folder:
        corpus, output = readable_by_opt(real_modules(folder)), Path(folder) / "out.ll"
        plain, debug = (readable_by_opt(fresh_modules(each)) for each in (False, True))
        found = {job: {path: compare(job, path, output) for path in corpus + plain + debug} for job in JOBS}
        with_debug = [path for path in corpus + debug if "_g" in path.name]
        others = [path for path in corpus + plain if path not in with_debug]
        groups = {"corpus": corpus, "fresh": plain, "`-g`": with_debug, "all": corpus + plain + debug}

        def speeds(job, paths):
            return [found[job][path][0] for path in paths]

        def most(job, paths, column):
            return max(found[job][path][column] for path in paths)

        print_table(
            [
                "Speed beside `opt-22`",
                *(f"{name} ({len(paths)})" for name, paths in groups.items()),
                "slowest",
            ],
            [
                [
                    f"`{job}`",
                    *(geometric_mean(speeds(job, p)) for p in groups.values()),
                    min(speeds(job, groups["all"])),
                ]
                for job in JOBS
            ],
        )
        large = [path for path in groups["all"] if path.stat().st_size > 5e6]
        print_table(
            [
                "Most memory",
                "of `opt-22`'s, `-g`",
                "of `opt-22`'s, others",
                "of the input's size, above 5 MB",
            ],
            [
                [f"`{job}`", most(job, with_debug, 1), most(job, others, 1), most(job, large, 2)]
                for job in JOBS
            ],
        )
        (tiny := Path(folder) / "tiny.ll").write_text(TEN_LINES)
        times = 1 / compare("lower", tiny, output, 20)[0]
        print(f"`lower` on a 10-line file takes {times:.2f} times opt-22's time.\n")


if __name__ == "__main__":
    main()
