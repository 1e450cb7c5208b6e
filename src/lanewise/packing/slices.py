"""Make words from bytes of other words. Bytes that move together take one shift, or none."""

from __future__ import annotations

from .words import combined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .words import Word, WordWriter

    Byte = tuple[Word, int] | None
    """A settled word, and how many bytes above its lowest this one is. None is zero."""

_STEPS: Final = (1, 2, 4)


def bytes_of(words: list[Word]) -> list[Byte]:
    """In the order of memory."""
    found: list[Byte] = []
    for loose in words:
        word, size = loose.settled(), loose.bits // 8
        for at in range(size):
            found.append((word, size - 1 - at if word.writer.big_endian else at))
    return found


def words_of(writer: WordWriter, data: list[Byte], bits: int) -> list[Word]:
    size, order = bits // 8, -1 if writer.big_endian else 1
    return [_word(writer, data[at : at + size][::order]) for at in range(0, len(data), size)]


def regrouped(words: list[Word], bits: int) -> list[Word]:
    """The same bytes in words of another width."""
    return words if words[0].bits == bits else words_of(words[0].writer, bytes_of(words), bits)


def resized_lanes(words: list[Word], old: int, new: int, bits: int) -> list[Word]:
    """Each lane truncated or zero-extended."""
    writer, data, size = words[0].writer, bytes_of(words), old // 8
    zeros: list[Byte] = [None] * max(0, (new - old) // 8)
    made: list[Byte] = []
    for at in range(0, len(data), size):
        lane = data[at : at + size]
        made += (zeros + lane)[-new // 8 :] if writer.big_endian else (lane + zeros)[: new // 8]
    return words_of(writer, made, bits)


def _word(writer: WordWriter, data: list[Byte]) -> Word:
    """The lowest byte is first."""
    bits, number, sources = 8 * len(data), 0, set()
    moves: dict[Word, list[tuple[int, int]]] = {}
    for place, byte in enumerate(data):
        sources.add(None if byte is None else byte[0])
        if byte is not None and (known := byte[0].known) is not None:
            number |= (known >> 8 * byte[1] & 255) << 8 * place
        elif byte is not None and (byte[0].ones >> 8 * byte[1] & 255 or not byte[0].is_frozen):
            moves.setdefault(byte[0], []).append((byte[1], place))
    # Poison in one source must not reach the bytes of another.
    parts = [
        _moved(each.frozen() if len(sources) > 1 else each, pairs, bits) for each, pairs in moves.items()
    ]
    return combined("or", [*parts, writer.constant(bits, number)] if number or not parts else parts)


def _moved(source: Word, pairs: list[tuple[int, int]], bits: int) -> Word:
    """A word with some bytes of one source, each pair saying from where to where, and zeros."""
    size = bits // 8
    if len(pairs) == size > 1 and source.bits >= bits:
        whole = _permuted(source, [old for old, _ in pairs], bits)
        if whole is not None:
            return whole
    word = source.resized(max(bits, source.bits))
    # What is above a narrower result need not be cleared.
    spare = -1 << bits
    by_distance: dict[int, int] = {}
    for old, new in pairs:
        by_distance[new - old] = by_distance.get(new - old, 0) | 255 << 8 * old
    if len(by_distance) > 2:
        found = _repeated(word, by_distance) or _in_steps(word, pairs)
        if found is not None:
            return found.resized(bits)
    parts = [word.shifted(8 * by) & (_shifted(mask, 8 * by) | spare) for by, mask in by_distance.items()]
    return combined("or", parts).resized(bits)


def _shifted(number: int, count: int) -> int:
    return number << count if count >= 0 else number >> -count


def _permuted(source: Word, olds: list[int], bits: int) -> Word | None:
    """If the bytes are a stretch of the source that is rotated, swapped or both."""
    size, start = len(olds), min(olds)
    for order in (1, -1):
        listed = list(range(start, start + size))[::order]
        turn = olds.index(listed[0]) if listed[0] in olds else -1
        if turn >= 0 and olds[turn:] + olds[:turn] == listed:
            word = (source >> 8 * start).resized(bits)
            return (word if order == 1 else word.swapped()).rotated(8 * turn)
    return None


def _repeated(word: Word, by_distance: dict[int, int]) -> Word | None:
    """A multiplication makes all copies of the same bytes."""
    masks = set(by_distance.values())
    if len(masks) > 1:
        return None
    mask, nearest = masks.pop(), min(by_distance)
    first = word.frozen().shifted(8 * nearest) & _shifted(mask, 8 * nearest)
    factor = sum([1 << 8 * (by - nearest) for by in by_distance])
    made = first * factor
    made.ones &= first.ones * factor
    return made


def _in_steps(word: Word, pairs: list[tuple[int, int]]) -> Word | None:
    """Spread or squeeze bytes by one binary digit of their distances at a time, if none meet on the way."""
    start = min([old for old, _ in pairs])
    end = min([new for _, new in pairs])
    distances = [new - end - old + start for old, new in pairs]
    sign = -1 if min(distances) < 0 else 1
    places = [old - start for old, _ in pairs]
    steps = [step for step in _STEPS[::-sign] if any(abs(by) & step for by in distances)]
    if len(set(places)) < len(places) or any(by * sign < 0 for by in distances):
        return None
    if len(steps) >= len(set(distances)) - 1:
        return None
    masks = [sum([255 << 8 * place for place in places])]
    for step in steps:
        following = [
            place + sign * step * bool(abs(by) & step) for place, by in zip(places, distances, strict=True)
        ]
        if any(place in places and place - sign * step in places for place in following):
            return None
        places = following
        masks.append(sum([255 << 8 * place for place in places]))
    word = (word >> 8 * start) & masks[0]
    for step, mask in zip(steps, masks[1:], strict=True):
        word = (word | word.shifted(8 * sign * step)) & mask
    return word << 8 * end
