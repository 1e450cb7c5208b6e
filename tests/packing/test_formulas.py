"""Each word-wide formula is proved, for each width of lane and word that it serves."""

import random
import re

import pytest

import lanewise
from support import tools

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("solver")]

BINARY = "add sub and or xor".split()
CALLED = "umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat".split()
PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()
# What is known of the operands chooses among formulas. `%x` and `%y` become `%a` and `%b`.
OPERANDS = {
    "any": "%a = freeze V %x ;; %b = freeze V %y",
    "small": "%a = lshr V %x, splat (T 2) ;; %b = and V %y, splat (T 15)",
    "loose": "%a = ashr V %x, splat (T 2) ;; %b = ashr V %y, splat (T 3)",
    "mixed": "%a = ashr V %x, splat (T 1) ;; %b = or V %y, %x",
    "far": "%h = lshr V %x, splat (T 1) ;; %b = sub V %h, splat (T 100) ;; %a = sub V %b, splat (T 100)",
}
CONSTANTS = ("0", "1", "-1", "100", "-128", "127")


def operations(right):
    found = [f"%r = {opcode} V %a, {right}" for opcode in BINARY]
    found += [f"%r = call V @llvm.{name}(V %a, V {right})" for name in CALLED]
    return found + [f"%m = icmp {each} V %a, {right} ;; %r = sext M %m to V" for each in PREDICATES]


UNARY = [
    *[f"%r = {shift} V %a, splat (T {count})" for shift in ("shl", "lshr", "ashr") for count in (1, 7)],
    *[f"%r = mul V %a, splat (T {factor})" for factor in (3, -2, 100)],
    "%r = call V @llvm.abs(V %a, i1 false)",
    "%r = call V @llvm.ctpop(V %a)",
    "%s = call V @llvm.usub.sat(V %a, V %b) ;; %u = call V @llvm.usub.sat(V %b, V %a) ;; %r = or V %s, %u",
]
COMPARES = ("eq V %a, %b", "ne V %a, splat (T 3)", "ult V %a, %b", "slt V %b, zeroinitializer")
MASKS = [
    *[
        f"%c = icmp {one} ;; %d = icmp {other} ;; %m = {opcode} M %c, %d ;; %r = select M %m, V %a, V %b"
        for one in COMPARES
        for other in COMPARES[::-1][:: 3 if one[0] in "us" else 1]
        for opcode in ("and", "or", "xor")
    ],
    *[
        f"%m = icmp {compare} ;; {use}"
        for compare in COMPARES
        for use in (
            "%r = zext M %m to V",
            "%n = xor M %m, splat (i1 true) ;; %r = select M %n, V zeroinitializer, V %a",
            "%r = bitcast M %m to B",
            "%n = bitcast M %m to B ;; %r = icmp eq B %n, 0",
            "%n = bitcast M %m to B ;; %r = icmp ne B %n, -1",
            "%r = call i1 @llvm.vector.reduce.and(M %m)",
        )
    ],
]
REDUCTIONS = [f"%r = call T @llvm.vector.reduce.{each}(V %a)" for each in "and or xor umin smax".split()]


def result_type(body):
    last = body.rpartition("%r = ")[2]
    opcode, second = last.split()[:2]
    return "i1" if opcode == "icmp" else last.partition(" to ")[2] or (second if opcode == "call" else "V")


def module(bodies, lane, lanes, layout="e", mark=""):
    spelled = {"V": f"<{lanes} x i{lane}>", "M": f"<{lanes} x i1>", "T": f"i{lane}", "B": f"i{lanes}"}
    spelled |= {"W": f"<{lanes} x i{2 * lane}>", "H": f"<{lanes} x i{lane // 2}>"}
    text = f'target datalayout = "{layout}"\n'
    for at, body in enumerate(bodies):
        lines = body.replace(" ;; ", "\n  ")
        type = result_type(body)
        text += f"define {type} @f{at}(V {mark} %x, V {mark} %y) {{\n  {lines}\n  ret {type} %r\n}}\n"
    text = re.sub(r"\b[VMTBWH]\b", lambda letter: spelled[letter[0]], text)
    # LLVM adds the suffixes of intrinsics, and their declarations.
    return tools.llvm("opt", "-S", text=text)


def check(text, word_bits, expands=False):
    """With `expands`, target intrinsics mean their plain scalar code, which other tests run."""
    before, after = lanewise.parse(text), lanewise.parse(text)
    lanewise.run(before, "expand-intrinsics" * expands)
    lanewise.run(after, f"pack-lanes<force;word-bits={word_bits}>,verify")
    assert [each.name for each in after.functions if not each.changed] == []
    failed = [each for each in lanewise.verify(before, after, timeout=120) if each.status != "proved"]
    assert not failed, f"{failed[0]}\n{before.function(failed[0].function)}"


SIZES = [(8, 32), (8, 64), (16, 32), (16, 64), (32, 64)]


@pytest.mark.parametrize("operands", OPERANDS)
@pytest.mark.parametrize(("lane", "word"), SIZES)
def test_lanewise(lane, word, operands):
    bodies = [
        *operations("%b"),
        *[each for each in UNARY if lane < 32 or not ("ctpop" in each or "mul" in each)],
    ]
    check(module([f"{OPERANDS[operands]} ;; {each}" for each in bodies], lane, word // lane), word)


@pytest.mark.parametrize("operands", ["any", "loose"])
@pytest.mark.parametrize("lane", [8, 16, 32])
def test_with_constants(lane, operands):
    bodies = [each for number in CONSTANTS for each in operations(f"splat (T {number})")]
    word = max(32, 2 * lane)
    check(module([f"{OPERANDS[operands]} ;; {each}" for each in bodies], lane, word // lane), word)


@pytest.mark.parametrize("layout", ["e", "E"])
@pytest.mark.parametrize(("lane", "word"), SIZES)
def test_masks_and_reductions(lane, word, layout):
    bodies = [*MASKS, *REDUCTIONS]
    check(
        module(
            [f"{OPERANDS['mixed']} ;; {each}" for each in bodies],
            lane,
            (1 + (lane * word != 512)) * word // lane,
            layout,
        ),
        word,
    )


@pytest.mark.parametrize(("lane", "word", "lanes"), [(8, 32, 4), (16, 32, 4), (16, 64, 4), (32, 64, 4)])
def test_sums(lane, word, lanes):
    bodies = ["%r = call T @llvm.vector.reduce.add(V %x)"]
    bodies += ["%m = icmp ult V %x, %y ;; %n = bitcast M %m to B ;; %r = call B @llvm.ctpop(B %n)"]
    check(module(bodies, lane, lanes), word)


@pytest.mark.parametrize("layout", ["e", "E"])
@pytest.mark.parametrize(("lane", "word"), SIZES)
def test_moves(lane, word, layout):
    lanes, chance = 128 // lane, random.Random(lane + word)
    orders = [[lanes - 1 - at for at in range(lanes)], [at ^ 1 for at in range(lanes)], [1] * lanes]
    orders += [[at // 2 + lanes * (at % 2) for at in range(lanes)], [2 * at + 1 for at in range(lanes)]]
    orders += [[at + 3 for at in range(lanes)], [at & ~3 | (at + 1) % 4 for at in range(lanes)]]
    orders += [[chance.choice([*range(2 * lanes), "poison"]) for _ in range(lanes)] for _ in range(4)]
    picks = [", ".join(f"i32 {each}" for each in order) for order in orders]
    bodies = [
        f"%r = shufflevector V %x, V {b}, <{lanes} x i32> <{each}>"
        for each in picks
        for b in ("%y", "zeroinitializer")
    ]
    bodies += ["%e = extractelement V %y, i32 1 ;; %r = insertelement V %x, T %e, i32 2"]
    bodies += ["%m = icmp ult V %x, %y ;; %r = sext M %m to W"] * (lane < 32)
    bodies += [f"%r = {cast} V %x to W" for cast in ("zext", "sext") if 2 * lane < word]
    bodies += ["%r = trunc V %x to H", "%r = call V @llvm.bswap(V %x)"] * (lane > 8)
    check(module(bodies, lane, lanes, layout), word)


def target_calls(lane):
    """For vectors of 128 bits. Each gives its type, and the rest of the call."""
    pairs, halves = f"<{64 // lane} x i{2 * lane}>", f"<{256 // lane} x i{lane // 2}>"
    x86 = {
        8: [("V", "sse2.pavg.b(V %a, V %b)"), ("V", "sse41.pblendvb(V %x, V %a, V %b)")],
        16: [("V", "sse2.pavg.w(V %a, V %b)"), *[(halves, f"sse2.pack{s}swb.128(V %a, V %b)") for s in "us"]],
        32: [(halves, "sse41.packusdw(V %a, V %b)"), (halves, "sse2.packssdw.128(V %a, V %b)")],
    }[lane]
    factors = ", ".join([f"T {64 >> lane % 8 + lane // 16 * 4}, T -2"] * (64 // lane))
    x86 += [(pairs, f"ssse3.pmadd.ub.sw.128(V %a, V <{factors}>)"), ("i32", "sse2.pmovmskb.128(V %a)")] * (
        lane == 8
    )
    x86 += [(pairs, f"sse2.pmadd.wd(V %a, V <{factors}>)")] * (lane == 16)
    neon = [
        ("V", f"{s}{name}(V %a, V %b)") for s in "su" for name in ("abd", "hadd", "rhadd", "qadd", "qsub")
    ]
    neon += [(pairs, f"{s}addlp(V %a)") for s in "su"] + [("i32", "umaxv(V %a)")] * (lane > 8)
    narrowing = ["sqxtun(V %a)", "sqxtn(V %a)", "uqxtn(V %a)"]
    narrowing += [
        f"{name}(V %a, i32 3)" for name in "rshrn sqshrun sqrshrun sqshrn sqrshrn uqshrn uqrshrn".split()
    ]
    neon += [("H", each) for each in narrowing] * (lane > 8)
    return [(type, f"x86.{rest}") for type, rest in x86] + [
        (type, f"aarch64.neon.{rest}") for type, rest in neon
    ]


@pytest.mark.parametrize("operands", ["any", "loose", "far"])
@pytest.mark.parametrize(("lane", "word"), SIZES)
def test_target_intrinsics(lane, word, operands):
    bodies = [
        f"{OPERANDS[operands]} ;; %c = call {type} @llvm.{rest} ;; %r = bitcast {type} %c to {type}"
        for type, rest in target_calls(lane)
    ]
    check(module(bodies, lane, 128 // lane, mark="noundef"), word, expands=True)


@pytest.mark.parametrize("operands", ["any", "loose"])
def test_two_bytes_in_a_word(operands):
    bodies = [*operations("%b"), *UNARY, *MASKS[-24:], *REDUCTIONS]
    check(module([f"{OPERANDS[operands]} ;; {each}" for each in bodies], 8, 2), 16)


@pytest.mark.parametrize(("lane", "word"), SIZES)
def test_long_shifts_choices_and_masks_of_two_widths(lane, word):
    bodies = [
        f"{OPERANDS[operands]} ;; %r = {shift} V %a, splat (T {count})"
        for operands in ("any", "loose")
        for shift in ("shl", "lshr", "ashr")
        for count in (0, lane // 2, lane - 1)
    ]
    # Those of eight bytes take the solver seconds, and differ by one more round of the same formula.
    bodies += [
        f"%r = call T @llvm.vector.reduce.{each}(V %x)" for each in ("umax", "smin") if word // lane < 8
    ]
    bodies += ["%m = icmp eq V %x, %y ;; %c = extractelement M %m, i32 1 ;; %r = select i1 %c, V %x, V %y"]
    narrow = "%h = trunc V %y to H ;; %c = icmp sgt H %h, splat (U 5) ;; %d = icmp ne V %x, %y"
    uses = ("%r = select M %c, V %x, V %y", "%m = or M %c, %d ;; %r = sext M %m to V")
    bodies += [f"{narrow.replace('U', f'i{lane // 2}')} ;; {use}" for use in uses if lane > 8]
    check(module(bodies, lane, word // lane), word)


@pytest.mark.parametrize("word", [32, 64])
def test_products_long_sums_and_look_ups(word):
    def by_splat(lanes, product):
        return (
            "%e = extractelement V %y, i32 0 ;; %o = insertelement V poison, T %e, i32 0 ;; "
            f"%s = shufflevector V %o, V poison, <{lanes} x i32> zeroinitializer ;; %r = {product}"
        )

    neon = "call W @llvm.aarch64.neon"
    products = [f"%r = {neon}.{sign}mull(V %x, V splat (T {by}))" for sign in "su" for by in (-3, 100)]
    products += [by_splat(8, f"{neon}.{sign}mull(V %x, V %s)") for sign in ("su" if word == 32 else "u")]
    products += [by_splat(8, "mul V %x, %s")] * (word == 32)
    products += ["%m = icmp ult V %x, %y ;; %n = bitcast M %m to B ;; %r = call B @llvm.ctpop(B %n)"]
    check(module(products, 8, 8, mark="noundef"), word, expands=True)
    check(
        module(["%r = call i32 @llvm.aarch64.neon.uaddlv(V %x)"], 16, 4, mark="noundef"), word, expands=True
    )
    tables = ("%x", "<" + ", ".join(f"T {7 * at + 3}" for at in range(16)) + ">")
    look_ups = [f"%r = call V @llvm.x86.ssse3.pshuf.b.128(V {each}, V %y)" for each in tables]
    check(module(look_ups, 8, 16, mark="noundef"), word, expands=True)
