"""Functions of about `length` instructions that would make a worklist or a walk up a chain quadratic."""

V = "<4 x i32>"


def _function(parameters, lines, result):
    return "\n".join(
        [
            f"define {result.rpartition(' ')[0]} @f({parameters}) {{",
            "entry:",
            *lines,
            f"ret {result}",
            "}",
            "",
        ]
    )


def masks(length):
    """Each mask is made redundant by all the others."""
    lines = [f"%v{at + 1} = and i64 %v{at}, {-1 - (1 << at % 40)}" for at in range(length)]
    return _function("i64 %v0", lines, f"i64 %v{length}")


def blocks_backwards(length):
    """Each block is written before the one that it follows."""
    count, lines = length // 3 + 1, ["br label %b0"]
    for at in reversed(range(count)):
        lines += [
            f"b{at}:",
            f"%o{at} = or i32 %v{at}, 256",
            f"%v{at + 1} = add i32 %o{at}, %y",
            f"br label %b{at + 1}",
        ]
    return _function("i32 %v0, i32 %y", [*lines, f"b{count}:", f"%r = trunc i32 %v{count} to i8"], "i8 %r")


def phi_ring(length):
    """One loop in which a fact moves on by one PHI, and demand by one bit, each turn."""
    count = length // 2 + 1
    lines = [f"%p{at} = phi i64 [ 0, %entry ], [ %s{(at + 1) % count}, %loop ]" for at in range(count)]
    lines += [
        "%s0 = xor i64 %p0, %x",
        *[f"%s{at} = lshr i64 %p{at}, {int(at == 1)}" for at in range(1, count)],
    ]
    ending = ["br i1 %c, label %loop, label %end", "end:", "%r = and i64 %p0, 1"]
    return _function("i64 %x, i1 %c", ["br label %loop", "loop:", *lines, *ending], "i64 %r")


def nested_loops(length):
    count, lines = length // 4 + 1, ["br label %h0"]
    for at in range(count):
        first = f"[ %p{at - 1}, %h{at - 1} ]" if at else "[ 0, %entry ]"
        lines += [f"h{at}:", f"%p{at} = phi i32 {first}, [ %n{at}, %t{at} ]", f"br label %h{at + 1}"]
    lines += [f"h{count}:", f"%n{count} = lshr i32 %p{count - 1}, 1", f"br label %t{count - 1}"]
    for at in reversed(range(count)):
        lines += [f"t{at}:", f"%n{at} = add i32 %n{at + 1}, 4", f"br i1 %c, label %h{at}, label %t{at - 1}"]
    return _function("i1 %c", [*lines, "t-1:", "%r = and i32 %n0, 1"], "i32 %r")


def wide_phi(length):
    """Every link of a chain is also an edge back to one PHI, and an edit at the start changes them all."""
    count = length // 2 + 1
    edges = "".join(f", [ %v{at + 1}, %b{at} ]" for at in range(count))
    lines = [
        "br label %loop",
        "loop:",
        f"%p = phi i32 [ 0, %entry ]{edges}",
        "%v0 = xor i32 %p, 256",
        "br label %b0",
    ]
    for at in range(count):
        lines += [
            f"b{at}:",
            f"%v{at + 1} = add nuw i32 %v{at}, %x",
            f"br i1 %c, label %loop, label %b{at + 1}",
        ]
    return _function("i32 %x, i1 %c", [*lines, f"b{count}:", "%r = trunc i32 %p to i8"], "i8 %r")


def shared_chain(length):
    """Every link has a user that can bypass all the links before it."""
    lines = []
    for at in range(length // 4 + 1):
        lines += [f"%v{at + 1} = xor i32 %v{at}, {256 << at % 20}", f"%t{at} = trunc i32 %v{at + 1} to i8"]
        lines += [f"store volatile i8 %t{at}, ptr %p", f"store volatile i32 %v{at + 1}, ptr %p"]
    return _function("i32 %v0, ptr %p", lines, "i32 0")


def shift_pairs(length):
    lines = [
        f"%v{at + 1} = {('lshr', 'shl')[at % 2]} i64 %v{at}, {(3, 5, 7, 5)[at % 4]}" for at in range(length)
    ]
    return _function("i64 %v0", [*lines, f"%r = and i64 %v{length}, 16711680"], "i64 %r")


def shuffles_and_selects(length):
    lines, count = [], length // 2 + 1
    for at in range(count):
        lines.append(f"%s{at} = shufflevector {V} %v{at}, {V} %w, {V} <i32 1, i32 2, i32 0, i32 7>")
        lines.append(f"%v{at + 1} = select <4 x i1> %c, {V} %s{at}, {V} %v{at}")
    return _function(
        f"{V} %v0, {V} %w, <4 x i1> %c", [*lines, f"%r = extractelement {V} %v{count}, i32 0"], "i32 %r"
    )


def inserts_and_extracts(length):
    """Every extract looks back through all the inserts before it."""
    lines = []
    for at in range(length // 3 + 1):
        lines += [f"%v{at + 1} = insertelement {V} %v{at}, i32 %x, i32 {1 + at % 3}"]
        lines += [f"%e{at} = extractelement {V} %v{at + 1}, i32 0", f"store volatile i32 %e{at}, ptr %p"]
    return _function(f"{V} %v0, i32 %x, ptr %p", lines, "i32 0")


CHAINS = {
    each.__name__.replace("_", " "): each
    for each in (
        masks,
        blocks_backwards,
        phi_ring,
        nested_loops,
        wide_phi,
        shared_chain,
        shift_pairs,
        shuffles_and_selects,
        inserts_and_extracts,
    )
}
