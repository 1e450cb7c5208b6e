"""What a file defines at its top level, and where."""

from __future__ import annotations

from ..ir.names import canonical, is_numbered, number_of
from ..patterns import pattern
from .scanner import scan
from .tokens import NAME, tokenize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Error
    from .scanner import Entity
    from .source import Source

_SYMBOL: Final = pattern(rf"@{NAME}")
_NAMESPACES: Final = ("@", "%", "!", "define", "declare")


class Contents:
    __slots__ = ("source", "entities", "named", "undeclared_intrinsics", "_runs", "_block_addresses")

    def __init__(self, source: Source) -> None:
        self.source = source
        self.entities = scan(source, 0, len(source.text))
        self.named: dict[str, Entity] = {}
        """By reference, such as "@f", "%T" or "!7". Nodes inside runs are added when looked up."""
        self.undeclared_intrinsics = False
        self._runs = [entity for entity in self.entities if entity.kind == "lines"]
        self._block_addresses: bool | None = None
        _number_unnamed(self.entities)
        self._index(self.entities)

    @property
    def has_block_addresses(self) -> bool:
        if self._block_addresses is None:
            self._block_addresses = self.source.text.find("blockaddress", 0, self._end_of_symbols()) >= 0
        return self._block_addresses

    def _end_of_symbols(self) -> int:
        """No global is named after this."""
        return self.source.text.rfind("@") + 1

    def with_all_asm(self) -> list[Entity]:
        """`entities`, with any `module asm` that shares a line with a node."""
        text, found = self.source.text, []
        for entity in self.entities:
            hides = entity.kind == "lines" and text.find("module", entity.start, entity.end) >= 0
            found += scan(self.source, entity.start, entity.end, skim=False) if hides else [entity]
        return found

    def _index(self, entities: list[Entity]) -> None:
        for entity in entities:
            if entity.kind in _NAMESPACES:
                earlier = self.named.setdefault(entity.ref, entity)
                # Named metadata may be given in several parts.
                repeatable = entity.kind == "!" and not is_numbered(entity.ref)
                if earlier.start != entity.start and not repeatable:
                    raise self.source.error(
                        max(entity.start, earlier.start), f"{entity.ref} is defined twice"
                    )

    def attribute_groups(self) -> dict[str, list[Entity]]:
        groups: dict[str, list[Entity]] = {}
        for entity in self.entities:
            if entity.kind == "attributes":
                head = tokenize(self.source.text[entity.start : entity.end].partition("=")[0])
                groups.setdefault(canonical(head[-1]), []).append(entity)
        return groups

    def node(self, ref: str) -> Entity | None:
        """The definition of a metadata node."""
        if ref not in self.named and self._runs and is_numbered(ref):
            self._look_in_runs(ref)
        if ref not in self.named:
            self.split_runs()
        return self.named.get(ref)

    def _look_in_runs(self, ref: str) -> None:
        """LLVM prints nodes in order, so bisection finds the run."""
        low, high, number = 0, len(self._runs), number_of(ref)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if number_of(self._runs[middle].ref) <= number else (low, middle)
        run = self._runs[low]
        text = self.source.text
        start = run.start if run.ref == ref else text.find(f"\n{ref} = ", run.start, run.end) + 1
        end = text.find("\n", start)
        # A string may go on over a line break at either end.
        if start and not (text.count('"', run.start, start) % 2 or text.count('"', start, end) % 2):
            self._index(scan(self.source, start, end, skim=False))

    def split_runs(self) -> None:
        while self._runs:
            run = self._runs.pop()
            self._index(scan(self.source, run.start, run.end, skim=False))

    def undefined_symbol(self) -> Error | None:
        """The error for the first global that is named and not defined. Sets `undeclared_intrinsics`."""
        text = self.source.text
        end = max([entity.end for entity in self.entities if entity.kind not in ("lines", "!")], default=0)
        if all(map(self._is_defined, set(_SYMBOL.findall(text, 0, end)))) and not self.undeclared_intrinsics:
            return None
        self.undeclared_intrinsics = False
        at = in_code = 0
        while at >= 0 and (match := _SYMBOL.search(text, at, end)):
            at = match.start() + 1
            if match[0] not in self.named:
                in_code = self.source.code_before(in_code, match.start())
                if in_code < match.start():
                    at = in_code = self.source.after_string_or_comment(in_code)
                elif not self._is_defined(match[0]):
                    return self.source.error(in_code, f"{match[0]} is not defined")
        return None

    def _is_defined(self, ref: str) -> bool:
        if ref in self.named or canonical(ref) in self.named or ref == '@""':
            return True
        is_intrinsic = canonical(ref).startswith("@llvm.")
        self.undeclared_intrinsics |= is_intrinsic
        return is_intrinsic

    def check_last_node(self) -> None:
        """LLVM numbers nodes as it first names them, so in a file that is cut short the next is named."""
        numbers = [number_of(ref) for ref in self.named if ref[0] == "!" and is_numbered(ref)]
        following = f"!{max(numbers, default=-1) + 1}"
        at = self.source.find_word(following, 0, len(self.source.text))
        if at >= 0 and self.node(following) is None:
            raise self.source.error(at, f"{following} is not defined; is the input cut short?")

    def check_nodes(self) -> None:
        self.split_runs()
        for match in pattern(r'(![0-9]++)|"[^"]*+"|;[^\r\n]*+').finditer(self.source.text):
            if match[1] and canonical(match[1]) not in self.named:
                raise self.source.error(match.start(), f"{match[1]} is not defined")


def _number_unnamed(entities: list[Entity]) -> None:
    """`@""` is no name: the rest of the text knows such a global by the next free number."""
    last = ""
    for entity in entities:
        if entity.ref == '@""':
            entity.ref = f"@{number_of(last) + 1 if last else 0}"
        if entity.ref[:1] == "@" and is_numbered(entity.ref):
            last = entity.ref
