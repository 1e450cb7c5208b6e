"""Calls that a back end turns into jumps. A program that recurses through them needs that to stay so."""

from __future__ import annotations

from ..ir import Function, Instruction
from .control_flow import components

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Final

    from ..ir import Block, Module

CARRIES_TAIL_CALL: Final = "it hands the result of a tail call to the return, which keeps that call a jump"
_FREE: Final = ("phi", "bitcast", "debug", "extractvalue", "insertvalue")
_MARKERS: Final = ("llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias.scope.decl")


def tail_calls(function: Function) -> list[Instruction]:
    """The calls marked `tail`, not of intrinsics, after which the function does nothing but return."""
    if not function.summary.may_have_flag("tail"):
        return []
    sources: dict[Block, list[Block]] = {}
    for block in function.blocks:
        if block.terminator.opcode == "br" and len(block.successors) == 1:
            sources.setdefault(block.successors[0], []).append(block)
    found, waiting = [], [block for block in function.blocks if block.terminator.opcode == "ret"]
    for block in waiting:
        last = next((each for each in block.instructions[-2::-1] if not _is_free(each)), None)
        if last is None:
            waiting += sources.get(block, ())
        elif last.opcode == "call" and not last.callee.startswith("llvm.") and "tail" in last.flags:
            found.append(last)
    return found


def _is_free(instruction: Instruction) -> bool:
    return instruction.opcode in _FREE or instruction.callee.startswith(_MARKERS)


def carriers(function: Function) -> list[Instruction]:
    """The PHIs and bitcasts through which the result of a tail call is returned."""
    calls = tail_calls(function)
    returned = [block.terminator for block in function.blocks if calls and block.terminator.opcode == "ret"]
    users: dict[Instruction, list[Instruction]] = {}
    for user in returned:
        for value in user.inputs:
            if isinstance(value, Instruction):
                returned += [value] if value not in users and value.opcode in ("phi", "bitcast") else []
                users.setdefault(value, []).append(user)
    found: dict[Instruction, None] = {}
    for value in calls:
        following = [each for each in users.get(value, ()) if each not in found and not each.is_terminator]
        found.update(dict.fromkeys(following))
        calls += following
    return list(found)


def on_cycles(module: Module, candidates: Iterable[Function], whole_program: bool) -> set[Function]:
    """Those of some functions that may reach themselves through tail calls alone.

    None stands for code that is not seen: what an indirect call reaches, and a declaration that passes
    vectors. That code may call each function whose address is taken, or that other modules can name.
    """
    edges: dict[Function | None, list[Function | None]] = {None: []}
    roots = list(candidates)
    waiting = roots.copy()
    for function in waiting:
        if function not in edges:
            edges[function] = _callees(module, function)
            waiting += filter(None, edges[function])
    if any(None in each for each in edges.values()):
        waiting, seen = roots.copy(), set(roots)
        for function in waiting:
            uses = module.uses(function)
            is_exported = not whole_program and function.linkage not in ("internal", "private")
            edges[None] += [function] if is_exported or not all(use.is_call for use in uses) else []
            for caller in {use.entity: None for use in uses if use.is_call}:
                if isinstance(caller, Function):
                    callees = edges[caller] = edges.get(caller) or _callees(module, caller)
                    waiting += [caller] if function in callees and caller not in seen else []
                    seen.update([caller] if function in callees else [])
    edges = {node: [each for each in targets if each in edges] for node, targets in edges.items()}
    sources: dict[Function | None, list[Function | None]] = {}
    for node, targets in edges.items():
        for target in targets:
            sources.setdefault(target, []).append(node)
    groups = components(edges, sources)
    return {each for each in roots if len(groups[each]) > 1 or each in edges[each]}


def _callees(module: Module, function: Function) -> list[Function | None]:
    found: list[Function | None] = []
    for call in tail_calls(function):
        callee = module.function(call.callee) if call.callee else None
        if callee is not None and not callee.is_declaration:
            found.append(callee)
        elif callee is None or callee.summary.header_may_reach_vector:
            found.append(None)
    return list(dict.fromkeys(found))
