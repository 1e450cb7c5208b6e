"""Where the solver has no wheel, it is no dependency, and a proof says what to install."""

import platform
import runpy
import subprocess
import sys
import types

import pytest
from packaging.requirements import Requirement

from support import tools

WITHOUT_SOLVER = "import sys; sys.modules['bitwuzla'] = None; import lanewise.cli; lanewise.cli.run()"
LINUX = {
    "python_version": "3.11",
    "implementation_name": "cpython",
    "sys_platform": "linux",
    "platform_machine": "x86_64",
    "platform_version": "#1 SMP Debian",
}
MAC = {"sys_platform": "darwin", "platform_machine": "arm64"}


def run(*arguments):
    command = [sys.executable, "-c", WITHOUT_SOLVER, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_only_a_proof_needs_it(tmp_path):
    before, after = tools.ROOT / "examples" / "kernel.ll", tmp_path / "after.ll"
    assert run("lower", before, "-o", after).returncode == 0
    for done in (run("verify", before, after), run("lower", "--verify", before)):
        assert (done.returncode, done.stdout) == (2, "")
        assert "pip install 'bitwuzla" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("library", "changes", "is_required"),
    [
        (("glibc", "2.36"), {}, True),
        (("glibc", "2.36"), {"python_version": "3.14", "platform_machine": "aarch64"}, True),
        (("glibc", "2.36"), {"python_version": "3.15"}, False),
        (("glibc", "2.36"), {"platform_machine": "riscv64"}, False),
        (("glibc", "2.36"), {"implementation_name": "pypy"}, False),
        (("glibc", "2.17"), {}, False),
        (("musl", "1.2.5"), {}, False),
        (("", ""), {}, False),
        (("", ""), {**MAC, "platform_version": "Darwin Kernel Version 23.6.0: Mon Jul 29"}, False),
        (("", ""), {**MAC, "platform_version": "Darwin Kernel Version 24.1.0: Thu Oct 10"}, True),
        (("", ""), {"sys_platform": "win32", "platform_machine": "AMD64"}, True),
        (("", ""), {"sys_platform": "win32", "platform_machine": "ARM64"}, False),
    ],
)
def test_it_is_required_only_where_it_has_a_wheel(monkeypatch, library, changes, is_required):
    environment, given = {**LINUX, **changes}, {}
    # setup.py is run for what it hands to setuptools, which need not be installed.
    tool = types.SimpleNamespace(setup=given.update, build_ext=object, BaseError=None, CCompilerError=None)
    with monkeypatch.context() as patch:
        for name in ("setuptools", "setuptools.command.build_ext", "setuptools.errors"):
            patch.setitem(sys.modules, name, tool)
        patch.setattr(platform, "libc_ver", lambda: library)
        patch.setattr(sys, "argv", ["setup.py"])
        patch.setattr(sys, "platform", environment["sys_platform"])
        patch.setattr("sysconfig.get_config_var", lambda name: None)
        runpy.run_path(str(tools.ROOT / "setup.py"))
    requirements = map(Requirement, given["install_requires"])
    names = [each.name for each in requirements if not each.marker or each.marker.evaluate(environment)]
    assert ("bitwuzla" in names, "jinja2" in names) == (is_required, True)
