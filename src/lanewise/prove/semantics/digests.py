"""Short strings that are equal for types, nodes and bodies that say the same, whatever they are named."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from hashlib import sha256

from ...ir import (
    Attributes,
    Constant,
    Function,
    Module,
    PointerType,
    SequenceType,
    StructType,
    Symbol,
    Type,
    Value,
)
from ...ir.constants import Expression
from ...ir.metadata import MetadataNode
from ...ir.names import canonical
from ...ir.types import inner_types_first

_STRING = r'"[^"]*"'
_REFERENCE = re.compile(rf"([%@](?:[-\w$.\\]+|{_STRING})|#\s*\d+|(?<!!dbg )!\s*\d+)|{_STRING}|;[^\r\n]*")


class Digests:
    """`read_group` gives all that counts of an attribute group."""

    def __init__(self, module: Module, read_group: Callable[[Attributes], object]) -> None:
        self.module = module
        self._read_group = read_group
        self._types: dict[Type, str] = {}
        self._nodes: dict[str, str] = {}
        self._symbols: dict[Function | Constant, list[str]] = {}

    def of_type(self, type: Type) -> str:
        """Pointees do not count. It is short, however deep the type nests."""
        known = self._types
        for each in () if type in known else inner_types_first(type, known.__contains__):
            if isinstance(each, StructType):
                known[each] = digest(each.body and each.packed, [known[part] for part in each.fields])
            elif isinstance(each, SequenceType):
                known[each] = digest(each.text[:2], each.count, known[each.element])
            elif isinstance(each, PointerType):
                known[each] = f"ptr {each.address_space}"
            else:
                known[each] = each.text
        return known[type]

    def of_metadata(self, operand: Value) -> str:
        """Of an operand of a call: a string, or a node."""
        is_string = operand.ref[1:].lstrip().startswith('"')
        return operand.ref if is_string else self.of_node(self.module.metadata_node(operand.ref))

    def of_node(self, root: MetadataNode) -> str:
        """Only its number tells a distinct node from one that is alike. Debug info says nothing."""
        known, open_nodes, stack = self._nodes, set(), [root]
        while stack:
            node = stack[-1]
            inner = [] if node.ref in known else _nodes_in(node)
            waiting = [each for each in inner if each.ref not in known and each is not node]
            if waiting and node not in open_nodes:
                open_nodes.add(node)
                stack += waiting
                continue
            stack.pop()
            if waiting:
                known[node.ref] = digest(*self._cycle(node))
            elif node.ref not in known:
                is_distinct = not node.kind and (node in inner or node.is_distinct)
                parts = self._operands(node, lambda each: known.get(each.ref))
                known[node.ref] = digest(node.ref * is_distinct, parts)
        return known[root.ref]

    def _cycle(self, root: MetadataNode) -> Iterator[object]:
        """All nodes under one that leads back to itself, with their numbers."""
        pending, seen = [root], {root.ref}
        for node in pending:
            yield node.ref, node.is_distinct, self._operands(node, lambda each: each.ref)
            fresh = {each.ref: each for each in _nodes_in(node) if each.ref not in seen}
            seen.update(fresh)
            pending += fresh.values()

    def _operands(self, node: MetadataNode, of_inner: Callable[[MetadataNode], object]) -> object:
        if node.kind:
            return "debug info"
        return [
            [of_inner(each)] if isinstance(each, MetadataNode) else self.of_operand(each)
            for each in node.operands
        ]

    def of_operand(self, operand: object) -> object:
        """Of a constant, or of any other operand of a node."""
        if isinstance(operand, MetadataNode):
            return [self.of_node(operand)]
        if not isinstance(operand, Constant):
            return operand
        operand = without_bitcasts(operand)
        return self.of_type(operand.type), operand.ref if isinstance(operand, Symbol) else self.of_code(
            operand
        )

    def of_code(self, item: Function | Constant) -> str:
        """Equal for bodies or constants with the same text and the same types, groups and nodes."""
        text = _text(item)
        references = dict.fromkeys(_references(text))
        self._symbols[item] = [ref for ref in references if ref[0] == "@"]
        return digest(text, [self._meaning(ref) for ref in references if ref[0] != "@"])

    def _meaning(self, ref: str) -> object:
        if ref[0] == "#":
            return self._read_group(self.module.attribute_group(ref))
        if ref[0] == "!":
            return self.of_node(self.module.metadata_node(ref))
        return ref in self.module.types and self.of_type(self.module.types[ref])

    def symbols_in(self, item: Function | Constant) -> list[str]:
        """The references of the globals that a body or a constant names."""
        if item not in self._symbols:
            self._symbols[item] = [ref for ref in dict.fromkeys(_references(_text(item))) if ref[0] == "@"]
        return self._symbols[item]


def without_bitcasts(constant: Constant) -> Constant:
    """Typed pointers need them wherever a global stands for one of another type."""
    while isinstance(constant, Expression) and constant.form.opcode == "bitcast":
        if not isinstance(constant.type, PointerType):
            break
        constant = constant.operands[0]
    return constant


def _nodes_in(node: MetadataNode) -> list[MetadataNode]:
    return [] if node.kind else [each for each in node.operands if isinstance(each, MetadataNode)]


def _text(item: Function | Constant) -> str:
    if isinstance(item, Constant):
        return item.ref
    lines = [item.type.text, *[each.ref for each in item.arguments]]
    lines += [f"{word} {constant.type} {constant.ref}" for word, constant in item.signature.constants]
    for block in item.blocks:
        lines.append(f"{block.ref}:")
        lines += [str(each).strip() for each in block.instructions if each.opcode != "debug"]
    return "\n".join(lines)


def _references(text: str) -> list[str]:
    found = _REFERENCE.findall(text)
    return [canonical(each if each[0] in "%@" else "".join(each.split())) for each in found if each]


def digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]
