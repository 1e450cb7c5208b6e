"""Every x86 row against the processor: the scalar code gives the same bits, and reads no other bits.

X86_ROUNDS=32 in the environment tries more inputs, and at 128 bits every value of each immediate.
"""

import os
import re
from functools import cache

import pytest

import lanewise
from lanewise.intrinsics import row_of, x86
from lanewise.intrinsics.formulas import formulas_of
from lanewise.intrinsics.formulas.catalog import load_catalog
from lanewise.ir import DOUBLE, FLOAT, VOID, StructType
from support import jit, tools, x86_calls
from support.x86_calls import Case
from support.x86_inputs import REGISTER

pytestmark = pytest.mark.slow

ROUNDS = int(os.environ.get("X86_ROUNDS", "1"))
RECORDS = 96
# LLVM promises no particular NaN of these.
MAY_CHANGE_NAN = re.compile(
    r"= (fadd|fsub|fmul|fdiv|fpext|fptrunc|call \w+ @llvm\.(sqrt|fma|rint|floor|ceil|trunc))"
)


@cache
def by_name(module):
    found = {}
    for entry in load_catalog(x86.__name__, module).entries():
        found.setdefault(entry.name, []).append(entry)
    return found


def entries_of(module, old):
    """A name with two signatures has the newer first."""
    listed = by_name(module).values()
    assert all(len(each) <= 2 for each in listed)
    chosen = [each[-1 if old else 0] for each in listed]
    return [each for each in chosen if x86_calls.runs_here(each.name)]


def cases_of(entry, old, round):
    """The two dialects see different immediates, and share out the calls with literal operands."""
    seed = 2 * round + old
    has_control = any(
        each.immediate.startswith(("imm", "nibble", "pred", "mode")) for each in entry.prototype.parameters
    )
    extra = range(1, 4) if has_control and entry.width == 128 else ()
    return [Case(entry, seed, False), *([] if old else [Case(entry, seed, True)])] + [
        Case(entry, seed + 2 * ROUNDS * each, False) for each in extra
    ]


def with_poison_shown(text):
    """Make a shift or a conversion that is out of range give junk, not x86's own result by luck."""

    def shift(match):
        result, opcode, type, value, amount = match.groups()
        return (
            f"  {result}.raw = {opcode} {type} {value}, {amount}\n"
            f"  {result}.ok = icmp ult {type} {amount}, {type[1:]}\n"
            f"  {result} = select i1 {result}.ok, {type} {result}.raw, {type} 90"
        )

    def conversion(match):
        result, opcode, source, value, type = match.groups()
        limit = 1 << int(type[1:]) - (opcode == "fptosi")
        low = f"ogt {source} {value}, -1.0" if opcode == "fptoui" else f"oge {source} {value}, -{limit}.0"
        return (
            f"  {result}.raw = {opcode} {source} {value} to {type}\n"
            f"  {result}.low = fcmp {low}\n"
            f"  {result}.high = fcmp olt {source} {value}, {limit}.0\n"
            f"  {result}.ok = and i1 {result}.low, {result}.high\n"
            f"  {result} = select i1 {result}.ok, {type} {result}.raw, {type} 90"
        )

    assert not re.findall(r"= \w+ (?:nuw|nsw|exact|disjoint|nneg|inbounds) .*", text)
    text = re.sub(r"(?m)^  (%\S+) = (shl|lshr|ashr) (i\d+) (\S+), (%\S+)$", shift, text)
    return re.sub(r"(?m)^  (%\S+) = (fpto[su]i) (\w+) (\S+) to (i\d+)$", conversion, text)


def nan_format(case, code):
    if not MAY_CHANGE_NAN.search(code):
        return None
    return "e" if "ps2ph" in case.entry.name else {FLOAT: "f", DOUBLE: "d"}.get(case.prototype.result.scalar)


def difference(case, code, records, expected, actual):
    format, count = nan_format(case, code), case.prototype.result.lanes
    for record, *outputs in zip(records, expected, actual, strict=True):
        if case.entry.name.startswith("sse4a."):
            # The upper half is undefined.
            outputs = [each[:8] for each in outputs]
        if outputs[0] != outputs[1] and format:
            outputs = [x86_calls.without_payloads(each, format, count) for each in outputs]
        if outputs[0] != outputs[1]:
            size = x86_calls.lane_bytes(case.prototype.result)
            at = next(at for at, (a, b) in enumerate(zip(*outputs, strict=True)) if a != b) // size * size
            lanes = [record[start:][:size] for start in range(at, len(record), REGISTER)]
            want, got, *given = [each[::-1].hex() for each in (*[x[at:][:size] for x in outputs], *lanes)]
            return f"{case}: at byte {at}, {got} is not {want}; the arguments have {given} there"
    return None


def with_unread_bits_changed(case, call, record, lane):
    changed = bytearray(record)
    read, other = formulas_of(call).bits_read(lane), case.record()
    for argument, parameter in enumerate(case.prototype.parameters):
        size = x86_calls.lane_bytes(parameter.type)
        for index in range(parameter.type.lanes or 1):
            kept = read.get((argument, index), 0).to_bytes(size, "little")
            for at, bits in enumerate(kept, argument * REGISTER + index * size):
                changed[at] = changed[at] & bits | other[at] & ~bits
    return bytes(changed)


def x86_call(function):
    (call,) = [each for each in function.instructions if each.callee.startswith(x86.PREFIX)]
    return call


@pytest.mark.parametrize("round", range(ROUNDS))
@pytest.mark.parametrize("old", [False, True], ids=["llvm22", "llvm7"])
@pytest.mark.parametrize(
    "module", [each for each in x86.MODULES if not load_catalog(x86.__name__, each).stays]
)
def test_scalar_code_gives_what_the_processor_gives(module, old, round):
    cases = [case for entry in entries_of(module, old) for case in cases_of(entry, old, round)]
    if not cases:
        pytest.skip("the processor has none of these instructions")
    text = x86_calls.module_text(cases, old)
    result = lanewise.lower(lanewise.parse(text, llvm_version=7 if old else 22))
    lowered = str(result)
    assert not re.findall(r"call .*@llvm\.x86\..*", lowered)
    assert not re.findall(r"(?m)^  .*<\d+ x [^>]*>(?!\*).*", lowered)
    inputs = [[case.record() for _ in range(RECORDS)] for case in cases]
    expected = x86_calls.run(text, inputs, old, "host")
    actual = x86_calls.run(with_poison_shown(lowered), inputs, old, jit.BASELINE)
    bodies = lowered.split("\ndefine ")[1:]
    wrong = [difference(*each) for each in zip(cases, bodies, inputs, expected, actual, strict=True)]
    assert not any(wrong), "\n".join(filter(None, wrong))
    if old:
        assert not re.findall(
            r"= (?:freeze|fneg) .*|\bpoison\b|@llvm\.(?:[su]m[ia][nx]|abs|\w+\.sat)\.", lowered
        )
        assert tools.rejection(lowered, 14) == ""


@pytest.mark.parametrize("round", range(ROUNDS))
@pytest.mark.parametrize("module", [each for each in x86.MODULES if each not in ("memory", "effects")])
def test_bits_that_are_not_read_do_not_matter(module, round):
    entries = [
        each for each in entries_of(module, False) if not isinstance(each.prototype.result, StructType)
    ]
    cases = [Case(entry, round, literals) for entry in entries for literals in (False, True)]
    if not cases:
        pytest.skip("the processor has none of these instructions")
    text = x86_calls.module_text(cases, False)
    functions = {each.name: each for each in lanewise.parse(text).functions}
    inputs, places, widths = [], [], {}
    for at, case in enumerate(cases):
        call, count = x86_call(functions[f"f{at}"]), case.prototype.result.lanes or 1
        widths[case] = 0 if case.prototype.result.lanes else formulas_of(call).width
        count = 1 if case.entry.name.startswith("sse4a.") else count
        places.append([(lane % count, case.record()) for lane in range(max(count, 16))])
        pairs = [(record, with_unread_bits_changed(case, call, record, lane)) for lane, record in places[-1]]
        inputs.append([record for pair in pairs for record in pair])
    for case, checked, outputs in zip(cases, places, x86_calls.run(text, inputs, False, "host"), strict=True):
        size = x86_calls.lane_bytes(case.prototype.result)
        for (lane, _), before, after in zip(checked, outputs[::2], outputs[1::2], strict=True):
            assert before[lane * size :][:size] == after[lane * size :][:size], f"lane {lane} of {case}"
            if not case.prototype.result.lanes:
                assert int.from_bytes(before[:size], "little") >> widths[case] == 0, case


def compared(text, cases, inputs, lowered, mxcsr):
    expected = x86_calls.run(text, inputs, False, "host", mxcsr)
    actual = x86_calls.run(lowered, inputs, False, jit.BASELINE, mxcsr)
    bodies = lowered.split("\ndefine ")[1 : 1 + len(cases)]
    return [
        found
        for each in zip(cases, bodies, inputs, expected, actual, strict=True)
        if (found := difference(*each))
    ]


@pytest.mark.parametrize("round", range(ROUNDS))
@pytest.mark.parametrize(("setter", "flushes"), [("fesetround", 0), ("fesetenv", 0x8040)])
@pytest.mark.parametrize("module", ["conversions", "floats", "float_fields"])
def test_what_is_expanded_beside_a_change_of_mode_is_right_in_each_mode(module, setter, flushes, round):
    def text_of(cases):
        return x86_calls.module_text(cases, False) + f"declare i32 @{setter}(...)\n"

    cases = [case for entry in entries_of(module, False) for case in cases_of(entry, False, round)]
    functions = lanewise.parse(text_of(cases)).functions if cases else ()
    cases = [case for case, each in zip(cases, functions, strict=True) if row_of(x86_call(each)).compute]
    if not cases:
        pytest.skip("the processor has none of these instructions")
    text, inputs = text_of(cases), [[case.record() for _ in range(RECORDS)] for case in cases]
    lowered = str(lanewise.lower(lanewise.parse(text, llvm_version=22)))
    assert "@llvm.x86." not in lowered
    for direction in range(4):
        wrong = compared(text, cases, inputs, lowered, x86_calls.DEFAULT_MXCSR | flushes | direction << 13)
        assert not wrong, "\n".join([f"rounding control {direction}", *wrong])


@pytest.mark.parametrize("module", x86.MODULES)
def test_each_name_is_found_in_its_own_catalog(module):
    for name, entries in by_name(module).items():
        assert [each for each in x86.MODULES if name in by_name(each)] == [module]
        for entry in entries:
            (function,) = lanewise.parse(x86_calls.module_text([Case(entry, 0, False)], False)).functions[-1:]
            row = row_of(x86_call(function))
            assert row, name
            assert [bool(row.compute), bool(row.generalize), bool(row.stays)].count(True) == 1
            assert row.pure == (entry.prototype.result is not VOID and module != "effects")


def test_each_catalog_is_listed():
    folder = tools.ROOT / "src/lanewise/intrinsics/x86"
    assert {path.stem for path in folder.glob("*.py") if "\nCATALOG = " in path.read_text()} == set(
        x86.MODULES
    )
