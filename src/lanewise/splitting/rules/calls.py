"""Lane-wise intrinsics, those that return a struct of vectors included."""

from __future__ import annotations

from ...intrinsics.generic import has_no_effect, is_lanewise
from ...ir import NO_ATTRIBUTES, Function, Int, IntType, StructType, function_type, mangle
from ...ir.attachments import NO_ATTACHMENTS
from ...ir.names import split_intrinsic_name
from .lanewise import LANE_METADATA
from .splitter import columns_of, emit_pieces, piece_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Form, Instruction, Module, Value
    from ..lanes import LaneTable
    from .splitter import LaneSplitter


def split_call(splitter: LaneSplitter, table: LaneTable, call: Instruction, width: int) -> None:
    form, module = call.form, splitter.module
    forms = splitter.forms.get((form, width))
    if forms is None:
        forms = splitter.forms[form, width] = call_pieces(module, form, width)
    if not forms:
        return
    builder, stem = table.replace(call, call.attachments_among(LANE_METADATA)), call.stem
    callees = {each: declare_piece(module, each, call.callee) for each in dict.fromkeys(forms)}
    columns = [[callees[each] for each in forms], *columns_of(table, call.arguments, len(forms), width)]
    for at, argument in enumerate(call.arguments):
        # Each piece must see the same operand. One that LLVM needs as a literal is an `Int`, or metadata.
        if isinstance(argument.type, IntType) and not isinstance(argument, Int):
            columns[at + 1] = [_steady(builder, columns[at + 1][0])] * len(forms)
    first = len(builder.out)
    pieces = emit_pieces(builder, forms, columns, stem)
    if not has_no_effect(split_intrinsic_name(call.callee)[0]):
        table.effects += builder.out[first:]
    if not isinstance(form.type, StructType):
        table.define(call, pieces, width)
        return
    builder.attachments, members = call.location, []
    if any(user.opcode != "extractvalue" for user in call.function.users(call)):
        # What uses the whole struct sees members that belong together.
        pieces = [_steady(builder, piece) for piece in pieces]
    for index in range(len(form.type.fields)):
        taken = {
            piece: builder.extract_value(piece, (index,), f"{piece.stem}.{index}")
            for piece in dict.fromkeys(pieces)
        }
        members.append([taken[piece] for piece in pieces])
    table.structs[call], table.widths[call] = members, width


def _steady(builder: Builder, value: Value) -> Value:
    from ...intrinsics.steadiness import steady

    return steady(builder, value)


def split_member(splitter: LaneSplitter, table: LaneTable, extract: Instruction, width: int) -> None:
    struct = extract.operands[0]
    if struct in table.structs and len(extract.form.indices) == 1:
        table.replace(extract, NO_ATTACHMENTS)
        table.define(
            extract, table.structs[struct][extract.form.indices[0]].copy(), table.widths.get(struct, 1)
        )


def call_pieces(module: Module, form: Form, width: int) -> list[Form]:
    """The call for each piece; none if the callee is not lane-wise."""
    site, results = form.call, form.type.fields if isinstance(form.type, StructType) else (form.type,)
    if site is None or site.bundles or not results or not _is_lanewise(form.callee):
        return []
    lanes = results[0].lanes
    if {result.lanes for result in results} != {lanes} or not {t.lanes for t in form.operand_types} <= {
        0,
        lanes,
    }:
        return []
    counts = [min(width, lanes - start) for start in range(0, lanes, width)]
    narrowed = {}
    for count in dict.fromkeys(counts):
        type = function_type(
            piece_type(form.type, count), [piece_type(t, count) for t in site.type.parameters]
        )
        name = _name(form, count)
        existing = module.lookup("@" + name)
        if existing is not None and not (isinstance(existing, Function) and existing.type is type):
            return []
        types = (module.dialect.pointer_to(type), *[piece_type(t, count) for t in form.operand_types[1:]])
        narrowed[count] = form.changed(operand_types=types, call=site.changed(type=type), callee=name)
    return [narrowed[count] for count in counts]


def _is_lanewise(callee: str) -> bool:
    if callee.startswith("llvm.genx."):
        from ...intrinsics.gpu.genx import LANEWISE, genisa_operation

        return genisa_operation(callee) in LANEWISE
    return is_lanewise(split_intrinsic_name(callee)[0])


def _name(form: Form, lanes: int) -> str:
    """The callee's name with its vector suffixes cut down to `lanes`."""
    base, suffixes = split_intrinsic_name(form.callee)
    old = f"v{(form.type.parts[0] if isinstance(form.type, StructType) else form.type).lanes}"
    new = f"v{lanes}" if lanes > 1 else ""
    if any(suffix.startswith(old) for suffix in suffixes):
        suffixes = [new + each[len(old) :] if each.startswith(old) else each for each in suffixes]
    else:
        # An LLVM that takes a name without suffixes works them out, so these need only be distinct.
        types = (
            *(form.type.parts if isinstance(form.type, StructType) else [form.type]),
            *form.operand_types[1:],
        )
        suffixes = list(dict.fromkeys([mangle(piece_type(type, lanes)) for type in types if type.lanes]))
    return ".".join(["llvm", base, *suffixes])


def declare_piece(module: Module, piece: Form, vector_callee: str) -> Value:
    """LLVM knows the attributes of its own intrinsics, but those of a vendor's must be spelled out."""
    model = module.function(vector_callee) if vector_callee.startswith("llvm.genx.") else None
    type = piece.call.type if piece.call else function_type(piece.type, ())
    return module.declare(piece.callee, type, model.attributes if model else NO_ATTRIBUTES)
