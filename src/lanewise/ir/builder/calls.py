"""Calls."""

from __future__ import annotations

from .. import attachments
from ..attributes import NO_ATTRIBUTES, as_attributes
from ..compiling import mypyc_attr
from ..constants import InlineAsm, Symbol
from ..errors import IRError
from ..forms import CallSite, Form
from ..function import Function
from ..names import quoted_text, reference
from ..types import FunctionType, PointerType, function_type
from .core import mangle, takes
from .memory import MemoryBuilder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from ..attributes import AttributesLike
    from ..blocks import Block
    from ..instructions import Instruction
    from ..types import Type
    from ..values import Value

# These say how a value is passed, so a call must agree with its callee on them.
ABI_ATTRIBUTES: Final = frozenset(
    "signext zeroext noext inreg byval byref sret inalloca preallocated nest swiftself swiftasync swifterror "
    "alignstack".split()
)


@mypyc_attr(allow_interpreted_subclasses=True)
class CallBuilder(MemoryBuilder):
    __slots__ = ()

    def call(
        self,
        callee: str | Function | Value,
        result: Type,
        arguments: Sequence[Value],
        name: str = "",
        flags: tuple[str, ...] = (),
        attributes: Sequence[AttributesLike] = (),
    ) -> Instruction:
        """Call a function, a pointer, or a name, which is declared if need be.

        `result` is the type of the result, or as in LLVM's text the whole type of a variadic callee.
        `attributes` has those of each argument. The callee's calling convention is copied, and so are the
        attributes that say how a value is passed, such as `signext`.
        """
        module, is_plain = self.module, not (self.module.checks_edits or flags or attributes)
        # Lanes come in runs, so the last call of this function is most often just like this one.
        last = module.last_calls.get(callee) if is_plain and isinstance(callee, str) else None
        if last is not None:
            form, symbol = last
            operands = [symbol, *arguments]
            if form.type is result and takes(form, operands) and module.lookup(symbol.ref) is not None:
                return self.emit(form, operands, name)
        call = self._call("call", callee, result, arguments, (), name, flags, attributes)
        if is_plain and isinstance(callee, str) and callee.startswith("llvm."):
            module.last_calls[callee] = (call.form, call.inputs[0])
        return call

    def invoke(
        self,
        callee: str | Function | Value,
        result: Type,
        arguments: Sequence[Value],
        normal: Block,
        unwind: Block,
        name: str = "",
    ) -> Instruction:
        """As `call`, going on in `normal`, or in `unwind` after an exception."""
        return self._call("invoke", callee, result, arguments, (normal, unwind), name, (), ())

    def call_branch(
        self,
        callee: Value,
        result: Type,
        arguments: Sequence[Value],
        fallthrough: Block,
        others: Sequence[Block],
        name: str = "",
    ) -> Instruction:
        """`callbr` of `inline_asm`, which may jump to one of `others`."""
        return self._call("callbr", callee, result, arguments, (fallthrough, *others), name, (), ())

    def inline_asm(
        self, type: FunctionType, assembly: str, constraints: str, side_effects: bool = True
    ) -> Value:
        """A callee that is inline assembly."""
        text = f"asm {'sideeffect ' * side_effects}{quoted_text(assembly)}, {quoted_text(constraints)}"
        return self.module.interned(InlineAsm(self.dialect.pointer_to(type), text))

    def intrinsic(
        self, base: str, arguments: Sequence[Value], name: str = "", flags: tuple[str, ...] = ()
    ) -> Instruction:
        """Call `llvm.<base>`, which is overloaded on its first argument's type and returns that type."""
        if self.module.checks_edits:
            from ..rewriting.intrinsic_checks import check_overloaded

            check_overloaded(self.module, base, arguments)
        type = arguments[0].type
        return self.call(f"llvm.{base}.{mangle(type)}", type, arguments, name or base, flags)

    def _call(
        self,
        opcode: str,
        callee: str | Function | Value,
        result: Type,
        arguments: Sequence[Value],
        blocks: Sequence[Block],
        name: str,
        flags: tuple[str, ...],
        attributes: Sequence[AttributesLike],
    ) -> Instruction:
        module, target = self.module, self._target(callee)
        if attributes and len(attributes) != len(arguments):
            raise IRError(f"there are {len(arguments)} arguments, and attributes for {len(attributes)}")
        if isinstance(result, FunctionType):
            type = result
        elif target is not None and target.type.variadic:
            type = function_type(result, target.type.parameters, True)
        else:
            type = function_type(result, [argument.type for argument in arguments])
        site = CallSite(
            type,
            tuple([as_attributes(module, each) for each in attributes]) or (NO_ATTRIBUTES,) * len(arguments),
        )
        called = target.name if target else callee if isinstance(callee, str) else ""
        if target is not None and not called.startswith("llvm."):
            site = _agreeing(site, target)
        pointer = self._address(callee, target, type)
        operands = [pointer, *arguments, *blocks]
        form = Form(opcode, tuple([each.type for each in operands]), flags=flags, call=site, callee=called)
        if not called:
            return self.emit(form, operands, name)
        if module.checks_edits and called.startswith("llvm."):
            from ..rewriting.intrinsic_checks import check_intrinsic

            check_intrinsic(module, called, type, arguments)
        # If the call turns out to be wrong, it leaves no declaration behind.
        is_new = module.lookup(pointer.ref) is None
        if target is None or module.checks_edits:
            module.declare(called, type)
        try:
            return self._located(self.emit(form, operands, name), target)
        except IRError:
            if is_new:
                module.remove(module.symbols[pointer.ref])
            raise

    def _target(self, callee: str | Function | Value) -> Function | None:
        if isinstance(callee, Function):
            if callee.module is not self.module or callee.removed:
                raise IRError(f"{callee.ref} is not in this module")
            return callee
        named = callee if isinstance(callee, str) else callee.name if isinstance(callee, Symbol) else ""
        return self.module.function(named) if named else None

    def _address(self, callee: str | Function | Value, target: Function | None, type: FunctionType) -> Value:
        if target is not None:
            return self.module.interned(
                Symbol(self.dialect.pointer_to(type, target.address_space), target.ref)
            )
        if isinstance(callee, (str, Function)):
            return self.module.interned(Symbol(self.dialect.pointer_to(type), reference("@", str(callee))))
        if not isinstance(callee.type, PointerType):
            raise IRError(f"{callee.type} {callee.ref} cannot be called")
        return self.pointer_to(type, callee)

    def _located(self, call: Instruction, target: Function | None) -> Instruction:
        """LLVM wants a location on each call from one function with debug info to another."""
        if target is not None and call.block is not None and not call.location and "dbg" in target.metadata:
            scope = call.function.metadata.get("dbg")
            if scope is not None:
                nowhere = self.module.add_debug_node("DILocation", {"line": 0, "scope": scope})
                call.set_attachments(attachments.with_node(call.attached, "dbg", nowhere.ref))
        return call


def _agreeing(site: CallSite, callee: Function) -> CallSite:
    listed = list(site.argument_attributes)
    for at, argument in enumerate(callee.arguments[: len(listed)]):
        names = ABI_ATTRIBUTES | {"align"} if "byval" in argument.attributes else ABI_ATTRIBUTES
        passing = argument.attributes.among(names)
        listed[at] = (
            as_attributes(callee.module, listed[at].adding(*passing.members())) if passing else listed[at]
        )
    # The address space of the callee stands among the attributes of the result.
    space = [each for each in callee.signature.properties if each.startswith("addrspace")]
    result = callee.result_attributes.among(ABI_ATTRIBUTES).adding(*space)
    return site.changed(
        argument_attributes=tuple(listed), result_attributes=result, convention=callee.convention
    )
