"""Verdicts on functions that tests write in a short form, with `;;` between instructions."""

# ruff: noqa: E501
import re

import lanewise


def module(signature, body, around="", version=22):
    """`signature` is such as "i8 (i8 %x)". Intrinsics need no declaration."""
    result, _, rest = re.split(r"( \((?=[^(]*(?:\(|%|\))))", signature, maxsplit=1)
    lines = "\n  ".join(line.strip() for line in body.split(";;"))
    return lanewise.parse(f"{around}\ndefine {result} @f({rest} {{\n  {lines}\n}}\n", llvm_version=version)


def compare(signature, body, around, *fillings):
    """The verdicts on two modules, in which `$` stands for one filling and then for the other."""
    texts = signature, body, around.replace(" ;; ", "\n")
    modules = [module(*[text.replace("$", filling) for text in texts]) for filling in fillings]
    return lanewise.verify(*modules, timeout=120, unroll=2)


def verdict(signature, before, after, around="", version=22, **options):
    modules = [module(signature, body, around, version) for body in (before, after)]
    for each in modules:
        lanewise.run(each, "verify")
    return lanewise.verify(*modules, functions=["f"], **{"timeout": 120, **options})[0]


def loop(step, start="0", test="icmp ult i32 %j, %x", more=""):
    """A body that counts `%i` up to `%x`, and returns the `%t` that `step` makes of `%s`."""
    return (
        f"e: ;; br label %l ;; l: ;; %i = phi i32 [0, %e], [%j, %l] ;; %s = phi i32 [{start}, %e], [%t, %l] "
        f";; {step} ;; %j = add i32 %i, 1 ;; %c = {test} ;; br i1 %c, label %l, label %d ;; d: ;; {more} ;; ret i32 %t"
    )


def proved(text, pipeline, **options):
    """What a pipeline makes of a module, once that is proved to refine it."""
    after = lanewise.run(lanewise.parse(text), f"{pipeline},verify").module
    failed = [
        e
        for e in lanewise.verify(lanewise.parse(text), after, timeout=120, **options)
        if e.status != "proved"
    ]
    assert not failed, f"{failed[0]}\n{after}"
    return str(after)
