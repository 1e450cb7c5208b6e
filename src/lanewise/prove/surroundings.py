"""Compare what lies around two function bodies: signatures, layouts, and the globals that they name."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from ..ir import Error, Function, GlobalVariable, IRError, Module, StructType
from ..ir.names import canonical
from ..ir.triples import layout_of_triple
from . import calls, markings, signatures
from .constants import Constants
from .lanes import Shapes
from .machine import Machine
from .memory import Memory
from .terms import UNDEF, Undecided, start_afresh
from .world import World

_REFERENCE = re.compile(r'[%@](?:[-\w$.]+|"[^"]*")|#\d+|(?<!!dbg )!\d+')
# By the start of an entry of the data layout, the types that it governs.
_SIZED_BY = {
    "i128": r"(?<![-\w])i(6[5-9]|[7-9]\d|\d{3,})\b",
    "p27": r"addrspace\(27\d\)",
    "ni:": r"addrspace\(",
}
_HARMLESS_LINKAGE = frozenset(("dso_local", "dso_preemptable", "local_unnamed_addr", "unnamed_addr"))


class Surroundings:
    def __init__(self, before: Module, after: Module, split: Mapping[str, Sequence[int]]) -> None:
        self.modules = before, after
        self._split = split
        self._alike: dict[str, tuple[bool, list[str]]] = {}
        self._same_bytes: dict[str, bool] = {}

    def obstacle(self, before: Function, after: Function) -> str:
        """Why the two cannot be compared at all, if so."""
        layouts = [module.layout_text or module.triple for module in self.modules]
        if layouts[0] != layouts[1] and not _same_layout(*self.modules):
            return "the data layouts differ"
        if before.name in self._split:
            return _regrouping_obstacle(before, after, self._split[before.name])
        return "" if _interface(before) == _interface(after) else "the signatures differ"

    def are_identical(self, before: Function, after: Function) -> bool:
        """Whether the texts are the same, with all that they refer to."""
        text = _text(before)
        dialects = (
            {module.dialect.shuffles_make_poison for module in self.modules}
            if "shufflevector" in text
            else ()
        )
        return text == _text(after) and len(dialects) < 2 and not self._changed(text)

    def caveat(self, before: Function, after: Function) -> str:
        """Why no proof of the bodies would be enough, if so."""
        changed = dict.fromkeys(self._changed(_text(before)) + self._changed(_text(after)))
        for ref in changed:
            variables = [module.symbols.get(ref) for module in self.modules]
            if all(variables) and any(isinstance(each, GlobalVariable) for each in variables):
                if ref not in self._same_bytes:
                    self._same_bytes[ref] = _same_bytes(before, after, ref)
                if not self._same_bytes[ref]:
                    return f"{ref} is defined differently"
            elif isinstance(variables[1], GlobalVariable) and variables[1].definition.kind != "constant":
                return f"{ref} is new"
        return ""

    def _changed(self, text: str) -> list[str]:
        """The types, globals, attribute groups and metadata that a text leads to and that differ."""
        pending = list(dict.fromkeys(_REFERENCE.findall(text)))
        seen, found = set(pending), []
        for ref in pending:
            if ref not in self._alike:
                one, other = (_definition(module, ref) for module in self.modules)
                self._alike[ref] = (one == other, _REFERENCE.findall(f"{one} {other}"))
            is_alike, inner = self._alike[ref]
            if not is_alike:
                found.append(canonical(ref) if ref[0] == "@" else ref)
            pending += [each for each in dict.fromkeys(inner) if each not in seen]
            seen.update(inner)
        return found


def _same_layout(before: Module, after: Module) -> bool:
    texts = [
        module.layout_text or (layout_of_triple(module.triple) if module.triple else "")
        for module in (before, after)
    ]
    if texts[0] == texts[1]:
        return True
    # Newer releases add entries when they read a file. Each side's sizes would then have to agree.
    kept = [
        {each for each in (text or "?").split("-") if not re.match(r"[mnSGF]|p27\d|i128", each)}
        for text in texts
    ]
    entries = [set((text or "").split("-")) for text in texts]
    differing = " ".join(entries[0] ^ entries[1])
    affected = [pattern for entry, pattern in _SIZED_BY.items() if entry in differing]
    return kept[0] == kept[1] and not any(
        re.search(pattern, str(module)) for pattern in affected for module in (before, after)
    )


def _interface(function: Function) -> object:
    module = function.module
    arguments = [calls.passing(module, each.type, each.attributes) for each in function.arguments]
    result = calls.passing(module, function.type.result, calls.result_attributes(function))
    return (
        arguments,
        result,
        function.type.variadic,
        calls.convention(function),
        markings.abi(function.attributes),
    )


def _regrouping_obstacle(before: Function, after: Function, counts: Sequence[int]) -> str:
    sides = []
    try:
        for function in (before, after):
            types = (function.type.result, *function.type.parameters)
            lists = [calls.result_attributes(function), *[each.attributes for each in function.arguments]]
            by_lane = signatures.attributes_by_lane(
                function.module, Shapes(function.module.layout), types, lists
            )
            rest = function.type.variadic, calls.convention(function), markings.abi(function.attributes)
            sides.append((list(map(markings.abi, by_lane)), rest))
        agree = sides[0] == sides[1] and signatures.have_same_scalars(before, after, counts)
    except (Undecided, IRError) as reason:
        return str(reason)
    return "" if agree else "the signatures differ by more than the mapping of lanes to arguments"


def _header(function: Function) -> str:
    arguments = [f"{each.type} {' '.join(each.attributes)} {each.ref}" for each in function.arguments]
    attributes = [each for each in function.attributes if not each.startswith("!")]
    return " ".join([*function.signature.prefix, function.type.text, *arguments, *attributes])


def _text(function: Function) -> str:
    lines = [_header(function)]
    for block in function.blocks:
        lines.append(f"{block.ref}:")
        lines += [str(each).strip() for each in block.instructions if each.opcode != "debug"]
    return "\n".join(lines)


def _definition(module: Module, ref: str) -> str:
    if ref[0] == "%":
        type = module.types.get(canonical(ref))
        return (
            ""
            if type is None
            else type.body.text
            if isinstance(type, StructType) and type.body
            else type.text
        )
    if ref[0] == "@":
        named = module.symbols.get(canonical(ref))
        if not isinstance(named, GlobalVariable):
            return _header(named) if isinstance(named, Function) else ""
        each = named.definition
        initializer = each.initializer.ref if each.initializer else ""
        return f"{each.prefix} {each.kind} {each.type} {initializer} {each.align}"
    try:
        if ref[0] == "#":
            return " ".join(module.decoder.read_attribute_group(ref))
        node = module.decoder.read_metadata(ref)
    except Error:
        # It only looked like a reference, inside a string or a comment.
        return ""
    return "" if node.startswith("!DI") else node


def _same_bytes(before: Function, after: Function, ref: str) -> bool:
    """Whether two spellings of a global, perhaps with different types, make the same object."""
    one, other = (function.module.symbols[ref] for function in (before, after))
    if not (isinstance(one, GlobalVariable) and isinstance(other, GlobalVariable)):
        return False
    old, new = one.definition, other.definition
    kinds = [(each.kind, set(each.prefix) - _HARMLESS_LINKAGE) for each in (old, new)]
    may_merge = "unnamed_addr" in new.prefix and "unnamed_addr" not in old.prefix
    if kinds[0] != kinds[1] or may_merge or old.kind not in ("global", "constant"):
        return False
    try:
        world = World(before, after)
        size, layout = world.shapes.size(old.type), world.shapes.layout
        aligns = [each.align or layout.align(each.type) for each in (old, new)]
        if size != world.shapes.size(new.type) or aligns[1] < aligns[0]:
            return False
        if old.initializer is None or new.initializer is None:
            return old.initializer is new.initializer and aligns[0] == aligns[1]
        if old.initializer.ref == new.initializer.ref == "zeroinitializer":
            return True
        sides = ((before, old.initializer), (after, new.initializer))
        images = [Constants(Memory(Machine(world, f), True)).image_of(each, size) for f, each in sides]
        return all(
            x == y or (y.bits.taint & UNDEF and x.poison.value == 0) for y, x in zip(*images, strict=True)
        )
    except Undecided:
        return False
    finally:
        start_afresh()
