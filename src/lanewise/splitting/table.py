"""What each value of one function has become. A subclass says what the parts of a value are."""

from __future__ import annotations

from ..analysis.control_flow import reverse_post_order
from ..ir import I8, Block, Builder, Constant, Instruction, array_type, undef
from ..ir.attachments import NO_ATTACHMENTS
from ..ir.rewriting.patch import Patch
from .growth import check_growth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..ir import DebugInfo, Form, Function, Value
    from ..ir.attachments import Attachments
    from .trace import Trace

NO_ROOM = "there is no place to take an incoming value apart"


class PartTable(Patch):
    __slots__ = (
        "builder",
        "debug",
        "order",
        "reachable",
        "visited",
        "scalars",
        "_wholes",
        "_open_phis",
        "_current",
    )

    def __init__(self, function: Function, debug: DebugInfo) -> None:
        super().__init__(function)
        self.builder = Builder(function.module)
        self.debug = debug
        self.order = reverse_post_order(function)
        self.reachable = set(self.order)
        self.visited: set[Block] = set()
        """The blocks all of whose instructions the rule has seen."""
        self.scalars: dict[Value, Value] = {}
        """The value that stands for each replaced instruction whose result is not split."""
        self._current: Instruction | None = None
        self._wholes: dict[Value, Value] = {}
        self._open_phis: list[tuple[Instruction, list[Instruction]]] = []

    def concerns(self, instruction: Instruction) -> bool:
        """Whether the rule is to be shown an instruction."""
        raise NotImplementedError

    def growth(self, instruction: Instruction) -> int:
        """About how many instructions may take the place of one."""
        raise NotImplementedError

    def parts_like(self, value: Value, model: Value) -> list[Value]:
        """The parts of `value`, cut as those of a replaced instruction of its type are."""
        raise NotImplementedError

    def put_together(self, builder: Builder, old: Instruction) -> Value:
        """A replaced instruction's value from its parts."""
        raise NotImplementedError

    def placed_parts(self, value: Value) -> list[tuple[Value, int, int]]:
        """Each part with its offset and size in bits in memory; none if those are unknown."""
        raise NotImplementedError

    def split(self, rule: Callable[[Instruction], None], trace: Trace | None = None) -> int:
        """Apply a rule, and return how many instructions it replaced. It is not shown unreachable blocks."""
        concerned = [[each for each in block.instructions if self.concerns(each)] for block in self.order]
        check_growth(self.function, sum([self.growth(each) for listed in concerned for each in listed]))
        for block, listed in zip(self.order, concerned, strict=True):
            for instruction in listed:
                rule(instruction)
            self.visited.add(block)
        self.finish()
        if self.code:
            self.apply()
            if trace is not None:
                self.record(trace)
        return len(self.gone)

    def replace(self, instruction: Instruction, attached: Attachments | None = None) -> Builder:
        """Commit to replacing an instruction. The builder writes the code for its place."""
        builder = self.builder
        # An extract is replaced late, when the addresses made from it may already follow it.
        builder.out = self.code.setdefault(instruction, [])
        builder.attachments = instruction.location if attached is None else attached
        self.gone[instruction] = self._current = instruction
        return builder

    def scalar(self, value: Value) -> Value:
        """What stands for a value that is not split."""
        return self.scalars.get(value, value)

    def after(self, value: Value) -> Builder | None:
        """A builder for code that is seen wherever `value` is; None if there is no place for such code."""
        if not has_place_after(value):
            return None
        builder = Builder(self.function.module)
        if not isinstance(value, Instruction):
            builder.out = self.tops.setdefault(self.function.blocks[0], [])
        elif value.opcode == "phi" and value.block:
            builder.out, builder.attachments = self.tops.setdefault(value.block, []), value.location
        else:
            builder.out, builder.attachments = self.code.setdefault(value, []), value.location
        return builder

    def stack_room(self, size: int, name: str) -> Instruction:
        """The address of some bytes in the function's frame."""
        builder, layout = Builder(self.function.module), self.function.module.layout
        builder.out = self.tops.setdefault(self.function.blocks[0], [])
        return builder.alloca(array_type(I8, size), 1, name, layout.alloca_address_space if layout else 0)

    def here(self) -> Builder:
        """A builder for the place of the instruction being replaced, with only its debug location."""
        builder = Builder(self.function.module)
        builder.out, builder.attachments = (
            self.builder.out,
            self._current.location if self._current else NO_ATTACHMENTS,
        )
        return builder

    def split_phi(self, phi: Instruction, forms: list[Form], names: list[str]) -> list[Value]:
        """Replace a PHI that has room by one of each form, or by what comes in on all edges."""
        builder = self.replace(phi)
        if any(isinstance(value, Instruction) and value.block not in self.visited for value in phi.inputs):
            # They are filled last, when all incoming values are known.
            made = [builder.emit(form, [], name) for form, name in zip(forms, names, strict=True)]
            self._open_phis.append((phi, made))
            return list(made)
        rows = self._incoming(phi)
        parts: dict[tuple[Value, ...], Value] = {}
        builder = self.replace(phi)
        for index, row in enumerate(rows):
            if row not in parts:
                # A value that comes in on every edge is defined above them all.
                is_same = len(set(row[::2])) == 1 and not self.bottoms
                parts[row] = row[0] if is_same else builder.emit(forms[index], list(row), names[index])
        return [parts[row] for row in rows]

    def _incoming(self, phi: Instruction) -> list[tuple[Value, ...]]:
        """The operands of each part of a PHI."""
        columns: list[list[Value]] = []
        on_edges: dict[Value, list[Value]] = {}
        for value, block in phi.incoming:
            if block not in on_edges:
                # Code that never runs may even define a value by itself.
                seen = value if block in self.reachable else self.builder.dialect.unused(phi.type)
                if not has_place_after(seen):
                    self.builder.out = self.bottoms.setdefault(block, [])
                on_edges[block] = self.parts_like(seen, phi).copy()
            columns += [on_edges[block], [block] * len(on_edges[block])]
        return list(zip(*columns, strict=True))

    def finish(self) -> None:
        for phi, made in self._open_phis:
            for part, operands in zip(made, self._incoming(phi), strict=True):
                part.set_inputs(list(operands))

    def record(self, trace: Trace) -> None:
        trace.replacements.update(self.scalars)
        trace.origins.update({new: old for old, made in self.code.items() for new in made})

    def stand_in(self, value: Value) -> Value:
        replaced = value
        for _ in range(len(self.scalars) + 1):
            if value not in self.scalars:
                break
            value = self.scalars[value]
        else:
            raise self.function.error(replaced, f"{replaced.ref} is defined by itself")
        if value not in self.gone:
            return value
        if value not in self._wholes:
            old = self.gone[value]
            builder = self.after(old) or self.builder
            count = len(builder.out)
            whole = self._wholes[value] = self.put_together(builder, old)
            if len(builder.out) > count and whole is builder.out[-1]:
                builder.out[-1].take_name(old)
        return self._wholes[value]

    def update_record(self, record: Instruction) -> list[Instruction] | None:
        """A debug record never keeps code alive."""
        debug, values = self.debug, [self._surviving(value) for value in record.inputs]
        contents = debug.record(record) if None in values else None
        whole = (
            contents.value if contents and contents.kind != "declare" and not contents.operations else None
        )
        if (
            contents
            and whole
            and values[0] is None
            and whole not in self.scalars
            and debug.described_bits(contents)
        ):
            parts = self._fragments(whole)
            if parts:
                made = [debug.describe_part(contents, value, offset, bits) for value, offset, bits in parts]
                return [each for each in made if each is not None]
        record.set_inputs([new or undef(old.type) for new, old in zip(values, record.inputs, strict=True)])
        return None

    def _surviving(self, value: Value) -> Value | None:
        """The value that will be in the function for this one, if there will be one."""
        while not self.is_placed(value) and value in self.scalars:
            value = self.scalars[value]
        if not self.is_placed(value):
            value = self._wholes.get(value, value)
        return value if self.is_placed(value) else None

    def _fragments(self, whole: Value) -> list[tuple[Value, int, int]]:
        """As `placed_parts`, with neighbouring unused parts as one that is unknown."""
        found: list[tuple[Value, int, int]] = []
        after_unknown = False
        for part, offset, bits in self.placed_parts(whole):
            value = self._surviving(part)
            if value is None and after_unknown:
                found[-1] = (found[-1][0], found[-1][1], offset + bits - found[-1][1])
            else:
                found.append((value or undef(part.type), offset, bits))
            after_unknown = value is None
        return found


def has_place_after(value: Value) -> bool:
    """Nothing can follow a terminator or stand in a `catchswitch` block, and a constant expression may
    trap, so it must not be moved. Values that the table made have no place yet."""
    if isinstance(value, Instruction):
        block = value.block
        if block is None or value.is_terminator:
            return False
        return value.outline.opcode != "phi" or block.terminator.opcode != "catchswitch"
    return not isinstance(value, Constant) or not value.may_trap


def has_room(phi: Instruction) -> bool:
    """Whether there is a place to put a PHI together again, and to take each incoming value apart."""
    return has_place_after(phi) and all(
        has_place_after(value)
        or (
            isinstance(value, Instruction)
            and value.block is not block
            and block.terminator.opcode != "catchswitch"
        )
        for value, block in phi.incoming
    )


class PieceTable(PartTable):
    """For values that are always cut in the same way."""

    __slots__ = ("_parts",)

    def __init__(self, function: Function, debug: DebugInfo) -> None:
        super().__init__(function, debug)
        self._parts: dict[Value, list[Value]] = {}

    def record(self, trace: Trace) -> None:
        super().record(trace)
        trace.pieces.update({old: (0, parts) for old, parts in self._parts.items() if old in self.gone})
