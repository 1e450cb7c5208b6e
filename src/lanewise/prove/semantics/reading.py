"""Read the annotations of a module, each in one spelling whatever the release that wrote it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from ...ir import Attributes, Form, Function, GlobalVariable, Instruction, Int, Module, PointerType, Type
from ...ir.attributes import Attribute
from ...ir.entities import Directive, Entity, Verbatim
from ...ir.metadata import MetadataNode, NamedMetadata
from ...ir.opcodes import FAST_MATH_FLAGS
from . import memory_effects
from .alias_metadata import AliasMetadata
from .annotations import CONSTRAINTS, RESULT, WHOLE, Annotation
from .digests import Digests, digest

_CONVENTION = re.compile(r"\w*cc|cc ?\d+|(spir|ptx|amdgpu|aarch64|intel_ocl|riscv)_.*")
_LINKAGE = re.compile(
    r"private|internal|available_externally|(linkonce|weak)(_odr)?|common|appending|extern_weak"
)
_DEFAULTS = ("external", "default", "dso_preemptable", "ccc")
_OF_MEMORY = ("byval", "sret", "byref")
_CLASSES = {
    **{
        name: 1 << bit
        for bit, name in enumerate("snan qnan ninf nnorm nsub nzero pzero psub pnorm pinf".split())
    },
    **{"nan": 3, "inf": 0x204, "norm": 0x108, "sub": 0x90, "zero": 0x60, "all": 0x3FF},
}
_WORDS = {**_CLASSES, "true": 1, "false": 0}
# By name and value: what later releases say instead.
_RESPELLED = {
    ("nocapture", ""): ("captures", "none"),
    ('"null-pointer-is-valid"', "true"): ("null_pointer_is_valid", ""),
    ('"no-frame-pointer-elim"', "true"): ('"frame-pointer"', "all"),
}
# These describe the compilation, and not the program.
_DESCRIPTIVE = ("source_filename", "!llvm.dbg.cu", "!llvm.ident", "!llvm.commandline")
_DESCRIPTIVE_FLAGS = ("Dwarf Version", "Debug Info Version", "debug-info-assignment-tracking", "uwtable")
MODULE_FLAG = "the module flag "
INTERPOSITION = '"SemanticInterposition"'


class AnnotationReader:
    """The annotations of one module, without the hints."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.digests = Digests(module, lambda group: self._attributes(self._members(group), WHOLE))
        self.alias_metadata = AliasMetadata(self.digests)
        self._attachments: dict[tuple[str, str, bool], list[Annotation]] = {}
        self._calls: dict[Form, list[Annotation]] = {}
        self._headers: dict[Function, list[Annotation]] = {}

    def of_function(self, function: Function) -> list[Annotation]:
        if function not in self._headers:
            signature = function.signature
            found = self._qualifiers([*signature.qualifiers, signature.convention, *signature.properties])
            found += self._attributes(
                self._members(signature.result_attributes), RESULT, function.type.result
            )
            found += self._attributes(self._members(signature.attributes), WHOLE)
            found += [
                Annotation(word, digest(self.digests.of_operand(constant)))
                for word, constant in signature.constants
            ]
            for at, argument in enumerate(function.arguments, 1):
                found += self._attributes(self._members(argument.attributes), at, argument.type)
            self._headers[function] = _without_repeats(found) + self._attached(function)
        return self._headers[function]

    def of_symbol(self, symbol: object) -> list[Annotation]:
        """Those of a function, or all but the alignment of a variable."""
        if not isinstance(symbol, GlobalVariable):
            return self.of_function(symbol) if isinstance(symbol, Function) else []
        definition = symbol.definition
        found = self._qualifiers([*definition.qualifiers, *definition.properties])
        found += self._attributes(self._members(definition.attributes), WHOLE)
        return _without_repeats([each for each in found if each.name != "align"]) + self._attached(symbol)

    def of_instruction(self, instruction: Instruction) -> list[Annotation]:
        """Its metadata; and for a call, all else that the call itself says."""
        found = self._of_call(instruction.form) if instruction.form.call else []
        return found + self._attached(instruction) if instruction.has_metadata else found

    @cached_property
    def top_level(self) -> list[Entity]:
        return [
            each for each in self.module.entities if isinstance(each, (NamedMetadata, Verbatim, Directive))
        ]

    def of_module(self) -> dict[str, object]:
        """By name, all at the top level that is no symbol, type, attribute group, numbered node or target."""
        found: dict[str, list[object]] = {"module asm": list(self._module_asm)} if self._module_asm else {}
        for each in self.top_level:
            if isinstance(each, NamedMetadata) and each.ref not in _DESCRIPTIVE:
                for name, meaning in self._entries(each):
                    found.setdefault(name, []).append(meaning)
            elif isinstance(each, Verbatim) and not each.describes_code:
                words = each.text.partition("=")[2].split()
                found.setdefault(each.ref or each.text.split()[0], []).append(words)
        return {name: meanings for name, meanings in found.items() if name not in _DESCRIPTIVE}

    def is_interposable(self, symbol: object) -> bool:
        """Whether the dynamic linker may put another definition in place of one with external linkage."""
        is_bound = any(each.name in ("linkage", "visibility", "dso_local") for each in self.of_symbol(symbol))
        return not is_bound and self._has_interposition

    @cached_property
    def _has_interposition(self) -> bool:
        return MODULE_FLAG + INTERPOSITION in self.of_module()

    def _entries(self, listed: NamedMetadata) -> Iterator[tuple[str, object]]:
        """How the linker merges a module flag is no part of what the flag means."""
        for node in listed.operands:
            operands = node.operands if isinstance(node, MetadataNode) and not node.kind else ()
            if listed.ref != "!llvm.module.flags" or len(operands) != 3:
                yield listed.ref, self.digests.of_operand(node)
            elif operands[1] not in _DESCRIPTIVE_FLAGS:
                yield f'{MODULE_FLAG}"{operands[1]}"', self.digests.of_operand(operands[2])

    @cached_property
    def _module_asm(self) -> list[str]:
        return [each.value for each in self.top_level if isinstance(each, Directive) and each.kind == "asm"]

    def assembly(self) -> Iterator[str]:
        """All of it, in the module and in its functions."""
        yield from self._module_asm
        for function in self.module.functions:
            yield from [each.operands[0].ref for each in function.summary.inline_assembly()]

    def _members(self, attributes: Attributes) -> list[Attribute]:
        """With the members of their groups, and with any that is given twice."""
        found = []
        for word in attributes.words:
            is_group = word[0] == "#"
            found += (
                self._members(self.module.attribute_group(word))
                if is_group
                else [Attribute(word, self.module)]
            )
        return found

    def _of_call(self, form: Form) -> list[Annotation]:
        if form not in self._calls:
            site = form.call
            assert site is not None
            flags = FAST_MATH_FLAGS.union(form.flags) - {"fast"} if "fast" in form.flags else form.flags
            found = [Annotation(flag) for flag in sorted(flags)] + self._qualifiers([site.convention])
            found += self._attributes(self._members(site.result_attributes), RESULT, form.type)
            found += self._attributes(self._members(site.attributes), WHOLE)
            for at, attributes in enumerate(site.argument_attributes, 1):
                found += self._attributes(self._members(attributes), at, form.operand_types[at])
            self._calls[form] = _without_repeats(found)
        return self._calls[form]

    def _qualifiers(self, words: Iterable[str]) -> list[Annotation]:
        """Linkage, a calling convention, a section and the like."""
        found = []
        for word in words:
            if not word or word in _DEFAULTS:
                continue
            if _LINKAGE.fullmatch(word):
                found.append(Annotation("linkage", word))
            elif word in ("hidden", "protected"):
                found.append(Annotation("visibility", word))
            elif _CONVENTION.fullmatch(word):
                found.append(Annotation("cc", word))
            else:
                found += self._attributes([Attribute(word, self.module)], WHOLE)
        # LLVM does not print `dso_local` where it is implied.
        is_implied = any(each.value in ("private", "internal", "hidden", "protected") for each in found)
        return [each for each in found if not (is_implied and each.name == "dso_local")]

    def _attributes(
        self, attributes: list[Attribute], position: int, type: Type | None = None
    ) -> list[Annotation]:
        found = [self._attribute(each, position, type) for each in attributes]
        found = [each for each in found if not each.is_hint]
        if position == WHOLE:
            return memory_effects.respelled(found)
        copied = next((each.type for each in found if each.name == "byval"), None)
        is_aligned = any(each.name == "align" for each in found)
        return [*found, self._implied_alignment(copied, position)] if copied and not is_aligned else found

    def _implied_alignment(self, copied: Type, position: int) -> Annotation:
        """That of a `byval` copy. Some 32-bit targets do not take it from the data layout."""
        layout = self.module.layout
        if layout is not None and layout.is_sized(copied) and layout.index_bits() == 64:
            return Annotation("align", str(layout.align(copied)), position, numbers=())
        return Annotation("align", f"of {self.digests.of_type(copied)}", position, numbers=())

    def _attribute(self, attribute: Attribute, position: int, type: Type | None) -> Annotation:
        name = f'"{attribute.name}"' if attribute.is_string else attribute.name
        name, value = _RESPELLED.get((name, attribute.value), (name, attribute.value))
        if name in _OF_MEMORY and isinstance(type, PointerType):
            held, layout = attribute.type or type.pointee, self.module.layout
            is_sized = held is not None and layout is not None and layout.is_sized(held)
            value = f"{layout.size(held)} bytes" if held and layout and is_sized else str(held)
            return Annotation(name, value, position, type=held)
        if attribute.type is not None:
            return Annotation(name, self.digests.of_type(attribute.type), position, type=attribute.type)
        numbers = _numbers(name, value) if name in CONSTRAINTS and position != WHOLE else None
        return Annotation(name, "" if name == "uwtable" else value, position, numbers=numbers)

    def _attached(self, holder: Function | GlobalVariable | Instruction) -> list[Annotation]:
        found, is_instruction = [], isinstance(holder, Instruction)
        for kind, node in holder.metadata.items():
            key = (kind, node.ref, is_instruction)
            if kind != "dbg":
                if key not in self._attachments:
                    self._attachments[key] = self._attachment(kind, node, is_instruction)
                found += self._attachments[key]
        return found

    def _attachment(self, kind: str, node: MetadataNode, is_of_instruction: bool) -> list[Annotation]:
        if Annotation(f"!{kind}").is_hint:
            return []
        operands = () if node.kind else node.operands
        nodes = [each for each in operands if isinstance(each, MetadataNode)]
        if kind == "llvm.loop" and is_of_instruction and len(nodes) == len(operands):
            found = [self._loop_property(each) for each in nodes if each is not node and not each.kind]
            return [each for each in found if not each.is_hint]
        numbers = tuple(each.value for each in operands if isinstance(each, Int))
        is_constraint = kind in CONSTRAINTS and is_of_instruction and len(numbers) == len(operands)
        path = self.alias_metadata.path(node) if kind == "tbaa" else ()
        return [
            Annotation(
                f"!{kind}",
                path[0] if path else self.digests.of_node(node),
                RESULT if is_constraint else WHOLE,
                is_of_instruction,
                numbers if is_constraint else None,
                node,
            )
        ]

    def _loop_property(self, node: MetadataNode) -> Annotation:
        name = next(iter(node.operands), None)
        name = name if isinstance(name, str) and name.startswith("llvm.loop.") else "llvm.loop"
        return Annotation(f"!{name}", self.digests.of_node(node), WHOLE, True)


def _without_repeats(annotations: list[Annotation]) -> list[Annotation]:
    """LLVM keeps one value of an attribute that is given several. They become one that is not understood."""
    alike: dict[object, list[Annotation]] = {}
    for each in annotations:
        alike.setdefault((each.name, each.position), []).append(each)
    return [
        first
        if set(rest) <= {first}
        else Annotation(f"repeated {first.name}", " ".join(x.value for x in (first, *rest)), first.position)
        for first, *rest in alike.values()
    ]


def _numbers(name: str, value: str) -> tuple[int, ...] | None:
    words = re.findall(r"[^\s,]+", value)[name == "range" :]
    try:
        return tuple(_WORDS[word] if word in _WORDS else int(word) for word in words)
    except ValueError:
        return None
