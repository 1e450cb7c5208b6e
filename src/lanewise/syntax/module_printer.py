"""Write a module: its input text, with the changed spans replaced and new entities added."""

from __future__ import annotations

from ..ir.function import Function
from ..ir.module import GlobalVariable
from ..ir.names import canonical, reference
from ..patterns import pattern
from .body import newline_of
from .printer import write_body, write_header, write_variable
from .tokens import NAME, TRIVIA, continues_name, token_spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from re import Match
    from typing import Final

    from ..ir import Block, Module
    from .contents import Contents
    from .scanner import Entity

    Edit = tuple[int, int, str]

# Characters. A piece this short is made in memory that the last one has freed.
_PIECE: Final = 1 << 15
_PREAMBLE: Final = ("target", "source_filename", "module", "%", "$")


def write_module(
    module: Module,
    contents: Contents,
    settings: dict[str, tuple[Entity, str]],
    block_numbers: dict[tuple[str, str], Block],
) -> Iterator[str]:
    """The text in pieces. All that can fail is done before this returns."""
    text = contents.source.original
    newline = newline_of(text[:4096])
    edits = _setting_edits(module, contents, settings, newline)
    edits += _processor_edits(module, contents, settings.get("triple", (None, ""))[1])
    code = _variable_edits(module, contents.source.text)
    if code or module.removed or any(function.changed for function in module.functions):
        code += _function_edits(module, contents)
    unused: set[str] = set()
    if module.retired_types:
        from .unused_types import unused_types

        unused = unused_types(module, contents, {start: new for start, _, new in code})
        code += [_type_removal(contents.source.text, e) for e in contents.entities if e.ref in unused]
    edits += _additions(module, contents, newline, unused) + code
    edits += [_removal(contents.source.text, function) for function in module.removed]
    pieces = _spliced(text, sorted(edits, key=lambda edit: edit[:2]))
    moved = {key: block.ref for key, block in block_numbers.items() if block.ref != key[1]}
    return iter([_follow_blocks("".join(pieces), moved)]) if moved else pieces


def _spliced(text: str, edits: list[Edit]) -> Iterator[str]:
    """Edits of one span follow each other."""
    at = 0
    for start, end, replacement in [*edits, (len(text), len(text), "")]:
        for copied in range(at, start, _PIECE):
            yield text[copied : min(copied + _PIECE, start)]
        yield replacement
        # An insertion may fall inside a span that is removed.
        at = max(at, end)
        if replacement and continues_name(replacement[-1]) and continues_name(text[at : at + 1] or " "):
            yield " "


def _function_edits(module: Module, contents: Contents) -> list[Edit]:
    text = contents.source.text
    # A `uselistorder` anywhere may be about a global or constant whose uses have changed.
    edits = [(e.start, e.end, "") for e in contents.entities if e.kind.startswith("uselistorder")]
    for function in module.functions:
        start, end = function.body_start, function.end - 1
        if function.new_header:
            edits.append((function.start, start, write_header(function) + " {"))
        if function.changed or contents.source.find_word("uselistorder", start, end) >= 0:
            newline = newline_of(text[start : text.find("\n", start, end) + 1 or end])
            edits += [(start, end, piece) for piece in write_body(function, newline)]
    return edits


def _variable_edits(module: Module, text: str) -> list[Edit]:
    changed = [each for each in module.symbols.values() if each.changed and isinstance(each, GlobalVariable)]
    return [(each.start, _code_end(text, each.start, each.end), write_variable(each)) for each in changed]


def _code_end(text: str, start: int, end: int) -> int:
    """Where an entity ends without the comments after it."""
    return start + token_spans(text[start:end])[-1][1]


def _type_removal(text: str, entity: Entity) -> Edit:
    end = _code_end(text, entity.start, entity.end)
    return entity.start, text.find("\n", end, entity.end) + 1 or end, ""


def _removal(text: str, function: Function) -> Edit:
    """A declaration goes with the blank lines after it, and the comment on its attributes before it."""
    end = _code_end(text, function.start, function.end)
    blank = text[end : function.end].removesuffix(text[end : function.end].lstrip())
    return _with_comment(text, function.start), end + len(blank), ""


def _with_comment(text: str, start: int) -> int:
    """Where an entity starts, with the comment on its attributes."""
    above = text.rfind("\n", 0, max(0, start - 1)) + 1
    return above if text.startswith("; Function Attrs:", above) else start


def _setting_edits(
    module: Module, contents: Contents, settings: dict[str, tuple[Entity, str]], newline: str
) -> list[Edit]:
    edits = []
    for what, value in (("datalayout", module.layout_text or ""), ("triple", module.triple)):
        entity, written = settings.get(what, (None, ""))
        if value != written:
            quoted = reference("", value + " ")[:-2] + '"'
            first = contents.entities[0].start if contents.entities else 0
            start, end = (entity.start, entity.end) if entity else (first, first)
            edits.append((start, end, f"target {what} = {quoted}{newline}"))
    return edits


def _processor_edits(module: Module, contents: Contents, written_triple: str) -> list[Edit]:
    """The processors and features of one architecture mean nothing, or something else, to another."""
    if not written_triple or module.triple in ("", written_triple):
        return []
    from ..ir.triples import Triple

    old, new = [Triple(each).architecture.removesuffix("_64") for each in (written_triple, module.triple)]
    groups = [each for each in contents.entities if each.kind == "attributes" and old != new]
    processor = pattern(r' ?"(?:target-cpu|target-features|tune-cpu)"="[^"]*"')
    edits = []
    for group in groups:
        text = contents.source.original[group.start : group.end]
        # LLVM rejects an empty group.
        kept = pattern(r"\{\s*\}").sub('{ "target-features"="" }', processor.sub("", text), count=1)
        edits.append((group.start, group.end, kept))
    return edits


def _additions(module: Module, contents: Contents, newline: str, unused: set[str]) -> list[Edit]:
    text, edits = contents.source.text, []
    added = [type for type in module.added_types if type.text not in unused]
    if added:
        at = next((e.start for e in contents.entities if e.kind not in _PREAMBLE), len(text))
        at = _with_comment(text, at)
        lines = [f"{type.text} = type {type.body.text}" for type in added if type.body]
        edits.append((at, at, newline.join([*lines, "", ""])))
    declared = [each for each in module.symbols.values() if each.start < 0 and isinstance(each, Function)]
    if declared:
        at = module.functions[-1].end if module.functions else len(text)
        edits.append((at, at, newline.join(["", "", *map(write_header, declared)])))
    return edits


def _follow_blocks(text: str, moved: dict[tuple[str, str], str]) -> str:
    """Update each `blockaddress` of a block that has a new number."""

    def follow(match: Match[str]) -> str:
        key = (canonical(match[2] or ""), canonical(match[3] or ""))
        return match[1] + moved[key] if key in moved else match[0]

    address = rf"(blockaddress{TRIVIA}\({TRIVIA}(@{NAME}){TRIVIA},{TRIVIA})(%[0-9]++)"
    return pattern(rf'{address}|"[^"]*+"|;[^\r\n]*+').sub(follow, text)
