"""Rules for masked loads, for intrinsics that have formulas, and for AMDGPU loads."""

from __future__ import annotations

from ...analysis.demand.masks import lane_numbers, whole_lanes
from ...intrinsics.formulas import formulas_of
from ...intrinsics.generic.masked import masked_call
from ...ir import NO_ATTRIBUTES, Symbol, function_type, integer, undef, vector_type, zero
from ...ir.names import reference
from .rules import Rewrite, RuleSite, bypasses, rewrites

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...intrinsics.gpu.amdgpu import NarrowLoad
    from ...ir import Instruction, Value


@bypasses("masked")
def load_of_unread_lanes(site: RuleSite) -> Rewrite | None:
    """A masked load or gather -> its pass-through, where each live lane is disabled."""
    call = masked_call(site.instruction)
    if call is None or not call.reads:
        return None
    mask = site.known[call.mask_index]
    return site.offer(call.data, whole_lanes(site.shape, mask.maximum | mask.ones))


@bypasses("formula")
def unread_scalar_operation(site: RuleSite) -> Rewrite | None:
    """A call -> the argument that each live lane is copied from, or zeros: `min.ss` with lane 0 unread."""
    formulas, live = formulas_of(site.instruction), lane_numbers(site.live)
    if formulas is None or not live:
        return None
    if formulas.are_zero(live):
        return site.offer(zero(site.type), site.dead)
    source = formulas.copied_argument(live)
    if source is None or site.operands[source].type is not site.type:
        return None
    return site.offer(site.operands[source], site.dead)


@rewrites("formula")
def half_of_add_subtract(site: RuleSite) -> Rewrite | None:
    """addsub -> fsub where only even lanes are live, and fadd where only odd ones are."""
    formulas, live = formulas_of(site.instruction), lane_numbers(site.live)
    opcode = formulas.float_opcode(live) if formulas is not None and live else ""
    if not opcode or any(each.type is not site.type for each in site.operands):
        return None
    return site.offer(site.build.binary(opcode, site.operands[0], site.operands[1]), site.dead)


@rewrites("amdgcn")
def narrowed_load(site: RuleSite) -> Rewrite | None:
    """A buffer load or an image read -> one of only the live lanes, widened again for its users."""
    from ...intrinsics.gpu.amdgpu import narrow_load

    if site.live == site.shape.all_lanes:
        return None
    live, dialect = lane_numbers(site.live), site.facts.module.dialect
    load = narrow_load(site.instruction, live, dialect.has_three_lane_loads)
    if load is None:
        return None
    # A live lane that the call does not write is unspecified, which is not poison.
    written = [lane for lane in live if lane in load.lanes]
    if not written:
        return site.offer(undef(site.type), site.dead)
    filler = dialect.unused if written == live else undef
    narrow, build = _narrow_call(site, load), site.build
    if load.width == site.shape.lanes and load.lanes == list(range(len(load.lanes))):
        return site.offer(narrow, site.dead)
    if load.width == 1:
        return site.offer(build.insert(filler(site.type), narrow, written[0]), site.dead)
    mask = [
        load.lanes.index(lane) if lane in written else load.width if lane in live else -1
        for lane in range(site.shape.lanes)
    ]
    return site.offer(build.shuffle(narrow, filler(narrow.type), mask), site.dead)


def _narrow_call(site: RuleSite, load: NarrowLoad) -> Instruction:
    call, build = site.instruction, site.build
    arguments: list[Value] = site.operands.copy()
    if load.skipped_bytes:
        offset = arguments[load.argument]
        arguments[load.argument] = build.binary("add", offset, load.skipped_bytes, f"{call.stem}.offset")
    elif load.dmask:
        arguments[load.argument] = integer(arguments[load.argument].type, load.dmask)
    old = call.form.call
    assert old is not None
    scalar = site.type.scalar
    type = function_type(scalar if load.width == 1 else vector_type(scalar, load.width), old.type.parameters)
    # An offset that was bounded no longer is, and a lane that was defined may no longer be written.
    described = tuple([each.among(("immarg", "inreg")) for each in old.argument_attributes])
    callee = Symbol(build.dialect.pointer_to(type), reference("@", load.name))
    form = call.form.changed(
        operand_types=(callee.type, *type.parameters),
        call=old.changed(type=type, argument_attributes=described, result_attributes=NO_ATTRIBUTES),
        callee=load.name,
    )
    narrow = build.emit(form, [callee, *arguments], f"{call.stem}.narrow")
    narrow.set_attachments(call.attachments_without(("range", "noundef")))
    return narrow
