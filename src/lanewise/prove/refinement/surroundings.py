"""Compare all that lies around the function bodies: headers, other globals, the target and the top level."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from ...ir import (
    Constant,
    DataLayout,
    Function,
    GlobalVariable,
    Instruction,
    IRError,
    Module,
    PointerType,
    Type,
)
from ...ir.globals import Global, VariableDefinition
from ...ir.triples import layout_of_triple
from ..limits import Undecided
from ..semantics import signatures
from ..semantics.annotations import LOCAL_LINKAGES, WHOLE, Annotation, abi, linkage_of, named
from ..semantics.callees import Callees
from ..semantics.escapes import Escapes
from ..semantics.header_claims import CHECKED
from ..semantics.lanes import LaneTypes
from ..semantics.memory_effects import captures_of, follows
from ..semantics.pair import ModulePair
from ..semantics.reading import INTERPOSITION, MODULE_FLAG, AnnotationReader
from ..semantics.releases import stated_release
from .initializers import keeps_contents

# Such an entry of a data layout bears only on types, which each side lays out by its own.
_ABOUT_TYPES = re.compile(r"[ifva]\d*:|p\d+:|n\d|[GF]")
_LASTING_FLAGS = ('"target-abi"', '"override-stack-alignment"', '"NumRegisterParameters"', INTERPOSITION)
_VECTOR_FEATURES = re.compile(
    r".(sse2?|avx|avx512f|x87|neon|fp-armv8|soft-float.*|simd128|altivec|vsx|vector|[fdv])"
)
_WIDE_VECTOR = 256


class Surroundings:
    """`split` has the signatures that are vouched for. `timeout` is for each variable.

    With `functions`, only the globals that those lead to are compared.
    """

    def __init__(
        self,
        modules: ModulePair,
        split: Mapping[str, Sequence[int]],
        timeout: float,
        functions: list[str] | None,
    ) -> None:
        self.modules = modules
        self._split = split
        self._timeout = timeout
        before, after = modules.before, modules.after
        self._other_layout = not _same_layout(before, after)
        # A module that names no target is for any.
        self._other_triple = before.triple not in ("", after.triple)
        refs = {**before.symbols, **after.symbols} if functions is None else _reached(modules, functions)
        compared = {ref: self._compare(ref) for ref in refs}
        self._faults = {ref: fault for ref, fault in compared.items() if fault}
        """What is amiss with each global, apart from what the verdict on a function says."""
        self._leads_to = self._spread_faults()
        self._is_called_alike: dict[str, bool] = {}

    def differences(self) -> list[tuple[str, str]]:
        """All that no verdict on a function covers: the name of a global, or "", and a sentence."""
        before, after = self.modules.before, self.modules.after
        defined, symbols = {each.ref for each in before.functions}, {**before.symbols, **after.symbols}
        found = [
            (symbols[ref].name, f"it {fault}") for ref, fault in self._faults.items() if ref not in defined
        ]
        if not defined and (target := self._target_fault()):
            found.append(("", target))
        old, new = (reader.of_module() for reader in self.modules.readers)
        for name in {**old, **new}:
            # A comdat that one side lacks has no members there, so any on the other side differ.
            is_free = name[0] == "$" and not (name in old and name in new)
            is_flag = name.startswith(MODULE_FLAG) and not name.endswith(_LASTING_FLAGS)
            is_free |= name not in new and (is_flag or name == "!llvm.errno.tbaa")
            if old.get(name) != new.get(name) and not is_free:
                found.append(("", f"{name} differs"))
        return found

    def may_go(self, function: Function) -> bool:
        """Whether nothing outside the module could miss a function, or count on this module to define it."""
        header = self.modules.readers[0].of_function(function)
        is_local = linkage_of(header) in (*LOCAL_LINKAGES, "linkonce", "linkonce_odr", "available_externally")
        if not is_local or function.ref in self.modules.after.symbols or named(header, "section"):
            return False
        # The linker may keep this module's copy of a comdat in place of all others.
        return linkage_of(header) in LOCAL_LINKAGES or _comdat(function, header) not in self._kept_comdats

    @cached_property
    def _kept_comdats(self) -> set[str]:
        reader = self.modules.readers[1]
        return {_comdat(each, reader.of_symbol(each)) for each in reader.module.symbols.values()} - {""}

    def _target_fault(self) -> str:
        return (
            "the data layouts differ"
            if self._other_layout
            else "the target triples differ" * self._other_triple
        )

    def obstacle(self, before: Function, after: Function) -> str:
        """Why the two cannot be compared at all, if so."""
        if fault := self._target_fault():
            return fault
        if before.name not in self._split:
            return "" if self._same_interface(before, after) else "the signatures differ"
        try:
            sides = [
                (abi(header), function.type.variadic, function.signature.address_space)
                for header, function in zip(self._headers(before, after), (before, after), strict=True)
            ]
            agree = sides[0] == sides[1] and signatures.have_same_scalars(
                before, after, self._split[before.name]
            )
        except (Undecided, IRError) as reason:
            return str(reason)
        return "" if agree else "the signatures differ by more than the mapping of lanes to arguments"

    def caveat(self, before: Function, after: Function) -> str:
        """Why no proof of the bodies would be enough, if so."""
        # Constraints on the arguments and the result are part of that proof.
        old, new = ([each for each in side if each.numbers is None] for side in self._headers(before, after))
        new = [each for each in new if each in old or not self._may_gain(each, before, after)]
        if change := _difference(*self._without_respelled(old, new, before, after)):
            return f"it {change}, which is not modelled"
        for reader, function in zip(self.modules.readers, (before, after), strict=True):
            for ref in reader.digests.symbols_in(function) if self._leads_to else ():
                if ref in self._leads_to:
                    return f"{self._leads_to[ref]} {self._faults[self._leads_to[ref]]}"
        return ""

    def _may_gain(self, gained: Annotation, before: Function, after: Function) -> bool:
        """Whether it is shown here to hold, or is left to the proof of the bodies."""
        if gained.name.endswith("unnamed_addr"):
            return _ignores_address(after, gained)
        if gained.position != WHOLE and before.name in self._split:
            return False
        if gained.name == "captures" and gained.position > 0:
            # What the source does not capture, a refinement of it does only by putting it in place of undef.
            callees, allowed = Callees(self.modules, before), captures_of([gained], gained.position)
            new, old = (
                Escapes(each, callees).uses(each.arguments[gained.position - 1]) for each in (after, before)
            )
            return not new.captured & ~allowed or not (old.captured & ~allowed or new.leaks)
        return gained.name in CHECKED

    def _without_respelled(
        self,
        old: list[Annotation],
        new: list[Annotation],
        before: Function | None = None,
        after: Function | None = None,
    ) -> tuple[list[Annotation], list[Annotation]]:
        """Without what differs only in how code is generated."""
        ignored, width = set(), '"min-legal-vector-width"'
        if named(old, width) != named(new, width) and not any(
            map(_has_wide_vectors, filter(None, (before, after)))
        ):
            ignored.add(width)
        release, features = stated_release(self.modules.after), '"target-features"'
        if release and old != new and release < self.modules.before.dialect.version:
            ignored.update(('"frame-pointer"', '"probe-stack"'))
            had, has = (
                {word for each in named(side, features) for word in each.value.split(",")}
                for side in (old, new)
            )
            # A processor that the release does not know gives way to an older one, with its features listed.
            is_older = named(old, '"target-cpu"') != named(new, '"target-cpu"')
            is_older |= all(each.startswith(("+ptx", "+sm_")) for each in has - had)
            if is_older and not any(map(_VECTOR_FEATURES.fullmatch, had - has)):
                ignored.update((features, '"target-cpu"'))
        return [each for each in old if each.name not in ignored], [
            each for each in new if each.name not in ignored
        ]

    def are_identical(self, before: Function, after: Function) -> bool:
        """For a pair with no obstacle and no caveat: whether the two are the same text, and mean the same."""
        old, new = self.modules.readers
        return (
            _layout_text(old.module) == _layout_text(new.module)
            and stated_release(old.module) == stated_release(new.module)
            and old.digests.of_code(before) == new.digests.of_code(after)
            and all(map(self._called_alike, [before.ref, *old.digests.symbols_in(before)]))
            and not (
                any("shufflevector" in str(each) for each in before.instructions)
                and old.module.dialect.shuffles_make_poison != new.module.dialect.shuffles_make_poison
            )
        )

    def _called_alike(self, ref: str) -> bool:
        if ref not in self._is_called_alike:
            old, new = self.modules.readers
            one, other = old.module.symbols.get(ref), new.module.symbols.get(ref)
            if isinstance(one, Function) and isinstance(other, Function):
                is_alike = set(old.of_function(one)) == set(new.of_function(other))
                is_alike = is_alike and one.type.text == other.type.text and self._same_interface(one, other)
            else:
                is_alike = type(one) is type(other)
            self._is_called_alike[ref] = is_alike
        return self._is_called_alike[ref]

    def _same_interface(self, before: Function, after: Function) -> bool:
        old, new = self.modules.readers
        return signatures.interface(old, before) == signatures.interface(new, after)

    def _headers(self, before: Function, after: Function) -> list[list[Annotation]]:
        found = []
        for reader, function in zip(self.modules.readers, (before, after), strict=True):
            header, types = reader.of_function(function), (function.type.result, *function.type.parameters)
            is_split = function.name in self._split
            found.append(
                signatures.by_lane(LaneTypes(reader.module.layout), types, header) if is_split else header
            )
        return found

    def _compare(self, ref: str) -> str:
        """What keeps the global of the rewritten module from standing for the original's, as a predicate."""
        old, new = self.modules.readers
        before, after = old.module.symbols.get(ref), new.module.symbols.get(ref)
        if before is None or after is None:
            reader, only = (old, before) if after is None else (new, after)
            if isinstance(only, Function):
                is_unseen = only.is_declaration or (after is None and self.may_go(only))
                return "" if is_unseen else "is new" if before is None else "is gone"
            assert isinstance(only, GlobalVariable)
            if _is_unseen(only, reader.of_symbol(only), is_new=before is None):
                return ""
            return "is new" if before is None else "is gone"
        if _kind(before) != _kind(after):
            return f"changes from {_kind(before)} to {_kind(after)}"
        if isinstance(before, Function) and isinstance(after, Function):
            # An intrinsic has no address, and each call of one is compared with all that is said of it.
            if not before.is_declaration or before.name.startswith("llvm."):
                return ""
            if before.name in self._split and not self.obstacle(before, after):
                return _difference(*self._headers(before, after))
            if not self._same_interface(before, after):
                return "has another signature"
        said, says = old.of_symbol(before), new.of_symbol(after)
        unnamed = [each for each in says if each.name.endswith("unnamed_addr") and each not in said]
        says = [each for each in says if each not in unnamed or not _ignores_address(after, each)]
        if change := _difference(*self._without_respelled(said, says)):
            return change
        if isinstance(before, GlobalVariable) and isinstance(after, GlobalVariable):
            return self._compare_storage(before, after)
        return ""

    def _compare_storage(self, before: GlobalVariable, after: GlobalVariable) -> str:
        old, new = before.definition, after.definition
        if old.address_space != new.address_space:
            return "is in another address space"
        sides = [
            (reader.digests.of_type(each.type), each.initializer and reader.digests.of_code(each.initializer))
            for reader, each in zip(self.modules.readers, (old, new), strict=True)
        ]
        is_alike = sides[0] == sides[1] and _layout_text(self.modules.before) == _layout_text(
            self.modules.after
        )
        if is_alike and old.align == new.align:
            return ""
        try:
            one, other = LaneTypes(self.modules.before.layout), LaneTypes(self.modules.after.layout)
            if old.kind in ("global", "constant") and (old.initializer or one.layout.is_sized(old.type)):
                if one.size(old.type) != other.size(new.type):
                    return "has another size"
                has_section = bool(named(self.modules.readers[0].of_symbol(before), "section"))
                if not _keeps_alignment((one.layout, other.layout), old, new, has_section):
                    return "has another alignment"
            if is_alike or keeps_contents(self.modules, old, new, self._timeout):
                return ""
        except (Undecided, IRError) as reason:
            return f"is written differently: {reason}"
        return "has other contents" if old.kind in ("global", "constant") else "has another target"

    def _spread_faults(self) -> dict[str, str]:
        """For each global that is at fault, or whose initializer leads to one that is: that one."""
        found = {ref: ref for ref in self._faults}
        holders: dict[str, list[str]] = {}
        for reader in self.modules.readers if found else ():
            for ref, symbol in reader.module.symbols.items():
                if isinstance(symbol, GlobalVariable) and symbol.definition.initializer:
                    for held in reader.digests.symbols_in(symbol.definition.initializer):
                        holders.setdefault(held, []).append(ref)
        pending = list(found)
        for ref in pending:
            for holder in holders.get(ref, ()):
                if holder not in found:
                    found[holder] = found[ref]
                    pending.append(holder)
        return found


def _reached(modules: ModulePair, functions: list[str]) -> dict[str, object]:
    """The globals that some functions name on either side, directly or through initializers."""
    found: dict[str, object] = {}
    readers = modules.readers
    holders: list[tuple[AnnotationReader, Function | Constant | None]] = [
        (reader, reader.module.function(name)) for reader in readers for name in functions
    ]
    for reader, holder in holders:
        for ref in reader.digests.symbols_in(holder) if holder is not None else ():
            symbols = [each.module.symbols.get(ref) for each in readers]
            if ref not in found and symbols != [None, None]:
                found[ref] = None
                holders += [
                    (each, symbol.definition.initializer)
                    for each, symbol in zip(readers, symbols, strict=True)
                    if isinstance(symbol, GlobalVariable)
                ]
    return found


def _comdat(symbol: Global, annotations: list[Annotation]) -> str:
    return next((each.value[1:] or symbol.ref[1:] for each in named(annotations, "comdat")), "")


def _keeps_alignment(
    layouts: tuple[DataLayout, DataLayout],
    old: VariableDefinition,
    new: VariableDefinition,
    has_section: bool,
) -> bool:
    """More is a claim about another module's variable, and makes gaps in a section. Elsewhere it is free."""
    sides = list(zip(layouts, (old, new), strict=True))
    assured = [each.align or layout.align(each.type) for layout, each in sides]
    if old.initializer is None:
        return assured[0] == assured[1]
    # Without `align`, a definition gets its type's preferred alignment, and at least 16 if it is larger.
    least = 16 if layouts[0].size(old.type) > 16 else 1
    given = [each.align or max(layout.preferred_align(each.type), least) for layout, each in sides]
    return assured[0] <= assured[1] and (given[0] == given[1] or not has_section)


def _ignores_address(symbol: Global, gained: Annotation) -> bool:
    """Whether all that `unnamed_addr` or `local_unnamed_addr` speaks of only calls or accesses a global."""
    if gained.name == "unnamed_addr" and symbol.linkage not in LOCAL_LINKAGES:
        return False
    return all(
        use.is_call or (use.instruction and _only_accesses(use.instruction, symbol.ref))
        for use in symbol.uses
    )


def _only_accesses(user: Instruction, pointer: Instruction | str) -> bool:
    """`pointer` is a value, or the reference of a global that a constant operand may name."""
    if user.opcode == "getelementptr":
        return "ptrto" not in str(user) and all(
            _only_accesses(each, user) for each in user.function.users(user)
        )
    if user.opcode == "store":
        stored = user.operands[0]
        return stored is not pointer and not (isinstance(pointer, str) and pointer in stored.ref)
    return user.opcode == "load" or user.callee.startswith(("llvm.memcpy.", "llvm.memmove.", "llvm.memset."))


def _kind(symbol: object) -> str:
    if not isinstance(symbol, GlobalVariable):
        return "a declaration" if isinstance(symbol, Function) and symbol.is_declaration else "a function"
    kind = {"global": "variable"}.get(symbol.definition.kind, symbol.definition.kind)
    kind = kind if symbol.definition.initializer else f"external {kind}"
    return f"an {kind}" if kind[0] in "aei" else f"a {kind}"


def _is_unseen(variable: GlobalVariable, annotations: list[Annotation], is_new: bool) -> bool:
    """Whether a variable that one module lacks can show only through the code and the data that name it."""
    if variable.definition.initializer is None:
        return True
    is_plain = all(
        each.name == "linkage" or each.is_droppable for each in annotations if each.position == WHOLE
    )
    is_local = linkage_of(annotations) in LOCAL_LINKAGES and not variable.name.startswith("llvm.")
    return is_plain and is_local and (not is_new or variable.definition.kind == "constant")


def _same_layout(before: Module, after: Module) -> bool:
    """Whether the two differ at most in sizes and alignments that no signature or pointer depends on."""
    old, new = before.layout, after.layout
    if old is None or new is None or _layout_text(before) == _layout_text(after):
        return (old is None) is (new is None)
    sides = [
        [each for each in _layout_text(module).split("-") if each not in ("", "e")]
        for module in (before, after)
    ]
    differing = set(sides[0]).symmetric_difference(sides[1])
    if not all(map(_ABOUT_TYPES.match, differing)):
        return False
    spaces = [f"addrspace({each[1:].partition(':')[0]})" for each in differing if each[0] == "p"]
    if any(space == "addrspace(0)" or space in str(module) for space in spaces for module in (before, after)):
        return False
    functions = [each for each in before.symbols.values() if isinstance(each, Function)]
    types = {type for each in functions if not each.name.startswith("llvm.") for type in each.type.parameters}
    return all(old.align(each) == new.align(each) for each in types if old.is_sized(each))


def _layout_text(module: Module) -> str:
    return module.layout_text or (layout_of_triple(module.triple) if module.triple else "") or ""


def _difference(before: Collection[Annotation], after: Collection[Annotation]) -> str:
    """What keeps `after` from standing for `before`, when neither is modelled; "" if nothing does."""
    gained = next((each for each in after if not follows(each, before)), None)
    lost = next((each for each in before if each not in after and not each.is_droppable), None)
    return " and ".join([f"loses {lost}"] * bool(lost) + [f"gains {gained}"] * bool(gained))


def _has_wide_vectors(function: Function) -> bool:
    """Whether it takes, returns or passes one whose registers `"min-legal-vector-width"` decides."""
    calls = [each for each in function.instructions if each.form.call and not each.callee.startswith("llvm.")]
    types = [function.type.result, *function.type.parameters]
    types += [type for each in calls for type in (each.type, *each.form.operand_types)]
    inner = _inner_types(types)
    return any(each.lanes * (each.scalar.bits or 64) > _WIDE_VECTOR for each in inner)


def _inner_types(types: list[Type]) -> set[Type]:
    found = set(types)
    for each in types:
        fresh = [part for part in each.parts if part not in found and not isinstance(each, PointerType)]
        found.update(fresh)
        types += fresh
    return found
