"""Find the instructions that have a word-wide form."""

from __future__ import annotations

from ..intrinsics import row_of
from ..ir import I1, Constant, Instruction, Int, IntType, Poison, Undef
from ..ir.names import split_intrinsic_name
from ..ir.types import DOUBLE, FLOAT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from ..ir import Type, Value

WIDTHS: Final = (8, 16, 32, 64)
MOST_BITS: Final = 1024
CARRIERS: Final = ("and", "or", "xor", "phi", "store", "choose")
"""They do not look at lanes, so words of any width will do."""
MOVES: Final = ("shuffle", "insert", "extract", "zext", "trunc")
"""They take words of one width, and give words of any other."""
_BINARY: Final = ("add", "sub", "and", "or", "xor")
_SHIFTS: Final = ("shl", "lshr", "ashr")


def _intrinsics() -> dict[str, tuple[str, str]]:
    """By the words of a name that tell, the operation and its setting."""
    found = {"abs": ("abs", ""), "ctpop": ("ctpop", ""), "bswap": ("bswap", ""), "pblendvb": ("blend", "")}
    found |= {"pavg": ("average", "ur"), "psad.bw": ("distances", ""), "pmovmskb": ("signs", "")}
    found |= {"pmadd.ub.sw": ("pair products", ""), "pmadd.wd": ("pair products", "")}
    found |= {"rshrn": ("narrow", "--r"), "sqxtun": ("narrow", "su"), "sqshrun": ("narrow", "su")}
    found |= {"sqrshrun": ("narrow", "sur"), "packuswb": ("pack", "su"), "packsswb": ("pack", "ss")}
    found |= {"packusdw": ("pack", "su"), "packssdw": ("pack", "ss")}
    found |= {f"vector.reduce.{each}": ("reduce", each) for each in ("add", "and", "or", "xor")}
    for s in "su":
        found |= {f"{s}abd": ("distance", s), f"{s}hadd": ("average", s), f"{s}rhadd": ("average", s + "r")}
        found |= {f"{s}addlp": ("pair sums", s), f"{s}mull": ("long product", s)}
        found |= {
            f"{s}q{each}": ("narrow", s + s + "r" * ("rsh" in each)) for each in ("xtn", "shrn", "rshrn")
        }
        for each in ("add", "sub"):
            found |= dict.fromkeys((f"{s}{each}.sat", f"{s}q{each}"), ("saturating", s + each))
        for each in (f"{s}min", f"{s}max"):
            found |= {each: ("extremum", each), f"vector.reduce.{each}": ("reduce", each)}
    return found | {"uminv": ("reduce", "umin"), "umaxv": ("reduce", "umax"), "uaddlv": ("long sum", "")}


_INTRINSICS: Final = _intrinsics()


class WordOperation:
    """What an instruction does to `inputs`, on lanes of `lane` bits. A mask counts as having such lanes."""

    __slots__ = ("name", "lane", "inputs", "setting", "numbers", "tables")

    def __init__(
        self, name: str, lane: int, inputs: Sequence[Value], setting: str = "", numbers: tuple[int, ...] = ()
    ) -> None:
        self.name = name
        self.lane = lane
        self.inputs = list(inputs)
        self.setting = setting
        self.numbers = numbers
        self.tables: list[Value] = []
        """For a look-up, the address of the table of each equal share of the lanes."""


def short_name(callee: str) -> str:
    """That of an intrinsic without its family, types and widths: "psad.bw", "umax" or "vector.reduce.or"."""
    words = split_intrinsic_name(callee)[0].split(".")
    if words[0] in ("x86", "aarch64"):
        words = [word for word in words[2:] if not word.isdecimal()]
    return "pavg" if words[:1] == ["pavg"] else ".".join(words)


def has_words(type: Type) -> bool:
    """Whether the bits of a vector or a scalar can be held in words."""
    lane = type.scalar
    is_plain = (isinstance(lane, IntType) and lane.bits in WIDTHS) or lane is FLOAT or lane is DOUBLE
    return is_plain and 0 < type.bits <= MOST_BITS


def is_mask(value: Value) -> bool:
    return value.type.lanes > 0 and value.type.scalar is I1


def root_of(value: Value) -> Value:
    """The same bits before any bitcast."""
    while isinstance(value, Instruction) and value.opcode == "bitcast" and has_words(value.type):
        source = value.operands[0]
        if not has_words(source.type):
            break
        value = source
    return value


def numbers_of(value: Value) -> list[int] | None:
    """The lanes of a constant, with -1 for one that may be anything."""
    members = value.members() if isinstance(value, Constant) else None
    if members is None or not all(isinstance(each, (Int, Undef, Poison)) for each in members):
        return None
    return [each.value if isinstance(each, Int) else -1 for each in members]


def _repeated(value: Value, period: int) -> tuple[int, ...]:
    """The first lanes of a constant that only repeats them; none for any other value."""
    numbers = numbers_of(value) or []
    found = [set(numbers[at::period]) - {-1} for at in range(period)]
    return tuple([each.pop() for each in found]) if all(len(each) == 1 for each in found) else ()


def _splat_of(value: Value) -> Value | None:
    """The scalar in every lane."""
    if isinstance(value, Constant):
        return (
            next((each for each in value.members() or () if isinstance(each, Int)), None)
            if _repeated(value, 1)
            else None
        )
    if (
        isinstance(value, Instruction)
        and value.opcode == "shufflevector"
        and _repeated(value.operands[2], 1) == (0,)
    ):
        first = value.inputs[0]
        if isinstance(first, Instruction) and first.opcode == "insertelement":
            index = first.operands[2]
            return first.inputs[1] if isinstance(index, Int) and index.value == 0 else None
    return None


class Recognizer:
    """Is shown the instructions of one function, each after those that it uses."""

    __slots__ = ("found", "mask_lanes", "_look_ups")

    def __init__(self, look_ups: dict[Value, WordOperation]) -> None:
        self.found: dict[Value, WordOperation] = {}
        self._look_ups = look_ups
        self.mask_lanes: dict[Value, int] = {}
        """For a mask that can be made in words, the width of its lanes there."""

    def visit(self, instruction: Instruction) -> None:
        if not instruction.outline.mentions_vector:
            is_test = instruction.opcode == "icmp" or instruction.callee.startswith("llvm.ctpop.")
            found = self._use_of_bits(instruction) if is_test and self.found else None
        elif instruction in self._look_ups:
            found = self._look_ups[instruction]
        elif is_mask(instruction):
            found = self._mask(instruction)
        else:
            found = (
                self._call(instruction) if instruction.opcode == "call" else self._instruction(instruction)
            )
        if found is not None and all(_is_readable(each, found.lane) for each in found.inputs):
            self.found[instruction] = found
            if is_mask(instruction):
                self.mask_lanes[instruction] = found.lane

    def _mask(self, instruction: Instruction) -> WordOperation | None:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode == "icmp" and has_words(operands[0].type):
            return WordOperation(
                "compare", operands[0].type.scalar.bits, operands, instruction.form.predicate
            )
        if opcode == "select" and is_mask(operands[0]):
            # Frozen masks need no guard against poison.
            if _repeated(operands[2], 1) == (0,):
                opcode, operands = "and", operands[:2]
            elif _repeated(operands[1], 1) == (1,):
                opcode, operands = "or", operands[::2]
        lanes = [self.mask_lanes[each] for each in operands if each in self.mask_lanes]
        return (
            WordOperation("logic", min(lanes), operands, opcode)
            if lanes and opcode in ("and", "or", "xor")
            else None
        )

    def _use_of_bits(self, user: Instruction) -> WordOperation | None:
        """A test or a count of the integer that a mask was made into."""
        number = user.operands[0 if user.opcode == "icmp" else 1]
        made = self.found.get(number)
        if made is None or made.name not in ("bits", "signs"):
            return None
        if user.opcode == "call":
            return WordOperation("count", made.lane, made.inputs)
        other, predicate, every = user.inputs[1], user.form.predicate, (1 << made.inputs[0].type.lanes) - 1
        if predicate not in ("eq", "ne") or not isinstance(other, Int) or other.value not in (0, every):
            return None
        return self._test(made.inputs[0], made.lane, other.value == 0, predicate == "ne")

    def _test(self, tested: Value, lane: int, wanted: bool, result: bool) -> WordOperation:
        """Whether some lane of a mask, or some sign, is `wanted`.

        Signs that a mask has filled are that mask.
        """
        signs, compare, is_opposite = tested, self.found.get(tested), False
        if compare is not None and compare.name == "compare":
            limit = _repeated(compare.inputs[1], 1)
            if (compare.setting, limit) in (("slt", (0,)), ("sgt", ((1 << lane) - 1,))):
                signs, is_opposite = compare.inputs[0], compare.setting == "sgt"
        fill = self.found.get(root_of(signs)) if not is_mask(signs) else None
        if fill is not None and fill.name == "fill" and fill.setting == "sext" and lane <= fill.lane < 64:
            tested, lane, wanted = (
                fill.inputs[0],
                self.mask_lanes.get(fill.inputs[0], fill.lane),
                wanted != is_opposite,
            )
        return WordOperation("test", lane, [tested], "", (wanted, result))

    def _instruction(self, instruction: Instruction) -> WordOperation | None:
        opcode, operands, type = instruction.opcode, instruction.operands, instruction.type
        first = operands[0] if operands else instruction
        if opcode == "store":
            is_plain = instruction.form.is_simple_access and first.type.lanes > 0
            return (
                WordOperation("store", first.type.scalar.bits, [first])
                if is_plain and not is_mask(first)
                else None
            )
        if opcode == "bitcast" and first in self.mask_lanes and isinstance(type, IntType):
            return WordOperation("bits", self.mask_lanes[first], operands)
        lane = type.scalar.bits
        if not has_words(type) or not isinstance(type.scalar, IntType):
            return None
        if opcode == "extractelement" or opcode == "insertelement":
            index = operands[-1]
            is_known = isinstance(index, Int) and index.value < first.type.lanes
            name = opcode.removesuffix("element")
            return (
                WordOperation(name, lane, operands[:-1], "", (index.value,))
                if is_known and isinstance(index, Int)
                else None
            )
        return self._vector(instruction, lane) if type.lanes else None

    def _vector(self, instruction: Instruction, lane: int) -> WordOperation | None:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode in _BINARY:
            return self._distance(instruction, lane) or WordOperation(opcode, lane, operands)
        if opcode == "mul":
            return self._product("mul", lane, operands, "")
        if opcode in _SHIFTS:
            count = _repeated(operands[1], 1)
            return (
                WordOperation("shift", lane, operands[:1], opcode, count)
                if count and count[0] < lane
                else None
            )
        if opcode == "select":
            return (
                WordOperation("select", lane, operands)
                if is_mask(operands[0])
                else WordOperation("choose", lane, operands[1:])
            )
        if opcode in ("zext", "sext", "trunc"):
            if is_mask(operands[0]):
                return WordOperation("fill", lane, operands, opcode)
            return WordOperation(opcode, lane, operands, "", (operands[0].type.scalar.bits,))
        if opcode == "shufflevector":
            picks, lanes = numbers_of(operands[2]), operands[0].type.lanes
            if picks is None or max(picks) >= 2 * lanes:
                return None
            return WordOperation("shuffle", lane, operands[: 1 + (max(picks) >= lanes)], "", tuple(picks))
        if opcode == "freeze":
            return WordOperation("freeze", lane, operands)
        return WordOperation("phi", lane, operands[::2]) if opcode == "phi" and operands else None

    def _distance(self, instruction: Instruction, lane: int) -> WordOperation | None:
        """Of two saturating differences the other way round, one is zero."""
        one, other = (self.found.get(each) for each in instruction.inputs)
        if one is None or other is None or instruction.opcode in ("and", "sub"):
            return None
        is_pair = one.setting == other.setting == "usub" and one.inputs == other.inputs[::-1]
        return WordOperation("distance", lane, one.inputs, "u") if is_pair else None

    def _product(self, name: str, lane: int, operands: Sequence[Value], setting: str) -> WordOperation | None:
        for vector, other in (operands, operands[::-1]):
            factor = _splat_of(other)
            if factor is not None and lane < 32:
                return WordOperation(name, lane, [vector, factor], setting)
        return None

    def _call(self, call: Instruction) -> WordOperation | None:
        name, setting = _INTRINSICS.get(short_name(call.callee), ("", ""))
        site, is_generic = call.form.call, not call.callee.startswith(("llvm.x86.", "llvm.aarch64."))
        if (
            not name
            or site is None
            or site.bundles
            or not (is_generic or row_of(call))
            or ".mask." in call.callee
        ):
            return None
        arguments = call.arguments
        first, lane = arguments[0], arguments[0].type.scalar.bits
        if name == "reduce" and first in self.mask_lanes and setting in ("or", "and", "umax", "umin"):
            is_any = setting in ("or", "umax")
            return self._test(first, self.mask_lanes[first], is_any, is_any)
        if not (
            first.type.lanes and has_words(call.type) and isinstance(first.type.scalar, IntType)
        ) or is_mask(first):
            return None
        if name == "ctpop" and lane > 16:
            return None
        if name == "bswap":
            return WordOperation(
                "shuffle", 8, [first], "", tuple([at ^ lane // 8 - 1 for at in range(first.type.bits // 8)])
            )
        if name == "long product":
            return self._product(name, 2 * lane, arguments, setting)
        if name == "pair products":
            factors = _repeated(arguments[1], 2)
            signed = tuple([each - (each >> lane - 1 << lane) for each in factors])
            return WordOperation(name, lane, [first], "", signed) if factors else None
        if name == "narrow":
            count = arguments[-1]
            return WordOperation(
                name, lane, [first], setting, (count.value if isinstance(count, Int) else 0,)
            )
        return WordOperation(name, lane, [each for each in arguments if each.type.lanes], setting)


def _is_readable(value: Value, lane: int) -> bool:
    if isinstance(value, Constant) and not (isinstance(value, Int) or numbers_of(value)):
        return False
    return value.type.lanes * lane <= MOST_BITS if is_mask(value) else has_words(value.type)
