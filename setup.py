"""Compile the hot modules with mypyc where that works. The same source runs interpreted where it does not.

Editable installs stay interpreted, and so does any install with LANEWISE_INTERPRETED=1.
MYPYC_OPT_LEVEL=0 builds sooner, and runs slower.
"""

import ast
import copy
import os
import platform
import re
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
        "ir/builder/*.py",
        "ir/rewriting/__init__.py",
        "ir/rewriting/dead_code.py",
        "ir/rewriting/flow.py",
        "ir/rewriting/patch.py",
        "ir/rewriting/rewriter.py",
        "ir/rewriting/use_lists.py",
        "syntax/**/*.py",
        "analysis/control_flow.py",
        "analysis/effects.py",
        "analysis/portability.py",
        "analysis/tail_calls.py",
        "consumers/keep.py",
        "intrinsics/__init__.py",
        "intrinsics/rows.py",
        "intrinsics/generic/__init__.py",
        "intrinsics/generic/masked.py",
        "splitting/growth.py",
        "splitting/halves.py",
        "splitting/lanes.py",
        "splitting/regrouping.py",
        "splitting/table.py",
        "splitting/undef_lanes.py",
        "splitting/rules/*.py",
        "passes/context.py",
        "passes/scalarizer/*.py",
        "passes/masked/*.py",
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
        "analysis/vector_uses.py",
        "analysis/verifier.py",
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
        "analysis/intervals.py",
        "analysis/loops.py",
        "analysis/pointers.py",
        "packing/*.py",
        "passes/lane_packing.py",
        "passes/lane_loops/__init__.py",
        "passes/scheduling/*.py",
        "passes/tidying/*.py",
        "splitting/aggregates.py",
        "splitting/constant_tables.py",
        "splitting/integers/limbs.py",
        "splitting/leaves.py",
        "splitting/stand_ins.py",
    ),
    "lanewise_translation": ("translation/**/*.py",),
}
INTERPRETED = (PACKAGE / "ir/compiling.py", PACKAGE / "ir/exchange.py")
# Where Bitwuzla has a wheel, as far as a marker can say. Darwin 24 is macOS 15. `platform_release` is of no
# use, since some releases of pip fail on comparing one that is no version number, as on Linux.
SOLVER_MARKER = (
    "python_version < '3.15' and implementation_name == 'cpython' and ("
    "(sys_platform == 'linux' and (platform_machine == 'x86_64' or platform_machine == 'aarch64')) or "
    "(sys_platform == 'win32' and platform_machine == 'AMD64') or (sys_platform == 'darwin' and "
    + " and ".join(f"'Version {old}' not in platform_version" for old in ("1", "20.", "21.", "22.", "23."))
    + "))"
)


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


def docstrings(path):
    """For the module and each of its classes, by the name that mypyc gives it in C: its own and its
    members'."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    module = "___".join(path.relative_to("src").with_suffix("").parts).removesuffix("_____init__")
    scopes = {f"{module}module": tree}
    scopes |= {f"{module}___{each.name}": each for each in tree.body if isinstance(each, ast.ClassDef)}
    found = {}
    for name, scope in scopes.items():
        found[name] = {"": ast.get_docstring(scope)}
        for each in scope.body:
            if isinstance(each, ast.FunctionDef):
                # A property's getter comes before its setter.
                found[name].setdefault(each.name, ast.get_docstring(each))
    return found


def add_docstrings(library):
    """mypyc writes only signatures, so `help()` would show nothing else."""
    known = {name: each for path in PACKAGE.rglob("*.py") for name, each in docstrings(path).items()}

    def literal(scope, member):
        text = known.get(scope, {}).get(member) or ""
        return (
            '"'
            + "".join(chr(c) if chr(c).isalnum() and c < 128 else f"\\{c:03o}" for c in text.encode())
            + '"'
        )

    def with_members(table):
        scope = table[1]
        methods = r'(\{"(\w+)",[^{}]*?PyDoc_STR\()(NULL|".*?\\n--\\n\\n")\)'
        properties = r'(\{"(\w+)",\s+\(getter\)[^{}]*?)NULL, NULL\}'
        text = re.sub(
            methods, lambda m: f"{m[1]}{m[3].removesuffix('NULL')} {literal(scope, m[2])})", table[0]
        )
        return re.sub(properties, lambda m: f"{m[1]}{literal(scope, m[2])}, NULL}}", text)

    code = library.read_text(encoding="utf-8")
    tables = r"(?m)^static Py(?:Method|GetSet)Def (\w+?)_(?:methods|getseters)\[\] = \{\n(?:.+\n)*?\};"
    classes = (
        r"(?m)^(static PyTypeObject CPyType_(\w+)_template_ = \{\n(?: .+\n)*? +\.tp_doc = PyDoc_STR\()(.*)\),"
    )
    code = re.sub(tables, with_members, code)
    code = re.sub(classes, lambda m: f"{m[1]}{m[3].removesuffix('NULL')} {literal(m[2], '')}),", code)
    library.write_text(code, encoding="utf-8")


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
    level = os.environ.get("MYPYC_OPT_LEVEL", "2")
    # With a shared library inside the package, mypyc gives each compiled package a wrong `__path__`.
    built = mypycify([*flags, *paths], opt_level=level, debug_level="0", separate=groups)
    for name in LIBRARIES:
        add_docstrings(Path("build", f"__native_{name}.c"))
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
