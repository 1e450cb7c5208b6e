"""Compile the hot modules with mypyc where that works. The same source runs interpreted where it does not.

Editable installs stay interpreted, and so does any install with LANEWISE_INTERPRETED=1.
"""

import copy
import os
import platform
import subprocess
import sys
import sysconfig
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
        "intrinsics/generic.py",
        "intrinsics/masked.py",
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
        "intrinsics/genx_memory.py",
        "intrinsics/scalar_code.py",
        "intrinsics/x86_demand.py",
        "intrinsics/x86/signatures.py",
        "intrinsics/x86/table.py",
        "intrinsics/x86/terms.py",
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
# Where Bitwuzla has a wheel, as far as a marker can say. Darwin 24 is macOS 15. `platform_release` is of no
# use, since some releases of pip fail on comparing one that is no version number, as on Linux.
SOLVER_MARKER = (
    "python_version < '3.15' and implementation_name == 'cpython' and ("
    "(sys_platform == 'linux' and (platform_machine == 'x86_64' or platform_machine == 'aarch64')) or "
    "(sys_platform == 'win32' and platform_machine == 'AMD64') or (sys_platform == 'darwin' and "
    + " and ".join(f"'Version {old}' not in platform_version" for old in ("1", "20.", "21.", "22.", "23."))
    + "))"
)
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


def dependencies():
    """No marker sees the C library, a free-threaded or a 32-bit Python, so those are looked at here."""
    library, version = platform.libc_ver()
    is_glibc = library == "glibc" and [int(part) for part in version.split(".")[:2]] >= [2, 27]
    is_usual = sys.maxsize > 1 << 32 and not sysconfig.get_config_var("Py_GIL_DISABLED")
    has_wheel = is_usual and (is_glibc or sys.platform != "linux")
    return ["jinja2>=3.1", "tqdm>=4.60"] + [f"bitwuzla>=0.11; {SOLVER_MARKER}"] * has_wheel


setup(install_requires=dependencies(), ext_modules=extensions(), cmdclass={"build_ext": BuildAllOrNone})
