"""What a file defines at its top level, and where."""

from __future__ import annotations

from ...ir.names import canonical, is_numbered, number_of
from .characters import after_digits, after_name
from .mentions import names_anywhere
from .scanner import scan
from .tokens import tokenize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Error
    from .scanner import Extent
    from .source import Source

_SMALL_FILE: Final = 1 << 16
_SELECTIONS: Final = ("any", "exactmatch", "largest", "nodeduplicate", "noduplicates", "samesize")
_PARTS_OF_MODULE_ASM: Final = (["module"], ["module", "a"], ["module", "as"])
# The words that may end a declaration or a variable, and with them those that must be followed by more.
_WHOLE_ENDINGS: Final = frozenset(
    "comdat unnamed_addr local_unnamed_addr no_sanitize_address no_sanitize_hwaddress any "
    "sanitize_address_dyninit sanitize_memtag zeroinitializer nounwind readnone readonly writeonly cold "
    "argmemonly speculatable noreturn nofree nosync nocallback willreturn mustprogress norecurse convergent "
    "noinline alwaysinline uwtable nobuiltin inaccessiblememonly nonlazybind returns_twice null undef poison "
    "none true false".split()
)
_ENDINGS: Final = _WHOLE_ENDINGS | frozenset(
    "define declare attributes target source_filename module section partition align code_model addrspace "
    "memory gc prefix prologue personality".split()
)
_NAMESPACES: Final = ("@", "%", "!", "define", "declare")


class _Run:
    """Lines of metadata. Where each starts is found when one is first asked for."""

    __slots__ = ("entity", "first", "_starts")

    def __init__(self, entity: Extent) -> None:
        self.entity = entity
        self.first = number_of(entity.ref)
        self._starts = [entity.start]

    def line(self, text: str, ref: str, number: int) -> tuple[int, int] | None:
        starts, index = self._starts, number - self.first
        while len(starts) <= index + 1 and starts[-1] < self.entity.end:
            end = text.find("\n", starts[-1]) + 1
            # A string may go on over a line break.
            if text.count('"', starts[-1], end) % 2:
                break
            starts.append(end)
        if 0 <= index < len(starts) - 1 and text.startswith(f"{ref} = ", starts[index]):
            return starts[index], starts[index + 1]
        # Numbers may have gaps.
        start = text.find(f"\n{ref} = ", starts[0], starts[-1]) + 1
        return (start, text.find("\n", start) + 1) if start else None


class Contents:
    __slots__ = (
        "source",
        "entities",
        "named",
        "undeclared_intrinsics",
        "_undefined",
        "_runs",
        "_block_addresses",
    )

    def __init__(self, source: Source) -> None:
        self.source = source
        self.entities = scan(source, 0, len(source.text))
        self.named: dict[str, Extent] = {}
        """By reference, such as "@f", "%T" or "!7". Nodes inside runs are added when looked up."""
        self.undeclared_intrinsics = False
        self._runs = [_Run(entity) for entity in self.entities if entity.kind == "lines"]
        self._block_addresses: bool | None = None
        source.end_of_code = max([each.end for each in self.entities if each.kind == "define"], default=0)
        _number_unnamed(self.entities)
        self._index(self.entities)
        self._undefined = self._undefined_symbol()

    @property
    def has_block_addresses(self) -> bool:
        if self._block_addresses is None:
            self._block_addresses = self.source.text.rfind("blockaddress", 0, self._end_of_symbols()) >= 0
        return self._block_addresses

    def _end_of_symbols(self) -> int:
        """No global is named after this."""
        return self.source.text.rfind("@") + 1

    def highest_node(self) -> int:
        """The highest number of a metadata node; -1 if there is none."""
        self.split_runs()
        return max([number_of(ref) for ref in self.named if ref[0] == "!" and is_numbered(ref)], default=-1)

    def _index(self, entities: list[Extent]) -> None:
        for entity in entities:
            if entity.kind in _NAMESPACES:
                earlier = self.named.setdefault(entity.ref, entity)
                # Named metadata may be given in several parts.
                repeatable = entity.kind == "!" and not is_numbered(entity.ref)
                if earlier.start != entity.start and not repeatable:
                    raise self.source.error(
                        max(entity.start, earlier.start), f"{entity.ref} is defined twice"
                    )

    def node(self, ref: str) -> Extent | None:
        """The definition of a metadata node."""
        if ref not in self.named and (line := self.line_of(ref)) is not None:
            self._index(scan(self.source, line[0], line[1], skim=False))
        if ref not in self.named:
            self.split_runs()
        return self.named.get(ref)

    def span_of_node(self, ref: str) -> tuple[int, int]:
        line = self.line_of(ref)
        # Only a line that ends with its node is sure to hold nothing else.
        text = self.source.text
        if (
            line is not None
            and text.startswith(")\n", line[1] - 2)
            and text.count("=", line[0], line[1]) == 1
        ):
            return line
        extent = self.node(ref)
        if extent is None:
            at = self.source.find_word(ref, 0, len(self.source.text))
            raise self.source.error(max(at, 0), f"{ref} is not defined")
        return extent.start, extent.end

    def line_of(self, ref: str) -> tuple[int, int] | None:
        """Where the line of a node starts and ends, if it is in a run and in order, as LLVM prints it."""
        if not (self._runs and is_numbered(ref)):
            return None
        low, high, number = 0, len(self._runs), number_of(ref)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self._runs[middle].first <= number else (low, middle)
        return self._runs[low].line(self.source.text, ref, number)

    def split_runs(self) -> None:
        while self._runs:
            run = self._runs.pop().entity
            self._index(scan(self.source, run.start, run.end, skim=False))

    def _undefined_symbol(self) -> Error | None:
        """The error for the first global that is named and not defined. Sets `undeclared_intrinsics`."""
        text = self.source.text
        end = max([entity.end for entity in self.entities if entity.kind not in ("lines", "!")], default=0)
        if all(map(self._is_defined, names_anywhere("@", text, 0, end))) and not self.undeclared_intrinsics:
            return None
        self.undeclared_intrinsics = False
        at = in_code = 0
        while at >= 0 and (start := text.find("@", at, end)) >= 0:
            at, ref = start + 1, text[start : after_name(text, start + 1, end)]
            if ref != "@" and ref not in self.named:
                in_code = self.source.code_before(in_code, start)
                if in_code < start:
                    at = in_code = self.source.after_string_or_comment(in_code)
                elif not self._is_defined(ref):
                    return self.source.error(in_code, f"{ref} is not defined")
        return None

    def _is_defined(self, ref: str) -> bool:
        if ref in self.named or canonical(ref) in self.named or ref == '@""':
            return True
        is_intrinsic = canonical(ref).startswith("@llvm.")
        self.undeclared_intrinsics |= is_intrinsic
        return is_intrinsic

    def check_ending(self) -> None:
        """A file that is cut short ends inside a word, or lacks something that it names."""
        text = self.source.text
        stump = text[text.rfind("\n") + 1 :]
        if stump and self._is_part_of_a_word(stump):
            raise self.source.error(len(text), "the input ends inside a word; is it cut short?")
        if stump and self._ends_in_a_stub(stump):
            raise self.source.error(len(text), "the input ends inside a definition; is it cut short?")
        if self._undefined:
            raise self._undefined
        numbers = [number_of(ref) for ref in self.named if ref[0] == "!" and is_numbered(ref)]
        is_from_llvm = text.startswith("; ModuleID")
        if numbers and (is_from_llvm or len(text) > _SMALL_FILE):
            # LLVM numbers nodes as it first names them, so in a file that is cut short the next is named.
            self._check_defined(f"!{max(numbers) + 1}")
        elif "!" in text:
            self.check_nodes()
        if is_from_llvm and self.entities and self.entities[-1].kind in ("define", "declare", "attributes"):
            groups = [number_of(each.ref) for each in self.entities if each.kind == "attributes"]
            self._check_defined(f"#{max(groups, default=-1) + 1}")
        if len(text) <= _SMALL_FILE:
            self._check_comdats()

    def _is_part_of_a_word(self, line: str) -> bool:
        """Words that are not known pass through, so the start of a known one would."""
        word = (tokenize(line) or [" "])[-1]
        is_last = line.endswith(word) and (not self.entities or self.entities[-1].kind != "define")
        return is_last and word not in _WHOLE_ENDINGS and any(each.startswith(word) for each in _ENDINGS)

    def _ends_in_a_stub(self, line: str) -> bool:
        """The start of an entity counts as part of the one before it, and some kinds are never parsed."""
        if not self.entities or self.entities[-1].kind == "define":
            return False
        last = self.entities[-1]
        words = tokenize(self.source.text[last.start : last.end])
        if last.kind == "$":
            return len(words) != 4 or words[3] not in _SELECTIONS
        if last.kind == "^":
            return not (words[-1] == ")" or words[-1].isdigit())
        if words[-1] in ("@", "%", "$", "!", "^", "#") or tokenize(line) in _PARTS_OF_MODULE_ASM:
            return True
        is_name = len(words) > 2 and line.rstrip() == words[-1] and line[0] in "%$!^"
        return is_name and words[-2] not in ("type", "global", "constant") and words[-2][0] != "!"

    def _check_defined(self, ref: str) -> None:
        # Python searches backwards a third faster.
        at = self.source.text.rfind(ref)
        at = at if at < 0 else self.source.find_word(ref, 0, len(self.source.text))
        if at >= 0 and (ref[0] == "#" or self.node(ref) is None):
            raise self.source.error(at, f"{ref} is not defined; is the input cut short?")

    def _check_comdats(self) -> None:
        text, defined = self.source.text, {each.ref for each in self.entities if each.kind == "$"}
        for entity in (
            [each for each in self.entities if each.kind in ("@", "define")] if "comdat" in text else ()
        ):
            tokens = [
                *tokenize(text[entity.start : entity.end if entity.kind == "@" else entity.body_start]),
                "",
                "",
            ]
            at = tokens.index("comdat") if "comdat" in tokens else -1
            ref = (
                canonical(tokens[at + 2])
                if tokens[at + 1] == "(" and tokens[at + 2]
                else "$" + entity.ref[1:]
            )
            if at >= 0 and ref not in defined:
                raise self.source.error(entity.start, f"{ref} is not defined; is the input cut short?")

    def check_nodes(self) -> None:
        self.split_runs()
        text, at = self.source.text, 0
        while (at := self.source.find_in_code("!", at, len(text)) + 1) > 0:
            ref = text[at - 1 : after_digits(text, at, len(text))]
            if ref != "!" and canonical(ref) not in self.named:
                raise self.source.error(at - 1, f"{ref} is not defined; is the input cut short?")


def _number_unnamed(entities: list[Extent]) -> None:
    """`@""` is no name: the rest of the text knows such a global by the next free number."""
    last = ""
    for entity in entities:
        if entity.ref == '@""':
            entity.ref = f"@{number_of(last) + 1 if last else 0}"
        if entity.ref[:1] == "@" and is_numbered(entity.ref):
            last = entity.ref
