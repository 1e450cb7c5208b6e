"""The words that each operation gives. A scalar is one word, of its own width."""

from __future__ import annotations

from ..ir import I32, int_type
from . import across, arithmetic, masks
from .slices import bytes_of, regrouped, resized_lanes, words_of
from .words import Word, combined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Type, Value
    from .operations import WordOperation
    from .slices import Byte

_BLOCK = 128


def compute(operation: WordOperation, operands: list[list[Word]], type: Type, bits: int) -> list[Word]:
    """`type` is that of the result, and `bits` the width of its words."""
    name, lane, first = operation.name, operation.lane, operands[0]
    if not type.lanes:
        return [_scalar(operation, first, type.bits)]
    if name in ("shuffle", "insert"):
        return _moved(operation, operands, bits)
    if name in ("zext", "sext", "trunc"):
        return across.extended(first, operation.numbers[0], lane, bits, name == "sext")
    if name == "long product":
        is_signed, factor = operation.setting == "s", operands[1][0].frozen().resized(bits)
        if is_signed:
            factor = across.signed_from(factor, lane // 2, lane).settled() & (1 << lane) - 1
        wide = across.extended(first, lane // 2, lane, bits, is_signed)
        return [arithmetic.scaled(each, factor, lane) for each in wide]
    if name == "mul":
        return [
            arithmetic.scaled(each, operands[1][0].settled().frozen().resized(bits), lane) for each in first
        ]
    if name == "look up":
        return _looked_up(operation, first)
    if name == "look up in place":
        tables = operation.tables
        return [
            _placed(operation, each, tables[at * len(tables) // len(first)]) for at, each in enumerate(first)
        ]
    if name in ("pack", "narrow"):
        return _narrowed(operation, operands, bits)
    if name == "distances":
        found, size = (
            [arithmetic.distance(False, a, b, 8) for a, b in zip(*operands, strict=True)],
            64 // first[0].bits,
        )
        return [across.total(found[at : at + size], 8).resized(64) for at in range(0, len(found), size)]
    return [_lanewise(operation, [each[at] for each in operands]) for at in range(len(first))]


def _lanewise(operation: WordOperation, words: list[Word]) -> Word:
    name, lane, setting, a, b = operation.name, operation.lane, operation.setting, words[0], words[-1]
    is_signed = setting[:1] == "s"
    if name in ("and", "or", "xor"):
        return arithmetic.bitwise(name, a, b)
    if name in ("add", "sub"):
        return arithmetic.wrapping(name, a, b, lane)
    if name == "shift":
        return arithmetic.shifted(setting, a, operation.numbers[0], lane)
    if name == "compare":
        return masks.compare(setting, a, b, lane)
    if name == "logic":
        return masks.logic(setting, a, b, lane)
    if name == "fill":
        return masks.filled(a, lane) if is_signed else masks.true_tops(a, lane) >> lane - 1
    if name == "select":
        return masks.select(a, words[1], b, lane)
    if name == "blend":
        return masks.select(masks.unsigned(b, lane).as_mask(False), words[1], a, lane)
    if name == "extremum":
        return arithmetic.extremum(setting, a, b, lane)
    if name == "saturating":
        return arithmetic.saturating(setting[1:], is_signed, a, b, lane)
    if name == "distance":
        return arithmetic.distance(is_signed, a, b, lane)
    if name == "average":
        return arithmetic.average(is_signed, "r" in setting, a, b, lane)
    if name == "pair sums":
        return across.pair_sums(a, lane, is_signed)
    if name == "pair products":
        return across.pair_products(a, list(operation.numbers), lane)
    if name == "abs":
        return arithmetic.absolute(a, lane)
    return arithmetic.population(a, lane) if name == "ctpop" else a.frozen()


def _scalar(operation: WordOperation, words: list[Word], bits: int) -> Word:
    name, lane, writer = operation.name, operation.lane, words[0].writer
    if name == "extract":
        start = operation.numbers[0] * lane // 8
        return words_of(writer, bytes_of(words)[start : start + lane // 8], lane)[0]
    if name == "long sum":
        return across.total(words, lane).resized(bits)
    if name == "reduce":
        is_sum = operation.setting == "add"
        made = (
            across.total(words, lane).resized(lane)
            if is_sum
            else across.reduced(operation.setting, words, lane)
        )
        return made.resized(bits)
    if name == "signs" or operation.inputs[0].type.scalar.bits > 1:
        words = [masks.unsigned(each, lane).as_mask(False) for each in words]
    if name == "test":
        return writer.word(masks.test(words, lane, bool(operation.numbers[0]), bool(operation.numbers[1])))
    if name == "count":
        return across.total([masks.true_tops(each, lane) >> lane - 1 for each in words], lane).resized(bits)
    return masks.as_integer(words, lane, bits, writer.big_endian)


def _moved(operation: WordOperation, operands: list[list[Word]], bits: int) -> list[Word]:
    size, data = operation.lane // 8, [byte for words in operands for byte in bytes_of(words)]
    picks = list(operation.numbers)
    if operation.name == "insert":
        count = len(data) // size - 1
        picks = [count if lane == picks[0] else lane for lane in range(count)]
    blank: list[Byte] = [None] * size
    chosen = [
        byte for pick in picks for byte in (data[pick * size : pick * size + size] if pick >= 0 else blank)
    ]
    return words_of(operands[0][0].writer, chosen, bits)


def _looked_up(operation: WordOperation, controls: list[Word]) -> list[Word]:
    lane, writer, tables = operation.lane, controls[0].writer, operation.tables
    indices = []
    for control in [masks.unsigned(each, lane) for each in controls]:
        if operation.setting == "blocks":
            # The second half of the table is zeros.
            indices.append((control & control.each(8, 15)) | ((control & control.tops(8)) >> 3))
        else:
            indices.append(control & control.each(lane, operation.numbers[0] - 1))
    lanes, type, found = regrouped(indices, lane), int_type(lane), []
    for at, index in enumerate(lanes):
        table, builder = tables[at * len(tables) // len(lanes)], writer.builder
        place = builder.gep(type, table, (index.resized(writer.index_bits).value,), writer.name)
        found.append(writer.word(builder.load(type, place, lane // 8, writer.name)))
    return found


def _placed(operation: WordOperation, control: Word, table: Value) -> Word:
    """From four tables of 16 entries of 32 bits, each of which has its bytes in one place of those."""
    control, writer, halves = masks.unsigned(control, 8), control.writer, []
    builder, indices = writer.builder, control & control.each(8, 15)
    for start in range(0, control.bits, 32):
        entries = []
        for at in range(min(4, control.bits // 8)):
            index = (indices >> start + 8 * at).resized(8).resized(writer.index_bits)
            place = builder.gep(
                I32, builder.gep(I32, table, (16 * at,), writer.name), (index.value,), writer.name
            )
            entries.append(Word(writer, builder.load(I32, place, 4, writer.name), 255 << 8 * at, True))
        halves.append(combined("or", entries).resized(control.bits) << start)
    word = combined("or", halves)
    return word & ~masks.filled(control.as_mask(False), 8) if operation.setting else word


def _narrowed(operation: WordOperation, operands: list[list[Word]], bits: int) -> list[Word]:
    """The setting has a letter for the sign of the source and of the result, or dashes if it wraps."""
    lane, setting, words = operation.lane, operation.setting, operands[0]
    if operation.name == "pack":
        size = _BLOCK // words[0].bits
        words = [
            each
            for at in range(0, len(words), size)
            for listed in operands
            for each in listed[at : at + size]
        ]
    elif operation.numbers[0]:
        words = [_shifted(each, setting, operation.numbers[0], lane) for each in words]
    if setting[0] != "-":
        words = [arithmetic.clamped(each, setting[0] == "s", setting[1] == "s", lane) for each in words]
    return resized_lanes(words, lane, lane // 2, bits)


def _shifted(word: Word, setting: str, count: int, lane: int) -> Word:
    """To round, the last bit to leave is added afterwards, so that nothing overflows."""
    made = arithmetic.shifted("ashr" if setting[0] == "s" else "lshr", word, count, lane)
    if "r" not in setting:
        return made
    return arithmetic.wrapping(
        "add", made, (masks.unsigned(word, lane) >> count - 1) & word.each(lane, 1), lane
    )
