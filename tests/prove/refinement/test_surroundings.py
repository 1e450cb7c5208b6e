"""Everything in a module is compared, and not only its functions."""

# ruff: noqa: E501
import pytest

import lanewise

F = "define void @f() { ret void } ;; define void @g() { ret void }"
CONSTRUCTOR = (
    "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 $, ptr null}] ;; " + F
)
HUGE = "[1099511627776 x {}]"

# Each has a module, what `$` stands for before and after, and the name in the verdict.
# fmt: off
DIFFERENT = {
    "an initializer": ("@x = global i8 $", "1", "2", "x"),
    "a pointer in an initializer": ("@x = constant ptr $ ;; " + F, "@f", "@g", "x"),
    "an offset in an initializer": ("@y = global i64 0 ;; @x = constant ptr getelementptr (%T, ptr @y, i32 1) ;; %T = type {$}", "i8", "i16", "x"),
    "the sign of a zero": ("@x = global float $", "0.0", "-0.0", "x"),
    "a byte that becomes undef": ("@x = global [2 x i8] $", "zeroinitializer", "[i8 0, i8 undef]", "x"),
    "undef that becomes poison": ("@x = global i8 $", "undef", "poison", "x"),
    "a packed lane that becomes undef": ("@x = global <2 x i4> <i4 1, i4 $>", "0", "undef", "x"),
    "a packed lane beside an undef": ("@x = global $, align 1", "<2 x i4> <i4 1, i4 undef>", "i8 2", "x"),
    "lanes in another order": ("@x = global $, align 2", "<2 x i8> <i8 1, i8 2>", "[2 x i8] [i8 2, i8 1]", "x"),
    "a field that moves": ("@x = global $, align 4", "{i8, i16} {i8 1, i16 2}", "<{i8, i16, i8}> <{i8 1, i16 2, i8 0}>", "x"),
    "a byte after much else": (f"@x = global {{{HUGE.format('i8')}, i8}} {{{HUGE.format('i8')} zeroinitializer, i8 $}}", "1", "2", "x"),
    "a size": ("@x = global [$ x i8] zeroinitializer", "4", "3", "x"),
    "less alignment": ("@x = global i8 0, align $", "8", "4", "x"),
    "more alignment of an external": ("@x = external global i8, align $", "4", "8", "x"),
    "more alignment in a section": ('@x = global i8 0, section "s", align $', "4", "8", "x"),
    "a variable's linkage": ("@x = $ global i8 0", "", "internal", "x"),
    "a variable's visibility": ("@x = $ global i8 0", "", "hidden", "x"),
    "a thread's own variable": ("@x = $ global i8 0", "thread_local", "", "x"),
    "an address space": ("@x = $ global i8 0", "addrspace(1)", "addrspace(3)", "x"),
    "a variable made constant": ("@x = $ i8 0", "global", "constant", "x"),
    "a section": ('@x = global i8 0, section "$"', "a, b", "a, c", "x"),
    "a variable's attributes": ('@x = global i8 0 #0 ;; attributes #0 = {"bss-section"="$"}', "a", "b", "x"),
    "a variable's metadata": ("@x = external global i8, !absolute_symbol !0 ;; !0 = !{i64 0, i64 $}", "256", "16", "x"),
    "an exported variable that is gone": ("$", "@x = global i8 0", "", "x"),
    "a definition made external": ("@x = $", "global i8 0", "external global i8", "x"),
    "a new variable": ("$", "", "@x = global i8 0", "x"),
    "a new constant in a section": ("$ ;; " + F, "", '@x = internal constant ptr @f, section ".init_array"', "x"),
    "a new function": ("$", "", "define void @x() { ret void }", "x"),
    "a declaration that gets a body": ("$", "declare void @x()", "define void @x() { ret void }", "x"),
    "an alias of something else": ("@x = alias void (), ptr $ ;; " + F, "@f", "@g", "x"),
    "an alias that is gone": ("$ ;; " + F, "@x = alias void (), ptr @f", "", "x"),
    "another resolver": ("@x = ifunc void (), ptr $ ;; " + F, "@f", "@g", "x"),
    "an alias made an ifunc": ("@x = $ void (), ptr @f ;; " + F, "alias", "ifunc", "x"),
    "another constructor": (CONSTRUCTOR, "1, ptr @f", "1, ptr @g", "llvm.global_ctors"),
    "a constructor's priority": (CONSTRUCTOR, "1, ptr @f", "2, ptr @f", "llvm.global_ctors"),
    "a function's linkage": ("define $ void @x() { ret void }", "", "weak", "x"),
    "a function's section": ("define void @x() $ { ret void }", "", 'section ".init"', "x"),
    "a function's alignment": ("define void @x() $ { ret void }", "align 64", "", "x"),
    "a function's comdat": ("$c = comdat any ;; define void @x() ~ { ret void }", "comdat($c)", "", "x"),
    "a function's prefix": ("define void @x() prefix i8 $ { ret void }", "1", "2", "x"),
    "a declaration's attribute": ("declare void @x() $", "", "noreturn", "x"),
    "a declaration's parameter": ("declare void @x(ptr $)", "", "nonnull", "x"),
    "a declaration's extension": ("declare void @x(i8 $)", "signext", "zeroext", "x"),
    "a declaration's linkage": ("declare $ void @x()", "extern_weak", "", "x"),
    "a declaration's type": ("declare void @x(%T) ;; %T = type {$}", "i8", "i16", "x"),
    "a declaration's metadata": ("declare $ void @x() ;; !0 = !{i32 1}", "!kcfi_type !0", "", "x"),
    "the kind of a comdat": ("$x = comdat ~ ;; @x = global i8 0, comdat", "any", "largest", ""),
    "module asm": ('module asm "$"', "nop", "int3", ""),
    "the order of module asm": ("$", 'module asm "a" ;; module asm "b"', 'module asm "b" ;; module asm "a"', ""),
    "a module flag": ('!llvm.module.flags = !{!0} ;; !0 = !{i32 1, !"wchar_size", i32 $}', "4", "2", ""),
    "a kernel that is none any more": ("$ ;; " + F, '!nvvm.annotations = !{!0} ;; !0 = !{ptr @f, !"kernel", i32 1}', "", ""),
    "the byte order": ('target datalayout = "$"', "e", "E", ""),
    "the mangling": ('target datalayout = "e-m:$" ;; define void @x() { ret void }', "e", "o", "x"),
    "the alignment of the stack": ('target datalayout = "e-S$"', "64", "128", ""),
    "the triple": ('target datalayout = "e" ;; target triple = "$-linux-gnu"', "x86_64", "aarch64", ""),
}
ALIKE = {
    "a vector made an array": ("@x = global $, align 16", "<3 x float> <float 1.0, float 2.0, float 3.0>", "[4 x float] [float 1.0, float 2.0, float 3.0, float 0.0]"),
    "packed lanes made bytes": ("@x = global $, align 1", "<2 x i4> <i4 1, i4 undef>", "[1 x i8] [i8 33]"),
    "a short mask made a number": ("@x = global $, align 1", "<3 x i1> <i1 1, i1 0, i1 1>", "i3 5"),
    "a string made numbers": ("@x = constant [2 x i8] $", 'c"a\\00"', "[i8 97, i8 0]"),
    "pointers in another type": ("@x = global $, align 16 ;; " + F, "<2 x ptr> <ptr @f, ptr null>", "[2 x ptr] [ptr @f, ptr null]"),
    "undef that gets a value": ("@x = global [2 x i8] $", "undef", "[i8 1, i8 undef]"),
    "a huge variable in another type": ("@x = global $, align 4", f"{{i8, {HUGE.format('<4 x i8>')}}} {{i8 1, {HUGE.format('<4 x i8>')} undef}}", f"{{i32, {HUGE.format('i32')}}} {{i32 1, {HUGE.format('i32')} undef}}"),
    "more alignment": ("@x = global i8 0, align $", "4", "8"),
    "what a section gave is written out": ('@x = global [9 x i32] zeroinitializer, section "s" $', "", ", align 16"),
    "an unused local variable": ("$", "@x = internal global i8 1", ""),
    "a new local constant": ("$", "", "@x = private unnamed_addr constant i8 1"),
    "declarations come and go": ("declare void @$()", "x", "y"),
    "a claim of a declaration is dropped": ("declare void @x(ptr $)", "nocapture noundef", "captures(none)"),
    "what is implied": ("@x = internal $ global i8 0", "dso_local", ""),
    "the compiler and its source": ('source_filename = "$" ;; !llvm.ident = !{!0} ;; !0 = !{!"$"}', "a", "b"),
    "nodes with other numbers": ('!llvm.module.flags = !{!$} ;; !$ = !{i32 1, !"wchar_size", i32 4}', "0", "1"),
    "the native integers": ('target datalayout = "e-n$"', "64", "32:64"),
}
# fmt: on


def verdicts(text, *fillings, **options):
    hole = "~" if "~" in text else "$"
    modules = [lanewise.parse(text.replace(hole, each).replace(" ;; ", "\n") + "\n") for each in fillings]
    return [each for each in lanewise.verify(*modules, **options) if each.status != "proved"]


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_gets_a_verdict(name):
    text, before, after, subject = DIFFERENT[name]
    assert [(each.function, each.status) for each in verdicts(text, before, after)] == [
        (subject, "undecided")
    ]
    assert verdicts(text, before, before) == verdicts(text, after, after) == []


@pytest.mark.parametrize("name", ALIKE)
def test_what_makes_no_difference_gets_none(name):
    assert verdicts(*ALIKE[name]) == []


def test_a_function_answers_for_all_that_it_leads_to():
    text = "@x = global i8 $ ;; @y = constant ptr @x ;; define ptr @h() { ret ptr @y } ;; " + F
    assert [str(each) for each in verdicts(text, "1", "2")] == [
        "@h: undecided: @x has other contents",
        "@x: undecided: it has other contents",
    ]
    assert [each.function for each in verdicts(text, "1", "2", functions=["f", "h"])] == ["h"]


def test_the_module_is_named_where_no_global_is():
    assert str(*verdicts('module asm "$"', "a", "b")) == "the module: undecided: module asm differs"
