"""Copy the body of a function, into a new function or into another."""

from __future__ import annotations

from ..blocks import Block
from ..errors import IRError
from ..globals import LOCAL_LINKAGES
from ..instructions import Instruction
from ..values import Argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from ..function import Function
    from ..metadata import MetadataNode
    from ..module import Module
    from ..values import Value

# Debug info that can belong to one function alone. Types and the like are shared.
_LOCAL_KINDS: Final = frozenset(
    (
        "",
        "DILocation",
        "DILexicalBlock",
        "DILexicalBlockFile",
        "DILocalVariable",
        "DILabel",
        "DIImportedEntity",
    )
)


def copy_blocks(
    source: Function, target: Function, values: dict[Value, Value], node_for: Callable[[str], str]
) -> list[tuple[Block, list[Instruction]]]:
    """New blocks for `target`, each with its instructions, none of them placed.

    `values` has what stands for each argument, and gains the copies. `node_for` gives the metadata node that
    stands for one, by reference.
    """
    syntax, copies = source.module.syntax, []
    if syntax.has_block_addresses and any("blockaddress" in str(each.entity) for each in source.uses):
        raise IRError(f"the address of a block of {source.ref} may be taken, so it cannot be copied")
    for block in source.blocks:
        made = []
        for old in block.instructions:
            form, attached = old.form, syntax.with_nodes(old.attached, node_for)
            new = Instruction(form, list(old.inputs), old.ref and f"%{old.stem}", attached)
            if form.opcode == "debug":
                new = syntax.record_with_nodes(old, node_for)
            values[old] = new
            made.append(new)
        copy = values[block] = Block(target, f"%{block.stem}")
        copies.append((copy, made))
    for _, made in copies:
        for new in made:
            new.inputs = [values.get(each, each) for each in new.inputs]
    return copies


def clone_function(function: Function, name: str) -> Function:
    module, old = function.module, function.signature
    module.check_free_name(name)
    if function.name.startswith("llvm.") or name.startswith("llvm."):
        raise IRError("an intrinsic cannot be cloned, and a clone cannot be one")
    arguments = tuple([Argument(each.type, f"%{each.stem}", each.attributes) for each in old.arguments])
    nodes = _OwnNodes(module, function.metadata.get("dbg"))
    clone = module.new_function(name)
    copies = copy_blocks(function, clone, dict(zip(old.arguments, arguments, strict=True)), nodes.ref_for)
    # In its model's comdat, the linker could discard it along with that.
    properties = tuple([each for each in old.properties if not each.startswith("comdat")])
    attached = module.syntax.with_nodes(old.attached, nodes.ref_for)
    nodes.finish()
    module.add_symbol(clone, old.changed(arguments=arguments, properties=properties, attached=attached))
    if copies:
        clone.rewriter.set_blocks([block for block, _ in copies])
    for block, made in copies:
        clone.rewriter.set_instructions(block, made)
    subprogram = clone.metadata.get("dbg")
    if subprogram is not None and subprogram.field("linkageName") and clone.linkage not in LOCAL_LINKAGES:
        subprogram.set_field("linkageName", name)
    return clone


class _OwnNodes:
    """Copies of the nodes that lead to a function's subprogram, which no two functions may share."""

    __slots__ = ("_module", "_subprogram", "_is_own", "_copies", "_unfinished")

    def __init__(self, module: Module, subprogram: MetadataNode | None) -> None:
        self._module = module
        self._subprogram = subprogram
        self._is_own: dict[str, bool] = {} if subprogram is None else {subprogram.ref: True}
        self._copies: dict[str, str] = {}
        self._unfinished: list[tuple[MetadataNode, MetadataNode]] = []

    def ref_for(self, ref: str) -> str:
        if ref not in self._copies:
            node = self._module.metadata_node(ref)
            self._copies[ref] = ref
            if self._subprogram is not None and (node.kind == "DIAssignID" or self._belongs(ref)):
                copy = self._module.add_metadata(())
                self._copies[ref] = copy.ref
                self._unfinished.append((node, copy))
        return self._copies[ref]

    def finish(self) -> None:
        while self._unfinished:
            node, copy = self._unfinished.pop()
            copy.set_body(self._module.syntax.with_nodes(node.body, self.ref_for), node.is_distinct)

    def _belongs(self, root: str) -> bool:
        """Nodes form cycles, so the answer spreads backwards from the subprogram."""
        answers, found, holders = self._is_own, [root], {root: [root]}
        for ref in found:
            node = self._module.metadata_node(ref)
            if ref not in answers and node.kind in _LOCAL_KINDS:
                for inner in self._module.syntax.nodes_in(node.body):
                    found += [] if inner in holders else [inner]
                    holders.setdefault(inner, []).append(ref)
        own = [ref for ref in found if answers.get(ref)]
        answers.update(dict.fromkeys(found, False))
        for ref in own:
            if not answers[ref]:
                answers[ref] = True
                own += holders[ref]
        return answers[root]
