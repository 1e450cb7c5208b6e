"""Compile the hot modules with mypyc where that works. The same source runs interpreted where it does not.

Editable installs stay interpreted, and so does any install with LANEWISE_INTERPRETED=1.
"""

import os
import sys
from pathlib import Path

from setuptools import setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

PACKAGE = Path("src/lanewise")
HOT = (
    "ir/*.py",
    "syntax/*.py",
    "analysis/control_flow.py",
    # It subclasses a compiled class, which interpreted code cannot.
    "analysis/slots.py",
    "analysis/known_bits/*.py",
    "analysis/demand/*.py",
    "intrinsics/generic.py",
    "intrinsics/masked.py",
    "passes/lanes/*.py",
    "passes/scalarizer/*.py",
    "passes/masked/*.py",
    "passes/demanded/*.py",
    "passes/dead_code.py",
    "passes/expand_intrinsics.py",
    "passes/sightings.py",
    "passes/keep.py",
    "passes/leftovers.py",
    "passes/verifier.py",
)


class BuildAllOrNone(build_ext):
    """The modules share one library, so a part of them is of no use."""

    def run(self):
        try:
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            print(f"lanewise: not compiled, and will run interpreted: {error}", file=sys.stderr)
            for output in self.get_outputs():
                Path(output).unlink(missing_ok=True)
            self.extensions = []


def extensions():
    builds = any(command.startswith(("bdist", "build")) for command in sys.argv)
    if not builds or os.environ.get("LANEWISE_INTERPRETED") or sys.implementation.name != "cpython":
        return []
    from mypyc.build import mypycify

    paths = [str(path) for pattern in HOT for path in sorted(PACKAGE.glob(pattern))]
    # A package that only re-exports loads faster as bytecode.
    interpreted = (PACKAGE / "ir/__init__.py", PACKAGE / "ir/subclassing.py")
    paths = [path for path in paths if Path(path) not in interpreted]
    # Cold modules are only read for their types, and the libraries that they use need not be there.
    flags = ["--follow-imports=silent", "--ignore-missing-imports"]
    # With the shared library inside the package, mypyc gives each compiled package a wrong `__path__`.
    return mypycify([*flags, *paths], opt_level="2", debug_level="0", group_name="lanewise_compiled")


setup(ext_modules=extensions(), cmdclass={"build_ext": BuildAllOrNone})
