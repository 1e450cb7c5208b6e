"""A call of each x86 intrinsic whose lanes or bits `demanded` must follow, in its old spelling or today's."""

from typing import NamedTuple

PS, PD = "<4 x float>", "<2 x double>"


class Sample(NamedTuple):
    name: str
    feature: str
    """As Linux lists it for a processor."""
    result: str
    parameters: tuple[str, ...]
    """A type, or a type and the literal to pass."""

    @property
    def types(self):
        return [each.partition("=")[0] for each in self.parameters]

    @property
    def declaration(self):
        return f"declare {self.result} @llvm.x86.{self.name}({', '.join(self.types)})"

    def call(self, values):
        """`values` has an entry for each parameter. Those for literals are ignored."""
        pairs = zip(self.parameters, values, strict=True)
        listed = ", ".join(
            each.replace("=", " ") if "=" in each else f"{each} {value}" for each, value in pairs
        )
        return f"call {self.result} @llvm.x86.{self.name}({listed})"

    def __str__(self):
        return "-".join([self.name, *[each.partition("=")[2] for each in self.parameters if "=" in each]])


def _register(bits, lane):
    width = {"float": 32, "double": 64}.get(lane) or int(lane[1:])
    return f"<{bits // width} x {lane}>"


def _scalar_samples():
    for s, v, sse, integer in (("ss", PS, "sse", "i32"), ("sd", PD, "sse2", "i64")):
        yield f"xop.vfrcz.{s}", "xop", v, (v,)
        yield f"{sse}.sqrt.{s}", sse, v, (v,)
        yield from ((f"{sse}.{op}.{s}", sse, v, (v, v)) for op in ("add", "sub", "mul", "div", "min", "max"))
        yield f"avx512.vcomi.{s}", "avx512f", "i32", (v, v, "i32=9", "i32=4")
        yield from ((f"{sse}.cmp.{s}", sse, v, (v, v, f"i8={n}")) for n in range(8))
        yield from (
            (f"avx512.mask.cmp.{s}", "avx512f", "i8", (v, v, f"i32={n}", "i8", "i32=4"))
            for n in (1, 8, 10, 12, 29)
        )
        yield from ((f"sse41.round.{s}", "sse4_1", v, (v, v, f"i32={n}")) for n in (1, 2, 4, 11))
        yield from (
            (f"{sse}.{op}.{s}", sse, "i32", (v, v)) for op in ("comieq", "ucomineq", "comile", "ucomigt")
        )
        yield from (
            (f"{sse}.{op}{s}2si{integer[1:] * (s == 'sd')}", sse, integer, (v,)) for op in ("cvt", "cvtt")
        )
        yield f"avx512.vcvt{s}2usi32", "avx512f", "i32", (v, "i32=4")
        for op in ("add", "sub", "mul", "div", "min", "max"):
            yield f"avx512.mask.{op}.{s}.round", "avx512f", v, (v, v, v, "i8", "i32=4")
        yield from ((f"fma.vf{op}.{s}", "fma", v, (v, v, v)) for op in ("madd", "msub", "nmadd", "nmsub"))
        for op in ("mask.vfmadd", "maskz.vfmadd", "mask3.vfmadd", "mask3.vfmsub", "mask3.vfnmsub"):
            yield f"avx512.{op}.{s}", "avx512f", v, (v, v, v, "i8", "i32=4")
    yield from ((f"sse.{op}.ss", "sse", PS, (PS,)) for op in ("rcp", "rsqrt"))
    yield "sse2.cvtsd2ss", "sse2", PS, (PS, PD)
    yield "sse2.cvtss2sd", "sse2", PD, (PD, PS)
    yield "vcvtph2ps.128", "f16c", PS, ("<8 x i16>",)


# The names at 128, 256 and 512 bits, then the lanes of the result and of each parameter.
_PACKED = """
sse41.pmuldq avx2.pmul.dq avx512.pmul.dq.512 i64 i32 i32
sse2.pmulu.dq avx2.pmulu.dq avx512.pmulu.dq.512 i64 i32 i32
sse2.packsswb.128 avx2.packsswb avx512.packsswb.512 i8 i16 i16
sse2.packuswb.128 avx2.packuswb avx512.packuswb.512 i8 i16 i16
sse2.packssdw.128 avx2.packssdw avx512.packssdw.512 i16 i32 i32
sse41.packusdw avx2.packusdw avx512.packusdw.512 i16 i32 i32
ssse3.pshuf.b.128 avx2.pshuf.b avx512.pshuf.b.512 i8 i8 i8
avx.vpermilvar.ps avx.vpermilvar.ps.256 avx512.vpermilvar.ps.512 float float i32
avx.vpermilvar.pd avx.vpermilvar.pd.256 avx512.vpermilvar.pd.512 double double i64
- avx2.permd avx512.permvar.si.512 i32 i32 i32
- avx2.permps - float float i32
avx512.vpermi2var.d.128 - - i32 i32 i32 i32
sse41.blendvps - - float float float float
sse3.addsub.ps avx.addsub.ps.256 - float float float
sse3.addsub.pd avx.addsub.pd.256 - double double double
sse.max.ps - - float float float
avx2.psllv.d avx2.psllv.d.256 - i32 i32 i32
avx2.psrlv.q avx2.psrlv.q.256 - i64 i64 i64
avx2.psrav.d avx2.psrav.d.256 - i32 i32 i32
sse2.psra.w - - i16 i16 i16
sse2.psll.q - - i64 i64 i64
sse2.pmulh.w avx2.pmulh.w avx512.pmulh.w.512 i16 i16 i16
sse2.pmulhu.w avx2.pmulhu.w avx512.pmulhu.w.512 i16 i16 i16
ssse3.pmul.hr.sw.128 avx2.pmul.hr.sw avx512.pmul.hr.sw.512 i16 i16 i16
sse2.pmadd.wd avx2.pmadd.wd avx512.pmaddw.d.512 i32 i16 i16
ssse3.pmadd.ub.sw.128 avx2.pmadd.ub.sw avx512.pmaddubs.w.512 i16 i8 i8
"""
_FEATURES = {"sse3": "pni", "sse41": "sse4_1", "avx512": "avx512bw"}


def _packed_samples():
    for line in _PACKED.strip().splitlines():
        words = line.split()
        for bits, name in zip((128, 256, 512), words, strict=False):
            if name != "-":
                result, *parameters = [_register(bits, lane) for lane in words[3:]]
                family = name.partition(".")[0]
                yield name, _FEATURES.get(family, family), result, tuple(parameters)


_Q = "<2 x i64>"
SIGN_MASKS = [
    Sample(name, feature, "i32", (source,))
    for name, feature, source in (
        ("mmx.pmovmskb", "sse", "<1 x i64>"),
        ("sse.movmsk.ps", "sse", PS),
        ("sse2.movmsk.pd", "sse2", PD),
        ("sse2.pmovmskb.128", "sse2", "<16 x i8>"),
        ("avx.movmsk.ps.256", "avx", "<8 x float>"),
        ("avx.movmsk.pd.256", "avx", "<4 x double>"),
        ("avx2.pmovmskb", "avx2", "<32 x i8>"),
    )
]
CRCS = [
    Sample("sse42.crc32.64.64", "sse4_2", "i64", ("i64", "i64")),
    Sample("sse42.crc32.32.8", "sse4_2", "i32", ("i32", "i8")),
]
BY_LANE = [
    *[Sample(*each) for each in (*_scalar_samples(), *_packed_samples())],
    Sample("sse4a.extrq", "sse4a", _Q, (_Q, "<16 x i8>")),
    Sample("sse4a.extrqi", "sse4a", _Q, (_Q, "i8=11", "i8=5")),
    Sample("sse4a.insertq", "sse4a", _Q, (_Q, _Q)),
    Sample("sse4a.insertqi", "sse4a", _Q, (_Q, _Q, "i8=11", "i8=5")),
    Sample("pclmulqdq", "pclmulqdq", _Q, (_Q, _Q, "i8=16")),
]
_PS8, _PD4, _D, _D8 = "<8 x float>", "<4 x double>", "<4 x i32>", "<8 x i32>"
ONLY_PROVED = [
    *[Sample("sse41.dpps", "sse4_1", PS, (PS, PS, f"i8={n}")) for n in (-1, 0x71, 0x2D, 0x47)],
    Sample("sse41.dppd", "sse4_1", PD, (PD, PD, "i8=49")),
    Sample("avx.dp.ps.256", "avx", _PS8, (_PS8, _PS8, "i8=-75")),
    *[Sample("sse41.round.ps", "sse4_1", PS, (PS, f"i32={n}")) for n in (0, 1, 7, 10, 11)],
    Sample("avx.round.pd.256", "avx", _PD4, (_PD4, "i32=9")),
    *[Sample(f"sse2.{op}ps2dq", "sse2", _D, (PS,)) for op in ("cvt", "cvtt")],
    *[Sample(f"sse2.{op}pd2dq", "sse2", _D, (PD,)) for op in ("cvt", "cvtt")],
    *[Sample(f"avx.{op}.ps2dq.256", "avx", _D8, (_PS8,)) for op in ("cvt", "cvtt")],
    Sample("avx.cvt.pd2dq.256", "avx", _D, (_PD4,)),
    Sample("sse2.psad.bw", "sse2", _Q, ("<16 x i8>",) * 2),
    Sample("avx2.psad.bw", "avx2", "<4 x i64>", ("<32 x i8>",) * 2),
    *[
        Sample("avx512.pternlog.d.128", "avx512vl", _D, (_D, _D, _D, f"i32={n}"))
        for n in (0, 0xCA, 0x1B, 0x96)
    ],
    *[
        Sample(f"avx512.{op}.pd.512", "avx512f", "<8 x double>", ("<8 x double>", "<8 x double>", "i32=4"))
        for op in ("add", "sub", "mul", "div")
    ],
]
"""The prover has a meaning for these, whatever `demanded` makes of them."""
