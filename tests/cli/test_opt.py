"""`lanewise opt` takes the flags of LLVM's `opt` and Intel's `igc_opt`."""

import io
import re
import shlex
import sys

import pytest

import lanewise as api
from lanewise.cli import main
from support import tools
from support.command import ADD, lanewise

VARIED = f"""{ADD}
define i16 @pick(<4 x i16> %v, i32 %i) {{
  %w = mul <4 x i16> %v, %v
  %unused = add i32 %i, 1
  %x = extractelement <4 x i16> %w, i32 %i
  ret i16 %x
}}
define i32 @fields(float %f) {{
  %s = alloca {{ i32, float }}
  %a = getelementptr {{ i32, float }}, ptr %s, i32 0, i32 0
  %b = getelementptr {{ i32, float }}, ptr %s, i32 0, i32 1
  store i32 1, ptr %a
  store float %f, ptr %b
  %r = load i32, ptr %a
  ret i32 %r
}}
"""
# Passes and flags that only LLVM has.
OTHERS = re.compile(r"debugify|instsimplify|instcombine|sroa|-O\d|-debug\b|-force-streaming")
SPELLINGS = {
    "-passes=scalarizer -S": "scalarizer",
    "--passes scalarizer - -o -": "scalarizer",
    "-p function(scalarizer,dce)": "scalarizer,dce",
    "-passes=module(function(scalarizer)) -passes=dce": "scalarizer,dce",
    "-scalarizer -dce -verify -disable-verify -enable-new-pm=0 -f": "scalarizer,dce",
    "-scalarizer -scalarize-load-store": "scalarizer<load-store>",
    "-scalarizer -scalarize-variable-insert-extract=false": "scalarizer<no-variable-insert-extract>",
    "-scalarizer -scalarize-min-bits=32": "scalarizer<min-bits=32>",
    "--igc-scalarize --opaque-pointers -S": "scalarizer",
    "--igc-scalarize --regkey=EnableSelectiveScalarizer=1": "scalarizer<selective>",
    "-GenXStructSplitter -vc-struct-splitting=1 -march=genx64 -mcpu=XeLPG": "split-structs",
    "-GenXStructSplitter -vc-struct-splitting=0": "",
    "-S": "",
}


@pytest.mark.parametrize("flags", SPELLINGS)
def test_spelling(flags):
    expected = str(api.run(api.parse(VARIED), SPELLINGS[flags]))
    assert lanewise("opt", *flags.split(), stdin=VARIED) == (0, expected.encode(), "")


def test_the_spellings_stand_for_different_results():
    pipelines = set(SPELLINGS.values()) - {"scalarizer<selective>"}
    assert len({str(api.run(api.parse(VARIED), each)) for each in pipelines}) == len(pipelines)


def test_disable_output():
    assert lanewise("opt", "-disable-output", "-passes=verify", stdin=ADD) == (0, b"", "")


@pytest.mark.parametrize(
    ("flags", "stays"),
    [
        ("-mtriple=x86_64--", False),
        ("-mtriple x86_64-- -mattr +avx", True),
        ("-mtriple=x86_64-- -mcpu=haswell", True),
        ("-mtriple=x86_64-- -mcpu=haswell -mattr -avx", False),
        ("-mtriple=x86_64-- -mattr=+avx -mattr=+sse2", True),
    ],
)
def test_the_target_decides_what_is_native(flags, stays):
    text = """\
define <4 x float> @f(ptr %p, <4 x i1> %m, <4 x float> %v) {
  %r = call <4 x float> @llvm.masked.load.v4f32.p0(ptr %p, i32 4, <4 x i1> %m, <4 x float> %v)
  ret <4 x float> %r
}
declare <4 x float> @llvm.masked.load.v4f32.p0(ptr, i32, <4 x i1>, <4 x float>)
"""
    done = lanewise("opt", "-scalarize-masked-mem-intrin", *flags.split(), stdin=text)
    assert done.out.startswith('target triple = "x86_64--"\n')
    assert ("call <4 x float>" in done.out) == stays


def run_lines():
    """The arguments of each RUN line of the corpus that expects success and names one of our passes."""
    for path, versions in tools.corpus_index():
        text = path.read_text(errors="replace").replace("\\\n; RUN:", "")
        for line in re.findall(r"RUN: *(?:%?opt\w*|igc_opt) ([^|\n]*)", text) if versions else ():
            if re.search(r"scalarize|GenXStructSplitter", line) and not OTHERS.search(line):
                line = re.sub(
                    r"< *%s|%s|%\w+%|2>&1|> *\S+$", lambda m: "" if m[0] != "%s" else "-", line.strip()
                )
                yield path, shlex.split(line)


def test_the_run_lines_of_the_corpus(monkeypatch, capsysbinary):
    failures, count = [], 0
    for path, arguments in run_lines():
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
        status, shown = main(["opt", *arguments]), capsysbinary.readouterr()
        count += 1
        if status or not (shown.out or "-disable-output" in arguments):
            failures.append((path.name, arguments, shown.err))
    assert failures == []
    assert count > 150


def test_an_unknown_assumption_is_refused_even_if_nothing_reads_it():
    done = lanewise("opt", "--assume", "poison", stdin="")
    assert done.status == 2 and "cannot assume 'poison'" in done.err
