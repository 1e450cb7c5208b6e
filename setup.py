"""Compile the hot modules with mypyc where that works. The same source runs interpreted where it does not.

Editable installs stay interpreted, and so does any install with LANEWISE_INTERPRETED=1.
"""

import copy
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

PACKAGE = Path("src/lanewise")
# Each library is loaded whole, so what only `lower` and `demanded` need is kept apart.
LIBRARIES = {
    "lanewise_core": (
        "ir/*.py",
        "syntax/*.py",
        "analysis/control_flow.py",
        "intrinsics/__init__.py",
        "intrinsics/rows.py",
        "intrinsics/generic/__init__.py",
        "intrinsics/generic/masked.py",
        "passes/lanes/*.py",
        "passes/scalarizer/*.py",
        "passes/masked/*.py",
        "passes/keep.py",
        "cli/arguments.py",
        "cli/files.py",
        "cli/lower_command.py",
        "cli/opt_command.py",
        "cli/options.py",
        "cli/rewriting.py",
        "cli/watching.py",
    ),
    "lanewise_lowering": (
        "analysis/accesses.py",
        "analysis/addresses.py",
        "analysis/guards.py",
        "analysis/ranges.py",
        "analysis/slots.py",
        "analysis/known_bits/*.py",
        "analysis/demand/*.py",
        "intrinsics/environment.py",
        "intrinsics/formulas/*.py",
        "intrinsics/gpu/genx_memory.py",
        "intrinsics/notation.py",
        "intrinsics/scalar_code.py",
        "passes/demanded/*.py",
        "passes/signatures/*.py",
        "passes/split_structs/*.py",
        "passes/storage/*.py",
        "passes/dead_code.py",
        "passes/expand_intrinsics.py",
        "passes/leftovers.py",
        "passes/lowering.py",
        "passes/sightings.py",
        "passes/verifier.py",
    ),
}
INTERPRETED = (PACKAGE / "ir/subclassing.py",)
STORE_PATTERNS = "import sys, lanewise.syntax, lanewise.patterns; lanewise.patterns.write_store(sys.argv[1])"


class BuildAllOrNone(build_ext):
    """The compiled modules call each other directly, so a part of them is of no use."""

    def build_extensions(self):
        # The libraries take nearly all of the time. They share sources, so each needs a folder of its own.
        with ThreadPoolExecutor() as pool:
            list(pool.map(self._build_apart, self.extensions))

    def _build_apart(self, extension):
        own = copy.copy(self)
        own.build_temp = os.path.join(self.build_temp, extension.name)
        own.build_extension(extension)

    def run(self):
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"lanewise: not compiled, and will run interpreted: {error}", file=sys.stderr)
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []
        if self.extensions:
            command = [sys.executable, "-B", "-c", STORE_PATTERNS, Path(self.build_lib, "lanewise").resolve()]
            subprocess.run(command, cwd=PACKAGE.parent, check=False)


def extensions():
    builds = any(command.startswith(("bdist", "build")) for command in sys.argv)
    if not builds or os.environ.get("LANEWISE_INTERPRETED") or sys.implementation.name != "cpython":
        return []
    from mypyc.build import mypycify

    groups = [
        (
            [str(path) for each in globs for path in sorted(PACKAGE.glob(each)) if path not in INTERPRETED],
            name,
        )
        for name, globs in LIBRARIES.items()
    ]
    # Cold modules are only read for their types, and the libraries that they use need not be there.
    flags = ["--follow-imports=silent", "--ignore-missing-imports"]
    paths = [path for group, _ in groups for path in group]
    # With a shared library inside the package, mypyc gives each compiled package a wrong `__path__`.
    built = mypycify([*flags, *paths], opt_level="2", debug_level="0", separate=groups)
    for each in built if sys.platform == "linux" else ():
        # Most of the calls are into Python's library.
        each.extra_compile_args = [*each.extra_compile_args, "-fno-plt"]
    return built


setup(ext_modules=extensions(), cmdclass={"build_ext": BuildAllOrNone})
