"""Modules that are large in one way each. Every alloca in them can be split."""

_MEMSET = "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)"


def _module(types, body):
    lines = "\n  ".join(body)
    return "\n".join(
        [*types, f"define void @f(i64 %n, ptr %out) {{\nentry:\n  {lines}\n  ret void\n}}", _MEMSET, ""]
    )


def many_allocas(count):
    body = []
    for n in range(count):
        body += [
            f"%s{n} = alloca %S",
            f"%i{n} = and i64 %n, 3",
            f"%p{n} = getelementptr %S, ptr %s{n}, i64 0, i32 1, i64 %i{n}",
            f"call void @llvm.memset.p0.i64(ptr %s{n}, i8 0, i64 24, i1 false)",
            f"%v{n} = load float, ptr %p{n}",
            f"store float %v{n}, ptr %out",
        ]
    return _module(["%S = type { i32, [4 x float], i32 }"], body)


def many_loops(count):
    """Unoptimised loops, each over the array of a struct of its own."""
    body = [f"%{name}{n} = alloca {type}" for n in range(count) for name, type in (("s", "%S"), ("i", "i64"))]
    for n in range(count):
        body += [
            f"store i64 0, ptr %i{n}\n  br label %test{n}\ntest{n}:",
            f"%at{n} = load i64, ptr %i{n}",
            f"%more{n} = icmp slt i64 %at{n}, 4",
            f"br i1 %more{n}, label %body{n}, label %done{n}\nbody{n}:",
            f"%p{n} = getelementptr %S, ptr %s{n}, i64 0, i32 1, i64 %at{n}",
            f"store float 1.0, ptr %p{n}",
            f"%next{n} = add nsw i64 %at{n}, 1",
            f"store i64 %next{n}, ptr %i{n}\n  br label %test{n}\ndone{n}:",
        ]
    return _module(["%S = type { i32, [4 x float] }"], body)


def deep_nesting(depth):
    """Each level holds the next, and is written through a chain of GEPs."""
    types = ["%T0 = type { i32, float }"]
    types += [f"%T{n} = type {{ i32, %T{n - 1}, float }}" for n in range(1, depth + 1)]
    body = [f"%p{depth} = alloca %T{depth}"]
    for n in range(depth, 0, -1):
        body += [
            f"%f{n} = getelementptr %T{n}, ptr %p{n}, i32 0, i32 2",
            f"store float 1.0, ptr %f{n}",
            f"%p{n - 1} = getelementptr %T{n}, ptr %p{n}, i32 0, i32 1",
        ]
    return _module(types, body)


def shared_nesting(count):
    """Towers of 40 types, each of which holds the one below twice: 2^40 members a tower."""
    types, body = [], []
    for tower in range(count // 40):
        types.append(f"%T{tower}.0 = type {{ i32, float }}")
        types += [f"%T{tower}.{n + 1} = type {{ %T{tower}.{n}, %T{tower}.{n} }}" for n in range(39)]
        body += [
            f"%s{tower} = alloca %T{tower}.39",
            f"call void @llvm.memset.p0.i64(ptr %s{tower}, i8 0, i64 {8 << 39}, i1 false)",
            f"%p{tower} = getelementptr i8, ptr %s{tower}, i64 {(8 << 39) - 4}",
            f"store float 1.0, ptr %p{tower}",
        ]
    return _module(types, body)


def wide_struct(count):
    """One struct with many members, each of which is written."""
    body = ["%s = alloca %S"]
    for n in range(count):
        body += [f"%p{n} = getelementptr %S, ptr %s, i32 0, i32 {n}", f"store i32 0, ptr %p{n}"]
    return _module([f"%S = type {{ {', '.join(['i32', 'float'][n % 2] for n in range(count))} }}"], body)


def huge_array(count):
    type = f"[{count} x {{ i32, float }}]"
    body = [
        f"%s = alloca {type}",
        f"store {type} zeroinitializer, ptr %s",
        f"call void @llvm.memset.p0.i64(ptr %s, i8 1, i64 {8 * count - 4}, i1 false)",
        f"%i = urem i64 %n, {count}",
        f"%p = getelementptr {type}, ptr %s, i64 0, i64 %i, i32 1",
        "%v = load float, ptr %p",
        "store float %v, ptr %out",
    ]
    return _module([], body)


GROWING = (many_allocas, many_loops, deep_nesting, shared_nesting, wide_struct)
