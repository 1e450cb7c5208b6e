"""Calls of each NEON intrinsic that has a row, on each arrangement of lanes that the instruction has."""

from intrinsics.harness import Call, parts, suffix, vector, width

NARROW, WIDE, INTEGERS = "i8 i16 i32", "i16 i32 i64", "i8 i16 i32 i64"
FLOATS = "half float double"
BYTES = vector(16, "i8")


def registers(elements, sizes=(64, 128), least=1):
    found = [(size // width(each), each) for each in elements.split() for size in sizes]
    return [vector(lanes, each) for lanes, each in found if lanes >= least]


def integers(type, scale=1):
    lanes, element = parts(type)
    return vector(lanes, f"i{int(width(element) * scale)}")


def bits(type):
    return width(parts(type)[1])


def neon(name, result, *arguments, overloads=None):
    overloads = [result] if overloads is None else overloads
    family = "" if name.startswith("crypto.") else "neon."
    return Call(f"llvm.aarch64.{family}{name}{suffix(*overloads)}", result, arguments)


def same_type(names, types, count):
    return [neon(name, type, *[type] * count) for name in names.split() for type in types]


def _integer_calls():
    yield from same_type("shadd uhadd srhadd urhadd shsub uhsub sabd uabd", registers(NARROW), 2)
    yield from same_type("smin smax umin umax", registers(NARROW), 2)
    yield from same_type("sqadd uqadd sqsub uqsub suqadd usqadd", registers(INTEGERS), 2)
    yield from same_type("abs sqabs sqneg", registers(INTEGERS), 1)
    yield from same_type("cls", registers(NARROW), 1)
    yield from same_type("sqdmulh sqrdmulh", registers("i16 i32"), 2)
    yield from same_type("sqrdmlah sqrdmlsh", registers("i16 i32"), 3)
    yield from same_type("urecpe ursqrte", registers("i32"), 1)
    yield from same_type("pmul", registers("i8"), 2)
    for type in registers("i16 i32"):
        for name, size in (("lane", 64), ("laneq", 128)):
            (other,) = registers(parts(type)[1], [size])
            for each in ("sqdmulh", "sqrdmulh"):
                yield neon(f"{each}.{name}", type, type, other, "i32 1", overloads=[type, other])
    for name, elements in (("smull", NARROW), ("umull", NARROW), ("sqdmull", "i16 i32"), ("pmull", "i8")):
        yield from (neon(name, integers(type, 2), type, type) for type in registers(elements, [64]))
    for type in registers(WIDE, [128]):
        yield from (neon(name, integers(type, 0.5), type) for name in ("sqxtn", "uqxtn", "sqxtun"))
        yield from (
            neon(name, integers(type, 0.5), type, type) for name in "addhn raddhn subhn rsubhn".split()
        )


def _shift_calls():
    yield from same_type("sshl ushl srshl urshl sqshl uqshl sqrshl uqrshl", registers(INTEGERS), 2)
    for type in registers(INTEGERS, [128]):
        lanes, element = parts(type)
        for count in (0, 3, bits(type) - 1, -2):
            splat = f"{type} <{', '.join([f'{element} {count}'] * lanes)}>"
            yield from (
                neon(name, type, type, splat) for name in ("sqshl", "urshl", "sqshlu")[: 2 + (count >= 0)]
            )
            if count >= 0:
                yield neon("vsli", type, type, type, f"i32 {count}")
                yield neon("vsri", type, type, type, f"i32 {count + 1}")
    for type in registers(WIDE, [128]):
        for name in "rshrn sqshrn uqshrn sqshrun sqrshrn uqrshrn sqrshrun".split():
            yield from (neon(name, integers(type, 0.5), type, f"i32 {n}") for n in (1, 5, bits(type) // 2))


def _float_calls():
    types = registers(FLOATS, least=2)
    yield from same_type("fmin fmax fminnm fmaxnm fabd fmulx frecps frsqrts", types, 2)
    yield from same_type("vcadd.rot90 vcadd.rot270", types, 2)
    yield from same_type("vcmla.rot0 vcmla.rot90 vcmla.rot180 vcmla.rot270", types, 3)
    yield from same_type("frintn", types, 1)
    yield from same_type("frint32x frint32z frint64x frint64z", registers("float double", least=2), 1)
    for type in types:
        whole = integers(type)
        yield from (neon(name, whole, type, type, overloads=[whole, type]) for name in ("facge", "facgt"))
        for sign in "su":
            yield from (neon(f"fcvt{each}{sign}", whole, type, overloads=[whole, type]) for each in "amnpz")
            for places in (f"i32 {each}" for each in (1, 7, bits(type))):
                yield neon(f"vcvtfp2fx{sign}", whole, type, places, overloads=[whole, type])
                yield neon(f"vcvtfx{sign}2fp", type, whole, places, overloads=[type, whole])
    for sums, halves in zip(registers("float"), registers("half"), strict=True):
        for name in ("fmlal", "fmlal2", "fmlsl", "fmlsl2"):
            yield neon(name, sums, sums, halves, halves, overloads=[sums, halves])
    yield neon("fcvtxn", "<2 x float>", "<2 x double>", overloads=["<2 x float>", "<2 x double>"])
    yield neon("vcvtfp2hf", "<4 x i16>", "<4 x float>", overloads=[])
    yield neon("vcvthf2fp", "<4 x float>", "<4 x i16>", overloads=[])


def _across_calls():
    yield from same_type("addp", registers(INTEGERS, least=2), 2)
    yield from same_type("sminp smaxp uminp umaxp", registers(NARROW), 2)
    yield from same_type("addp faddp fminp fmaxp fminnmp fmaxnmp", registers(FLOATS, least=2), 2)
    for type in registers(NARROW):
        pairs = vector(parts(type)[0] // 2, f"i{2 * bits(type)}")
        yield from (neon(name, pairs, type, overloads=[pairs, type]) for name in ("saddlp", "uaddlp"))
    for names, types, result in (
        ("saddv uaddv", registers(INTEGERS, least=2), lambda type: f"i{max(32, bits(type))}"),
        ("sminv smaxv uminv umaxv", registers(NARROW), lambda _: "i32"),
        ("saddlv uaddlv", registers(NARROW), lambda type: f"i{max(32, 2 * bits(type))}"),
        ("faddv", registers("float double", least=2), lambda type: parts(type)[1]),
        ("fminv fmaxv fminnmv fmaxnmv", registers(FLOATS, least=2), lambda type: parts(type)[1]),
    ):
        for type in types:
            for name in names.split():
                call = neon(name, result(type), type, overloads=[result(type), type])
                # LLVM's two instruction selectors disagree on the bits above a signed result.
                meant = bits(type) << name.endswith("lv")
                is_padded = name[0] == "s" and meant < 32
                yield call._replace(after=f"%shown = and i32 %result, {(1 << meant) - 1}" * is_padded)
    for sums, type in zip(registers("i32"), registers("i8"), strict=True):
        for name in ["sdot", "udot", "usdot"] + ["smmla", "ummla", "usmmla"] * (type == BYTES):
            yield neon(name, sums, sums, type, type, overloads=[sums, type])


def _table_calls():
    for type in registers("i8"):
        known = f"{type} <{', '.join(f'i8 {at * 37 % 71 - 3}' for at in range(parts(type)[0]))}>"
        for count in range(1, 5):
            for indices in (type, known):
                yield neon(f"tbl{count}", type, *[BYTES] * count, indices)
                yield neon(f"tbx{count}", type, type, *[BYTES] * count, indices)


def _memory_calls():
    for type in ["<16 x i8>", "<4 x i16>", "<4 x float>", "<2 x i32>", "<2 x i64>", "<1 x double>"]:
        lane = f"i64 {parts(type)[0] * 2 // 3}"
        for count in (2, 3, 4):
            group, each = "{ " + ", ".join([type] * count) + " }", [type] * count
            for name, result, arguments in (
                *[(name, group, []) for name in (f"ld{count}", f"ld{count}r", f"ld1x{count}")],
                *[(name, "void", each) for name in (f"st{count}", f"st1x{count}")],
                (f"ld{count}lane", group, [*each, lane]),
                (f"st{count}lane", "void", [*each, lane]),
            ):
                yield Call(
                    f"llvm.aarch64.neon.{name}{suffix(type)}.p0i8", result, (*arguments, "i8* %memory")
                )


def _cryptography_calls():
    words = vector(2, "i64")
    yield from (neon(f"crypto.{name}", BYTES, BYTES, BYTES, overloads=[]) for name in ("aese", "aesd"))
    yield from (neon(f"crypto.{name}", BYTES, BYTES, overloads=[]) for name in ("aesmc", "aesimc"))
    yield neon("pmull64", BYTES, "i64", "i64", overloads=[])
    yield from same_type("crypto.eor3s crypto.eor3u crypto.bcaxs crypto.bcaxu", [BYTES, words], 3)
    yield neon("crypto.rax1", words, words, words, overloads=[])
    yield from (neon("crypto.xar", words, words, words, f"i64 {n}", overloads=[]) for n in (0, 1, 63))


def _hash_calls():
    for names, arguments in (
        ("sha1c sha1p sha1m", ["<4 x i32>", "i32", "<4 x i32>"]),
        ("sha1h", ["i32"]),
        ("sha1su1 sha256su0", ["<4 x i32>"] * 2),
        ("sha1su0 sha256h sha256h2 sha256su1", ["<4 x i32>"] * 3),
        ("sha512su0", ["<2 x i64>"] * 2),
        ("sha512h sha512h2 sha512su1", ["<2 x i64>"] * 3),
    ):
        yield from (neon(f"crypto.{name}", arguments[0], *arguments, overloads=[]) for name in names.split())


CALLS = [
    *_integer_calls(),
    *_shift_calls(),
    *_float_calls(),
    *_across_calls(),
    *_table_calls(),
    *_memory_calls(),
    *_cryptography_calls(),
    *_hash_calls(),
]
