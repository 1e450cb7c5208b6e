"""Say how narrow integers fill their registers, as the new ABI has it.

All that the module hands out is extended. What comes in is trusted only where the ABI is sure to extend it.
"""

from __future__ import annotations

from ..ir import I1, I32, InlineAsm, IntType
from ..ir.opcodes import CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..ir import Attributes, Form, Function, Instruction, Module, Type
    from .abi import Abi


def extend_integers(module: Module, abi: Abi, is_coerced: Callable[[Attributes], bool]) -> None:
    forms: dict[Form, Form] = {}
    for function in (*module.functions, *module.declarations):
        if not function.name.startswith("llvm."):
            _extend_header(function, abi, is_coerced)
        for call in [each for each in function.instructions if each.opcode in CALLS]:
            if not call.callee.startswith("llvm.") and not isinstance(call.operands[0], InlineAsm):
                form = call.form
                if form not in forms:
                    forms[form] = _extended_call(call, abi)
                if forms[form] is not form:
                    function.rewriter.retype(call, forms[form], call.inputs)


def _extend_header(function: Function, abi: Abi, is_coerced: Callable[[Attributes], bool]) -> None:
    is_defined = not function.is_declaration
    for argument in function.arguments:
        old = argument.attributes
        new = _extended(argument.type, old, abi, not (is_defined and is_coerced(old)))
        if new != old:
            function.rewriter.set_argument_attributes(argument, new)
    # A result of 32 bits may be a struct, which is not extended.
    result = _extended(function.type.result, function.result_attributes, abi, is_defined)
    if result != function.result_attributes:
        function.rewriter.set_signature(function.signature.changed(result_attributes=result))


def _extended_call(call: Instruction, abi: Abi) -> Form:
    site = call.form.call
    assert site is not None
    pairs = zip(call.arguments, site.argument_attributes, strict=True)
    listed = tuple([_extended(value.type, attributes, abi, True) for value, attributes in pairs])
    # A `musttail` call must return as its caller does.
    result = _extended(call.type, site.result_attributes, abi, "musttail" in call.flags)
    if listed == site.argument_attributes and result == site.result_attributes:
        return call.form
    return call.form.changed(call=site.changed(argument_attributes=listed, result_attributes=result))


def _extended(type: Type, old: Attributes, abi: Abi, is_sure: bool) -> Attributes:
    if not isinstance(type, IntType):
        return old
    if type is I32 and abi.sign_extends_i32:
        return old.without("zeroext").adding("signext") if is_sure else old.without("zeroext", "signext")
    if type is I1:
        return old.adding("zeroext") if is_sure and abi.extends_below and "signext" not in old else old
    return old if type.bits < abi.extends_below else old.without("signext", "zeroext")
