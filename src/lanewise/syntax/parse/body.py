"""Read a function's body into blocks of undecoded instructions.

A body with one statement a line is read without parsing: each line's names are cut out, and the skeleton
that is left is looked up. Unusual lines, and bodies of any other layout, go through the parser at once.
"""

from __future__ import annotations

from ...ir.blocks import Block
from ...ir.forms import Outline
from ...ir.instructions import Instruction
from ...ir.names import canonical, is_numbered, number_of, reference
from ...ir.types import VOID
from ...ir.values import Argument
from ..scan.characters import after_blanks, after_name, code_at, end_of_line
from ..scan.lines import LineCutter
from ..scan.statements import statement_starts
from ..scan.tokens import HOLE, Fault, continues_name, token_spans, tokenize
from .instructions import InstructionParser
from .records import record_outline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

    from ...ir import Function, Value
    from ..scan.outlines import LineKind
    from ..scan.source import Source

_UNDEFINED: Final = Argument(VOID, "")


class _Irregular(Exception):
    """The body does not have one statement a line, or is wrong."""


def read_body(
    source: Source, start: int, end: int, function: Function, kinds: dict[str, LineKind] | None
) -> tuple[Block, ...]:
    """The text between the braces is from `start` to `end`.

    `kinds` is the module's cache by skeleton; None where a skeleton may hide a vector behind a name.
    """
    body = source.text[start:end]
    reader = _Reader(source, start, function, body)
    try:
        if kinds is None:
            raise _Irregular
        reader.read_lines(kinds)
    except (_Irregular, Fault):
        reader = _Reader(source, start, function, body)
        reader.read_any_layout()
    return reader.finish()


def newline_of(body: str) -> str:
    end = body.find("\n")
    return "\r\n" if (body if end < 0 else body[:end]).endswith("\r") else "\n"


class _Reader:
    __slots__ = (
        "source",
        "start",
        "function",
        "body",
        "newline",
        "values",
        "early",
        "blocks",
        "open",
        "code",
        "lead",
        "end",
    )

    def __init__(self, source: Source, start: int, function: Function, body: str) -> None:
        self.source = source
        self.start: i64 = start
        self.end: i64 = start
        """Where the statement that is being read ends."""
        self.code: list[Instruction] = []
        """That of the open block."""
        self.function = function
        self.body = body
        self.newline = newline_of(body)
        self.values: dict[str, Value] = {argument.ref: argument for argument in function.arguments}
        self.early: list[tuple[Instruction, int, str]] = []
        """Each input that was named before its definition: its user, its index and its name."""
        self.blocks: list[Block] = []
        self.open: Block | None = None
        """The block that has no terminator yet."""
        self.lead: list[str] = []
        """Comment lines and blank lines, which go with the next statement."""

    def read_lines(self, kinds: dict[str, LineKind]) -> None:
        # An empty name stands for the next number.
        if HOLE in self.body or ('"' in self.body and '%""' in self.body):
            raise _Irregular
        lines = self.body.split(self.newline)
        if _label_in(lines[0]) != "" or len(lines) < 2 or lines[-1].strip():
            raise _Irregular
        cutter, index = LineCutter(self.function.module, self.values, kinds), 1
        step: i64 = len(self.newline)
        self.end += len(lines[0])
        while index < len(lines) - 1:
            text = lines[index]
            index += 1
            self.end += step + len(text)
            if not text:
                self.lead.append(text)
                continue
            if text[0] != " " and ":" in text:
                self._read_unusual_line(text)
                continue
            kind = cutter.cut(text)
            if kind is None or kind.is_long:
                start = index - 1
                while index < len(lines) - 1 and _continues(lines[index]):
                    index += 1
                if index > start + 1:
                    self.end -= len(text)
                    text = self.newline.join(lines[start:index])
                    self.end += len(text)
                    kind = cutter.cut(text)
            if kind is None:
                self._read_unusual_line(text)
            else:
                self._add(kind.outline, cutter.names, kind.named, cutter.attached, text)
        # Where a local shares a type's name, only the parser can tell which is meant.
        if self.open or not self.function.module.type_table.keys().isdisjoint(self.values.keys()):
            raise _Irregular
        self.function.margins = (lines[0], self._with_lead(lines[-1]))

    def _add(self, outline: Outline, names: list[str], named: bool, attached: str, text: str) -> None:
        """If it is `named`, the first of `names` is its own."""
        block, first = self.open or self._start_block("", ""), 1 if named else 0
        values, ref = self.values, names[0] if named else ""
        inputs: list[Value] = [_UNDEFINED] * (len(names) - first)
        instruction = Instruction(outline, inputs, ref, attached)
        instruction.source = source = self._with_lead(text) if self.lead else text
        instruction.offset = self.end - len(source)
        for at in range(len(inputs)):
            value = values.get(names[first + at])
            if value is None:
                self.early.append((instruction, at, names[first + at]))
            else:
                inputs[at] = value
        if ref:
            self._define(ref, instruction)
        instruction._block = block
        self.code.append(instruction)
        if outline.ends_block:
            block._fill(tuple(self.code))
            self.open, self.code = None, []

    def _read_unusual_line(self, text: str) -> None:
        label = _label_in(text)
        if label is None:
            tokens = tokenize(text)
            if '"' in tokens or statement_starts(tokens) != [0]:
                raise _Irregular
            self._read_statement(text)
        elif label:
            self._start_block(label, text)
        else:
            self.lead.append(text)

    def read_any_layout(self) -> None:
        body, spans = self.body, token_spans(self.body)
        starts = statement_starts([body[start:end] for start, end in spans])
        start = _end_of_line(body, 0, spans[0][0] if spans else len(body))
        head = body[:start]
        for following in [*starts[1:], len(spans)] if spans else ():
            start = _after_line_end(body, start)
            end = _end_of_line(
                body, spans[following - 1][1], spans[following][0] if following < len(spans) else len(body)
            )
            self.end = self.start + end
            try:
                self._read_statement(body[start:end])
            except Fault as fault:
                raise self.source.fault_error(fault, self.start + start, self.end) from None
            start = end
        self.function.margins = (head, body[_after_line_end(body, start) :])

    def _read_statement(self, text: str) -> None:
        parser = InstructionParser(self.function.module, text)
        first = parser.tokens[0]
        if first[-1] == ":":
            self._start_block(first[:-1], text)
            return
        if first == "uselistorder":
            # It orders uses that an edit may add or remove, and means nothing to the program.
            return
        if self.open is None:
            # It takes its number before the instruction does.
            self._start_block("", "")
        if noted := record_outline(parser.tokens):
            outline: Outline = noted[0]
            ref, attached, names = "", "", noted[1]
        else:
            ref = canonical(parser.result_name())
            form = parser.form()
            attached, names = parser.attachments(), parser.local_names()
            outline = Outline(form.opcode, form.callee, form.mentions_vector)
            outline.form, outline.constants = form, parser.constants
            if form.type is VOID and ref:
                raise Fault(f"{ref} names an instruction that has no value", 0)
            if form.type is not VOID and ref in ("", '%""'):
                ref = self._next_number()
                self.function.implicit_numbers = True
        if ";" in text:
            attached += text[token_spans(text)[-1][1] :]
        self._add(outline, [ref, *names] if ref else names, bool(ref), attached, text)

    def _start_block(self, label: str, text: str) -> Block:
        if self.open:
            raise Fault(f"the block {self.open.ref} before this one has no terminator", 0)
        unnamed = label in ("", '""')
        ref = self._next_number() if unnamed else _block_ref(label)
        source = self._with_lead(text)
        block = Block(self.function, ref, source, self.end - len(source) if label else -1)
        block.implicit = not label
        self.function.implicit_numbers |= unnamed and bool(self.blocks)
        self._define(block.ref, block)
        self.blocks.append(block)
        self.open = block
        return block

    def _with_lead(self, text: str) -> str:
        if self.lead:
            text = self.newline.join([*self.lead, text])
            self.lead.clear()
        return text

    def _next_number(self) -> str:
        last = next(filter(is_numbered, reversed(self.values.keys())), None)
        return "%0" if last is None else f"%{number_of(last) + 1}"

    def _define(self, ref: str, value: Value) -> None:
        if self.values.setdefault(ref, value) is not value:
            raise Fault(f"{ref} is defined twice", 0)

    def finish(self) -> tuple[Block, ...]:
        if self.open or not self.blocks:
            problem = f"the block {self.open.ref} has no terminator" if self.open else "a body needs a block"
            raise self.source.error(self.start + len(self.body), problem)
        for instruction, index, name in self.early:
            value = self.values.get(name)
            if value is None:
                raise self.function.error(instruction, f"{name} is not defined", name)
            instruction.inputs[index] = value
        return tuple(self.blocks)


def _label_in(line: str) -> str | None:
    """Of a line that has at most a label and a comment; None for any other."""
    end: i64 = len(line)
    start = after_blanks(line, 0, end)
    name = after_name(line, start, end)
    if name > start and code_at(line, name, end) != ord(":"):
        return None
    rest = after_blanks(line, name + 1, end) if name > start else start
    return (
        line[start:name]
        if rest == end or (line[rest] == ";" and end_of_line(line, rest, end) == end)
        else None
    )


def _continues(line: str) -> bool:
    """LLVM prints some instructions on several lines."""
    rest = line.lstrip(" \t")
    is_case = rest[:1] == "i" and rest[1:2].isdigit()
    is_cleanup = rest.startswith("cleanup") and not (continues_name(rest[7:8] or " ") or rest[7:8] == ":")
    return len(rest) < len(line) and (
        is_case or is_cleanup or rest.startswith(("]", "to ", "catch ", "filter "))
    )


def _block_ref(label: str) -> str:
    """A label may start with a digit and go on with letters, which a reference may only do in quotes."""
    if label[0].isdigit() and not label.isdigit():
        return reference("%", label)
    return canonical("%" + label) if label[0] in ('"', "0") else "%" + label


def _after_line_end(text: str, at: int) -> int:
    return at + (2 if text.startswith("\r\n", at) else 1 if text.startswith("\n", at) else 0)


def _end_of_line(text: str, start: int, limit: int) -> int:
    """The end of the line at `start`, or `start` if the line goes on past `limit`."""
    end = text.find("\n", start, limit)
    return start if end < 0 else end - (text[end - 1 : end] == "\r" and end > start)
