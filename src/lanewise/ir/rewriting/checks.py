"""Checks that make a faulty edit fail where it is made. They run while `Module.checks_edits` is set."""

from __future__ import annotations

from .. import opcodes
from ..blocks import Block
from ..constants import Constant
from ..errors import IRError
from ..forms import Form
from ..function import Function
from ..instructions import Instruction
from ..types import VOID, FloatType, FunctionType, compatible
from ..values import Argument, Value
from .intrinsic_checks import check_intrinsic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..module import Module

_ATOMIC: Final = ("volatile", *opcodes.ORDERINGS)
_FLAGS: Final = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), ("nuw", "nsw")),
    **dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), ("exact",)),
    **dict.fromkeys(("zext", "uitofp"), ("nneg",)),
    "or": ("disjoint",),
    "icmp": ("samesign",),
    "getelementptr": ("inbounds", "nusw", "nuw"),
    "load": ("atomic", "volatile", "unordered", "monotonic", "acquire", "seq_cst"),
    "store": ("atomic", "volatile", "unordered", "monotonic", "release", "seq_cst"),
    "cmpxchg": ("weak", *_ATOMIC),
    "atomicrmw": ("elementwise", *_ATOMIC),
    "fence": ("acquire", "release", "acq_rel", "seq_cst"),
    "alloca": ("inalloca", "swifterror"),
    "call": ("...", *opcodes.TAIL_FLAGS),
    "landingpad": ("cleanup", "catch", "filter"),
    **dict.fromkeys(("catchswitch", "cleanupret"), ("to caller",)),
}
_TAKE_FAST_MATH: Final = opcodes.FLOAT_BINARY | {"fneg", "fcmp", "fpext", "fptrunc", "select", "phi", "call"}


def check_usable(function: Function, value: object) -> None:
    """Whether an instruction of `function` may use `value`, but for dominance."""
    if not isinstance(value, Value):
        raise TypeError(f"expected a Value, not {value!r}; `integer(type, number)` makes a constant")
    if isinstance(value, Constant):
        function.module.check_constant(value)
        return
    if isinstance(value, Instruction):
        if value.block is None:
            raise IRError(f"{value.ref or value.opcode} has been erased, or has not been placed in a block")
        home = value.block.function
    elif isinstance(value, Block):
        if value.is_erased:
            raise IRError(f"the block {value.ref} has been erased")
        home = value.function
    elif isinstance(value, Argument) and value._function is function:
        return
    else:
        raise IRError(f"{value.ref} is an argument of another function than {function.ref}")
    if home is not function:
        owner = home.ref if home.module is function.module else f"{home.ref} of another module"
        raise IRError(f"{value.ref} belongs to {owner}, and cannot be used in {function.ref}")


def check_operand(user: Instruction, value: object) -> None:
    check_usable(user.function, value)
    if value is user and user.opcode != "phi":
        raise IRError(f"only a PHI may use itself: {user}")


def check_replacement(function: Function, old: Value, new: object) -> None:
    if isinstance(old, Constant):
        raise IRError(f"the uses of the constant {old.ref} are not listed; use `set_operand`")
    check_usable(function, old)
    check_usable(function, new)
    if new is old:
        raise IRError(f"cannot replace {old.ref} by itself")
    if isinstance(new, Instruction) and new.opcode != "phi" and old in new.inputs:
        raise IRError(
            f"cannot replace {old.ref} by {new.ref}, which uses it; call `set_operand` on the other users"
        )


def check_placement(block: Block, new: Instruction, anchor: Instruction | None) -> None:
    """Of an instruction that is to go before `anchor`, or else at the end of `block`."""
    check_usable(block.function, block)
    if anchor is not None and new.is_terminator:
        raise IRError(
            f"a {new.opcode} must end its block; erase the old terminator, and use `Builder.at_end`"
        )
    if anchor is None and block.has_terminator:
        raise IRError(f"the block {block.ref} already ends with: {block.terminator}")
    if (
        anchor is not None
        and new.opcode != "phi"
        and (anchor.opcode == "phi" or anchor.opcode in opcodes.PADS)
    ):
        raise IRError(f"only a PHI may go before a {anchor.opcode}; build at the block's `insertion_point`")
    if new.opcode == "phi" and (anchor is None or anchor.opcode != "phi"):
        instructions, count = block.instructions, len(block.phis)
        if count < len(instructions) and instructions[count] is not anchor:
            raise IRError(f"a PHI must come before all else in {block.ref}")
    for value in new.inputs:
        if value is not new:
            check_usable(block.function, value)
        if value is anchor and new.opcode not in ("phi", "debug"):
            raise IRError(f"a {new.opcode} that uses {value.ref} cannot go before it; use `Builder.after`")
    form = new.outline
    if isinstance(form, Form) and form.opcode != "debug" and not new.source:
        _check_form(block.function, form, new.inputs, None)


def check_rewrite(instruction: Instruction, form: Form, operands: list[Value]) -> None:
    for value in operands:
        check_operand(instruction, value)
    old = instruction.form
    if form.ends_block != old.ends_block or (form.opcode == "phi") != (old.opcode == "phi"):
        raise IRError(f"a {form.opcode} cannot stand in the place of: {instruction}")
    _check_form(instruction.function, form, operands, old)


def _check_form(function: Function, form: Form, operands: list[Value], old: Form | None) -> None:
    """What `old` has is taken to be right: the input may hold flags that are not known here."""
    opcode, given = form.opcode, [value.type for value in operands]
    if opcode not in opcodes.OPCODES:
        raise IRError(f"'{opcode}' is not an opcode")
    if form.align < 0 or form.align & form.align - 1:
        raise IRError(f"an alignment must be a power of two, not {form.align}")
    if len(given) != len(form.operand_types) or not all(map(compatible, given, form.operand_types)):
        expected, got = (", ".join(map(str, types)) for types in (form.operand_types, given))
        raise IRError(f"this {opcode} takes ({expected}), not ({got})")
    for flag in form.flags:
        if old is None or old.opcode != opcode or flag not in old.flags:
            _check_flag(function.module, form, flag)
    if opcode == "alloca" and (form.element is VOID or isinstance(form.element, FunctionType)):
        raise IRError(f"an alloca cannot hold {form.element}")
    if opcode == "ret" and not compatible(given[0] if given else VOID, function.type.result):
        raise IRError(f"{function.ref} returns {function.type.result}, not {given[0] if given else VOID}")
    cases = operands[2::2] if opcode == "switch" else []
    if len(set(cases)) < len(cases) or not all(isinstance(each, Constant) for each in cases):
        raise IRError("the cases of a switch must be distinct constants")
    if form.ends_block and function.blocks[0] in operands:
        raise IRError("no branch may go to the entry block")
    if opcode in opcodes.PADS and function.personality is None:
        raise IRError(f"a {opcode} needs its function to have a `personality`")
    if (
        form.call is not None
        and form.callee.startswith("llvm.")
        and (old is None or old.callee != form.callee)
    ):
        check_intrinsic(function.module, form.callee, form.call.type, operands[1:])


def _check_flag(module: Module, form: Form, flag: str) -> None:
    opcode = form.opcode
    is_float = opcode in _TAKE_FAST_MATH and (isinstance(form.type.scalar, FloatType) or opcode == "fcmp")
    is_scope = flag.startswith("syncscope(") and "seq_cst" in _FLAGS.get(opcode, ())
    if (
        flag not in _FLAGS.get(opcode, ())
        and not is_scope
        and not (is_float and flag in opcodes.FAST_MATH_FLAGS)
    ):
        raise IRError(f"{opcode} cannot have the flag '{flag}'")
    if not module.dialect.has_flag(opcode, flag):
        raise IRError(f"the module's LLVM, {module.dialect.version}, has no flag '{flag}' on {opcode}")


def check_block_removal(block: Block) -> None:
    function = block.function
    check_usable(function, block)
    if block is function.blocks[0]:
        raise IRError("the entry block cannot be erased")
    if function.module.syntax.has_block_addresses:
        raise IRError("a block cannot be erased in a module that takes the address of one")
    for value in (block, *block.instructions):
        for user in function.users(value):
            # What its successors' PHIs take from it goes with it.
            entries = user.incoming if user.opcode == "phi" else ((value, user.block),)
            if user.block is not block and any(v is value and source is not block for v, source in entries):
                raise IRError(f"cannot erase {block.ref}, since {value.ref} is still used by: {user}")


def check_declaration(module: Module, ref: str, type: FunctionType) -> None:
    existing = module.lookup(ref)
    if isinstance(existing, Function) and not compatible(existing.type, type):
        raise IRError(f"{ref} has the type {existing.type}, not {type}")
