"""Rewrites that claim more than is true, in ways that the values of one side do not show."""

# ruff: noqa: E501
import re

import pytest

import lanewise

# «old¦new» marks what differs, and `;;` ends a line.
PAIRS = {
    "another value under a volatile load": "declare void @g(ptr) ;; define i8 @f() { ;; %p = alloca i8 ;; call void @g(ptr %p) ;; store i8 «1¦2», ptr %p ;; %v = load volatile i8, ptr %p ;; ret i8 %v }",
    "no store before a volatile load": "define i8 @f(ptr noundef %p) { ;; «store i8 1, ptr %p¦» ;; %v = load volatile i8, ptr %p ;; store i8 2, ptr %p ;; ret i8 %v }",
    "a stored pointer in place of poison": "@g = global ptr null ;; define void @f(ptr «¦captures(none)» %p) { ;; store ptr «poison¦%p», ptr @g ;; ret void }",
    "a returned pointer in place of poison": "define ptr @f(ptr noundef «¦captures(none)» %p) { ;; ret ptr «poison¦%p» }",
    "more bytes initialised": "define void @f(ptr initializes((0, «4¦8»)) %p, i64 noundef %i) { ;; %j = and i64 %i, 1 ;; %a = getelementptr i8, ptr %p, i64 %j ;; %k = xor i64 %j, 1 ;; %b = getelementptr i8, ptr %p, i64 %k ;; store i24 0, ptr %a, align 1 ;; store i24 0, ptr %b, align 1 ;; ret void }",
    "initialised by a callee that unwinds": "declare void @g(ptr initializes((0,4)) captures(none) readnone) memory(inaccessiblemem: write) ;; declare i32 @p(...) ;; define void @f(ptr «¦initializes((0, 4))» %x) personality ptr @p { ;; invoke void @g(ptr %x) to label %a unwind label %b ;; a: ;; ret void ;; b: ;; %l = landingpad {ptr,i32} catch ptr null ;; ret void }",
    "readonly on a copy that is written": "declare void @g(ptr) ;; define i32 @f(ptr byval(i32) «¦readonly» %p) { ;; store i32 1, ptr %p ;; %v = load i32, ptr %p ;; ret i32 %v }",
    "no memory, but a copy is read": "define i32 @f(ptr byval(i32) %p) «¦memory(none)» { ;; %v = load i32, ptr %p ;; ret i32 %v }",
    "no memory, but a long copy is passed": "declare void @g(ptr byval([300 x i8]) readnone captures(none)) memory(none) nounwind willreturn ;; define void @f(ptr noundef %p) «¦memory(none)» { ;; call void @g(ptr byval([300 x i8]) %p) ;; ret void }",
    "a long copy made before a store": "declare i8 @g(ptr byval([300 x i8])) memory(none) nounwind willreturn ;; define i8 @f(ptr noundef %p) { ;; «¦%r = call i8 @g(ptr byval([300 x i8]) %p)» ;; store i8 1, ptr %p ;; «%r = call i8 @g(ptr byval([300 x i8]) %p)¦» ;; ret i8 %r }",
    "argument memory through a member": "define i32 @f({ptr, i64} noundef %s) «¦memory(argmem: read)» { ;; %p = extractvalue {ptr,i64} %s, 0 ;; %v = load i32, ptr %p ;; ret i32 %v }",
    "no memory, but a bundle": 'declare void @g() memory(none) ;; define void @f(ptr %p) «¦memory(none)» { ;; call void @g() ["foo"(ptr %p)] ;; ret void }',
    "no memory, but a buffer is read": "declare float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32>, i32, i32, i32) ;; define float @f(<4 x i32> noundef %r) «¦memory(none)» { ;; %v = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %r, i32 0, i32 0, i32 0) ;; ret float %v }",
    "no errno, but any pointer": "@e = external global i32 ;; define void @f(ptr noundef %q) «¦memory(readwrite, errnomem: none)» { ;; %p = load ptr, ptr %q ;; store i32 1, ptr %p ;; ret void }",
    "nounwind with a handler for one type": "declare void @g() ;; declare i32 @p(...) ;; define void @f() «¦nounwind» personality ptr @p { ;; invoke void @g() to label %a unwind label %b ;; a: ;; ret void ;; b: ;; %l = landingpad {ptr,i32} catch ptr @g ;; ret void }",
    "undef in place of frozen poison": "define i8 @f(i8 %x) { ;; «%z = and i8 %x, 0 ;; %f = freeze i8 poison ;; %r = xor i8 %z, %f¦» ;; ret i8 «%r¦%x» }",
    "a dead alloca passed on": "declare void @g(ptr) ;; declare void @llvm.lifetime.start.p0(ptr) ;; declare void @llvm.lifetime.end.p0(ptr) ;; define void @f() { ;; %a = alloca i32 ;; call void @llvm.lifetime.start.p0(ptr %a) ;; store i32 poison, ptr %a ;; «¦call void @llvm.lifetime.end.p0(ptr %a)» ;; call void @g(ptr %a) ;; ret void }",
    "tail kept on an inlined intrinsic": "declare void @llvm.memset.p0.i64(ptr,i8,i64,i1) ;; declare void @g(ptr) ;; define void @h(ptr %p) { ;; tail call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false) ;; ret void } ;; define void @f() { ;; %a = alloca i32 ;; «call void @h(ptr %a)¦tail call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 4, i1 false)» ;; call void @g(ptr %a) ;; ret void }",
    "tail kept in the frame of an inlined callee": "declare void @g() ;; @s = global ptr null ;; define void @k() { ;; tail call void @g() ;; ret void } ;; define void @h() { ;; %a = alloca i32 ;; store ptr %a, ptr @s ;; call void @k() ;; ret void } ;; define void @f() { ;; «call void @h()¦%a = alloca i32 ;; store ptr %a, ptr @s ;; tail call void @g()» ;; ret void }",
    "an interposable callee inlined": 'define i32 @h() { ;; ret i32 1 } ;; define i32 @f() { ;; «%r = call i32 @h()¦» ;; ret i32 «%r¦1» } ;; !llvm.module.flags = !{!0} ;; !0 = !{i32 1, !"SemanticInterposition", i32 1}',
    "interposition dropped": 'define void @f() { ;; ret void } ;; «!llvm.module.flags = !{!0} ;; !0 = !{i32 1, !"SemanticInterposition", i32 1}¦»',
    "part of a comdat gone": "$c = comdat any ;; define linkonce_odr void @a() comdat($c) { ;; ret void } ;; «define linkonce_odr void @b() comdat($c) { ;; ret void }¦»",
    "undef doubled after an alloca": "define i8 @f(i1 noundef %c, i8 %x) { ;; %s = alloca [2 x i8] ;; br i1 %c, label %a, label %b ;; a: ;; store i8 %x, ptr %s ;; %v = load i8, ptr %s ;; %r = «mul i8 %v, 2¦add i8 %v, %v» ;; ret i8 %r ;; b: ;; ret i8 0 }",
    "undef doubled after a store": "define i8 @f(i1 noundef %c, i8 %x, ptr noundef %s) { ;; br i1 %c, label %a, label %b ;; a: ;; store i8 %x, ptr %s ;; %v = load i8, ptr %s ;; %r = «mul i8 %x, 2¦add i8 %v, %v» ;; ret i8 %r ;; b: ;; ret i8 0 }",
    "no freeze of what was never written": "define i8 @f(i32 noundef %n) { ;; e: ;; %s = alloca [2 x i8] ;; %v = load i8, ptr %s ;; «%w = freeze i8 %v¦%w = add i8 %v, 0» ;; br label %a ;; a: ;; ret i8 %w }",
    "a lifetime that starts again": "declare void @llvm.lifetime.start.p0(ptr) ;; declare void @llvm.lifetime.end.p0(ptr) ;; define i8 @f(i1 noundef %c) { ;; e: ;; %a = alloca [2 x i8] ;; call void @llvm.lifetime.start.p0(ptr %a) ;; %x = load i8, ptr %a ;; %w = freeze i8 %x ;; store i8 %w, ptr %a ;; «¦call void @llvm.lifetime.start.p0(ptr %a)» ;; br label %d ;; d: ;; %v = load i8, ptr %a ;; %r = sub i8 %v, %w ;; ret i8 %r }",
    "a speculatable call of itself": "define i32 @f(i32 noundef %x) speculatable memory(none) nounwind willreturn { ;; «¦%r = call i32 @f(i32 %x)» ;; ret i32 1 }",
    "an interposable constant folded": '@c = constant i32 1 ;; define i32 @f() { ;; %v = load i32, ptr @c ;; ret i32 «%v¦1» } ;; !llvm.module.flags = !{!0} ;; !0 = !{i32 1, !"SemanticInterposition", i32 1}',
    "a store after stackrestore": "declare ptr @llvm.stacksave.p0() ;; declare void @llvm.stackrestore.p0(ptr) ;; define i8 @f(i32 noundef %n) { ;; %s = call ptr @llvm.stacksave.p0() ;; %a = alloca i8, i32 4 ;; store i8 1, ptr %a ;; %v = load i8, ptr %a ;; call void @llvm.stackrestore.p0(ptr %s) ;; «¦store i8 1, ptr %a » ;; ret i8 %v }",
    "a variable read after stackrestore": "declare ptr @llvm.stacksave.p0() ;; declare void @llvm.stackrestore.p0(ptr) ;; define i8 @f(i32 noundef %n) { ;; %s = call ptr @llvm.stacksave.p0() ;; %a = alloca i8 ;; store i8 1, ptr %a ;; «%v = load i8, ptr %a¦» ;; call void @llvm.stackrestore.p0(ptr %s) ;; «¦%v = load i8, ptr %a» ;; ret i8 %v }",
    "a thread-local address kept in a coroutine": "@t = thread_local global i8 0 ;; declare ptr @llvm.threadlocal.address.p0(ptr) ;; declare void @g() ;; define ptr @f() presplitcoroutine { ;; %a = call ptr @llvm.threadlocal.address.p0(ptr @t) ;; call void @g() ;; %b = call ptr @llvm.threadlocal.address.p0(ptr @t) ;; ret ptr «%b¦%a» }",
}
TYPES = '!0 = !{!"root"} ;; !1 = !{!"int", !0, i64 0} ;; !2 = !{!"float", !0, i64 0} ;; !3 = !{!1, !1, i64 0} ;; !4 = !{!2, !2, i64 0}'
EXCUSED = {
    "in an alloca": "%p = alloca [2 x i32] ;; store i32 0, ptr %p, !tbaa !3 ;; «store float 1.0, ptr %p, !tbaa !4¦» ;; %v = load i32, ptr %p, !tbaa !3",
    "through one argument": "%v = load i32, ptr %q, !tbaa !3 ;; «store float 1.0, ptr %q, !tbaa !4¦»",
    "before a volatile load": "«store float 1.0, ptr %r, !tbaa !4¦» ;; %v = load volatile i32, ptr %q, !tbaa !3 ;; store float 2.0, ptr %r, !tbaa !4",
}
RIGHT = {
    "argument memory for a copy": "define i32 @f(ptr byval(i32) «¦readonly» %p) «¦memory(argmem: read)» { ;; %v = load i32, ptr %p ;; ret i32 %v }",
    "nounwind with a handler for all": PAIRS["nounwind with a handler for one type"].replace(
        "catch ptr @g", "catch ptr null"
    ),
    "a local callee inlined": PAIRS["an interposable callee inlined"].replace(
        "define i32 @h", "define dso_local i32 @h"
    ),
    "all of a comdat gone": "«$a = comdat any ;; define linkonce_odr void @a() comdat { ret void } ;; define linkonce_odr void @b() comdat($a) { ret void }¦»",
}


def statuses(text):
    sides = [re.sub("«(.*?)¦(.*?)»", side, text).replace(" ;; ", "\n") for side in (r"\1", r"\2")]
    modules = [lanewise.parse(f'target datalayout = "e"\n{each}', llvm_version=22) for each in sides]
    return {each.status for each in lanewise.verify(*modules, timeout=120, unroll=2)}


@pytest.mark.parametrize("name", PAIRS)
def test_is_not_proved(name):
    assert statuses(PAIRS[name]) & {"wrong", "undecided"}


@pytest.mark.parametrize("name", RIGHT)
def test_its_neighbour_is(name):
    assert statuses(RIGHT[name]) == {"proved"}


@pytest.mark.parametrize("name", EXCUSED)
def test_a_store_of_another_type_may_go(name):
    text = f"define i32 @f(ptr noundef %q, ptr noundef %r) {{ ;; {EXCUSED[name]} ;; ret i32 %v }} ;; {TYPES}"
    assert "wrong" not in statuses(text)


def test_an_allocator_may_give_way_to_another():
    assert "wrong" not in statuses(
        'declare ptr @a(i64) allockind("alloc,uninitialized") ;; declare ptr @b(i64) allockind("alloc,zeroed") ;; '
        "define ptr @f() { ;; %p = call ptr @«a¦b»(i64 1) ;; «store i8 0, ptr %p¦» ;; ret ptr %p }"
    )
