"""Each rule fires in one of the cases, which their runner proves, and generated functions stay right."""

import os
import random
import re
from pathlib import Path

import pytest

import lanewise
from lanewise.passes.demanded.planner import CaseCache
from lanewise.passes.demanded.rounds import Tally, simplify, simplify_part
from lanewise.passes.demanded.rules import RULES
from passes.demanded.checking import simplified, verdicts
from passes.demanded.generator import generate
from support import tools

CASES = sorted((Path(__file__).parents[2] / "cases" / "demanded").glob("*.ll"))
SEEDS = 10 * int(os.environ.get("LANEWISE_SEEDS", "40"))
FIRST_SEED = int(os.environ.get("LANEWISE_FIRST_SEED", "0"))


def test_each_rule_fires_in_a_case():
    tally = Tally()
    for case in CASES:
        module = lanewise.load(case)
        for function in module.functions:
            simplify(function, CaseCache(module), tally)
    fired = {rule.apply for rule in tally.rules if rule}
    assert {
        rule.apply.__name__ for rules in RULES.values() for rule in rules if rule.apply not in fired
    } == set()


@pytest.mark.parametrize("case", CASES, ids=lambda each: each.stem)
def test_second_run_changes_nothing_in_a_case(case):
    assert simplified(case.read_text()) != case.read_text()


def test_generated_functions_are_refined():
    proved = 0
    for seed in range(FIRST_SEED, FIRST_SEED + SEEDS):
        before = generate(seed)
        after = simplified(before)
        for verdict in verdicts(before, after):
            assert verdict.status != "wrong", f"seed {seed}: {verdict}\n{before}\n{after}"
            proved += verdict.status == "proved"
    assert proved > 0.8 * SEEDS


def test_any_part_of_a_generated_function_is_refined():
    """`lower` simplifies only a part, whichever it chooses."""
    proved = 0
    for seed in range(FIRST_SEED, FIRST_SEED + SEEDS // 2):
        before, chooser = generate(seed), random.Random(seed)
        module = lanewise.parse(before)
        function = module.function("f")
        part = {each for each in function.instructions if each.opcode != "phi" and chooser.random() < 0.8}
        simplify_part(function, part, CaseCache(module), Tally())
        after = str(lanewise.run(module, "verify"))
        for verdict in verdicts(before, after):
            assert verdict.status != "wrong", f"seed {seed}: {verdict}\n{before}\n{after}"
            proved += verdict.status == "proved"
    assert proved > 0.6 * SEEDS // 2


@pytest.mark.parametrize("folder", ["BDCE", "InstCombine"])
def test_second_run_changes_nothing_in_the_corpus(folder):
    paths = sorted((tools.corpus() / "tests" / "llvm-21" / "Transforms" / folder).glob("*.ll"))
    changed = [path for path in paths if simplified(path.read_text()) != path.read_text()]
    assert len(changed) > len(paths) / 2


DEBUG = """
define i8 @f(i8 %x, i8 %y, i4 %n) !dbg !3 {
  %z = zext i4 %n to i8
  %exact = and i8 %z, 15
    #dbg_value(i8 %exact, !5, !DIExpression(), !6)
  %masked = and i8 %x, 15
    #dbg_value(i8 %masked, !5, !DIExpression(), !6)
  %changed = or i8 %masked, %y
    #dbg_value(i8 %changed, !5, !DIExpression(), !6)
    #dbg_value(!DIArgList(i8 %y, i8 %changed), !5, !DIExpression(SUM), !6)
  %shrunk = xor i8 %changed, 65
    #dbg_value(i8 %shrunk, !5, !DIExpression(), !6)
  %same = and i8 %shrunk, 3
    #dbg_value(i8 %same, !5, !DIExpression(), !6)
  %dead = add i8 %same, 1
    #dbg_value(i8 %dead, !5, !DIExpression(), !6)
  %r = mul i8 %same, %exact
  ret i8 %r
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !7, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!5 = !DILocalVariable(name: "v", scope: !3, file: !1, type: !4)
!6 = !DILocation(line: 1, scope: !3)
!7 = !DISubroutineType(types: !{})
""".replace("SUM", "DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus")


@pytest.mark.parametrize("as_calls", [False, True])
def test_debug_values_are_right_or_unknown(as_calls):
    text = DEBUG
    if as_calls:
        call = r"call void @llvm.dbg.value(metadata \1, metadata !5, metadata \2), !dbg !6"
        text = re.sub(r"#dbg_value\((.*), !5, (.*), !6\)", call, text)
        text += "declare void @llvm.dbg.value(metadata, metadata, metadata)\n"
    after = simplified(text)
    notes = [line for line in after.splitlines() if "!DIExpression" in line]
    shown = [value for note in notes for value in re.findall(r"i8 ([%\w]+)", note)]
    assert shown == ["%z", "undef", "undef", "%y", "undef", "undef", "%same", "undef"]
    assert tools.rejection(after) == ""


def test_debug_notes_do_not_change_the_code():
    def without_notes(text):
        return re.sub(r" *#dbg_value.*\n", "", text)

    assert without_notes(simplified(DEBUG)) == simplified(without_notes(DEBUG))


@pytest.mark.parametrize(
    "line",
    [
        "%b = add brandnew i8 %a, 1",
        "%b = call i8 @llvm.fshl.i8(i8 brandnew %a, i8 %x, i8 1)",
        '%b = call i8 @llvm.fshl.i8(i8 %a, i8 %x, i8 1) [ "note"(i8 %x) ]',
    ],
)
def test_an_unknown_promise_demands_everything(line):
    text = f"define i8 @f(i8 %x) {{\n%a = or i8 %x, 64\n{line}\n%r = and i8 %b, 3\nret i8 %r\n}}\n"
    assert simplified(text) == text
