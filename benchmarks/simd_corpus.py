"""Build the SIMD routines that simd.py measures beside the corpus's twelve, from public sources.

    apt-get source $(python benchmarks/simd_corpus.py --packages)     in SOURCES, from Debian 13's sources
    python benchmarks/simd_corpus.py SOURCES OUT [NAME...]            writes OUT/tuning and OUT/held_out

It needs clang-22, rustc 1.95 (LLVM 22), and Debian's zlib1g-dev and libc6-dev-arm64-cross. A routine is a
driver in simd_sources/ that includes the project's code. Up to three modules are made of it:

    simd      the vector code, as `clang -O3` or `rustc -O` compiles it
    scalar    the project's own scalar code for the same job, with no vectorisers
    simde     the vector code on SIMDe's portable intrinsics, with no vectorisers; not for Rust
"""

import argparse
import lzma
import os
import subprocess
import tempfile
from pathlib import Path

from measure import OPT
from simd_recipes import SETS, SIMDE

DRIVERS = Path(__file__).resolve().parent / "simd_sources"
_EXPORTS = "run,__addsf3,__subsf3,__mulsf3"
_INTRINSICS_HEADERS = (
    "arm_neon x86intrin immintrin xmmintrin emmintrin pmmintrin tmmintrin smmintrin nmmintrin"
)
# Projects choose their code by these macros, which SIMDe's users must define themselves.
_MACROS = {"ssse3": ["-D__SSSE3__"], "sse4.1": ["-D__SSSE3__", "-D__SSE4_1__"]}
_README = """\
# More SIMD routines

Routines of the same kinds and in the same format as `../simd`, whose `run.py` takes either folder as its
argument. Tune on `tuning/` only, and just measure `held_out/`. `benchmarks/simd_corpus.py` builds both from
Debian 13's source packages, with clang 22 and rustc 1.95. None of this is ever copied into the project.

- Rust routines have no SIMDe variant. So that `run.py` finds three modules, their `simde` file is a copy of
  the scalar one, and `INDEX.tsv` has `no` under `simde`: ignore `run.py`'s "x simde" for them, and its mean.
- `run.py` compiles with soft floats, so float routines carry `__addsf3`, `__subsf3` and `__mulsf3`, and its
  figures for them mostly measure those. `benchmarks/simd.py` uses the processor's scalar floats.
- Some drivers put the input into the routine's format on their first call. Measure a later one.

| Project | Release | Debian source package | Licence | Used for |
|---|---|---|---|---|
"""


def output_of(command, stdin=None, **options):
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True, **options).stdout


def by_clang(recipe, variant, sources, scratch):
    project, root = recipe.project, sources / recipe.project.folder
    headers = dict.fromkeys(project.generated.split(), "")
    flags = ["-O3", "-DNDEBUG", "-ffp-contract=off", "-fno-exceptions", f"-DSIMD={int(variant != 'scalar')}"]
    if variant == "simd":
        flags += ["--target=aarch64-linux-gnu" if recipe.isa == "neon" else f"-m{recipe.extension}"]
    else:
        flags += ["-fno-vectorize", "-fno-slp-vectorize"]
    if variant == "simde":
        headers |= {f"{name}.h": "" for name in _INTRINSICS_HEADERS.split()}
        flags += [f"-DFOR_NEON={int(recipe.isa == 'neon')}", f"-I{sources / SIMDE.folder}"]
        flags += ["-include", "through_simde.h", *_MACROS.get(recipe.extension, [])]
    for name, text in headers.items():
        (scratch / name).parent.mkdir(exist_ok=True)
        (scratch / name).write_text(text)
    flags += [f"-I{folder}" for folder in (scratch, root, *(root / sub for sub in project.includes.split()))]
    flags += [*project.flags.split(), "-w", "-Wno-implicit-function-declaration"]
    return output_of(["clang-22", *flags, "-S", "-emit-llvm", recipe.driver, "-o-"], cwd=DRIVERS)


def by_rustc(recipe, variant, sources, scratch):
    root = sources / recipe.project.folder
    rustc = ["rustc", "--edition=2021", "--cap-lints=allow", "-Copt-level=3", "-Cpanic=abort"]
    rustc += ["-Ccodegen-units=1", f"--remap-path-prefix={sources}=.", f"--out-dir={scratch}"]
    if variant == "simd":
        rustc += ["--cfg=simd", f"-Ctarget-feature=+{recipe.extension}"]
    else:
        rustc += ["-Cno-vectorize-loops", "-Cno-vectorize-slp"]
    output_of([*rustc, "--crate-type=rlib", "--crate-name=project", root / "src" / "lib.rs"])
    rustc += ["--crate-type=staticlib", "-Clto=fat", f"--extern=project={scratch}/libproject.rlib"]
    output_of(
        [*rustc, "--emit=llvm-ir,link", recipe.driver], cwd=DRIVERS, env={**os.environ, "PROJECT": str(root)}
    )
    return (scratch / f"{recipe.name}.ll").read_bytes()


def module(recipe, variant, sources):
    """With only what `run` reaches."""
    compile_ = by_rustc if is_rust(recipe) else by_clang
    with tempfile.TemporaryDirectory() as scratch:
        whole = compile_(recipe, variant, sources, Path(scratch))
    passes = "-passes=internalize,globaldce,strip-dead-prototypes"
    return output_of([*OPT, "-S", "-strip-debug", passes, f"-internalize-public-api-list={_EXPORTS}"], whole)


def is_rust(recipe):
    return recipe.driver.endswith(".rs")


def build(recipe, sources, folder):
    modules = {variant: module(recipe, variant, sources) for variant in ("simd", "scalar")}
    modules["simde"] = modules["scalar"] if is_rust(recipe) else module(recipe, "simde", sources)
    for variant, text in modules.items():
        (folder / f"{recipe.name}.{variant}.ll.xz").write_bytes(lzma.compress(text))


def index(recipes):
    rows = [("name", "kind", "input", "isa", "project", "routine", "licence", "simde")]
    for recipe in recipes:
        project, routine = recipe.project, f"{recipe.routine} ({recipe.extension.upper()})"
        origin = f"{project.title} {project.release}", routine, project.licence
        rows.append(
            (recipe.name, recipe.kind, recipe.input, recipe.isa, *origin, "no" if is_rust(recipe) else "yes")
        )
    return "".join("\t".join(row) + "\n" for row in rows)


def uses():
    """What each project is used for."""
    names = {}
    for recipes in SETS.values():
        for recipe in recipes:
            names.setdefault(recipe.project, []).append(f"`{recipe.name}`")
    return {**{project: ", ".join(used) for project, used in names.items()}, SIMDE: "the `simde` variants"}


def readme():
    return _README + "".join(
        f"| {project.title} | {project.release} | {project.package} {project.version} "
        f"| {project.licence} | {used} |\n"
        for project, used in uses().items()
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--packages", action="store_true", help="print the source packages, with versions")
    parser.add_argument("sources", type=Path, nargs="?")
    parser.add_argument("out", type=Path, nargs="?")
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    if options.packages:
        print(*(f"{project.package}={project.version}" for project in uses()))
        return
    if options.out is None:
        parser.error("SOURCES and OUT are required")
    if unknown := set(options.names) - {recipe.name for recipes in SETS.values() for recipe in recipes}:
        parser.error(f"no such routine: {', '.join(sorted(unknown))}")
    if missing := [project.folder for project in uses() if not (options.sources / project.folder).is_dir()]:
        parser.error(f"{options.sources} lacks {', '.join(missing)}")
    for name, recipes in SETS.items():
        folder = options.out / name
        folder.mkdir(parents=True, exist_ok=True)
        for recipe in recipes:
            if recipe.name in options.names or not options.names:
                print(recipe.name, flush=True)
                build(recipe, options.sources.resolve(), folder)
        (folder / "INDEX.tsv").write_text(index(recipes))
    (options.out / "README.md").write_text(readme())


if __name__ == "__main__":
    main()
