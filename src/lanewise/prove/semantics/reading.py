"""Read annotations from a module. No other part of the prover sees their text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import sha256

from ...ir import (
    Attributes,
    Constant,
    Error,
    Form,
    Function,
    GlobalVariable,
    Instruction,
    Int,
    Module,
    PointerType,
    SequenceType,
    StructType,
    Type,
)
from ...ir.entities import Directive, Verbatim
from ...ir.metadata import NamedMetadata
from ...ir.names import canonical
from ...ir.opcodes import FAST_MATH_FLAGS
from ...ir.types import inner_types_first
from .annotations import CONSTRAINTS, RESULT, WHOLE, Annotation

_STRING = r'"[^"]*"'
_REFERENCE = re.compile(rf"([%@](?:[-\w$.\\]+|{_STRING})|#\s*\d+|(?<!!dbg )!\s*\d+)|{_STRING}|;[^\r\n]*")
_ATTRIBUTE = re.compile(rf"({_STRING}|[^ (=]*)(?: ?\((.*)\)|[ =](.*))?", re.DOTALL)
_CONVENTION = re.compile(r"\w*cc|cc ?\d+|(spir|ptx|amdgpu|aarch64|intel_ocl|riscv)_.*")
_LINKAGE = re.compile(
    r"private|internal|available_externally|(linkonce|weak)(_odr)?|common|appending|extern_weak"
)
_DEFAULTS = ("external", "default", "dso_preemptable", "ccc")
_OF_SYMBOL = ("dso_local", "dllimport", "dllexport")
_WITH_TYPE = ("byval", "sret", "byref")
_CLASSES = {
    **{
        name: 1 << bit
        for bit, name in enumerate("snan qnan ninf nnorm nsub nzero pzero psub pnorm pinf".split())
    },
    **{"nan": 3, "inf": 0x204, "norm": 0x108, "sub": 0x90, "zero": 0x60, "all": 0x3FF},
}
_WORDS = {**_CLASSES, "true": 1, "false": 0}
# These describe the compilation, and not the program.
_DESCRIPTIVE = ("source_filename", "!llvm.dbg.cu", "!llvm.ident", "!llvm.commandline")


class AnnotationReader:
    """The annotations of one module, without the hints."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._types: dict[Type, str] = {}
        self._nodes: dict[str, str] = {}
        self._attachments: dict[tuple[str, str], list[Annotation]] = {}
        self._calls: dict[Form, list[Annotation]] = {}
        self._headers: dict[Function, list[Annotation]] = {}

    def of_function(self, function: Function) -> list[Annotation]:
        if function not in self._headers:
            signature = function.signature
            prefix = [*signature.qualifiers, signature.convention, *signature.result_attributes.words]
            found = self._prefix(filter(None, prefix), RESULT, signature.type.result)
            trailing = [*self._words(signature.attributes), *signature.properties, *_constants_of(function)]
            found += self._attributes([*trailing, *_attached(function)], WHOLE)
            for at, argument in enumerate(function.arguments, 1):
                found += self._attributes(argument.attributes.words, at, argument.type)
            self._headers[function] = _without_repeats(found)
        return self._headers[function]

    def of_symbol(self, symbol: object) -> list[Annotation]:
        """Those of a function, or all but the alignment of a variable."""
        if not isinstance(symbol, GlobalVariable):
            return self.of_function(symbol) if isinstance(symbol, Function) else []
        definition = symbol.definition
        trailing = [*definition.properties, *_attached(symbol), *self._words(definition.attributes)]
        found = self._prefix(definition.qualifiers, WHOLE) + self._attributes(trailing, WHOLE)
        return _without_repeats([each for each in found if each.name != "align"])

    def of_instruction(self, instruction: Instruction) -> list[Annotation]:
        """Its metadata; and for a call, all else that the call itself says."""
        found = self._of_call(instruction.form) if instruction.form.call else []
        for kind, node in instruction.metadata.items() if instruction.has_metadata else ():
            key = (kind, node.ref)
            if kind != "dbg":
                if key not in self._attachments:
                    self._attachments[key] = self._attachment(*key, is_of_instruction=True)
                found = found + self._attachments[key]
        return found

    def of_module(self) -> dict[str, list[str]]:
        """By name, all at the top level that is no symbol, type, attribute group, numbered node or target."""
        return {
            name: [self.digest_node(text) if name[0] == "!" else text for text in texts]
            for name, texts in self._properties.items()
            if name not in _DESCRIPTIVE
        }

    @cached_property
    def _properties(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for each in self.module.entities:
            if isinstance(each, Directive) and each.kind == "asm":
                found.setdefault("module asm", []).append(each.value)
            elif isinstance(each, NamedMetadata):
                found.setdefault(each.ref, []).append(each.body)
            elif isinstance(each, Verbatim) and not each.describes_code:
                found.setdefault(each.ref or each.text.split()[0], []).append(
                    " ".join(each.text.partition("=")[2].split())
                )
        return found

    def _words(self, attributes: Attributes) -> list[str]:
        """With the members of their groups, and with any that is given twice."""
        groups = [
            self.module.attribute_group(word).words if word[0] == "#" else (word,)
            for word in attributes.words
        ]
        return [word for group in groups for word in group]

    def _of_call(self, form: Form) -> list[Annotation]:
        if form not in self._calls:
            site = form.call
            assert site is not None
            flags = FAST_MATH_FLAGS.union(form.flags) - {"fast"} if "fast" in form.flags else form.flags
            found = [Annotation(flag) for flag in sorted(flags)]
            found += self._prefix([site.convention] if site.convention else [], WHOLE)
            found += self._attributes(site.result_attributes.words, RESULT, form.type)
            found += self._attributes(self._words(site.attributes), WHOLE)
            for at, attributes in enumerate(site.argument_attributes, 1):
                found += self._attributes(attributes.words, at, form.operand_types[at])
            self._calls[form] = _without_repeats(found)
        return self._calls[form]

    def _prefix(self, words: Iterable[str], position: int, type: Type | None = None) -> list[Annotation]:
        """`position` is that of the words which are not about the symbol itself."""
        found = []
        for word in words:
            if word in _DEFAULTS:
                continue
            if _LINKAGE.fullmatch(word):
                found.append(Annotation("linkage", word))
            elif word in ("hidden", "protected"):
                found.append(Annotation("visibility", word))
            elif _CONVENTION.fullmatch(word):
                found.append(Annotation("cc", word))
            else:
                found += self._attributes([word], WHOLE if word in _OF_SYMBOL else position, type)
        # LLVM does not print `dso_local` where it is implied.
        is_implied = any(each.value in ("private", "internal", "hidden", "protected") for each in found)
        return [each for each in found if not (is_implied and each.name == "dso_local")]

    def _attributes(self, texts: Iterable[str], position: int, type: Type | None = None) -> list[Annotation]:
        found = []
        for text in texts:
            if text[0] == "!":
                kind, _, node = text[1:].partition(" ")
                found += self._attachment(kind, node, is_of_instruction=False)
            elif not (annotation := self._attribute(text, position, type)).is_hint:
                found.append(annotation)
        return found

    def _attribute(self, text: str, position: int, type: Type | None) -> Annotation:
        parts = _ATTRIBUTE.fullmatch("captures(none)" if text == "nocapture" else text)
        name, value = (parts[1], parts[2] or parts[3] or "") if parts else (text, "")
        if name in _WITH_TYPE and isinstance(type, PointerType):
            pointee = [*self.module.syntax.read_types(value), type.pointee][0]
            return Annotation(name, self.digest_type(pointee) if pointee else "", position, type=pointee)
        numbers = _numbers(name, value) if name in CONSTRAINTS and position != WHOLE else None
        value = value[1:-1] if re.fullmatch(_STRING, value) else self._with_types_digested(value)
        return Annotation(name, value, position, numbers=numbers)

    def _attachment(self, kind: str, node: str, is_of_instruction: bool) -> list[Annotation]:
        if Annotation(f"!{kind}").is_hint:
            return []
        members = tuple(self._read_node(node)[2:-1].replace(" }", "}").strip().split(", "))
        if kind == "llvm.loop" and is_of_instruction and all(each[1:].isdigit() for each in members):
            return [each for member in members if member != node for each in self._loop_property(member)]
        numbers = self._node_numbers(node) if kind in CONSTRAINTS and is_of_instruction else None
        position = WHOLE if numbers is None else RESULT
        return [Annotation(f"!{kind}", self.digest_node(node), position, is_of_instruction, numbers, members)]

    def _loop_property(self, node: str) -> list[Annotation]:
        text = self._read_node(node)
        name = re.match(r'!\{ ?!"(llvm\.loop\.[^"]*)"', text)
        found = Annotation(f"!{name[1] if name else 'llvm.loop'}", self.digest_node(node), WHOLE, True)
        return [] if found.is_hint or not text else [found]

    def _node_numbers(self, node: str) -> tuple[int, ...] | None:
        try:
            constants = self.module.metadata_node(node).operands
        except Error:
            return None
        numbers = tuple(each.value for each in constants if isinstance(each, Int))
        return numbers if len(numbers) == len(constants) else None

    def _read_node(self, node: str) -> str:
        """Debug info reads as nothing."""
        text = node[1:] if node[1] == '"' else self.module.metadata_node(node).body
        return "" if text.startswith("!DI") else text

    def digest_type(self, type: Type) -> str:
        """Equal for types that differ only in names and pointees. It is short, however deep they nest."""
        known = self._types
        for each in inner_types_first(type, known.__contains__):
            if isinstance(each, StructType):
                known[each] = _digest(each.body and each.packed, [known[part] for part in each.fields])
            elif isinstance(each, SequenceType):
                known[each] = _digest(each.text[:2], each.count, known[each.element])
            elif isinstance(each, PointerType):
                known[each] = f"ptr {each.address_space}"
            else:
                known[each] = each.text
        return known[type]

    def digest_node(self, root: str) -> str:
        """Equal for nodes that say the same. Only its number tells a distinct node from one that is alike."""
        known, open_nodes, stack = self._nodes, set(), [root]
        while stack:
            node = stack[-1]
            text = "" if node in known else self._read_node(node)
            inner = [each for each in _references(text) if each[0] == "!"]
            waiting = [each for each in inner if each not in known and each != node]
            if waiting and node not in open_nodes:
                open_nodes.add(node)
                stack += waiting
                continue
            stack.pop()
            if waiting:
                known[node] = _digest(*self._cycle(node))
            elif node not in known:
                is_distinct = node in inner or (
                    text[:1] == "!" and self.module.metadata_node(node).is_distinct
                )
                text_alone = _REFERENCE.sub(lambda found: "!" if found[0][0] == "!" else found[0], text)
                parts = [known.get(each) for each in inner]
                known[node] = _digest(node * is_distinct, self._with_types_digested(text_alone), parts)
        return known[root]

    def _cycle(self, root: str) -> Iterator[str]:
        """All nodes under one that leads back to itself, with their numbers."""
        pending, seen = [root], {root}
        for node in pending:
            text = self._read_node(node)
            yield f"{node} {self.module.metadata_node(node).is_distinct} {self._with_types_digested(text)}"
            fresh = [each for each in _references(text) if each[0] == "!" and each not in seen]
            seen.update(fresh)
            pending += dict.fromkeys(fresh)

    def _with_types_digested(self, text: str) -> str:
        def digested(found: re.Match[str]) -> str:
            type = self.module.types.get(canonical(found[0]))
            return self.digest_type(type) if type else found[0]

        return _REFERENCE.sub(digested, text) if "%" in text else text

    def fingerprint(self, item: Function | Constant) -> str:
        """Equal for bodies or constants with the same text and the same types, groups and nodes."""
        text = _text(item)
        return _digest(
            text, [self._meaning(ref) for ref in dict.fromkeys(_references(text)) if ref[0] != "@"]
        )

    def _meaning(self, ref: str) -> object:
        if ref[0] == "#":
            return self._attributes(self.module.attribute_group(ref).words, WHOLE)
        if ref[0] == "!":
            return self.digest_node(ref)
        return ref in self.module.types and self.digest_type(self.module.types[ref])

    @staticmethod
    def symbols_in(item: Function | Constant) -> list[str]:
        return [ref for ref in dict.fromkeys(_references(_text(item))) if ref[0] == "@"]

    def assembly(self) -> Iterator[str]:
        """All of it, in the module and in its functions."""
        yield from self._properties.get("module asm", ())
        for function in self.module.functions:
            yield from [each.operands[0].ref for each in function.summary.inline_assembly()]


def _attached(symbol: Function | GlobalVariable) -> list[str]:
    return [f"!{kind} {node.ref}" for kind, node in symbol.metadata.items()]


def _constants_of(function: Function) -> list[str]:
    return [f"{word} {constant.type} {constant.ref}" for word, constant in function.signature.constants]


def _without_repeats(annotations: list[Annotation]) -> list[Annotation]:
    """LLVM keeps one value of an attribute that is given several. They become one that is not understood."""
    alike: dict[object, list[Annotation]] = {}
    for each in annotations:
        alike.setdefault(each if each.name[0] == "!" else (each.name, each.position), []).append(each)
    return [
        first
        if set(rest) <= {first}
        else Annotation(f"repeated {first.name}", " ".join(x.value for x in (first, *rest)), first.position)
        for first, *rest in alike.values()
    ]


def _text(item: Function | Constant) -> str:
    if isinstance(item, Constant):
        return item.ref
    lines = [item.type.text, *[each.ref for each in item.arguments]]
    lines += _constants_of(item)
    for block in item.blocks:
        lines.append(f"{block.ref}:")
        lines += [str(each).strip() for each in block.instructions if each.opcode != "debug"]
    return "\n".join(lines)


def _references(text: str) -> list[str]:
    found = _REFERENCE.findall(text)
    return [canonical(each if each[0] in "%@" else "".join(each.split())) for each in found if each]


def _numbers(name: str, value: str) -> tuple[int, ...] | None:
    words = re.findall(r"[^\s,]+", value)[name == "range" :]
    try:
        return tuple(_WORDS[word] if word in _WORDS else int(word) for word in words)
    except ValueError:
        return None


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]
