"""Make the modules of one program agree on which signatures change.

Each module is surveyed alone. A function changes if one of them defines it, and all that name it would change
it in the same way. The answer for a module is its `program`, which the pass then follows.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from ...analysis.control_flow import components
from ...analysis.tail_calls import tail_calls
from ...consumers.keep import policy
from ...ir import Error, Function, InlineAsm, PointerType
from ...ir.globals import LOCAL_LINKAGES
from ...ir.symbol_uses import uses_in
from ..context import Context, Result, RunState
from ..pipeline import consumer_of
from . import obstacles
from .selection import examine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Module, Type
    from ..pipeline import Step
    from .change import Change

# A function: the number of its module if it is local to one, or else -1, and its name.
Node = tuple[int, str]
_UNSEEN: Node = (-1, "")


class Survey(NamedTuple):
    """What one file says of the names that it shares. It is plain data, so that it can travel."""

    path: str
    names: dict[str, bool]
    """Each with whether it is a function that the file defines."""
    shapes: dict[str, str]
    """The old and the new signature of each function that the file would change."""
    reasons: dict[str, str]
    """Why it cannot change some others."""
    jumps: dict[str, list[str]]
    """What each function, local ones too, reaches by a tail call. "" stands for code that is not seen, which
    reaches each function whose address is taken."""
    unread: bytes
    """Assembly or machine code, which may name any function."""


def signature_step(steps: Sequence[Step]) -> Step | None:
    """The step that takes its input for a whole program, if there is one."""
    found = [each for each in steps if each[0].is_built_in and each[1].get("whole_program")]
    if len(found) > 1:
        raise Error("the signatures of a whole program in several files can change only once in a pipeline")
    return found[0] if found else None


def survey_module(module: Module, step: Step) -> Survey:
    """`step` is the one that will change the signatures. The module is only read."""
    options: dict[str, Any] = step[1]
    keep = policy(options["keep"], module, consumer_of(options["for"] or None))
    context = Context(RunState(Result(module)), "", keep, options["optnone"])
    shared = [each for each in module.symbols.values() if each.linkage not in LOCAL_LINKAGES]
    functions = [each for each in (*module.functions, *module.declarations) if not _is_intrinsic(each)]
    reaching = [each for each in functions if keep.may_concern(each)]
    changes = examine(context, reaching, True, set())
    defined, jumps, assembly = set(module.functions), {}, list(module.assembly)
    names, taken = {each.ref: each.name for each in functions}, set[str]()
    for entity in (*module.variables, *module.functions):
        taken.update([names[use.key] for use in uses_in(entity, names) if not use.is_call])
        if isinstance(entity, Function):
            jumps[entity.name] = [call.callee for call in tail_calls(entity)]
            callees = [call.operands[0] for call in entity.summary.inline_assembly()]
            assembly += [each.assembly for each in callees if isinstance(each, InlineAsm)]
            context.done_with(entity)
    # A name that is not to be mangled may be another file's plain name, with the target's prefix.
    assembly += [each.name for each in shared if each.name.startswith("\x01")]
    return Survey(
        module.path,
        {each.name: each in defined and each.linkage != "available_externally" for each in shared},
        {each.function.name: _shape(each) for each in changes if each.is_seen_outside},
        {each.function: each.reason for each in context.remarks},
        {**jumps, "": sorted(taken)},
        "\n".join(assembly).encode("utf-8", "surrogateescape"),
    )


def survey_machine_code(path: str, contents: bytes) -> Survey:
    return Survey(path, {}, {}, {}, {}, contents)


def _is_intrinsic(function: Function) -> bool:
    return function.name.startswith("llvm.")


def _shape(change: Change) -> str:
    """Each module has its own names for types, so only their structure counts."""
    function = change.function
    marks = [[name for name in ("byval", "sret") if name in each.attributes] for each in function.arguments]
    return f"{function.convention} {marks} {_structure(function.type)} {_structure(change.type)}"


def _structure(outer: Type) -> str:
    words, seen = [], {outer: 0}
    waiting = [outer]
    for type in waiting:
        inner = () if isinstance(type, PointerType) else type.subtypes
        for each in inner:
            if each not in seen:
                seen[each] = len(seen)
                waiting.append(each)
        space = type.address_space if isinstance(type, PointerType) else 0
        facts = [getattr(type, name, None) for name in ("count", "packed", "variadic")]
        own = f"ptr {space}" if isinstance(type, PointerType) else "" if inner else str(type)
        words.append(f"{type.__class__.__name__} {own} {facts} {[seen[each] for each in inner]}")
    return "; ".join(words)


def agree(surveys: Sequence[Survey]) -> list[dict[str, str]]:
    """The `program` of each module."""
    holders: dict[str, list[Survey]] = {}
    for survey in surveys:
        for name in survey.names:
            holders.setdefault(name, []).append(survey)
    unread, looping = [each for each in surveys if each.unread], _on_cycles(surveys)
    verdicts = {
        name: obstacles.TAIL_CYCLE if (-1, name) in looping else _obstacle(name, listed, unread)
        for name, listed in holders.items()
        if any(each.names[name] for each in listed)
    }
    return [
        {name: verdicts[name] for name in survey.names if name in verdicts}
        | {name: obstacles.TAIL_CYCLE for name in survey.jumps if (number, name) in looping}
        for number, survey in enumerate(surveys)
    ]


def _obstacle(name: str, holders: list[Survey], unread: list[Survey]) -> str:
    for each in holders:
        if name in each.reasons:
            return f"in {each.path}, {each.reasons[name]}"
    first = next((each for each in holders if name in each.shapes), None)
    if first is None:
        return obstacles.NO_VECTOR
    for each in holders:
        if each.shapes.get(name) != first.shapes[name]:
            return f"{first.path} and {each.path} do not give the function the same signature"
    word = name.removeprefix("\x01").encode("utf-8", "surrogateescape")
    for each in unread:
        if word in each.unread:
            return f"assembly or machine code in {each.path} may name the function"
    return ""


def _on_cycles(surveys: Sequence[Survey]) -> set[Node]:
    """The functions that may reach themselves through tail calls alone."""
    edges: dict[Node, list[Node]] = {_UNSEEN: []}
    for number, survey in enumerate(surveys):
        for name, callees in survey.jumps.items():
            caller, *reached = [
                (number if each and each not in survey.names else -1, each) for each in (name, *callees)
            ]
            edges.setdefault(caller, []).extend(reached)
    # A call of an alias, or of a function outside the program, leads to code that is not seen.
    edges = {node: [each if each in edges else _UNSEEN for each in to] for node, to in edges.items()}
    sources: dict[Node, list[Node]] = {}
    for node, targets in edges.items():
        for target in targets:
            sources.setdefault(target, []).append(node)
    groups = components(edges, sources)
    return {node for node in edges if len(groups[node]) > 1 or node in edges[node]}
