"""Verdicts on functions that tests write in a short form, with `;;` between instructions."""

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
