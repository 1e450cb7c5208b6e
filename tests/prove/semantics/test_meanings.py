"""The prover's meaning of each operation is what running it gives."""

import zlib
from random import Random

import pytest

import lanewise
from lanewise.prove.semantics.executor import SymbolicExecutor
from lanewise.prove.semantics.loop_nest import LoopNest
from lanewise.prove.semantics.world import World
from lanewise.prove.terms import solver, table
from lanewise.prove.terms.bits import and_, eq, ne
from lanewise.prove.terms.model import Model, TermExpansion
from support import execution
from support.proving import module

pytestmark = pytest.mark.slow

RUNS = 40
SUFFIXES = {"half": "f16", "float": "f32", "double": "f64", "ptr": "p0"}


def suffix(type):
    count, _, scalar = type.strip("<>").rpartition(" x ")
    return f"v{count}" * bool(count) + SUFFIXES.get(scalar, scalar)


def instruction(text, result, *types):
    return (
        f"{result} ({', '.join(f'{type} %{name}' for type, name in zip(types, 'abcd', strict=False))})",
        f"%r = {text} ;; ret {result} %r",
    )


def call(name, result, *types, more="", overloads=None):
    arguments = ", ".join(f"{type} %{each}" for type, each in zip(types, "abcd", strict=False))
    name = ".".join([name, *map(suffix, types[:1] if overloads is None else overloads)])
    return instruction(f"call {result} @llvm.{name}({arguments}{more})", result, *types)


def integer_operations():
    for t in ("i8", "i37"):
        for opcode in "add sub mul udiv sdiv urem srem shl lshr ashr and or xor".split():
            yield instruction(f"{opcode} {t} %a, %b", t, t, t)
            yield instruction(f"{opcode} {t} %a, 4", t, t)
        for predicate in "eq ne ugt uge ult ule sgt sge slt sle".split():
            yield instruction(f"icmp {predicate} {t} %a, %b", "i1", t, t)
        for name in "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat".split():
            yield call(name, t, t, t)
        for name in "sadd uadd ssub usub smul umul".split():
            yield call(f"{name}.with.overflow", f"{{ {t}, i1 }}", t, t)
        yield from (call(name, t, t, more=", i1 false") for name in ("abs", "ctlz", "cttz"))
        yield from (call(name, t, t) for name in ("ctpop", "bitreverse"))
        yield from (call(name, t, t, t, t) for name in ("fshl", "fshr"))
        yield from (call(name, "i8", t, t, overloads=["i8", t]) for name in ("scmp", "ucmp"))
        yield from (instruction(f"{cast} {t} %a to i80", "i80", t) for cast in ("zext", "sext"))
        yield instruction(f"trunc {t} %a to i5", "i5", t)
    yield call("bswap", "i48", "i48")


def float_operations():
    for t in ("half", "float", "double"):
        yield from (
            instruction(f"{opcode} {t} %a, %b", t, t, t) for opcode in "fadd fsub fmul fdiv frem".split()
        )
        yield instruction(f"fneg {t} %a", t, t)
        for predicate in "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split():
            yield instruction(f"fcmp {predicate} {t} %a, %b", "i1", t, t)
        yield from (
            call(name, t, t) for name in "sqrt fabs floor ceil trunc round roundeven rint nearbyint".split()
        )
        yield from (
            call(name, t, t, t) for name in "copysign minnum maxnum minimum maximum minimumnum".split()
        )
        yield from (
            call("is.fpclass", "i1", t, more=f", i32 {1 << bit | 1 << 9 - bit // 2}") for bit in range(10)
        )
        for integer in ("i8", "i64"):
            yield from (
                instruction(f"{cast} {t} %a to {integer}", integer, t) for cast in ("fptosi", "fptoui")
            )
            yield from (
                instruction(f"{cast} {integer} %a to {t}", t, integer) for cast in ("sitofp", "uitofp")
            )
            yield from (
                call(name, integer, t, overloads=[integer, t]) for name in ("fptosi.sat", "fptoui.sat")
            )
    for t in ("float", "double"):
        yield call("fma", t, t, t, t)
        yield from (call(name, "i64", t, overloads=["i64", t]) for name in ("lrint", "lround"))
        yield instruction(f"fptrunc {t} %a to half", "half", t)
        yield instruction(f"fpext half %a to {t}", t, "half")
    yield instruction("fptrunc double %a to float", "float", "double")


def vector_operations():
    v, f, m = "<4 x i16>", "<4 x float>", "<4 x i1>"
    yield instruction(f"extractelement {v} %a, i2 %b", "i16", v, "i2")
    yield instruction(f"insertelement {v} %a, i16 %b, i3 %c", v, v, "i16", "i3")
    yield instruction(f"shufflevector {v} %a, {v} %b, <3 x i32> <i32 7, i32 0, i32 7>", "<3 x i16>", v, v)
    yield instruction(f"select {m} %a, {v} %b, {v} %c", v, m, v, v)
    yield from (instruction(f"bitcast {v} %a to {to}", to, v) for to in ("i64", "<2 x float>", "<8 x i8>"))
    yield instruction(f"bitcast {m} %a to i4", "i4", m)
    yield instruction("extractvalue { i8, [2 x i16] } %a, 1, 1", "i16", "{ i8, [2 x i16] }")
    yield instruction(
        "insertvalue [2 x { i8, i16 }] %a, i8 %b, 1, 0", "[2 x { i8, i16 }]", "[2 x { i8, i16 }]", "i8"
    )
    yield from (
        call(f"vector.reduce.{name}", "i16", v) for name in "add mul and or xor smin smax umin umax".split()
    )
    yield from (call(f"vector.reduce.{name}", "float", f) for name in "fmin fmax fminimum fmaximum".split())
    yield from (
        call(f"vector.reduce.{name}", "float", "float", f, overloads=[f]) for name in ("fadd", "fmul")
    )
    yield call("vector.reverse", v, v)
    yield call("vector.interleave2", "<8 x i16>", v, v, overloads=["<8 x i16>"])
    yield call("vector.deinterleave2", "{ <2 x i16>, <2 x i16> }", v)
    yield call("vector.extract", "<2 x i16>", v, more=", i64 2", overloads=["<2 x i16>", v])
    yield call("vector.insert", v, v, "<2 x i16>", more=", i64 2", overloads=[v, "<2 x i16>"])
    yield from (call("vector.splice", v, v, v, more=f", i32 {offset}") for offset in (1, -1))
    yield call("experimental.vector.compress", v, v, m, v)
    yield call("get.active.lane.mask", m, "i32", "i32", overloads=[m, "i32"])
    yield from (call(f"vp.{name}", v, v, v, m, more=", i32 3") for name in ("add", "udiv", "smax"))
    yield call("vp.merge", v, m, v, v, more=", i32 3", overloads=[v])
    yield call("vp.reduce.add", "i16", "i16", v, m, more=", i32 3", overloads=[v])


def memory_operations():
    v, m = "<4 x i16>", "<4 x i1>"
    for t in ("i24", "double", v, "<8 x i1>", "{ i8, i32 }", "<{ i8, [2 x i16] }>"):
        yield instruction(f"load {t}, ptr %a, align 1", t, "ptr")
        yield (
            f"i16 (ptr %a, ptr %b, {t} %c)",
            f"store {t} %c, ptr %a, align 1 ;; %r = load i16, ptr %b ;; ret i16 %r",
        )
    yield instruction(
        "getelementptr { i8, [3 x i32] }, ptr %a, i3 %b, i32 1, i2 %c", "ptr", "ptr", "i3", "i2"
    )
    yield call("masked.load", v, "ptr", m, v, overloads=[v, "ptr"])
    yield call("masked.expandload", v, "ptr", m, v, overloads=[v])
    yield call("masked.gather", v, "<4 x ptr>", m, v, overloads=[v, "<4 x ptr>"])
    for name, pointer in (
        ("store.v4i16.p0", "ptr"),
        ("compressstore.v4i16", "ptr"),
        ("scatter.v4i16.v4p0", "<4 x ptr>"),
    ):
        arguments = f"{v} %a, {pointer} %b, {m} %c"
        yield f"void ({arguments})", f"call void @llvm.masked.{name}({arguments}) ;; ret void"
    arguments = f"<4 x ptr> %a, i16 %b, {m} %c"
    yield (
        f"void ({arguments})",
        f"call void @llvm.experimental.vector.histogram.add.v4p0.i16({arguments}) ;; ret void",
    )
    for length in ("5", "%n"):
        for name, source in (("memcpy.p0.p0", "ptr %b"), ("memmove.p0.p0", "ptr %b"), ("memset.p0", "i8 %c")):
            body = f"call void @llvm.{name}.i64(ptr %a, {source}, i64 {length}, i1 false)"
            yield "void (ptr %a, ptr %b, i8 %c)", f"%n = zext i8 %c to i64 ;; {body} ;; ret void"
    yield (
        "i8 (i32 %a, i2 %b)",
        "%s = alloca i32 ;; store i32 %a, ptr %s ;; %i = zext i2 %b to i8 ;; "
        "%p = getelementptr i8, ptr %s, i8 %i ;; %r = load i8, ptr %p ;; ret i8 %r",
    )
    yield (
        "i8 (i3 %a, i8 %b)",
        "e: ;; switch i3 %a, label %l [i3 0, label %x  i3 5, label %x] ;; "
        "l: ;; %i = phi i3 [%a, %e], [%j, %l] ;; %s = phi i8 [1, %e], [%t, %l] ;; %t = mul i8 %s, %b ;; "
        "%j = add i3 %i, -1 ;; %c = icmp eq i3 %j, 0 ;; br i1 %c, label %x, label %l ;; "
        "x: ;; %r = phi i8 [9, %e], [9, %e], [%t, %l] ;; ret i8 %r",
    )


FAMILIES = [integer_operations, float_operations, vector_operations, memory_operations]


def cases(family):
    for signature, body in family():
        function, random = module(signature, body).function("f"), Random(zlib.crc32(body.encode()))
        yield body, function, [execution.random_input(function, random) for _ in range(RUNS)]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_model_allows_what_running_gives(family):
    for body, function, inputs in cases(family):
        defined = [pair for pair in zip(inputs, execution.mean(function, inputs), strict=True) if pair[1]]
        assert any(None not in meant.lanes[:1] or any(meant.lanes) for _, meant in defined), body
        for (given, meant), ran in zip(
            defined, execution.run(function, [x for x, _ in defined]), strict=True
        ):
            assert meant.allows(ran), (body, given.lanes, meant.lanes, ran.lanes)


@pytest.mark.parametrize("family", FAMILIES[:3])
def test_the_solver_computes_what_the_model_does(family):
    for body, function, inputs in cases(family):
        if "frem" in body:
            continue
        table.start_afresh()
        world, expand = World(function, function), TermExpansion()
        result = SymbolicExecutor(world, function, LoopNest(function), 0).run().exits["ret"].result
        for given in inputs[:3]:
            model = Model(expand)
            model.leaves.update(
                zip([x.bits for each in world.arguments for x in each], given.lanes, strict=True)
            )
            for lane in result[:2]:
                if not model[lane.poison]:
                    differs = expand(ne(lane.bits, table.const(lane.bits.width, model[lane.bits])))
                    leaves = [each for each in table.walk([differs]) if each.op == "var"]
                    fixed = [eq(leaf, table.const(leaf.width, model[leaf])) for leaf in leaves]
                    assert not solver.solve(and_(differs, *fixed), Model(expand), 60, True), (
                        body,
                        given.lanes,
                    )


def signed(x):
    return x - (x >> 3 << 4)


POISON = {
    **{
        f"{opcode} {flag} i4": lambda x, y, compute=compute, flag=flag: (
            not 0 <= compute(x, y) < 16 if flag == "nuw" else not -8 <= compute(signed(x), signed(y)) < 8
        )
        for opcode, compute in (("add", int.__add__), ("sub", int.__sub__), ("mul", int.__mul__))
        for flag in ("nuw", "nsw")
    },
    "shl nuw i4": lambda x, y: y > 3 or x << y > 15,
    "shl nsw i4": lambda x, y: y > 3 or not -8 <= signed(x) << y < 8,
    "lshr exact i4": lambda x, y: y > 3 or x % (1 << y) > 0,
    "ashr exact i4": lambda x, y: y > 3 or x % (1 << y) > 0,
    "udiv exact i4": lambda x, y: y == 0 or x % y > 0,
    "sdiv exact i4": lambda x, y: y == 0 or (x, y) == (8, 15) or signed(x) % signed(y) != 0,
    "or disjoint i4": lambda x, y: x & y > 0,
    "icmp samesign eq i4": lambda x, y: x >> 3 != y >> 3,
}


@pytest.mark.parametrize("operation", POISON)
def test_flags_make_poison_exactly_where_they_should(operation):
    """Running cannot show this, so every input of four bits is tried, with a variable and with a constant."""
    result = "i1" if "icmp" in operation else "i4"
    for y in range(16):
        for operand in ("%b", y):
            function = module(*instruction(f"{operation} %a, {operand}", result, "i4", "i4")).function("f")
            meant = execution.mean(function, [execution.Input([x, y], b"") for x in range(16)])
            assert [not each or each.lanes == [None] for each in meant] == [
                POISON[operation](x, y) for x in range(16)
            ]


@pytest.mark.parametrize("family", FAMILIES[:3])
def test_a_wrong_value_reproduces_when_run(family):
    """Each operation is claimed to be the next one that has its signature."""
    last, reproduced = {}, 0
    for signature, body in list(family())[::2]:
        before, last[signature] = last.get(signature), module(signature, body)
        found = before and lanewise.verify(before, last[signature], timeout=0.5)[0].counterexample
        if found and found.kind == "value":
            given = [execution.Input([lane or 0 for each in found.arguments for lane in each.lanes])]
            sides = [each.function("f") for each in (before, last[signature])]
            if all(None not in execution.mean(side, given)[0].lanes for side in sides):
                old, new = (execution.run(side, given)[0].lanes for side in sides)
                assert old != new, str(found)
                assert all(
                    x in (None, y)
                    for x, y in zip(found.before.lanes + found.after.lanes, old + new, strict=True)
                )
                reproduced += 1
    assert reproduced >= 4
