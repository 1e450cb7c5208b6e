"""Rename, replace and remove functions and variables."""

from __future__ import annotations

from ..constants import Constant
from ..errors import IRError
from ..function import Function
from ..globals import GlobalVariable
from ..metadata import MetadataNode
from ..names import is_numbered, number_of, reference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..globals import Global
    from ..instructions import Instruction
    from ..module import Module
    from ..symbol_uses import SymbolUse
    from ..values import Value


def rename_global(symbol: Global, name: str) -> None:
    module, old, new = symbol.module, symbol.ref, reference("@", name)
    if new == old:
        return
    module.check_free_name(name)
    if old.startswith("@llvm.") or name.startswith("llvm."):
        raise IRError(f"cannot rename {old} to {new}: a name that starts with 'llvm.' says what it does")
    _check_leaving(symbol)
    # Its own text is read while it still has the name that is written there.
    _name_comdat(symbol)
    _redirect(symbol, new)
    module.set_symbol_name(symbol, new)


def replace_global(symbol: Global, other: Global) -> None:
    if other.module is not symbol.module or other.removed or other is symbol:
        raise IRError(f"cannot replace {symbol.ref} by {other.ref}, which is no other global of its module")
    is_same = isinstance(symbol, Function) == isinstance(other, Function)
    if (
        not is_same
        or symbol.value_type is not other.value_type
        or symbol.address_space != other.address_space
    ):
        raise IRError(f"cannot replace {symbol.value_type} {symbol.ref} by {other.value_type} {other.ref}")
    if isinstance(symbol, Function) and isinstance(other, Function) and symbol.convention != other.convention:
        raise IRError(f"{symbol.ref} and {other.ref} have different calling conventions")
    _redirect(symbol, other.ref)


def erase_global(symbol: Global) -> None:
    _check_leaving(symbol)
    for use in symbol.uses:
        if use.entity is not symbol:
            raise IRError(f"cannot erase {symbol.ref}, which is still used by: {_describe(use)}")
    symbol.module.remove(symbol)


def _describe(use: SymbolUse) -> str:
    return repr(use.entity) if use.instruction is None else f"{use.instruction} in {use.entity.ref}"


def _check_leaving(symbol: Global) -> None:
    """Whether its name may go out of use."""
    module, ref = symbol.module, symbol.ref
    if symbol.removed:
        raise IRError(f"{ref} has been erased")
    if is_numbered(ref) and not module.dialect.allows_number_gaps and module.lookup(f"@{number_of(ref) + 1}"):
        raise IRError(f"this LLVM needs its globals numbered without gaps, so {ref} must keep its number")


def _name_comdat(symbol: Global) -> None:
    """A bare `comdat` stands for the one with the symbol's own name."""
    spelled = f"comdat(${symbol.ref[1:]})"
    if isinstance(symbol, Function):
        properties = tuple([spelled if each == "comdat" else each for each in symbol.signature.properties])
        symbol.rewriter.set_signature(symbol.signature.changed(properties=properties))
    elif isinstance(symbol, GlobalVariable):
        properties = tuple([spelled if each == "comdat" else each for each in symbol.definition.properties])
        symbol.redefine(symbol.definition.changed(properties=properties))


def _redirect(symbol: Global, new: str) -> None:
    module, uses = symbol.module, symbol.uses
    for use in uses:
        if use.in_assembly:
            raise IRError(f"{symbol.ref} is named in assembly, which is not rewritten: {_describe(use)}")
    renaming = _Renaming(module, {symbol.ref: new})
    for place in dict.fromkeys([use.instruction or use.entity for use in uses]):
        if isinstance(place, Function):
            constants = tuple([(word, renaming.constant(each)) for word, each in place.signature.constants])
            place.rewriter.set_signature(place.signature.changed(constants=constants))
        elif isinstance(place, GlobalVariable):
            assert place.initializer is not None
            place.redefine(place.definition.changed(initializer=renaming.constant(place.initializer)))
        elif isinstance(place, MetadataNode):
            place.set_body(module.syntax.renamed(place.body, renaming.refs), place.is_distinct)
    for instruction in dict.fromkeys([use.instruction for use in uses]):
        if instruction is not None:
            renaming.instruction(instruction)


class _Renaming:
    __slots__ = ("module", "refs")

    def __init__(self, module: Module, refs: dict[str, str]) -> None:
        self.module = module
        self.refs = refs

    def constant(self, constant: Constant) -> Constant:
        syntax = self.module.syntax
        text = syntax.renamed(constant.ref, self.refs) if "@" in constant.ref else constant.ref
        return constant if text == constant.ref else syntax.read_constant(constant.type, text)

    def instruction(self, instruction: Instruction) -> None:
        rewriter = instruction.function.rewriter
        if instruction.opcode == "debug":
            new = self.module.syntax.renamed_record(instruction, self.refs)
            instruction.insert_before(new)
            instruction.erase()
            return
        operands: list[Value] = [
            self.constant(v) if isinstance(v, Constant) else v for v in instruction.operands
        ]
        form = instruction.form
        callee = operands[0].name if form.callee else ""
        rewriter.retype(instruction, form if callee == form.callee else form.changed(callee=callee), operands)
