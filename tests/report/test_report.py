"""The report's effect on the output, its file, and the command."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import lanewise
from lanewise.report.labels import distinct, qualified_name, short_name
from support.command import lanewise as command
from support.tools import ROOT

PIXELS = Path(__file__).with_name("pixels.ll")
CASES = sorted((ROOT / "tests" / "cases").rglob("*.ll"))
PIPELINE = "demanded,split-structs,scalarizer<min-bits=64>,scalarize-masked-mem-intrin<force>,scalarizer,dce"

# Writing this after `dce` renumbers %3, from which the scalarizer then takes its names.
RENUMBERED = """define i32 @f(<2 x i32>* %0) {
  %2 = add i32 1, 2
  %3 = load <2 x i32>, <2 x i32>* %0
  %4 = extractelement <2 x i32> %3, i32 1
  ret i32 %4
}
"""


def observed(rewrite, text):
    report = lanewise.Report()
    result = rewrite(lanewise.parse(text), observe=report.observe)
    report.html(result)
    return str(result)


def passes(pipeline):
    return lambda module, **settings: lanewise.run(module, pipeline, **settings)


@pytest.mark.parametrize("rewrite", [lanewise.lower, passes(PIPELINE)], ids=["lower", "opt"])
def test_a_report_changes_no_byte_of_the_output(rewrite):
    compared = 0
    for path in [PIXELS, *CASES]:
        text = path.read_text(errors="surrogateescape")
        try:
            expected = str(rewrite(lanewise.parse(text)))
        except lanewise.InputError:
            continue
        assert observed(rewrite, text) == expected, path
        compared += 1
    assert compared > len(CASES) / 2


def test_numbers_are_not_settled_between_passes():
    rewrite = passes("dce,scalarizer<load-store>")
    expected = str(rewrite(lanewise.parse(RENUMBERED)))
    assert str(rewrite(lanewise.parse(RENUMBERED), observe=lambda name, module, _: str(module))) == expected
    assert observed(rewrite, RENUMBERED) == expected


def test_nothing_is_traced_or_imported_without_a_report():
    script = (
        "import sys, lanewise\n"
        f"assert lanewise.lower(lanewise.load({str(PIXELS)!r})).traces is None\n"
        "assert not [name for name in sys.modules if name.endswith(('jinja2', '.report', '.trace'))]"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("start", [["lower"], ["opt", "-passes=scalarizer"]], ids=["lower", "opt"])
def test_the_command_writes_one_page_and_the_same_output(start, tmp_path):
    done = command(*start, PIXELS, "--report", tmp_path / "out.html")
    assert (done.status, done.out) == (0, command(*start, PIXELS).out)
    assert [path.name for path in tmp_path.iterdir()] == ["out.html"]
    html = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "default-src 'none'" in html
    assert not re.findall(r'https?:|src=|@import|url\(|href="(?!#|data:,)', html)


@pytest.mark.usefixtures("solver")
def test_the_command_shows_the_verdicts(tmp_path):
    done = command("lower", PIXELS, "--verify", "--report", tmp_path / "out.html")
    assert done.status == 0
    assert "5 proved, 0 proved up to a loop bound, 0 wrong, 0 undecided; 1 unchanged\n" in done.err
    assert "5 proved" in (tmp_path / "out.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.ll --report in.ll", "would overwrite in.ll"),
        ("in.ll -o out.ll --report ./out.ll", "would overwrite ./out.ll"),
        ("in.ll --report -", "needs the name of a file"),
        ("in.ll in.ll -o folder --report out.html", "one input file"),
        ("in.ll -o out.ll --report missing/out.html", "cannot write missing/out.html"),
    ],
)
def test_a_report_that_cannot_be_written_is_refused(arguments, message, tmp_path):
    (tmp_path / "in.ll").write_text(RENUMBERED)
    done = command("lower", *arguments.split(), cwd=tmp_path)
    assert done.status == 2
    assert message in done.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"in.ll": RENUMBERED}


def test_a_run_that_fails_leaves_the_old_page(tmp_path):
    (tmp_path / "out.html").write_text("old")
    done = command("lower", "-", "--report", "out.html", cwd=tmp_path, stdin=RENUMBERED.replace("%3,", "%9,"))
    assert "%9 is not defined" in done.err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.html": "old"}


def test_a_report_is_of_the_one_run_that_it_observed():
    report = lanewise.Report()
    with pytest.raises(lanewise.Error, match="did not observe"):
        report.html(lanewise.lower(lanewise.load(PIXELS)))
    lanewise.lower(lanewise.load(PIXELS), observe=report.observe)
    with pytest.raises(lanewise.Error, match="one run"):
        lanewise.lower(lanewise.load(PIXELS), observe=report.observe)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("_Z3dot4Vec3S_", "dot"),
        ("_ZL6helperv", "helper"),
        ("_ZNK4math3Vec6lengthEv", "math::Vec::length"),
        ("_ZN4math3VecIfE6lengthEv", "math::Vec…"),
        ("_ZNSt6vectorIiE5clearEv", "std::vector…"),
        ("_ZN4demo3sum17h0123456789abcdefE", "demo::sum"),
        ("_RNvNtCs7TI73awOuaC_4simd2n46mandel", "simd::n4::mandel"),
        ("_RINvCs1a_4demo3sumfEB2_", "demo::sum…"),
        ("_RNCNvCs1a_4demo4main0B3_", "demo::main::{closure}"),
        ("_RNvCs1a_4demo9sum", ""),
        ("_Z99short", ""),
        ("_Znwm", ""),
        ("main", ""),
    ],
)
def test_mangled_names_get_short_labels(name, label):
    assert qualified_name(name) == label


def test_no_two_names_in_the_list_are_the_same():
    names = ["_ZN1a1b1fEi", "_ZN1a1b1fEf", "x" * 99 + "1", "x" * 99 + "2"]
    shorts = distinct([short_name(name, f"@{name}") for name in names])
    assert shorts[:2] == ["b::f #1", "b::f #2"]
    assert len(set(shorts)) == 4 and max(map(len, shorts)) < 60


def test_the_example_in_the_docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / "docs" / "report.md").read_text("utf-8"))
    exec(example, {})
    assert "1 proved" in (tmp_path / "out.html").read_text(encoding="utf-8")
