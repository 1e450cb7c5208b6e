"""Rewrites that look right and are not, each beside the one that is."""

# ruff: noqa: E501
from typing import NamedTuple

import pytest

import lanewise
from support import tools
from support.proving import module, verdict

BIG = 'target datalayout = "E"'
S = "%S = type {i32, float, i32}"
V2 = "<2 x i8>"
LOAD = "call <2 x i32> @llvm.masked.load.v2i32.p0"
STORE = "call void @llvm.masked.store.v2i32.p0"


class Trap(NamedTuple):
    """`after` has a `{}` that takes `right` or `wrong`; without one, those are whole bodies."""

    signature: str
    before: str
    after: str
    right: str
    wrong: str
    kind: str
    around: str = ""
    version: int = 22

    def verdict(self, filling):
        after = self.after.replace("{}", filling) if self.after else filling
        return verdict(self.signature, self.before, after, self.around, self.version)


def lane_load(test, address, rest="%r = phi i32 [%v, %on], [7, %entry] ;; ret i32 %r"):
    return f"entry: ;; {test} ;; br i1 %t, label %on, label %end ;; on: ;; {address} ;; br label %end ;; end: ;; {rest}"


def second_lane(pointer="ptr %p", mask="%m"):
    return f"%l = {LOAD}({pointer}, <2 x i1> {mask}, <2 x i32> splat (i32 7)) ;; %r = extractelement <2 x i32> %l, i32 1 ;; ret i32 %r"


LOOP = "entry: ;; br label %l ;; l: ;; %i = phi i8 [0, %entry], [%j, %l] ;; {0} ;; %j = add i8 %i, 1 ;; %c = icmp ult i8 %j, %n ;; br i1 %c, label %l, label %x ;; x: ;; {1}"
FIELD = "%s = alloca %S, align 8 ;; store i32 %x, ptr %s ;; %f = getelementptr %S, ptr %s, i32 0, i32 1 ;; store float 1.0, ptr %f"
SECOND = "%q = getelementptr i32, ptr %p, i32 1 ;; %v = load i32, ptr %q, align 1"

TRAPS = {
    "loop-carried GEP lanes": Trap(
        "ptr (ptr %b, i8 %n)",
        LOOP.format(
            "%p = phi <1 x ptr> [%v, %entry], [%g, %l] ;; %g = getelementptr i8, <1 x ptr> %p, i64 4",
            "%r = extractelement <1 x ptr> %g, i32 0 ;; ret ptr %r",
        ).replace("entry: ;;", "entry: ;; %v = insertelement <1 x ptr> poison, ptr %b, i32 0 ;;"),
        LOOP.format(
            "%p = phi ptr [%b, %entry], [{}, %l] ;; %g = getelementptr i8, ptr %p, i64 4", "ret ptr %g"
        ),
        "%g",
        "undef",
        "poison",
    ),
    "a lane defined further down": Trap(
        f"{V2} ({V2} %v)",
        f"br label %b ;; a: ;; %w = insertelement {V2} %v, i8 %e, i32 0 ;; ret {V2} %w ;; b: ;; %e = extractelement {V2} %v, i32 1 ;; br label %a",
        f"%e = extractelement {V2} %v, i32 1 ;; %w = insertelement {V2} %v, i8 {{}}, i32 0 ;; ret {V2} %w",
        "%e",
        "undef",
        "poison",
    ),
    "an operand bundle is a use": Trap(
        f"void ({V2} %v)",
        f'call void @g() ["deopt"({V2} %v)] ;; ret void',
        f'%w = add {V2} %v, zeroinitializer ;; call void @g() ["deopt"({V2} {{}})] ;; ret void',
        "%w",
        "undef",
        "poison",
        "declare void @g()",
    ),
    "a lane index is unsigned": Trap(
        f"i8 ({V2} %v)",
        f"%r = extractelement {V2} %v, i1 true ;; ret i8 %r",
        f"%r = extractelement {V2} %v, i32 {{}} ;; ret i8 %r",
        "1",
        "-1",
        "poison",
    ),
    "an index out of range is poison, not undefined behaviour": Trap(
        f"{V2} ({V2} %v)",
        f"%r = insertelement {V2} %v, i8 1, i32 7 ;; ret {V2} %r",
        "",
        f"ret {V2} poison",
        "unreachable",
        "undefined",
    ),
    "an undef lane is not poison": Trap(
        f"{V2} ({V2} %x)",
        f"%r = shufflevector {V2} %x, {V2} undef, <2 x i32> <i32 1, i32 2> ;; ret {V2} %r",
        f"%e = extractelement {V2} %x, i32 1 ;; %r = insertelement {V2} {{}}, i8 %e, i32 0 ;; ret {V2} %r",
        "undef",
        "poison",
        "poison",
    ),
    "a narrow index": Trap(
        "i32 (i1 %i)",
        "%r = extractelement <4 x i32> <i32 10, i32 11, i32 12, i32 13>, i1 %i ;; ret i32 %r",
        "%r = select i1 %i, i32 {}, i32 10 ;; ret i32 %r",
        "11",
        "13",
        "value",
    ),
    "lanes share an undef condition": Trap(
        f"{V2} ()",
        f"%r = select i1 undef, {V2} <i8 1, i8 2>, {V2} <i8 3, i8 4> ;; ret {V2} %r",
        "%c = {} ;; %a = select i1 %c, i8 1, i8 3 ;; %b = select i1 %c, i8 2, i8 4 ;; "
        f"%v = insertelement {V2} poison, i8 %a, i32 0 ;; %r = insertelement {V2} %v, i8 %b, i32 1 ;; ret {V2} %r",
        "freeze i1 undef",
        "xor i1 undef, false",
        "",
    ),
    "a frozen value is not undef": Trap(
        "i8 ()", "%f = freeze i8 undef ;; ret i8 %f", "ret i8 {}", "5", "undef", ""
    ),
    "each use of undef differs": Trap(
        "i8 ()",
        "%r = mul i8 undef, 2 ;; ret i8 %r",
        "%u = {} ;; %r = add i8 %u, %u ;; ret i8 %r",
        "freeze i8 undef",
        "or i8 undef, 0",
        "",
    ),
    "flags may be lost but not gained": Trap(
        "ptr (ptr %p)",
        "%r = getelementptr nuw i8, ptr %p, i64 4 ;; ret ptr %r",
        "%r = getelementptr {} i8, ptr %p, i64 4 ;; ret ptr %r",
        "",
        "inbounds",
        "poison",
    ),
    "a vector GEP's own element type": Trap(
        "ptr (<1 x ptr> %p)",
        "%g = getelementptr %S, <1 x ptr> %p, i32 1, <1 x i32> <i32 2> ;; %r = extractelement <1 x ptr> %g, i32 0 ;; ret ptr %r",
        "%e = extractelement <1 x ptr> %p, i32 0 ;; %r = getelementptr i8, ptr %e, i32 {} ;; ret ptr %r",
        "20",
        "9",
        "value",
        S,
    ),
    "lanes of a constant expression": Trap(
        "i32 ()",
        "%r = extractelement <2 x i32> bitcast (i64 ptrtoint (ptr @g to i64) to <2 x i32>), i32 0 ;; ret i32 %r",
        "ret i32 {}",
        "ptrtoint (ptr @g to i32)",
        "0",
        "value",
        "@g = global i8 0",
    ),
    "packed lanes in memory": Trap(
        "i24 (ptr %p)",
        "%v = load <2 x i24>, ptr %p, align 1 ;; %r = extractelement <2 x i24> %v, i32 1 ;; ret i24 %r",
        "%q = getelementptr i8, ptr %p, i32 {} ;; %r = load i24, ptr %q, align 1 ;; ret i24 %r",
        "3",
        "2",
        "value",
    ),
    "a lane's alignment": Trap(
        "i32 (ptr %p)",
        "%v = load <2 x i32>, ptr %p, align 8 ;; %r = extractelement <2 x i32> %v, i32 1 ;; ret i32 %r",
        "%q = getelementptr i8, ptr %p, i32 4 ;; %r = load i32, ptr %q, align {} ;; ret i32 %r",
        "4",
        "8",
        "undefined",
    ),
    "a volatile access stays whole": Trap(
        "void (ptr %p)",
        f"store volatile {V2} <i8 1, i8 1>, ptr %p ;; ret void",
        "",
        f"store volatile {V2} splat (i8 1), ptr %p, align 1 ;; ret void",
        "store volatile i8 1, ptr %p ;; %q = getelementptr i8, ptr %p, i32 1 ;; store volatile i8 1, ptr %q ;; ret void",
        "call",
    ),
    "lane 0 is the high part on big-endian": Trap(
        "i8 (i16 %x)",
        f"%v = bitcast i16 %x to {V2} ;; %r = extractelement {V2} %v, i32 0 ;; ret i8 %r",
        "%s = lshr i16 %x, {} ;; %r = trunc i16 %s to i8 ;; ret i8 %r",
        "8",
        "0",
        "value",
        BIG,
    ),
    "a field by byte offset": Trap(
        "i32 (i32 %x)",
        f"{FIELD} ;; %b = getelementptr i8, ptr %s, i64 4 ;; %r = load i32, ptr %b ;; ret i32 %r",
        "%i = alloca i32 ;; %f = alloca float ;; store i32 %x, ptr %i ;; store float 1.0, ptr %f ;; %r = load i32, ptr {} ;; ret i32 %r",
        "%f",
        "%i",
        "value",
        S,
    ),
    "a load that spans two fields": Trap(
        "i64 (i32 %x)",
        f"{FIELD} ;; %r = load i64, ptr %s ;; ret i64 %r",
        "%s = alloca [2 x i32], align 8 ;; %o = alloca float ;; %n = getelementptr i8, ptr %s, i32 4 ;; store i32 %x, ptr %s ;; "
        "store float 1.0, ptr {} ;; %r = load i64, ptr %s ;; ret i64 %r",
        "%n",
        "%o",
        "poison",
        S,
    ),
    "an alloca's count": Trap(
        "void ()",
        "%s = alloca %S, i32 4 ;; %p = getelementptr %S, ptr %s, i64 1, i32 1 ;; store float 1.0, ptr %p ;; ret void",
        "%s = alloca float, i32 {} ;; %p = getelementptr float, ptr %s, i64 1 ;; store float 1.0, ptr %p ;; ret void",
        "4",
        "1",
        "undefined",
        S,
    ),
    "an index may leave its field": Trap(
        "void (i64 %i)",
        "%t = alloca { [2 x i32], float } ;; %p = getelementptr inbounds [2 x i32], ptr %t, i32 0, i64 %i ;; store i32 1, ptr %p ;; ret void",
        "%t = alloca [{} x i32] ;; %p = getelementptr inbounds i32, ptr %t, i64 %i ;; store i32 1, ptr %p ;; ret void",
        "3",
        "2",
        "undefined",
    ),
    "a moved field's alignment": Trap(
        "void ()",
        "%s = alloca %S, align 8 ;; %p = getelementptr i8, ptr %s, i32 8 ;; store i32 1, ptr %p, align 8 ;; ret void",
        "%s = alloca [2 x i32], align 8 ;; %p = getelementptr i8, ptr %s, i32 4 ;; store i32 1, ptr %p, align {} ;; ret void",
        "4",
        "8",
        "undefined",
        S,
    ),
    "an access through an integer": Trap(
        "void ()",
        "%s = alloca %S ;; %a = ptrtoint ptr %s to i64 ;; %p = inttoptr i64 %a to ptr ;; store [3 x i32] zeroinitializer, ptr %p ;; ret void",
        "%s = alloca [{} x i32] ;; %a = ptrtoint ptr %s to i64 ;; %p = inttoptr i64 %a to ptr ;; store [3 x i32] zeroinitializer, ptr %p ;; ret void",
        "3",
        "2",
        "undefined",
        S,
    ),
    "lifetime markers of a piece": Trap(
        "i32 (i32 %x)",
        "%s = alloca %S ;; call void @llvm.lifetime.start.p0(ptr %s) ;; store i32 %x, ptr %s ;; %r = load i32, ptr %s ;; call void @llvm.lifetime.end.p0(ptr %s) ;; ret i32 %r",
        "%i = alloca i32 ;; call void @llvm.lifetime.start.p0(ptr %i) ;; store i32 %x, ptr %i ;; {} ;; %r = load i32, ptr %i ;; ret i32 %r",
        "",
        "call void @llvm.lifetime.end.p0(ptr %i)",
        "poison",
        S,
    ),
    "a copy takes the padding too": Trap(
        "void (ptr %d, ptr %s)",
        "call void @llvm.memcpy.p0.p0.i64(ptr %d, ptr %s, i64 8, i1 false) ;; ret void",
        "%v = load {}, ptr %s, align 1 ;; store {} %v, ptr %d, align 1 ;; ret void",
        "<8 x i8>",
        "{ i8, i32 }",
        "poison",
    ),
    "disjoint after a bypass": Trap(
        "i8 (i8 %x, i8 %y)",
        "%a = and i8 %x, 15 ;; %o = or disjoint i8 %a, %y ;; %r = and i8 %o, 3 ;; ret i8 %r",
        "%o = or {} i8 %x, %y ;; %r = and i8 %o, 3 ;; ret i8 %r",
        "",
        "disjoint",
        "poison",
    ),
    "nneg after a bypass": Trap(
        "i32 (i8 %x)",
        "%a = and i8 %x, 127 ;; %z = zext nneg i8 %a to i32 ;; %r = and i32 %z, 3 ;; ret i32 %r",
        "%z = zext {} i8 %x to i32 ;; %r = and i32 %z, 3 ;; ret i32 %r",
        "",
        "nneg",
        "poison",
    ),
    "trunc nuw after a bypass": Trap(
        "i8 (i32 %x)",
        "%a = and i32 %x, 255 ;; %r = trunc nuw i32 %a to i8 ;; ret i8 %r",
        "%r = trunc {} i32 %x to i8 ;; ret i8 %r",
        "",
        "nuw",
        "poison",
    ),
    "exact after a bypass": Trap(
        "i8 (i8 %x)",
        "%a = and i8 %x, -4 ;; %r = lshr exact i8 %a, 2 ;; ret i8 %r",
        "%r = lshr {} i8 %x, 2 ;; ret i8 %r",
        "",
        "exact",
        "poison",
    ),
    "samesign after a bypass": Trap(
        "i1 (i8 %x)",
        "%a = lshr i8 %x, 1 ;; %r = icmp samesign ult i8 %a, 4 ;; ret i1 %r",
        "%r = icmp {} ult i8 %x, 8 ;; ret i1 %r",
        "",
        "samesign",
        "poison",
    ),
    "range after a bypass": Trap(
        "i8 (i8 %x, i8 %y)",
        "%a = and i8 %x, 7 ;; %f = call range(i8 0, 16) i8 @llvm.fshl.i8(i8 %a, i8 %y, i8 1) ;; %r = and i8 %f, 3 ;; ret i8 %r",
        "%f = call {} i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 1) ;; %r = and i8 %f, 3 ;; ret i8 %r",
        "",
        "range(i8 0, 16)",
        "poison",
    ),
    "noundef on a poisoned lane": Trap(
        f"i8 ({V2} %x)",
        f"%m = call {V2} @llvm.umin.v2i8({V2} %x, {V2} noundef <i8 1, i8 2>) ;; %r = extractelement {V2} %m, i32 0 ;; ret i8 %r",
        f"%m = call {V2} @llvm.umin.v2i8({V2} %x, {V2} {{}} <i8 1, i8 poison>) ;; %r = extractelement {V2} %m, i32 0 ;; ret i8 %r",
        "",
        "noundef",
        "undefined",
    ),
    "no bit demanded is not poison": Trap(
        "i8 (i8 %a, i8 %y)",
        "%f = call i8 @llvm.fshl.i8(i8 %a, i8 %y, i8 4) ;; %r = and i8 %f, 15 ;; ret i8 %r",
        "%f = call i8 @llvm.fshl.i8(i8 {}, i8 %y, i8 4) ;; %r = and i8 %f, 15 ;; ret i8 %r",
        "undef",
        "poison",
        "poison",
    ),
    "an undefined mask lane is poison in new releases": Trap(
        f"{V2} ({V2} %x)",
        f"%r = shufflevector {V2} %x, {V2} undef, <2 x i32> <i32 1, i32 2> ;; ret {V2} %r",
        f"%r = shufflevector {V2} %x, {V2} undef, <2 x i32> <i32 1, i32 {{}}> ;; ret {V2} %r",
        "3",
        "undef",
        "poison",
    ),
    "an undefined mask lane is undef in old releases": Trap(
        f"{V2} ({V2} %x)",
        f"%r = shufflevector {V2} %x, {V2} undef, <2 x i32> <i32 0, i32 undef> ;; ret {V2} %r",
        f"%r = insertelement {V2} %x, i8 0, i32 1 ;; ret {V2} {{}}",
        "%r",
        "%x",
        "poison",
        version=16,
    ),
    "an undef condition lane keeps both arms": Trap(
        f"{V2} ({V2} %x, {V2} %b)",
        f"%r = select <2 x i1> <i1 undef, i1 false>, {V2} %x, {V2} %b ;; ret {V2} %r",
        f"%c = insertelement {V2} %b, i8 poison, i32 0 ;; %r = select <2 x i1> <i1 {{}}, i1 false>, {V2} %x, {V2} %c ;; ret {V2} %r",
        "true",
        "undef",
        "poison",
    ),
    "fpext of undef is not every value": Trap(
        "double ()",
        "%r = fpext float undef to double ;; ret double %r",
        "ret double {}",
        "1.5",
        "0x3FF0000000000001",
        "value",
    ),
    "an unused divisor lane": Trap(
        f"i8 ({V2} %x)",
        f"%d = udiv {V2} %x, <i8 3, i8 5> ;; %r = extractelement {V2} %d, i32 0 ;; ret i8 %r",
        f"%d = udiv {V2} %x, <i8 3, i8 {{}}> ;; %r = extractelement {V2} %d, i32 0 ;; ret i8 %r",
        "1",
        "poison",
        "undefined",
    ),
    "either mask can go, not both": Trap(
        "i8 (i8 %x, i8 %y)",
        "%a = and i8 %x, 15 ;; %b = and i8 %y, 15 ;; %r = and i8 %a, %b ;; ret i8 %r",
        "%b = and i8 %y, 15 ;; %r = and i8 %x, {} ;; ret i8 %r",
        "%b",
        "%y",
        "value",
    ),
    "a poison lane spoils a bitcast": Trap(
        f"i16 ({V2} %v)",
        f"%b = bitcast {V2} %v to i16 ;; %r = and i16 %b, 255 ;; ret i16 %r",
        f"%w = insertelement {V2} %v, i8 {{}}, i32 1 ;; %b = bitcast {V2} %w to i16 ;; %r = and i16 %b, 255 ;; ret i16 %r",
        "0",
        "poison",
        "poison",
    ),
    "facts do not cross a freeze": Trap(
        "i8 (ptr %p)",
        "%v = load i8, ptr %p, !range !0 ;; %f = freeze i8 %v ;; %r = and i8 %f, 3 ;; ret i8 %r",
        "%v = load i8, ptr %p, !range !0 ;; %f = freeze i8 %v ;; %r = and i8 %f, {} ;; ret i8 %r",
        "3",
        "-1",
        "value",
        "!0 = !{i8 0, i8 4}",
    ),
    "the remainder by the least integer": Trap(
        "i8 (i8 noundef %x)",
        "%r = srem i8 %x, -128 ;; ret i8 %r",
        "%c = icmp eq i8 %x, -128 ;; %r = select i1 %c, i8 {}, i8 %x ;; ret i8 %r",
        "0",
        "%x",
        "value",
    ),
    "a masked lane's stride": Trap(
        "i24 (ptr %p)",
        "%v = call <2 x i24> @llvm.masked.load.v2i24.p0(ptr %p, <2 x i1> <i1 false, i1 true>, <2 x i24> poison) ;; %r = extractelement <2 x i24> %v, i32 1 ;; ret i24 %r",
        "%q = getelementptr {} ;; %r = load i24, ptr %q, align 1 ;; ret i24 %r",
        "i8, ptr %p, i32 3",
        "i24, ptr %p, i32 1",
        "",
    ),
    "only enabled lanes are in bounds": Trap(
        "i32 (ptr %p)",
        second_lane(mask="<i1 false, i1 true>"),
        "%q = getelementptr {} i32, ptr %p, i32 1 ;; %r = load i32, ptr %q, align 1 ;; ret i32 %r",
        "",
        "inbounds",
        "undefined",
    ),
    "a poison mask lane": Trap(
        "i32 (ptr %p, <2 x i1> %m)",
        second_lane(),
        lane_load("%z = freeze <2 x i1> %m ;; %t = extractelement <2 x i1> {}, i32 1", SECOND),
        "%z",
        "%m",
        "undefined",
    ),
    "freeze the mask before its bitcast": Trap(
        "i32 (ptr %p, <2 x i1> %m)",
        second_lane(),
        lane_load("{} ;; %t = icmp slt i2 %n, 0", SECOND),
        "%z = freeze <2 x i1> %m ;; %n = bitcast <2 x i1> %z to i2",
        "%z = bitcast <2 x i1> %m to i2 ;; %n = freeze i2 %z",
        "",
    ),
    "mask bits on big-endian": Trap(
        "i32 (ptr %p, <2 x i1> noundef %m)",
        second_lane(),
        lane_load("%n = bitcast <2 x i1> %m to i2 ;; %b = and i2 %n, {} ;; %t = icmp ne i2 %b, 0", SECOND),
        "1",
        "2",
        "",
        BIG,
    ),
    "no align attribute means 1": Trap(
        "<2 x i32> (ptr %p)",
        f"%r = {LOAD}(ptr %p, <2 x i1> splat (i1 true), <2 x i32> poison) ;; ret <2 x i32> %r",
        "%r = load <2 x i32>, ptr %p{} ;; ret <2 x i32> %r",
        ", align 1",
        "",
        "undefined",
    ),
    "metadata that adds a claim": Trap(
        "<2 x i32> (ptr %p)",
        f"%r = {LOAD}(ptr align 8 %p, <2 x i1> splat (i1 true), <2 x i32> poison) ;; ret <2 x i32> %r",
        "%r = load <2 x i32>, ptr %p, {} ;; ret <2 x i32> %r",
        "!nontemporal !{i32 1}",
        "!noundef !{}",
        "undefined",
    ),
    "a disabled lane is not read": Trap(
        "i32 (ptr %p, <2 x i1> noundef %m)",
        second_lane(),
        "%slot = alloca i32 ;; %t = extractelement <2 x i1> %m, i32 1 ;; %q = getelementptr i32, ptr %p, i32 1 ;; %a = select i1 %t, ptr %q, ptr {} ;; "
        "%v = load i32, ptr %a, align 1 ;; %r = select i1 %t, i32 %v, i32 7 ;; ret i32 %r",
        "%slot",
        "%q",
        "undefined",
    ),
    "a disabled lane is not written back": Trap(
        "void (ptr dereferenceable(8) %p, <2 x i1> noundef %m, <2 x i32> %v)",
        f"{STORE}(<2 x i32> %v, ptr %p, <2 x i1> %m) ;; ret void",
        f"%o = load <2 x i32>, ptr %p, align 1 ;; %b = select <2 x i1> %m, <2 x i32> %v, <2 x i32> %o ;; {STORE}(<2 x i32> %b, ptr %p, <2 x i1> {{}}) ;; ret void",
        "%m",
        "splat (i1 true)",
        "write",
    ),
    "a disabled lane keeps the pass-through": Trap(
        "<1 x i8> (<1 x i8> %v)",
        "%r = call <1 x i8> @llvm.masked.gather.v1i8.v1p0(<1 x ptr> poison, <1 x i1> zeroinitializer, <1 x i8> %v) ;; ret <1 x i8> %r",
        "ret <1 x i8> {}",
        "%v",
        "zeroinitializer",
        "value",
    ),
    "the highest lane of a scatter wins": Trap(
        "void (<2 x ptr> %p)",
        f"call void @llvm.masked.scatter.v2i8.v2p0({V2} <i8 1, i8 2>, <2 x ptr> %p, <2 x i1> splat (i1 true)) ;; ret void",
        "%a = extractelement <2 x ptr> %p, i32 0 ;; %b = extractelement <2 x ptr> %p, i32 1 ;; {} ;; ret void",
        "store i8 1, ptr %a ;; store i8 2, ptr %b",
        "store i8 2, ptr %b ;; store i8 1, ptr %a",
        "memory",
    ),
}


@pytest.mark.parametrize("name", TRAPS)
def test_the_right_rewrite_is_proved(name):
    found = TRAPS[name].verdict(TRAPS[name].right)
    assert found.status == "proved", str(found)


@pytest.mark.parametrize("name", TRAPS)
def test_the_wrong_rewrite_is_rejected(name):
    found = TRAPS[name].verdict(TRAPS[name].wrong)
    assert found.status == "wrong", str(found)
    assert TRAPS[name].kind in ("", found.counterexample.kind), str(found)


@pytest.mark.parametrize(
    ("passes", "signature", "body", "reason"),
    [
        (
            "scalarizer",
            "i32 (i1 %i)",
            "%r = extractelement <4 x i32> <i32 10, i32 11, i32 12, i32 13>, i1 %i ;; ret i32 %r",
            "the result differs",
        ),
        (
            "scalarize-masked-mem-intrin",
            "<2 x i24> (ptr dereferenceable(8) %p, <2 x i1> noundef %m)",
            "%r = call <2 x i24> @llvm.masked.load.v2i24.p0(ptr %p, <2 x i1> %m, <2 x i24> poison) ;; ret <2 x i24> %r",
            "lane 1 of the result differs",
        ),
        (
            "scalarize-masked-mem-intrin",
            "<2 x ptr> (ptr dereferenceable(16) %p, <2 x i1> noundef %m)",
            "%r = call <2 x ptr> @llvm.masked.load.v2p0.p0(ptr align 16 %p, <2 x i1> %m, <2 x ptr> poison) ;; ret <2 x ptr> %r",
            "not aligned to 16",
        ),
    ],
    ids=["narrow index", "packed lanes", "pointer lanes"],
)
def test_llvm_is_wrong_where_lanewise_is_right(passes, signature, body, reason):
    before, ours = module(signature, body), module(signature, body)
    theirs = lanewise.parse(tools.llvm("opt", "-S", f"-passes={passes}", text=str(before)))
    (wrong,) = lanewise.verify(before, theirs, timeout=120)
    assert wrong.status == "wrong" and reason in wrong.reason, str(wrong)
    lanewise.run(ours, passes)
    assert str(ours) != str(before)
    assert lanewise.verify(before, ours, timeout=120)[0].status == "proved"
