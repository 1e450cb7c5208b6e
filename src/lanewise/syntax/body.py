"""Read a function's body into blocks of undecoded instructions.

A body with one statement a line is read without parsing: each line's names are cut out, and the skeleton
that is left is looked up. Unusual lines, and bodies of any other layout, go through the parser at once.
"""

from __future__ import annotations

import re

from ..ir.forms import Outline
from ..ir.function import Block
from ..ir.instructions import Instruction
from ..ir.names import canonical, is_numbered, number_of, reference
from ..ir.types import VOID
from ..ir.values import Argument
from .instruction_parser import InstructionParser
from .notes import note_outline
from .outlines import shape_of
from .statements import statement_starts
from .tokens import HOLE, NAME, Fault, token_spans, tokenize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Error, Function, Value
    from .outlines import Shape
    from .source import Source

_LOCAL = re.compile(r'(%(?:[-\w$.]++|"[^"\n]*+"))', re.ASCII)
_UNUSUAL_NAME = re.compile(r'%(?:"|0[0-9])')
# LLVM prints switch, invoke and landingpad on several lines.
_CONTINUATION = r"(?![ \t]++(?:i[0-9]|\]|to |catch |filter |cleanup(?![-\w$.:])))"
_LINE_BREAK = re.compile("\n" + _CONTINUATION)
_LABEL_OR_COMMENT = re.compile(rf"[ \t]*+(?:({NAME}):[ \t]*+)?(?:;[^\r\n]*+)?", re.ASCII)
_ATTACHMENTS = re.compile(r"(?:, ![-\w.]++ ![0-9]++)++[ \t]*+")
_RECORD_END = re.compile(r", ![0-9]++, !DIExpression\([\w, ]*+\), ![0-9]++\)")
_UNDEFINED = Argument(VOID, "")


class _Irregular(Exception):
    """The body does not have one statement a line, or is wrong."""


def read_body(source: Source, function: Function, shapes: dict[str, Shape] | None) -> list[Block]:
    """`shapes` is the module's cache by skeleton; None where a skeleton may hide a vector behind a name."""
    body = source.text[function.body_start : function.end - 1]
    reader = _Reader(source, function, body)
    try:
        if shapes is None:
            raise _Irregular
        reader.read_lines(shapes)
    except _Irregular:
        reader = _Reader(source, function, body)
        reader.read_any_layout()
    return reader.finish()


def newline_of(body: str) -> str:
    return "\r\n" if body.partition("\n")[0].endswith("\r") else "\n"


class _Reader:
    __slots__ = ("source", "function", "body", "newline", "values", "names", "uses", "blocks", "open", "lead")

    def __init__(self, source: Source, function: Function, body: str) -> None:
        self.source = source
        self.function = function
        self.body = body
        self.newline = newline_of(body)
        self.values: dict[str, Value] = {argument.ref: argument for argument in function.arguments}
        self.names: list[str] = []
        self.uses: list[tuple[Instruction, int, int]] = []
        """Each instruction, with the range of `names` that it uses."""
        self.blocks: list[Block] = []
        self.open: Block | None = None
        """The block that has no terminator yet."""
        self.lead: list[str] = []
        """Comment lines and blank lines, which go with the next statement."""

    def read_lines(self, shapes: dict[str, Shape]) -> None:
        if HOLE in self.body:
            raise _Irregular
        sources, skeletons = self._lines(self.body), self._lines(self._cut_out_names())
        first = _LABEL_OR_COMMENT.fullmatch(sources[0])
        if first is None or first[1] or len(sources) < 2 or sources[-1].strip():
            raise _Irregular
        names, values, uses = self.names, self.values, self.uses
        at = skeletons[0].count(HOLE)
        block: Block | None = None
        instructions: list[Instruction] = []
        unresolved: list[Value] = []
        for index in range(1, len(sources) - 1):
            text = sources[index]
            if block is None and not text:
                self.lead.append("")
                continue
            key, comma, attached = skeletons[index].partition(", !")
            shape = shapes.get(key)
            if shape is None and (text[:1] in " \t" or ":" not in key) and (shape := shape_of(key)):
                shapes[key] = shape
            if shape is not None and (comma or shape.is_record):
                attached = comma + attached
                if not (_RECORD_END if shape.is_record else _ATTACHMENTS).fullmatch(attached):
                    shape = None
            if shape is None:
                self._read_unusual_line(text)
                at += skeletons[index].count(HOLE)
                block = None
                continue
            if block is None:
                block = self.open or self._start_block("", "")
                instructions = block.instructions
                text = self._with_lead(text)
            end = at + shape.holes
            if shape.named:
                instruction = Instruction(shape.outline, unresolved, names[at], attached, text)
                if instruction.ref in values:
                    raise _Irregular
                values[instruction.ref] = instruction
                at += 1
            else:
                instruction = Instruction(shape.outline, unresolved, "", attached, text)
            instruction.block = block
            instructions.append(instruction)
            uses.append((instruction, at, end))
            at = end
            if shape.ends_block:
                block = self.open = None
        # Where a local shares a type's name, only the parser can tell which is meant.
        if self.open or not self.function.module.types.keys().isdisjoint(values.keys()):
            raise _Irregular
        self.function.margins = (sources[0], self._with_lead(sources[-1]))

    def _lines(self, text: str) -> list[str]:
        return _LINE_BREAK.split(text) if self.newline == "\n" else re.split("\r?\n" + _CONTINUATION, text)

    def _cut_out_names(self) -> str:
        """Fill `names` with the locals in the body, and return the body with holes in their place."""
        parts = _LOCAL.split(self.body)
        names = parts[1::2]
        if _UNUSUAL_NAME.search(self.body):
            spelled = {name: canonical(name) for name in set(names)}
            if '%""' in spelled:
                raise _Irregular
            names = [spelled[name] for name in names]
        types = self.function.module.types
        if types.keys().isdisjoint(names):
            self.names = names
            return HOLE.join(parts[::2])
        parts[1::2] = [
            spelled if name in types else HOLE for name, spelled in zip(names, parts[1::2], strict=True)
        ]
        self.names = [name for name in names if name not in types]
        return "".join(parts)

    def _read_unusual_line(self, text: str) -> None:
        match = _LABEL_OR_COMMENT.fullmatch(text)
        try:
            if match is None:
                tokens = tokenize(text)
                if '"' in tokens or statement_starts(tokens) != [0]:
                    raise _Irregular
                self._read_statement(text)
            elif match[1]:
                self._start_block(match[1], text)
            else:
                self.lead.append(text)
        except Fault:
            raise _Irregular from None

    def read_any_layout(self) -> None:
        body, spans = self.body, token_spans(self.body)
        starts = statement_starts([body[start:end] for start, end in spans])
        start = _end_of_line(body, 0, spans[0][0] if spans else len(body))
        head = body[:start]
        for following in [*starts[1:], len(spans)] if spans else ():
            start += len(self.newline) * body.startswith(self.newline, start)
            end = _end_of_line(
                body, spans[following - 1][1], spans[following][0] if following < len(spans) else len(body)
            )
            try:
                self._read_statement(body[start:end])
            except Fault as fault:
                offset = self.function.body_start
                raise self.source.fault_error(fault, offset + start, offset + end) from None
            start = end
        self.function.margins = (head, body[start:].removeprefix(self.newline))

    def _read_statement(self, text: str) -> None:
        parser = InstructionParser(self.function.module, text)
        first = parser.tokens[0]
        if first[-1] == ":":
            self._start_block(first[:-1], text)
            return
        if first == "uselistorder":
            # It orders uses that an edit may add or remove, and means nothing to the program.
            return
        block = self.open or self._start_block("", "")
        if noted := note_outline(parser.tokens):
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
        instruction = Instruction(outline, [], ref, attached, self._with_lead(text))
        self._define(ref, instruction)
        instruction.block = block
        block.instructions.append(instruction)
        self.uses.append((instruction, len(self.names), len(self.names) + len(names)))
        self.names += names
        if instruction.is_terminator:
            self.open = None

    def _start_block(self, label: str, text: str) -> Block:
        if self.open:
            raise Fault(f"the block {self.open.ref} before this one has no terminator", 0)
        unnamed = label in ("", '""')
        ref = self._next_number() if unnamed else _block_ref(label)
        block = Block(self.function, ref, self._with_lead(text))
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
        if ref and self.values.setdefault(ref, value) is not value:
            raise Fault(f"{ref} is defined twice", 0)

    def finish(self) -> list[Block]:
        if self.open or not self.blocks:
            problem = f"the block {self.open.ref} has no terminator" if self.open else "a body needs a block"
            raise self.source.error(self.function.end - 1, problem)
        values = self.values
        self.function.as_read = [use[0] for use in self.uses]
        resolved = [values.get(name, _UNDEFINED) for name in self.names]
        for instruction, start, end in self.uses:
            instruction.inputs = resolved[start:end]
        if _UNDEFINED in resolved:
            for instruction, start, _ in self.uses:
                if _UNDEFINED in instruction.inputs:
                    raise self._undefined(
                        instruction, self.names[start + instruction.inputs.index(_UNDEFINED)]
                    )
        return self.blocks

    def _undefined(self, instruction: Instruction, ref: str) -> Error:
        function = self.function
        return function.module.decoder.error(function, instruction, f"{ref} is not defined", ref)


def _block_ref(label: str) -> str:
    """A label may start with a digit and go on with letters, which a reference may only do in quotes."""
    return reference("%", label) if label[0].isdigit() and not label.isdigit() else canonical("%" + label)


def _end_of_line(text: str, start: int, limit: int) -> int:
    """The end of the line at `start`, or `start` if the line goes on past `limit`."""
    end = text.find("\n", start, limit)
    return start if end < 0 else end - (text[end - 1 : end] == "\r" and end > start)
