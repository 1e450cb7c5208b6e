"""Compare all that lies around the function bodies: headers, other globals, the target and the top level."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from ...ir import DataLayout, Function, GlobalVariable, IRError, Module
from ...ir.globals import VariableDefinition
from ...ir.triples import layout_of_triple
from ..limits import Undecided
from ..semantics import signatures
from ..semantics.annotations import LOCAL_LINKAGES, WHOLE, Annotation, abi, difference, linkage_of, named
from ..semantics.lanes import LaneTypes
from ..semantics.pair import ModulePair
from .initializers import keeps_contents

# Newer releases add these entries to a layout when they read it. Each has the types that it governs, if any.
_ADDED_ENTRIES = {
    "i128:": r"(?<![-\w])i(6[5-9]|[7-9]\d|\d{3,})\b",
    "p27": r"addrspace\(27\d\)",
    "G": "",
    "F": "",
}


class Surroundings:
    """`split` has the signatures that are vouched for. `timeout` is for each variable."""

    def __init__(self, modules: ModulePair, split: Mapping[str, Sequence[int]], timeout: float) -> None:
        self.modules = modules
        self._split = split
        self._timeout = timeout
        before, after = modules.before, modules.after
        self._other_layout = not _same_layout(before, after)
        # A module that names no target is for any.
        self._other_triple = before.triple not in ("", after.triple)
        compared = {ref: self._compare(ref) for ref in {**before.symbols, **after.symbols}}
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
            if old.get(name) != new.get(name) and (name[0] != "$" or (name in old and name in new)):
                found.append(("", f"{name} differs"))
        return found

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
        if change := difference(old, new):
            return f"it {change}, which is not modelled"
        for reader, function in zip(self.modules.readers, (before, after), strict=True):
            for ref in reader.symbols_in(function):
                if ref in self._leads_to:
                    return f"{self._leads_to[ref]} {self._faults[self._leads_to[ref]]}"
        return ""

    def are_identical(self, before: Function, after: Function) -> bool:
        """For a pair with no obstacle and no caveat: whether the two are the same text, and mean the same."""
        old, new = self.modules.readers
        return (
            old.fingerprint(before) == new.fingerprint(after)
            and all(map(self._called_alike, [before.ref, *old.symbols_in(before)]))
            and not (
                old.module.dialect.shuffles_make_poison != new.module.dialect.shuffles_make_poison
                and any(
                    each.opcode == "shufflevector" or "shufflevector" in str(each)
                    for each in before.instructions
                )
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
                return "" if only.is_declaration else "is new" if before is None else "is gone"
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
                return difference(*self._headers(before, after))
            if not self._same_interface(before, after):
                return "has another signature"
        if change := difference(old.of_symbol(before), new.of_symbol(after)):
            return change
        if isinstance(before, GlobalVariable) and isinstance(after, GlobalVariable):
            return self._compare_storage(before, after)
        return ""

    def _compare_storage(self, before: GlobalVariable, after: GlobalVariable) -> str:
        old, new = before.definition, after.definition
        if old.address_space != new.address_space:
            return "is in another address space"
        sides = [
            (reader.digest_type(each.type), each.initializer and reader.fingerprint(each.initializer))
            for reader, each in zip(self.modules.readers, (old, new), strict=True)
        ]
        if sides[0] == sides[1] and old.align == new.align:
            return ""
        try:
            lane_types = LaneTypes(self.modules.before.layout)
            if old.kind in ("global", "constant"):
                if lane_types.size(old.type) != lane_types.size(new.type):
                    return "has another size"
                has_section = bool(named(self.modules.readers[0].of_symbol(before), "section"))
                if not _keeps_alignment(lane_types.layout, old, new, has_section):
                    return "has another alignment"
            if sides[0] == sides[1] or keeps_contents(self.modules, old, new, self._timeout):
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
                    for held in reader.symbols_in(symbol.definition.initializer):
                        holders.setdefault(held, []).append(ref)
        pending = list(found)
        for ref in pending:
            for holder in holders.get(ref, ()):
                if holder not in found:
                    found[holder] = found[ref]
                    pending.append(holder)
        return found


def _keeps_alignment(
    layout: DataLayout, old: VariableDefinition, new: VariableDefinition, has_section: bool
) -> bool:
    """More is a claim about another module's variable, and makes gaps in a section. Elsewhere it is free."""
    assured = [each.align or layout.align(each.type) for each in (old, new)]
    if old.initializer is None:
        return assured[0] == assured[1]
    # Without `align`, a definition gets its type's preferred alignment, and at least 16 if it is larger.
    least = 16 if layout.size(old.type) > 16 else 1
    given = [each.align or max(layout.preferred_align(each.type), least) for each in (old, new)]
    return assured[0] <= assured[1] and (given[0] == given[1] or not has_section)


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
    texts = [
        module.layout_text or (layout_of_triple(module.triple) if module.triple else "")
        for module in (before, after)
    ]
    if texts[0] is None or texts[1] is None:
        return texts[0] is texts[1]
    # The native integer widths are only a hint.
    sides = [[each for each in text.split("-") if not re.match(r"n\d", each)] for text in map(str, texts)]
    for start, governed in _ADDED_ENTRIES.items():
        if sum(any(each.startswith(start) for each in side) for side in sides) == 1:
            if governed and any(re.search(governed, str(module)) for module in (before, after)):
                return False
            sides = [[each for each in side if not each.startswith(start)] for side in sides]
    return sides[0] == sides[1]
