"""What `lower` leaves as it is because the consumer can take it."""

from __future__ import annotations

from ..intrinsics.generic import is_lanewise
from ..intrinsics.generic.masked import masked_call, operation_of
from ..ir import Function, GlobalVariable, PointerType, TypeDefinition, VectorType
from ..ir.names import split_intrinsic_name
from ..ir.types import inner_types_first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..ir import Instruction, Module, Type
    from .consumer import Consumer


class Keep:
    """Keeps the vector types that a predicate accepts, with LLVM's instructions and lane-wise intrinsics on
    them. With no predicate it keeps nothing. With a `consumer`, it keeps only what that takes too, and
    an integer of another width must go as a vector must."""

    __slots__ = ("predicate", "consumer", "_vectors", "_odd")

    def __init__(self, predicate: Callable[[VectorType], bool] | None = None) -> None:
        self.predicate = predicate
        self.consumer: Consumer | None = None
        self._vectors: dict[Type, tuple[VectorType, ...]] = {}
        self._odd: dict[Type, bool] = {}

    def keeps_type(self, type: Type) -> bool:
        """Whether every vector and every integer in a type may stay."""
        if self.consumer is not None and self.holds_odd_integer(type):
            return False
        return all(self.predicate is not None and self.predicate(each) for each in self.vectors_in(type))

    def keeps(self, instruction: Instruction) -> bool:
        """Whether an instruction that has a vector in it may stay."""
        if self.predicate is None:
            return False
        return all(map(self.keeps_type, types_in(instruction))) and self._keeps_operation(instruction)

    def _keeps_operation(self, instruction: Instruction) -> bool:
        callee = instruction.callee
        if not callee.startswith("llvm."):
            return True
        base = split_intrinsic_name(callee)[0]
        return is_lanewise(base) and (self.consumer is None or self.consumer.takes_intrinsic(base))

    def holds_odd_integer(self, type: Type) -> bool:
        """Whether a value of this type is or holds an integer of a width that the consumer lacks."""
        consumer, odd = self.consumer, self._odd
        if consumer is None:
            return False
        for inner in () if type in odd else inner_types_first(type, odd.__contains__):
            odd[inner] = consumer.lacks_integer(inner) or any(odd[part] for part in inner.parts)
        return odd[type]

    def may_concern(self, symbol: Function | GlobalVariable) -> bool:
        """False only if all may stay of a function's header, or of a variable.

        The text is searched for vectors, which is quick. For a consumer, everything must be read.
        """
        if self.consumer is not None:
            return True
        return (
            symbol.summary.header_may_reach_vector
            if isinstance(symbol, Function)
            else symbol.may_reach_vector
        )

    def concerned_instructions(self, function: Function) -> list[Instruction]:
        """All that may spell something that may not stay."""
        if self.consumer is None:
            return function.summary.instructions_reaching_vectors()
        return list(function.instructions)

    def concerned_types(self, module: Module) -> Sequence[TypeDefinition]:
        """All named types that may lead to something that may not stay."""
        if self.consumer is None:
            return module.types_reaching_vectors()
        return [
            each for each in module.listed_entities() if isinstance(each, TypeDefinition) and not each.removed
        ]

    def takes_scalar_intrinsic(self, call: Instruction) -> bool:
        """Whether a call of a target's intrinsic that has no vector, such as `pdep`, may stay."""
        from .function_target import target_of

        return target_of(call.function).has_intrinsic(call.callee)

    def vectors_in(self, type: Type) -> tuple[VectorType, ...]:
        """The distinct vector types in a value of this type, at any depth."""
        if type not in self._vectors:
            for inner in inner_types_first(type, self._vectors.__contains__):
                held = {each: None for part in inner.parts for each in self._vectors[part]}
                self._vectors[inner] = (inner,) if isinstance(inner, VectorType) else tuple(held)
        return self._vectors[type]


def types_in(instruction: Instruction) -> list[Type]:
    """The types of all that an instruction makes, takes or indexes. A shuffle's mask is no value."""
    form = instruction.form
    operands = form.operand_types[:2] if form.opcode == "shufflevector" else form.operand_types
    return [form.type, *operands, *([form.element] if form.element else [])]


class _Spirv(Keep):
    """What the SPIR-V translator of LLVM 15 and later takes without extensions."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(_is_spirv_vector)

    def takes_scalar_intrinsic(self, call: Instruction) -> bool:
        return False

    def _keeps_operation(self, instruction: Instruction) -> bool:
        if instruction.callee.startswith("llvm."):
            return split_intrinsic_name(instruction.callee)[0] in SPIRV_INTRINSICS
        if instruction.opcode == "atomicrmw":
            # An update of the whole vector becomes a loop. One of each lane is split.
            return "elementwise" not in instruction.flags
        if instruction.opcode == "select" and instruction.type.lanes:
            # One condition for all lanes needs SPIR-V 1.4, which the translator does not ask for.
            return instruction.operands[0].type.lanes > 0
        # SPIR-V's booleans have no bits, so they cannot be stored or reinterpreted.
        has_mask = any(type.lanes and type.scalar.bits == 1 for type in types_in(instruction))
        return not (has_mask and instruction.opcode in ("bitcast", "load", "store"))


SPIRV_INTRINSICS = frozenset(
    "sqrt sin cos exp exp2 log log2 log10 pow fabs copysign minnum maxnum floor ceil trunc rint round "
    "nearbyint roundeven fma fmuladd abs bswap bitreverse ctpop ctlz cttz fshl fshr "
    "smin smax umin umax".split()
)


def _is_spirv_vector(type: VectorType) -> bool:
    is_plain = not isinstance(type.element, PointerType) and type.element.bits in (1, 8, 16, 32, 64)
    return type.lanes in (2, 3, 4, 8, 16) and is_plain


class _Native(Keep):
    """All that the module's own back end compiles to vector instructions."""

    __slots__ = ("_targets",)

    def __init__(self, module: Module) -> None:
        from .function_target import target_of

        self._targets = {function: target_of(function) for function in module.functions}
        # Storage and signatures are shared by functions, so they stay if any function has use for them.
        has_vectors = any(target.has_vectors for target in self._targets.values())
        super().__init__(lambda _: has_vectors)

    def _keeps_operation(self, instruction: Instruction) -> bool:
        from .function_target import is_native, target_of

        function, callee = instruction.function, instruction.callee
        target = self._targets.get(function) or target_of(function)
        if operation_of(callee):
            call = masked_call(instruction)
            return call is not None and is_native(call, target)
        return target.has_vectors and target.has_intrinsic(callee)


def policy(
    keep: str | Callable[[VectorType], bool], module: Module, consumer: Consumer | None = None
) -> Keep:
    """A consumer's own vectors take the place of `keep`."""
    keep = keep if consumer is None else consumer.vectors
    if not isinstance(keep, str):
        made = Keep(keep)
    else:
        made = Keep() if keep == "none" else _Spirv() if keep == "spirv" else _Native(module)
    made.consumer = consumer
    return made
