"""Awkward shapes of input. Each function takes a size, to which the length of its text is proportional."""

import re

V = "<4 x i32>"


def _function(lines, arguments="", name="f"):
    return (
        f"define void @{name}(ptr %p, ptr %q, i32 %x{arguments}) {{\nentry:\n"
        + "\n".join(lines)
        + "\n  ret void\n}\n"
    )


def masked_calls(size):
    lines = []
    for n in range(size // 2):
        lines += [
            f"  %at{n} = getelementptr {V}, ptr %p, i64 {n}",
            f"  %v{n} = call {V} @llvm.masked.load.v4i32.p0(ptr align 4 %at{n}, <4 x i1> %m, {V} %pass)",
            f"  %on{n} = icmp sgt {V} %v{n}, zeroinitializer",
            f"  call void @llvm.masked.store.v4i32.p0({V} %v{n}, ptr align 4 %q, <4 x i1> %on{n})",
        ]
    return 'target triple = "x86_64-unknown-linux-gnu"\n' + _function(lines, f", <4 x i1> %m, {V} %pass")


def one_huge_function(size):
    lines = []
    for n in range(size // 5):
        lines += [
            f"  %at{n} = getelementptr {V}, ptr %p, i64 {n}",
            f"  %v{n} = load {V}, ptr %at{n}, align 16",
            f"  %w{n} = mul {V} %v{n}, %v{n}",
            f"  store {V} %w{n}, ptr %at{n}, align 16",
            f"  br label %b{n}\nb{n}:",
        ]
    return _function(lines)


def many_small_functions(size):
    lines = [f"  %v = load {V}, ptr %p", f"  %w = add {V} %v, %v", f"  store {V} %w, ptr %q"]
    return "".join(_function(lines, name=f"f{n}") for n in range(size))


def huge_switch_and_phi(size):
    cases = range(size // 5)
    lines = [f"  %v = load {V}, ptr %p", "  switch i32 %x, label %join ["]
    lines += [*(f"    i32 {n}, label %b{n}" for n in cases), "  ]"]
    lines += [f"b{n}:\n  %w{n} = add {V} %v, splat (i32 {n})\n  br label %join" for n in cases]
    lines += [f"join:\n  %r = phi {V} [ %v, %entry ]" + "".join(f", [ %w{n}, %b{n} ]" for n in cases)]
    return _function([*lines, f"  store {V} %r, ptr %q"])


def shuffle_and_select_chain(size):
    lines = [f"  %v0 = load {V}, ptr %p", f"  %m = icmp slt {V} %v0, zeroinitializer"]
    for n in range(size // 2):
        lines += [
            f"  %s{n} = shufflevector {V} %v{n}, {V} %v0, {V} <i32 1, i32 2, i32 3, i32 0>",
            f"  %v{n + 1} = select <4 x i1> %m, {V} %s{n}, {V} %v{n}",
        ]
    return _function([*lines, f"  store {V} %v{size // 2}, ptr %q"])


def wide_vector(size):
    lanes = size // 5
    type = f"<{lanes} x i32>"
    lines = [f"  %v0 = load {type}, ptr %p"]
    lines += [f"  %v{n + 1} = insertelement {type} %v{n}, i32 %x, i32 {n}" for n in range(lanes // 2)]
    last = f"%v{lanes // 2}"
    lines += [
        f"  %m = icmp sgt {type} {last}, zeroinitializer",
        f"  %sum = call i32 @llvm.vector.reduce.add.v{lanes}i32({type} {last})",
        "  store i32 %sum, ptr %p",
        f"  call void @llvm.masked.store.v{lanes}i32.p0({type} {last}, ptr %q, <{lanes} x i1> %m)",
    ]
    return _function(lines)


def repeated(module, size):
    """A real module, with renamed copies of its functions added until it has about `size` characters."""
    definitions = "".join(re.findall(r"(?ms)^define .*?^}\n", module))
    copies = round((size - len(module)) / len(definitions))
    return module + "".join(
        re.sub(r"(?m)^(define [^@]*@)", rf"\g<1>copy{n}.", definitions) for n in range(copies)
    )


SHAPES = (one_huge_function, many_small_functions, huge_switch_and_phi, shuffle_and_select_chain, wide_vector)
