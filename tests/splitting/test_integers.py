"""Each operation on odd integers, run beside Python's arithmetic, and proved for undef and poison."""

import random
import re
from fractions import Fraction

import pytest

import lanewise
from support import jit, proving, tools
from support.integers import meaning, signed

WIDTHS = (3, 24, 63, 65, 128, 200)
# The bits of the significand and of the exponent.
FLOATS = {"half": (11, 5), "float": (24, 8), "double": (53, 11), "x86_fp80": (64, 15), "fp128": (113, 15)}
BYTES = 48
each_limb = pytest.mark.parametrize("limb", (64, 32))


def odd_widths(text, limb=64):
    code = re.sub(r"(?m)^target.*|;.*", "", text)
    found = {int(each) for each in re.findall(r"(?<![\w.%])i(\d+)\b", code)}
    return found - {each for each in (1, 8, 16, 32, 64) if each <= limb}


def split(text, limb=64):
    output = str(lanewise.run(lanewise.parse(text), f"split-integers<max-bits={limb}>", verify_each=True))
    assert odd_widths(output, limb) == set(), output
    return output


def samples(rng, bits):
    """Runs of ones and of zeros, which carry far, and make ties when they are rounded."""
    edges = [0, 1, (1 << bits) - 1, 1 << bits - 1, (1 << bits - 1) - 1]
    runs = [(1 << rng.randint(0, bits)) - (1 << rng.randrange(bits)) + rng.randint(-1, 1) for _ in range(10)]
    rest = [rng.getrandbits(rng.randint(1, bits)) * rng.choice((1, -1)) for _ in range(10)]
    return [each % (1 << bits) for each in edges + runs + rest]


def check(cases, limb):
    """A case is the operands' type, the result's, the code, and the expected result for each two operands."""
    text, calls, expected = 'target triple = "x86_64-unknown-linux-gnu"\n', [], []
    for at, (source, result, code, rows) in enumerate(cases):
        text += f"define void @f{at}(ptr %p, ptr %q, ptr %o) {{\n  %a = load {source}, ptr %p, align 1\n"
        text += f"  %b = load {source}, ptr %q, align 1\n  {code}\n"
        text += f"  store {result} %r, ptr %o, align 1\n  ret void\n}}\n"
        for a, b, wanted in rows:
            calls.append((f"f{at}", *[jit.Buffer(each.to_bytes(BYTES, "little")) for each in (a, b, 0)]))
            expected.append((code, a, b, wanted))
    assert len(calls) > 10 * len(cases)
    for done, (code, a, b, wanted) in zip(jit.run(split(text, limb), calls), expected, strict=True):
        assert int.from_bytes(done.buffers[2], "little") == wanted, (code, a, b)


def operations(bits):
    """Each with its result's width and its meaning, which is None where that is poison or undefined."""
    type = f"i{bits}"

    def with_bound(name, right):
        return lambda a, b: meaning(name, bits)(a, b if right == "%b" else right % (1 << bits))

    for opcode in "add sub mul xor udiv urem sdiv srem".split():
        for right in ("%b", 2):
            yield bits, f"%r = {opcode} {type} %a, {right}", with_bound(opcode, right)
    for opcode in ("shl", "lshr", "ashr"):
        code = f"%n = urem {type} %b, {bits}\n  %r = {opcode} {type} %a, %n"
        yield bits, code, lambda a, b, opcode=opcode: meaning(opcode, bits)(a, b % bits)
        for count in {1, bits // 2, bits - 1}:
            yield bits, f"%r = {opcode} {type} %a, {count}", with_bound(opcode, count)
    for predicate in "eq ult uge sle sgt".split():
        for right in ("%b", 0, -1):
            yield 1, f"%r = icmp {predicate} {type} %a, {right}", with_bound(predicate, right)
    for other in {2, 32, 40, 64, 70, 300} - {bits}:
        for opcode in ("trunc",) if other < bits else ("zext", "sext"):
            yield other, f"%r = {opcode} {type} %a to i{other}", lambda a, _, o=opcode: meaning(o, bits)(a)
    yield bits, f"%r = call {type} @llvm.ctlz.{type}({type} %a, i1 false)", with_bound("ctlz", 0)
    yield bits, f"%r = call {type} @llvm.smax.{type}({type} %a, {type} %b)", meaning("smax", bits)
    pair = f"{{ {type}, i1 }}"
    code = f"%x = call {pair} @llvm.umul.with.overflow.{type}({type} %a, {type} %b)"
    yield 1, f"{code}\n  %r = extractvalue {pair} %x, 1", lambda a, b: a * b >> bits > 0


@each_limb
@pytest.mark.parametrize("bits", WIDTHS)
def test_arithmetic_is_that_of_python(bits, limb):
    rng, cases = random.Random(bits), []
    for width, code, result in operations(bits):
        pairs = [(a, rng.choice((a, *samples(rng, bits)))) for a in samples(rng, bits)]
        rows = [(a, b, result(a, b) % (1 << width)) for a, b in pairs if result(a, b) is not None]
        cases.append((f"i{bits}", f"i{width}", code, rows))
    check(cases, limb)


def rounded(number, type):
    """The nearest float, with ties to even: its encoding, and its value unless that is infinite."""
    precision, exponent_bits = FLOATS[type]
    stored, bias = precision - (type != "x86_fp80"), (1 << exponent_bits - 1) - 1
    if not number:
        return 0, 0
    magnitude = abs(Fraction(number))
    exponent = (magnitude.numerator // magnitude.denominator * 4 or int(4 * magnitude)).bit_length() - 3
    digits = round(magnitude / Fraction(2) ** (exponent - precision + 1))
    digits, exponent = (digits // 2, exponent + 1) if digits >> precision else (digits, exponent)
    digits, exponent = (1 << precision - 1, bias + 1) if exponent > bias else (digits, exponent)
    encoding = (number < 0) << stored + exponent_bits | exponent + bias << stored | digits % (1 << stored)
    value = digits * Fraction(2) ** (exponent - precision + 1) * (-1 if number < 0 else 1)
    return encoding, None if exponent > bias else value


@pytest.mark.parametrize(("bits", "limb"), [(24, 64), (65, 64), (128, 64), (200, 64), (64, 32), (100, 32)])
def test_conversions_round_once(bits, limb):
    rng, cases = random.Random(bits), []
    for type, (precision, _) in FLOATS.items():
        for letter, read in (("u", int), ("s", lambda each: signed(each, bits))):
            ties = [
                (2 * rng.getrandbits(precision) + 1 << rng.randrange(bits)) + rng.randint(0, 1)
                for _ in range(30)
            ]
            numbers = [each % (1 << bits) for each in samples(rng, bits) + ties + [*range(2040, 2060)]]
            if precision + 2 <= limb or bits <= limb or (precision >= limb and bits <= 2 * limb):
                rows = [(each, 0, rounded(read(each), type)[0]) for each in numbers]
                cases.append((f"i{bits}", type, f"%r = {letter}itofp i{bits} %a to {type}", rows))
            floats = [rounded(Fraction(read(each), rng.choice((1, 1, 4))), type) for each in numbers]
            rows = [
                (code, 0, int(x) % (1 << bits))
                for code, x in floats
                if x is not None and read(int(x) % (1 << bits)) == int(x)
            ]
            cases.append((type, f"i{bits}", f"%r = fpto{letter}i {type} %a to i{bits}", rows))
    for type, width in (("x86_fp80", 80), ("fp128", 128)):
        rows = [(rounded(each, type)[0], 0, rounded(-each, type)[0]) for each in range(1, 30)]
        code = f"%x = bitcast {type} %a to i{width}\n  %y = xor i{width} %x, {-1 << width - 1}\n"
        code += f"  %r = bitcast i{width} %y to {type}"
        cases.append((type, type, code, rows))
    check(cases, limb)


def test_a_conversion_that_limbs_cannot_round_stays():
    module = proving.module(
        "fp128 (ptr %p)", "%a = load i256, ptr %p ;; %r = uitofp i256 %a to fp128 ;; ret fp128 %r"
    )
    left = lanewise.lower(module, consumer="analysis").left
    assert [each.instruction.split()[2] for each in left] == ["uitofp"]
    assert tools.rejection(str(module)) == ""


BODIES = {
    "add": "%r = add nuw $ %a, %b",
    "sub": "%r = sub nsw $ %a, %b",
    "mul": "%r = mul $ %a, 5",
    "shl": "%r = shl $ %a, %b",
    "ashr": "%r = ashr exact $ %a, %b",
    "select": "%c = icmp slt $ %a, %b ;; %r = select i1 %c, $ %a, $ undef",
    "undef condition": "%c = trunc $ %a to i1 ;; %r = select i1 %c, $ -1, $ 0",
    "freeze": "%f = freeze $ %a ;; %x = zext $ %f to i128 ;; %m = zext $ -1 to i128 ;; "
    "%c = icmp ugt i128 %x, %m ;; %r = zext i1 %c to $",
    "sext": "%n = trunc $ %a to i9 ;; %r = sext i9 %n to $",
    "address": "%g = getelementptr i16, ptr %p, $ %a ;; %i = ptrtoint ptr %g to $ ;; "
    "%t = inttoptr $ %i to ptr ;; %r = ptrtoint ptr %t to $",
    "switch": "switch $ %a, label %j [ $ -1, label %x  $ 5, label %j ] ;; x: ;; br label %j ;; "
    "j: ;; %r = phi $ [ %b, %e ], [ %b, %e ], [ 9, %x ]",
    "loop": "br label %l ;; l: ;; %s = phi $ [ %a, %e ], [ %r, %l ] ;; "
    "%i = phi i2 [ 0, %e ], [ %n, %l ] ;; "
    "%r = sub $ %s, 3 ;; %n = add i2 %i, 1 ;; %c = icmp eq i2 %n, -2 ;; br i1 %c, label %d, label %l ;; d:",
    "aggregate": "%x = insertvalue { i24, $ } undef, $ %a, 1 ;; %c = icmp ult $ %a, %b ;; "
    "%y = select i1 %c, { i24, $ } %x, { i24, $ } zeroinitializer ;; %r = extractvalue { i24, $ } %y, 1",
}


@pytest.mark.parametrize(("type", "layout"), [("i20", "e"), ("i68", "E")])
@pytest.mark.parametrize("name", BODIES)
def test_undef_and_poison_are_refined(name, type, layout):
    # The prover does not model the spare bits of a byte.
    body = "e: ;; %v = load i96, ptr %p ;; %w = load i96, ptr %q ;; "
    body += "%a = trunc i96 %v to $ ;; %b = trunc i96 %w to $"
    body += f" ;; {BODIES[name]} ;; %z = sext $ %r to i88 ;; store i88 %z, ptr %p ;; ret void"
    around = f'target datalayout = "{layout}-i64:64-i128:128"'
    before = proving.module("void (ptr %p, ptr %q)", body.replace("$", type), around)
    output = split(str(before))
    (verdict,) = lanewise.verify(before, lanewise.parse(output, llvm_version=22), timeout=60)
    assert verdict.status in ("proved", "bounded"), f"{verdict}\n{output}"


def test_a_wide_division_by_zero_still_traps():
    body = "%a = load i128, ptr %p ;; %r = udiv i128 7, %a ;; store i128 %r, ptr %p ;; ret void"
    with pytest.raises(jit.JitError, match="SIGFPE"):
        jit.call(split(str(proving.module("void (ptr %p)", body))), "f", jit.Buffer(bytes(16)))


def test_code_that_never_runs_has_no_odd_integer_either():
    body = (
        "e: ;; br label %j ;; dead: ;; %x = add i70 %x, 1 ;; "
        "switch i70 %x, label %j [ i70 1, label %dead ] ;; "
        "j: ;; %r = phi i70 [ 3, %e ], [ %x, %dead ] ;; %t = trunc i70 %r to i32 ;; ret i32 %t"
    )
    assert jit.call(split(str(proving.module("i32 ()", body))), "f").value == 3


def test_a_volatile_access_stays_whole():
    module = proving.module(
        "i8 (ptr %p)", "%a = load volatile i24, ptr %p ;; %r = trunc i24 %a to i8 ;; ret i8 %r"
    )
    result = lanewise.run(module, "split-integers")
    assert "load volatile i24" in str(result) and "volatile" in result.remarks[0].reason
