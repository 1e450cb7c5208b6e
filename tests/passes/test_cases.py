"""Run each file under cases/ through the passes that it names.

A case is IR with comment lines that direct the runner:

    ; PASSES: scalarizer<load-store>,dce     the pipeline, or `lower`
    ; LLVM: 14 22                            the versions that must accept the output (default: 22)
    ; REMARK: volatile                       part of a reason that a pass must give for leaving something
    ; UNDECIDED: @f the reason               a function that cannot be proved; it must not be found wrong
    ; ASSUMES: @f the assumption             a function that is right only under what an option assumes
    ; NO-UNDEF: @f the reason                a function that is proved only for arguments that are not undef
    ; CHECK: add i32                         FileCheck lines for the output
"""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import lanewise
from support import tools

FOLDER = Path(__file__).parents[1] / "cases"
each_case = pytest.mark.parametrize(
    "case", sorted(FOLDER.rglob("*.ll")), ids=lambda path: str(path.relative_to(FOLDER).with_suffix(""))
)


def directives(case, name):
    return re.findall(rf"(?m)^\s*; {name}: *(.*)$", case.read_text())


def rewrite(case):
    (passes,) = directives(case, "PASSES")
    module = lanewise.load(case)
    if passes == "lower":
        return lanewise.lower(module, verify_each=True)
    return lanewise.run(module, passes, verify_each=True)


@each_case
def test_output_is_as_expected(case):
    result = rewrite(case)
    output = re.sub(r"(?m)^\s*;.*\n", "", str(result))
    command = [sys.executable, "-m", "filecheck", str(case)]
    checked = subprocess.run(command, input=output, capture_output=True, text=True, check=False)
    assert checked.returncode == 0, f"{checked.stdout}{checked.stderr}\n{output}"
    for reason in directives(case, "REMARK"):
        assert any(reason in remark.reason for remark in result.remarks), list(map(str, result.remarks))


@each_case
def test_llvm_accepts_the_output(case):
    output = str(rewrite(case))
    for version in " ".join(directives(case, "LLVM")).split() or [tools.NEWEST]:
        assert tools.rejection(output, int(version)) == ""


@each_case
def test_output_is_proved(case):
    result = rewrite(case)
    output, split = str(result), result.split_signatures
    undecided, assumed, defined = (
        [line.split()[0].removeprefix("@") for line in directives(case, name)]
        for name in ("UNDECIDED", "ASSUMES", "NO-UNDEF")
    )
    # What an undefined shuffle lane gives depends on the release, and the output must suit each later one.
    is_open = "shufflevector" in output + case.read_text() and "llvm.masked" not in case.read_text()
    for version in (None, tools.NEWEST) if is_open else (None,):
        before, after = (
            lanewise.load(case, llvm_version=version),
            lanewise.parse(output, llvm_version=version),
        )
        names = [each.name for each in before.functions if each.name not in undecided + assumed]
        for assume, chosen in (("", set(names) - set(defined)), ("no-undef", defined)):
            options = {"assume": assume, "functions": chosen, "split_signatures": split}
            for verdict in lanewise.verify(before, after, timeout=120, **options):
                assert verdict.status in ("proved", "bounded"), f"{verdict}\n{output}"
        for verdict in lanewise.verify(before, after, timeout=2, functions=undecided, split_signatures=split):
            assert verdict.status != "wrong", f"{verdict}\n{output}"
