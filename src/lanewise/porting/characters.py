"""Plain `char` is signed on some targets and unsigned on others, and IR does not tell it from the other two.

A ported module keeps the sign that it was compiled with. Code that is compiled for the new target extends a
`char` in a register by the other sign, and counts on its callers to do so.
"""

from __future__ import annotations

from ..ir import I8, InlineAsm
from ..ir.opcodes import CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Attributes, Instruction, Module, Type
    from .abi import Abi

_STANDARD_LIBRARY = ("_ZSt", "_ZNS", "_ZNKS")


def extend_characters(module: Module, old: Abi, new: Abi) -> None:
    """Trust no byte that comes in to be extended, and hand the C++ library its own kind of `char`."""
    if old.char_extension == new.char_extension or not new.extends_below:
        return
    was, wanted = old.char_extension, new.char_extension

    def doubted(type: Type, attributes: Attributes) -> Attributes:
        return attributes.without(was) if type is I8 else attributes

    def passed(callee: str, type: Type, attributes: Attributes) -> Attributes:
        # Its only functions that take one of the other two end with it, as `operator<<` does.
        takes_char = callee.startswith(_STANDARD_LIBRARY) and not callee.endswith(("a", "h"))
        return (
            attributes.without(was).adding(wanted)
            if takes_char and type is I8 and was in attributes
            else attributes
        )

    for function in (*module.functions, *module.declarations):
        for each in function.arguments:
            given = each.attributes
            changed = (
                passed(function.name, each.type, given)
                if function.is_declaration
                else doubted(each.type, given)
            )
            if changed != given:
                function.rewriter.set_argument_attributes(each, changed)
        result = doubted(function.type.result, function.result_attributes)
        if function.is_declaration and result != function.result_attributes:
            function.rewriter.set_signature(function.signature.changed(result_attributes=result))
        for call in filter(_has_byte, function.instructions):
            site = call.form.call
            assert site is not None
            pairs = zip(call.arguments, site.argument_attributes, strict=True)
            listed = tuple([passed(call.callee, value.type, attributes) for value, attributes in pairs])
            # A `musttail` call must return as its caller does.
            result = (
                site.result_attributes
                if "musttail" in call.flags
                else doubted(call.type, site.result_attributes)
            )
            site = site.changed(argument_attributes=listed, result_attributes=result)
            function.rewriter.retype(call, call.form.changed(call=site), call.inputs)


def _has_byte(call: Instruction) -> bool:
    if call.opcode not in CALLS or call.callee.startswith("llvm.") or isinstance(call.operands[0], InlineAsm):
        return False
    return any(each.type is I8 for each in (call, *call.arguments))
