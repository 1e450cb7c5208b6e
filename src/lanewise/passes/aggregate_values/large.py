"""An aggregate with too many leaves stays in memory, if it is only loaded, stored and read from.

    %a = load [1000 x i32], ptr %p            ->    memcpy(%a.held, %p, 4000)
    store [1000 x i32] %a, ptr %q                   memcpy(%q, %a.held, 4000)

Each use of a value sees the last run of its definition, so one slot for each load is enough.
"""

from __future__ import annotations

from ...analysis.effects import is_removable
from ...ir import I8, Builder, Constant, Poison, Undef, Zero, align_at, integer
from ...splitting.leaves import offset_of
from ...splitting.rules.bulk import call_on_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Function, Instruction, Type, Value
    from ...splitting.leaves import Leaves


def hold_in_memory(function: Function, leaves: Leaves) -> int:
    """Returns how many loads and stores were replaced."""
    layout = function.module.layout
    if layout is None:
        return 0

    def is_large(type: Type) -> bool:
        is_wanted = leaves.is_branch(type) and leaves.is_too_large(type)
        return is_wanted and layout.is_sized(type) and leaves.stand_ins.is_portable(type)

    def is_easy(user: Instruction) -> bool:
        return _is_simple(user, "store") or (user.opcode == "extractvalue" and not is_large(user.type))

    code, count = function.instructions, 0
    for each in code:
        if _is_simple(each, "load") and is_large(each.type) and all(map(is_easy, function.users(each))):
            _hold(layout, each, code[0])
            count += 1
    for each in code:
        if each.block and _is_simple(each, "store") and is_large(each.inputs[0].type):
            count += _store_constant(layout, each)
    if count:
        function.rewriter.remove_dead(is_removable)
    return count


def _is_simple(access: Instruction, opcode: str) -> bool:
    return access.opcode == opcode and access.form.is_simple_access


def _hold(layout: DataLayout, load: Instruction, first: Instruction) -> None:
    type, size = load.type, layout.store_size(load.type)
    align = layout.align(type)
    slot = Builder.before(first).alloca(type, align, f"{load.stem}.held", layout.alloca_address_space)
    call_on_bytes(Builder.before(load), "memcpy", slot, load.inputs[0], size)
    for user in load.function.users(load):
        builder, path = Builder.before(user), user.form.indices
        if user.opcode == "store":
            call_on_bytes(builder, "memcpy", user.inputs[1], slot, size)
            user.erase()
        else:
            address, offset = builder.gep(type, slot, (0, *path), user.stem), offset_of(layout, type, path)
            user.replace_with(builder.load(user.type, address, align_at(align, offset), user.stem))


def _store_constant(layout: DataLayout, store: Instruction) -> bool:
    (value, pointer), module = store.operands, store.function.module
    if not isinstance(value, Constant) or value.holds_expression or "@" in value.ref:
        # An address may be of a thread's own variable, which no initializer can hold.
        return False
    is_blank = isinstance(value, (Zero, Undef, Poison))
    source: Value = integer(I8, 0)
    if not is_blank:
        name = module.unused_name(f"{store.function.name}.const")
        source = module.add_variable(name, value.type, value, constant=True, linkage="private").address
    size = layout.store_size(value.type)
    call_on_bytes(Builder.before(store), "memset" if is_blank else "memcpy", pointer, source, size)
    store.erase()
    return True
