"""Calls of each target-independent intrinsic that has a row.

LLVM's own code for each is the reference: for x86-64 where it can compile the call, and else for RISC-V.
"""

import re

from intrinsics.harness import Call, parts, suffix, vector, width

INTEGERS = ["<4 x i32>", "<7 x i8>", "<16 x i16>", "<1 x i64>"]
FLOATS = ["<8 x float>", "<3 x double>", "<1 x float>"]
INTEGER_REDUCTIONS = "add mul and or xor smin smax umin umax".split()


def mask(type):
    return vector(parts(type)[0], "i1")


def element(type):
    return parts(type)[1]


def constant(type, values):
    return f"<{', '.join(f'{element(type)} {value}' for value in values)}>"


def call(name, result, *arguments, overloads=None, **more):
    return Call(
        f"llvm.{name}{suffix(*([result] if overloads is None else overloads))}", result, arguments, **more
    )


def _without_nans(name, type):
    """Code for `%<name>.number`. Releases differ on a signalling NaN, and on which zero is the larger."""
    one = constant(type, ["1.0"] * parts(type)[0]) if type[0] == "<" else "1.0"
    tested = mask(type) if type[0] == "<" else "i1"
    return f"""
        %{name}.ok = fcmp une {type} %{name}, zeroinitializer
        %{name}.quiet = fdiv {type} %{name}, %{name}
        %{name}.nan = fcmp uno {type} %{name}, zeroinitializer
        %{name}.some = select {tested} %{name}.ok, {type} %{name}, {type} {one}
        %{name}.number = select {tested} %{name}.nan, {type} %{name}.quiet, {type} %{name}.some"""


def _reductions():
    for name in INTEGER_REDUCTIONS:
        for type in [*INTEGERS, "<5 x i1>"]:
            yield call(f"vector.reduce.{name}", element(type), type, overloads=[type])
        yield call(f"experimental.vector.reduce.{name}", "i16", "<8 x i16>", overloads=["i16", "<8 x i16>"])
    for type in FLOATS:
        lane = element(type)
        for name in ("fadd", "fmul"):
            yield call(f"vector.reduce.{name}", lane, lane, type, overloads=[type])
            yield call(f"experimental.vector.reduce.v2.{name}", lane, lane, type, overloads=[lane, type])
        for name in ("fminimum", "fmaximum"):
            yield call(f"vector.reduce.{name}", lane, type, overloads=[type])
        for name in ("fmin", "fmax"):
            more = {"spare": (type,), "before": _without_nans("s0", type)}
            yield call(f"vector.reduce.{name}", lane, f"{type} %s0.number", overloads=[type], **more)
    yield call("vector.reduce.fadd", "float", "float", FLOATS[0], overloads=FLOATS[:1], flags="reassoc")
    for name, sums, type in (("add", "<4 x i32>", "<16 x i32>"), ("fadd", "<4 x float>", "<8 x float>")):
        yield call(f"vector.partial.reduce.{name}", sums, sums, type, overloads=[sums, type])


def _moves():
    for type in ("<4 x i32>", "<6 x float>"):
        lanes = parts(type)[0]
        yield call("vector.reverse", type, type)
        yield call("experimental.vector.reverse", type, type)
        for offset in (0, 1, lanes - 1):
            yield call("vector.splice.left", type, type, type, f"i32 {offset}")
            yield call("vector.splice.right", type, type, type, f"i32 {offset + 1}")
            yield call("vector.splice", type, type, type, f"i32 {offset}")
            yield call("vector.splice", type, type, type, f"i32 {-offset - 1}")
        part = vector(2, element(type))
        for start in (0, 2):
            yield call("vector.insert", type, type, part, f"i64 {start}", overloads=[type, part])
            yield call("vector.extract", part, type, f"i64 {start}", overloads=[part, type])
    for count in range(2, 9):
        part, whole = vector(4, "i16"), vector(4 * count, "i16")
        yield call(f"vector.interleave{count}", whole, *[part] * count)
        yield call(
            f"vector.deinterleave{count}", "{ " + ", ".join([part] * count) + " }", whole, overloads=[whole]
        )
    yield call("expect", "<2 x i32>", "<2 x i32>", "<2 x i32> zeroinitializer")
    yield call("expect.with.probability", "<2 x i32>", "<2 x i32>", "<2 x i32> zeroinitializer", "double 0.5")


def _masks():
    yield call("stepvector", "<5 x i16>")
    yield call("experimental.stepvector", "<4 x i64>")
    for type, index in (("<8 x i1>", "i32"), ("<16 x i1>", "i8"), ("<4 x i1>", "i64")):
        yield call("get.active.lane.mask", type, index, index, overloads=[type, index])
    for type in ("<8 x i1>", "<4 x i32>"):
        yield call("experimental.cttz.elts", "i32", type, "i1 false", overloads=["i32", type])
    for type in ("<4 x i32>", "<8 x float>", "<16 x i8>"):
        lane = element(type)
        yield call("experimental.vector.extract.last.active", lane, type, mask(type), lane, overloads=[type])
    for type in ("<2 x i64>", "<8 x i32>", "<32 x i8>", "<64 x i8>"):
        yield call("experimental.vector.compress", type, type, mask(type), type)
    type, needles = "<16 x i8>", "<2 x i8>"
    yield call("experimental.vector.match", mask(type), type, needles, mask(type), overloads=[type, needles])


def _matrices():
    for lane in ("i32", "double"):
        six, twelve, eight = (vector(count, lane) for count in (6, 12, 8))
        yield call("matrix.transpose", six, six, "i32 2", "i32 3")
        sizes = ("i32 2", "i32 3", "i32 4")
        yield call("matrix.multiply", eight, six, twelve, *sizes, overloads=[eight, six, twelve])
        before = f"%low = and i32 %s0, 3\n%stride = add i32 %low, 3\n%p = bitcast i8* %memory to {lane}*"
        rest = (f"{lane}* align 1 %p", "i32 %stride", "i1 false", "i32 3", "i32 2")
        more = {"overloads": [six, "i32"], "spare": ("i32",), "before": before}
        yield call("matrix.column.major.load", six, *rest, **more)
        yield call("matrix.column.major.store", "void", six, *rest, **more)


def _length(name, source, lanes, least=0):
    """Code for a length from `least` to `lanes`."""
    return f"""
        %{name}.low = urem i32 {source}, {lanes + 1 - least}
        %{name} = add i32 %{name}.low, {least}"""


def predicated(name, result, *arguments, type=None, has_mask=True, shows="on", before="", spare=(), **more):
    """The mask is %s0 and the length %length. Only the lanes in `shows` are compared, if there are lanes."""
    type = type or result
    lanes, masks, steps = parts(type)[0], mask(type), vector(parts(type)[0], "i32")
    prologue = f"""{_length("length", "%s1", lanes)}
        %first = insertelement {steps} undef, i32 %length, i32 0
        %lengths = shufflevector {steps} %first, {steps} undef, {steps} zeroinitializer
        %below = icmp ult {steps} {constant(steps, range(lanes))}, %lengths
        %on = and {masks} %below, %s0
        {before}"""
    after = f"%shown = select {masks} %{shows}, {result} %result, {result} zeroinitializer"
    ending = [f"{masks} %s0"] * has_mask + ["i32 %length"]
    more |= {
        "spare": (masks, "i32", *spare),
        "before": prologue,
        "after": after * (result[0] == "<" and bool(shows)),
    }
    return call(name, result, *arguments, *ending, **more)


def _division(name, type):
    """Each lane that is off divides by zero."""
    lanes = parts(type)[0]
    before = f"""
        %even = and {type} %s2, {constant(type, [-4] * lanes)}
        %nonzero = or {type} %even, {constant(type, [2] * lanes)}
        %divisor = select {mask(type)} %on, {type} %nonzero, {type} zeroinitializer"""
    return predicated(name, type, type, f"{type} %divisor", before=before, spare=(type,))


def _predicated_lanewise():
    ints, floats, longs, doubles = "<4 x i32>", "<4 x float>", "<4 x i64>", "<4 x double>"
    for type, count, names in (
        (ints, 1, "bswap bitreverse ctpop"),
        (ints, 2, "add sub mul and or xor smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"),
        (ints, 3, "fshl fshr"),
        (floats, 1, "fneg sqrt fabs floor ceil round roundeven roundtozero rint nearbyint"),
        (floats, 2, "fadd fsub fmul fdiv frem copysign minimum maximum"),
        (floats, 3, "fma"),
    ):
        yield from (predicated(f"vp.{name}", type, *[type] * count) for name in names.split())
    # With a factor of -1 it cannot matter whether the two steps are fused.
    yield predicated("vp.fmuladd", floats, floats, f"{floats} {constant(floats, ['-1.0'] * 4)}", floats)
    for name in ("minnum", "maxnum"):
        before, numbers = (
            _without_nans("s2", floats) + _without_nans("s3", floats),
            ("%s2.number", "%s3.number"),
        )
        arguments = [f"{floats} {each}" for each in numbers]
        yield predicated(f"vp.{name}", floats, *arguments, before=before, spare=(floats, floats))
    for name in ("shl", "lshr", "ashr"):
        yield predicated(f"vp.{name}", ints, ints, f"{ints} {constant(ints, [0, 1, 7, 31])}")
    for name in ("udiv", "sdiv", "urem", "srem"):
        yield from (_division(f"vp.{name}", type) for type in (ints, "<8 x i8>"))
    yield from (predicated(f"vp.{name}", ints, ints, "i1 false") for name in ("abs", "ctlz", "cttz"))
    casts = {
        "trunc": (longs, ints),
        "zext": (ints, longs),
        "sext": (ints, longs),
        "fptrunc": (doubles, floats),
    }
    casts |= {"fpext": (floats, doubles), "uitofp": (ints, floats), "sitofp": (ints, floats)}
    for name, (source, result) in casts.items():
        yield predicated(f"vp.{name}", result, source, overloads=[result, source])
    before = f"%whole = uitofp {ints} %s2 to {doubles}\n"
    before += f"%small = fmul {doubles} %whole, {constant(doubles, ['0.125'] * 4)}"
    for name in ("fptoui", "fptosi", "lrint", "llrint"):
        more = {"overloads": [longs, doubles], "before": before, "spare": (ints,)}
        yield predicated(f"vp.{name}", longs, f"{doubles} %small", **more)
    for name, type, predicates in (("icmp", ints, "eq ult sge"), ("fcmp", floats, "olt une uno")):
        for each in predicates.split():
            yield predicated(f"vp.{name}", mask(type), type, type, f'metadata !"{each}"', overloads=[type])
    yield predicated("vp.is.fpclass", mask(floats), floats, "i32 519", overloads=[floats])
    before = f"%pointers = inttoptr {longs} %s2 to <4 x i8*>"
    made = predicated("vp.ptrtoint.v4i32.v4p0i8", ints, "<4 x i8*> %pointers", before=before, spare=(longs,))
    yield made._replace(name=made.name.removesuffix(".v4i32"))
    made = predicated("vp.inttoptr.v4p0i8", longs, longs, overloads=[longs])
    back = f"%back = ptrtoint <4 x i8*> %result to {longs}\n" + made.after.replace("%result", "%back")
    yield made._replace(returned="<4 x i8*>", after=back)
    yield predicated("vp.select", ints, mask(ints), ints, ints, has_mask=False, shows="below")
    yield predicated("vp.merge", floats, mask(floats), floats, floats, has_mask=False, shows="")


def _predicated_reductions():
    for name in INTEGER_REDUCTIONS:
        for type in ("<8 x i16>", "<4 x i1>"):
            yield predicated(
                f"vp.reduce.{name}", element(type), element(type), type, type=type, overloads=[type]
            )
    type = "<4 x float>"
    for name in ("fadd", "fmul", "fminimum", "fmaximum"):
        yield predicated(f"vp.reduce.{name}", "float", "float", type, type=type, overloads=[type])
    more = {"before": _without_nans("s2", "float") + _without_nans("s3", type), "spare": ("float", type)}
    for name in ("fmin", "fmax"):
        arguments = ("float %s2.number", f"{type} %s3.number")
        yield predicated(f"vp.reduce.{name}", "float", *arguments, type=type, overloads=[type], **more)


def _predicated_memory():
    for type in ("<4 x i32>", "<8 x i8>"):
        (lanes, lane), spelled = parts(type), suffix(type)
        before, pointer = f"%p = bitcast i8* %memory to {type}*", f"{type}* align 1 %p"
        more = {"type": type, "overloads": [], "before": before}
        loads = predicated(f"vp.load{spelled}.p0{spelled[1:]}", type, pointer, **more)
        stores = predicated(f"vp.store{spelled}.p0{spelled[1:]}", "void", type, pointer, **more)
        for each in (loads, stores):
            yield each
            yield each._replace(
                arguments=(*each.arguments[:-1], "i32 3"), before=each.before.replace("%s1", "3")
            )
        offsets, pointers = vector(lanes, "i8"), vector(lanes, f"{lane}*")
        more["spare"], more["before"] = (
            (offsets,),
            f"""
            %offsets = and {offsets} %s2, {constant(offsets, [31 * width(lane) // 8] * lanes)}
            %bytes = getelementptr i8, i8* %memory, {offsets} %offsets
            %p = bitcast <{lanes} x i8*> %bytes to {pointers}""",
        )
        names = f"{spelled}.v{lanes}p0{lane}"
        yield predicated(f"vp.gather{names}", type, f"{pointers} align 1 %p", **more)
        yield predicated(f"vp.scatter{names}", "void", type, f"{pointers} align 1 %p", **more)


def _predicated_moves():
    for type in ("<4 x i32>", "<16 x i8>"):
        (lanes, lane), spelled = parts(type), suffix(type)
        yield predicated("experimental.vp.reverse", type, type)
        yield predicated("vp.cttz.elts", "i32", type, "i1 false", type=type, overloads=["i32", type])
        for offset in (0, 2, -1, -3):
            before = _length("own", "%s2", lanes, -offset if offset < 0 else offset + 1)
            made = predicated(
                "experimental.vp.splice", type, type, type, f"i32 {offset}", before=before, spare=("i32",)
            )
            yield made._replace(arguments=(*made.arguments[:-1], "i32 %own", "i32 %length"))
        before = f"""
            %middle = getelementptr i8, i8* %memory, i32 128
            %p = bitcast i8* %middle to {lane}*
            %odd = or i32 %s2, 1
            %steps = srem i32 %odd, 8
            %stride = mul i32 %steps, {width(lane) // 8}"""
        more = {"type": type, "overloads": [], "before": before, "spare": ("i32",)}
        names, place = f"{spelled}.p0{lane}.i32", (f"{lane}* %p", "i32 %stride")
        yield predicated(f"experimental.vp.strided.load{names}", type, *place, **more)
        yield predicated(f"experimental.vp.strided.store{names}", "void", type, *place, **more)


def _folded(operation, lane, values):
    """A call that combines some values from first to last."""
    name, lines, result = f"@llvm.{operation}{suffix(lane)}", [], values[0]
    for at, value in enumerate(values[1:-1]):
        lines.append(f"%step{at} = call {lane} {name}({lane} {result}, {lane} {value})")
        result = f"%step{at}"
    return call(operation, lane, f"{lane} {result}", f"{lane} {values[-1]}"), "\n".join(lines)


def _splices(type):
    """Two vectors side by side in memory, and a load at the offset."""
    (lanes, lane), more = parts(type), {"spare": (type, type, "i32")}
    for side, start in (("left", "add i32 0"), ("right", f"sub i32 {lanes}")):
        before = f"""{_length("offset", "%s2", lanes)}
            %both = alloca {lane}, i32 {2 * lanes}
            %low = bitcast {lane}* %both to {type}*
            %middle = getelementptr {lane}, {lane}* %both, i32 {lanes}
            %high = bitcast {lane}* %middle to {type}*
            store {type} %s0, {type}* %low, align 1
            store {type} %s1, {type}* %high, align 1
            %start = {start}, %offset
            %first = getelementptr {lane}, {lane}* %both, i32 %start
            %from = bitcast {lane}* %first to {type}*
            %loaded = load {type}, {type}* %from, align 1"""
        arguments = (f"{type} %s0", f"{type} %s1", "i32 %offset")
        yield (
            call(f"vector.splice.{side}", type, *arguments, before=_length("offset", "%s2", lanes), **more),
            call("expect", type, f"{type} %loaded", f"{type} zeroinitializer", before=before, **more),
        )


def _newest_stand_ins():
    for type in ("<4 x i32>", "<7 x i8>", "<1 x i64>", "<16 x i16>"):
        yield from _splices(type)
    type, lanes = "<4 x float>", [f"%lane{at}" for at in range(4)]
    for operation in ("minimumnum", "maximumnum"):
        taken = "".join(f"{name} = extractelement {type} %s0, i32 {at}\n" for at, name in enumerate(lanes))
        last, steps = _folded(operation, "float", lanes)
        ours = call(f"vector.reduce.f{operation}", "float", f"{type} %s0", overloads=[type], spare=(type,))
        yield ours, last._replace(before=taken + steps, spare=(type,))
        more = {"type": type, "overloads": [type], "spare": ("float", type)}
        ours = predicated(f"vp.reduce.f{operation}", "float", "float %s2", f"{type} %s3", **more)
        nans = constant(type, ["0x7FF8000000000000"] * 4)
        taken = f"\n%chosen = select <4 x i1> %on, {type} %s3, {type} {nans}\n" + taken.replace(
            "%s0", "%chosen"
        )
        last, steps = _folded(operation, "float", ["%s2", *lanes])
        yield ours, last._replace(before=ours.before + taken + steps, spare=ours.spare)
    type, more = "<8 x i1>", {"spare": ("<8 x i1>",)}
    before = f"""
        %bits = bitcast {type} %s0 to i8
        %less = add i8 %bits, -1
        %clear = xor i8 %bits, -1
        %below = and i8 %less, %clear
        %lanes = bitcast i8 %below to {type}"""
    yield (
        call("mask.beforefirst", type, f"{type} %s0", **more),
        call("expect", type, f"{type} %lanes", f"{type} zeroinitializer", before=before, **more),
    )


def _stand_ins():
    """Calls that the newest LLVM cannot compile, each with one that means the same."""
    for name in ("udiv", "sdiv", "urem", "srem"):
        known = _division(f"vp.{name}", "<4 x i32>")
        arguments = (*known.arguments[:2], "<4 x i1> %on")
        yield known._replace(name=known.name.replace(".vp.", ".masked."), arguments=arguments), known
    type = "<4 x float>"
    for name, neutral in (("fadd", "-0.0"), ("fmul", "1.0")):
        old = call(
            f"experimental.vector.reduce.{name}", "float", "float", type, overloads=["float", "float", type]
        )
        new = old._replace(name=f"llvm.vector.reduce.{name}.v4f32")
        yield old, new
        # Small whole numbers, so that any order gives the same.
        before = f"%whole = select <4 x i1> %s0, {type} <float 2.0, float 3.0, float 5.0, float 6.0>, "
        before += f"{type} {constant(type, ['-1.0'] * 4)}"
        more = {"spare": ("<4 x i1>",), "before": before}
        yield (
            old._replace(arguments=("float 7.0", f"{type} %whole"), flags="fast", **more),
            new._replace(arguments=(f"float {neutral}", f"{type} %whole"), **more),
        )
    yield from _newest_stand_ins()
    yield call("ssa.copy", type, type), call("arithmetic.fence", type, type)
    splat = predicated("experimental.vp.splat", type, "float %s2", spare=("float",))
    before = f"%one = insertelement {type} undef, float %s2, i32 0\n"
    before += f"%all = shufflevector {type} %one, {type} undef, <4 x i32> zeroinitializer"
    same = predicated("vp.minnum", type, f"{type} %all", f"{type} %all", before=before, spare=("float",))
    yield splat, same


_CALLS = [
    *_reductions(),
    *_moves(),
    *_masks(),
    *_matrices(),
    *_predicated_lanewise(),
    *_predicated_reductions(),
    *_predicated_memory(),
    *_predicated_moves(),
]
_NOT_FOR_X86 = re.compile(
    r"partial.reduce.fadd|interleave[3-8]|last.active|experimental.vp|vp.cttz.elts"
    r"|vp.(floor|ceil|round|l*rint|nearbyint|copysign|minimum|maximum|is.fpclass)"
)
ON_X86 = [each for each in _CALLS if not _NOT_FOR_X86.search(each.name)]
ON_RISC_V = [each for each in _CALLS if _NOT_FOR_X86.search(each.name)]
STAND_INS = list(_stand_ins())
