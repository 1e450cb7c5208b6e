"""What is known of a callee wherever it is called, by either side."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from ...ir import Constant, Function, InlineAsm, Instruction, PointerType, Symbol, mangle
from ...ir.types import METADATA
from .annotations import WHOLE, Annotation, linkage_of
from .digests import without_bitcasts
from .memory_effects import follows
from .pair import ModulePair
from .reading import AnnotationReader

_ABOUT_THE_CALLEE = frozenset(
    "memory readnone readonly writeonly captures nofree nosync norecurse nocallback mustprogress nounwind "
    "willreturn noreturn speculatable returned initializes nocreateundeforpoison".split()
)
# A proof by induction on the depth of calls does not show these.
_ABOUT_ENDING = ("willreturn", "mustprogress", "norecurse", "speculatable")
_EXACT_LINKAGES = ("external", "internal", "private")
_RENAMED = {
    "llvm.flt.rounds": "llvm.get.rounding",
    "llvm.nvvm.bar.sync": "llvm.nvvm.barrier.cta.sync.aligned.all",
    "llvm.nvvm.barrier": "llvm.nvvm.barrier.cta.sync.aligned.count",
    "llvm.nvvm.barrier.sync": "llvm.nvvm.barrier.cta.sync.all",
    "llvm.nvvm.barrier.sync.cnt": "llvm.nvvm.barrier.cta.sync.count",
    **{
        f"llvm.nvvm.{name}.{old}": f"llvm.nvvm.{name}.{new}"
        for name in ("fabs", "fabs.ftz", "ex2.approx", "ex2.approx.ftz")
        for old, new in (("f", "f32"), ("d", "f64"))
    },
}
MISFIT = "a callee of another type or convention"
FIRST_BARRIER = "llvm.nvvm.barrier0"
"""Later releases pass the barrier's number, 0."""


def callee_of(call: Instruction) -> Function | None:
    """The function that is called directly, perhaps through a bitcast."""
    module, called = call.function.module, call.operands[0]
    symbol = without_bitcasts(called) if isinstance(called, Constant) else None
    found = module.symbols.get(symbol.ref) if isinstance(symbol, Symbol) else None
    return found if isinstance(found, Function) else None


def callee_key(call: Instruction) -> str:
    """The same in every release: a name, or the text of inline assembly; "" for an indirect call."""
    name = call.callee
    if not name.startswith("llvm."):
        called = callee_of(call)
        return called.name if called else call.operands[0].ref * isinstance(call.operands[0], InlineAsm)
    types = {each.scalar for each in (call.type, *call.form.operand_types[1:])}
    typed = {mangle(each): each.address_space for each in types if isinstance(each, PointerType)}
    for suffix in sorted(typed, key=len, reverse=True):
        name = name.replace(suffix, f"p{typed[suffix]}")
    name = re.sub(r"\.p\d+(?=\.|$)", "", name) if typed else name
    name = _RENAMED.get(name, name)
    is_first = name == _RENAMED["llvm.nvvm.bar.sync"] and [each.ref for each in call.arguments] == ["0"]
    return FIRST_BARRIER if is_first else name


def is_value(call: Instruction, index: int) -> bool:
    """Whether an operand is one. Metadata is not, and an intrinsic or inline assembly has no address."""
    operand, site = call.operands[index], call.form.call
    if index == 0:
        return not (call.callee.startswith("llvm.") or isinstance(operand, InlineAsm))
    assert site is not None
    return operand.type is not METADATA and not any(
        "metadata" in each for each in site.argument_attributes[index - 1 : index]
    )


def fits(reader: AnnotationReader, call: Instruction, callee: Function) -> bool:
    """Whether the call has the type and the convention of its callee."""
    assert call.form.call is not None
    sides = [
        (
            list(map(reader.digests.of_type, (type.result, *type.parameters))),
            type.variadic,
            convention or "ccc",
        )
        for type, convention in (
            (call.form.call.type, call.form.call.convention),
            (callee.type, callee.convention),
        )
    ]
    return sides[0] == sides[1]


class Callees:
    """Those of one pair of functions. The target's calls must be the source's, so what is true of these
    holds."""

    def __init__(self, modules: ModulePair, source: Function) -> None:
        self._modules = modules
        self._source = source
        self._known: dict[str, list[Annotation]] = {}
        self._kept: Counter[str] | None = None
        self._said: dict[Instruction, list[Annotation]] = {}

    @cached_property
    def _sites(self) -> dict[str, list[Instruction]]:
        found: dict[str, list[Instruction]] = {}
        for each in self._source.instructions:
            if each.opcode in ("call", "invoke"):
                found.setdefault(callee_key(each), []).append(each)
        return found

    def are_merged(self, key: str, target: Function) -> bool:
        """Whether the target has fewer calls of a function than the source."""
        if self._kept is None:
            self._kept = Counter(callee_key(each) for each in target.instructions if each.form.call)
        return bool(key) and self._kept[key] < len(self._sites.get(key, ()))

    def reader_of(self, function: Function) -> AnnotationReader:
        return self._modules.readers[function is not self._source]

    def header(self, call: Instruction) -> list[Annotation]:
        """What the module of a call says of its callee."""
        reader, callee = self.reader_of(call.function), callee_of(call)
        found = reader.of_function(callee) if callee else []
        if callee and not fits(reader, call, callee):
            found = [each for each in found if each.position == WHOLE]
            found.append(Annotation(MISFIT))
        elif call.callee.startswith("llvm.") and call.function is not self._source:
            # LLVM gives an intrinsic its attributes, whether they are written or not.
            for site in self._sites.get(callee_key(call), ())[:1]:
                found = found + [each for each in self.header(site) if not each.is_droppable]
        return found

    def said_of(self, call: Instruction) -> list[Annotation]:
        """All that a call, its callee and `known` say."""
        if call not in self._said:
            self._said[call] = (
                self.reader_of(call.function).of_instruction(call) + self.header(call) + self.known(call)
            )
        return self._said[call]

    def known(self, call: Instruction) -> list[Annotation]:
        key = callee_key(call)
        if key not in self._known:
            reader, modules = self._modules.readers[0], self._modules
            sites = [reader.of_instruction(each) + self.header(each) for each in self._sites.get(key, ())]
            declared = modules.before.function(key) if key else None
            sites = sites or [reader.of_function(declared) if declared else []]
            found = [each for each in sites[0] if all(follows(each, other) for other in sites[1:])]
            found = [each for each in found + self.proved_of(key) if each.name in _ABOUT_THE_CALLEE]
            if isinstance(call.operands[0], InlineAsm) and "unwind" not in key.partition('"')[0]:
                found.append(Annotation("nounwind"))
            self._known[key] = [
                each for each in found if each.position == WHOLE or not modules.is_regrouped(key)
            ]
        return self._known[key]

    def proved_of(self, name: str) -> list[Annotation]:
        """What only the rewritten module says of a function that it defines. Its own verdict answers for
        that."""
        modules = self._modules
        old, new = (each.function(name) if name else None for each in (modules.before, modules.after))
        if (
            old is None
            or new is None
            or old.is_declaration
            or new.is_declaration
            or modules.is_regrouped(name)
        ):
            return []
        before, after = modules.readers[0].of_function(old), modules.readers[1].of_function(new)
        gained = [each for each in after if each.is_droppable and each not in before]
        if not gained or linkage_of(before) not in _EXACT_LINKAGES or modules.readers[0].is_interposable(old):
            return []
        if modules.may_reach(name, self._source.name):
            return [
                each for each in gained if each.name in _ABOUT_THE_CALLEE and each.name not in _ABOUT_ENDING
            ]
        return gained
