"""Gather how the code uses each pointer."""

from __future__ import annotations

from ...ir import (
    I8,
    PTR,
    VOID,
    Aggregate,
    ArrayType,
    Constant,
    Expression,
    Function,
    FunctionType,
    Instruction,
    Int,
    StructType,
    Symbol,
    function_type,
)
from ...ir.types import member_type
from .library import takes_bytes
from .mangled import mangled_pointees
from .places import Shape, TypedPlace, is_pointer
from .shapes import Shapes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Attributes, Block, Form, Global, Module, Type, Value
    from .places import Places


class PointerSpot:
    """Where a pointer points: at an offset in a shape, with each index that is not constant taken for 0."""

    __slots__ = ("shape", "offset", "wanted")

    def __init__(self, shape: Shape, offset: int) -> None:
        self.shape = shape
        self.offset = offset
        self.wanted: Type | None = None
        """What is first accessed through it."""


def named_type(attributes: Attributes) -> Type | None:
    """The T of `byval(T)` or its kin."""
    for word in attributes.words:
        if word[-1] == ")":
            return next((each.type for each in attributes.members() if each.type is not None), None)
    return None


def is_scaled_by_bytes(form: Form) -> bool:
    """Whether a GEP only says how far apart its elements are, as `i8` and `[4 x i8]` do."""
    element = form.element
    is_bytes = element is I8 or (isinstance(element, ArrayType) and element.element is I8)
    return is_bytes and len(form.operand_types) == 2 and not form.type.lanes


class Evidence:
    __slots__ = ("symbols", "spots", "accessed", "_module", "_places", "_shapes")

    def __init__(self, module: Module, places: Places) -> None:
        self.symbols: dict[str, TypedPlace] = {}
        """By reference."""
        self.spots: dict[Value, PointerSpot] = {}
        self.accessed: dict[Value, TypedPlace] = {}
        """What an alloca holds, a load or a store accesses, a GEP indexes, or an indirect call calls."""
        self._module = module
        self._places = places
        self._shapes = Shapes(places)

    def gather(self, orders: dict[Function, list[Block]]) -> None:
        """`orders` has the reachable blocks of each definition, each after those that dominate it."""
        symbols = [
            each
            for each in self._module.symbols.values()
            if not each.name.startswith("llvm.") or not isinstance(each, Function)
        ]
        for symbol in symbols:
            self.symbols[symbol.ref] = (
                self._function(symbol) if isinstance(symbol, Function) else self._variable(symbol)
            )
        for variable in self._module.variables:
            resolver = self.symbols.get(variable.initializer.ref) if variable.initializer else None
            if variable.definition.kind == "ifunc" and resolver and isinstance(resolver.type, FunctionType):
                self._places.fix(self._places.members(resolver)[0], self.symbols[variable.ref])
        for function, blocks in orders.items():
            self._body(function, blocks)
        for variable in self._module.variables:
            value = variable.initializer
            if value is not None and variable.definition.kind not in ("alias", "ifunc"):
                self._initializer(value, self.symbols[variable.ref])
        self._shapes.solve()

    def _variable(self, variable: Global) -> TypedPlace:
        places, type = self._places, variable.value_type
        if variable.name in ("llvm.global_ctors", "llvm.global_dtors") and isinstance(type, ArrayType):
            place = TypedPlace(type)
            entry = places.plain(type.element) if str(type.element)[0] == "%" else TypedPlace(type.element)
            place.members, entry.members = [entry], [TypedPlace(each) for each in type.element.parts]
            for at, member in enumerate(entry.members):
                places.fix(member, places.plain(function_type(VOID, ())) if at == 1 else places.bytes)
            return place
        return places.plain(type) if variable.name.startswith("llvm.") else places.new(type)

    def _function(self, function: Function) -> TypedPlace:
        places, place, name = self._places, TypedPlace(function.type), function.name
        result, *parameters = places.members(place)
        is_library = function.is_declaration
        if (
            is_pointer(result.type)
            and is_library
            and (takes_bytes(name, -1) or "noalias" in function.result_attributes)
        ):
            places.fix(result, places.bytes)
        mangled = mangled_pointees(function) if is_library else {}
        for at, argument in enumerate(function.arguments):
            if not is_pointer(argument.type):
                continue
            stated = named_type(argument.attributes) or mangled.get(at)
            if stated is not None or "swifterror" in argument.attributes or (name == "main" and at):
                places.fix(parameters[at], places.plain(stated or PTR))
            elif is_library and takes_bytes(name, at):
                places.fix(parameters[at], places.bytes)
            target = places.target(parameters[at])
            if not function.is_declaration:
                own = Shape() if target.is_fixed else target
                self.spots[argument] = PointerSpot(own, 0)
                self._shapes.flow(own, 0, target)
        return place

    def _initializer(self, value: Constant, place: TypedPlace) -> None:
        if "@" not in value.ref:
            return
        if isinstance(value, Aggregate) and not value.type.lanes:
            members = self._places.members(place)
            for at, each in enumerate(value.members() or ()):
                self._initializer(each, members[at % len(members)])
        elif is_pointer(value.type):
            self._flow(value, self._places.target(place))

    def spot(self, pointer: Value) -> PointerSpot:
        found = self.spots.get(pointer)
        if found is None:
            found = PointerSpot(Shape(), 0)
            if isinstance(pointer, Symbol) and pointer.ref in self.symbols:
                self._hold(found.shape, self.symbols[pointer.ref])
            elif isinstance(pointer, Expression) and pointer.form.opcode == "getelementptr":
                found = self._address(pointer, pointer.form, pointer.operands)
            elif isinstance(pointer, Expression) and pointer.form.opcode == "addrspacecast":
                found = self.spot(pointer.operands[0])
            elif isinstance(pointer, Constant):
                # Not all that is null has one shape.
                return found
            self.spots[pointer] = found
        return found

    def _hold(self, shape: Shape, place: TypedPlace) -> None:
        """An array of bytes may be anything. Rust has no other stack slots."""
        if not (isinstance(place.type, ArrayType) and place.type.element is I8):
            shape.fields[0] = place

    def _flow(self, pointer: Value, into: Shape) -> None:
        if not isinstance(pointer, Constant) or "@" in pointer.ref:
            spot = self.spot(pointer)
            self._shapes.flow(spot.shape, spot.offset, into)

    def _body(self, function: Function, blocks: list[Block]) -> None:
        result, phis = self._places.members(self.symbols[function.ref])[0], []
        for block in blocks:
            for each in block.instructions:
                opcode = each.outline.opcode
                if opcode == "load" or opcode == "store" or opcode == "atomicrmw" or opcode == "cmpxchg":
                    self._access(each, opcode)
                elif opcode == "getelementptr":
                    self.spots[each] = self._address(each, each.form, each.operands)
                elif opcode == "call" or opcode == "invoke" or opcode == "callbr":
                    self._call(each)
                elif opcode == "alloca":
                    self._alloca(each)
                elif opcode == "ret" and is_pointer(result.type):
                    self._flow(each.operands[0], self._places.target(result))
                elif opcode == "phi" and is_pointer(each.type):
                    phis.append(each)
                elif opcode != "debug":
                    self._other(each, opcode)
        for phi in phis:
            for value in phi.operands[::2]:
                self._flow(value, self.spot(phi).shape)

    def _alloca(self, alloca: Instruction) -> None:
        form, places = alloca.form, self._places
        assert form.element is not None
        place = self.accessed[alloca] = places.plain(form.element) if form.flags else places.new(form.element)
        self._hold(self.spot(alloca).shape, place)

    def _reach(self, pointer: Value, type: Type) -> TypedPlace:
        spot = self.spot(pointer)
        spot.wanted = spot.wanted or type
        return self._shapes.access(spot.shape, spot.offset, type)

    def _access(self, access: Instruction, opcode: str) -> None:
        operands = access.operands
        value = access if opcode == "load" else operands[0] if opcode == "store" else operands[1]
        place = self.accessed[access] = self._reach(operands[opcode == "store"], value.type)
        if is_pointer(value.type) and opcode == "load":
            self._shapes.load(self._places.target(place), self.spot(value).shape)
        elif is_pointer(value.type):
            self._flow(value, self._places.target(place))

    def _address(self, address: Value, form: Form, operands: Sequence[Value]) -> PointerSpot:
        places, element, base = self._places, form.element, self.spot(operands[0])
        assert element is not None
        first = operands[1] if len(operands) > 1 else None
        if is_scaled_by_bytes(form):
            if isinstance(first, Int):
                return PointerSpot(base.shape, base.offset + first.signed * places.size(element))
            if element is not I8:
                base.shape.steps_by(places.size(element))
                return PointerSpot(base.shape, base.offset)
        self.accessed[address] = self._reach(operands[0], element)
        if not (base.offset or (isinstance(first, Int) and first.value == 0)):
            base.shape.steps_by(places.size(element))
        offset, inner, is_sized = base.offset, element, places.size(element) > 0
        for field in form.indices if is_sized else ():
            offset += places.offsets(inner)[field] if isinstance(inner, StructType) else 0
            inner = member_type(inner, field)
        return PointerSpot(base.shape, offset) if is_sized and element is not I8 else PointerSpot(Shape(), 0)

    def _call(self, call: Instruction) -> None:
        form, places, operands = call.form, self._places, call.operands
        site = form.call
        if (
            site is None
            or form.callee.startswith("llvm.")
            or not (places.has_pointers(site.type) or not form.callee)
        ):
            return
        callee = operands[0]
        place = self.symbols.get(callee.ref) if isinstance(callee, Symbol) else None
        if place is None or place.type is not site.type:
            place = TypedPlace(site.type) if isinstance(callee, Constant) else self._reach(callee, site.type)
        self.accessed[call] = place
        members = places.members(place)
        if is_pointer(form.type):
            self._flow(call, places.target(members[0]))
        for at in range(1, len(members)):
            if is_pointer(members[at].type):
                self._flow(operands[at], places.target(members[at]))

    def _other(self, instruction: Instruction, opcode: str) -> None:
        operands, places = instruction.operands, self._places
        if opcode == "icmp" and is_pointer(operands[0].type):
            other = self.spot(operands[1])
            if not other.offset and not isinstance(operands[1], Constant):
                self._flow(operands[0], other.shape)
        elif opcode in ("extractvalue", "insertvalue"):
            member = instruction if opcode == "extractvalue" else operands[1]
            if is_pointer(member.type):
                self._flow(
                    member, places.target(member_place(places, operands[0].type, instruction.form.indices))
                )
        elif is_pointer(instruction.type):
            for each in operands:
                if is_pointer(each.type):
                    self._flow(each, self.spot(instruction).shape)


def member_place(places: Places, outer: Type, indices: Sequence[int]) -> TypedPlace:
    place = places.plain(outer)
    for index in indices:
        members = places.members(place)
        place = members[index if isinstance(place.type, StructType) else 0]
    return place
