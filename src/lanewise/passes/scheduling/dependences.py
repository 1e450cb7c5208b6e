"""What must come before what, in a stretch of instructions that may all move."""

from __future__ import annotations

from ...analysis.pointers import base_of
from ...intrinsics.generic import has_no_effect, is_lanewise
from ...ir import Constant
from ...ir.names import split_intrinsic_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...analysis.pointers import Pointers
    from ...ir import DataLayout, Instruction, Value

# Each run is compared with this many before it, and then all wait for all, which keeps the work linear.
_WINDOW: Final = 96
_LONGEST_RUN: Final = 64


class Task:
    """An instruction, or with none the end of some accesses.

    A *lazy* one keeps no more values alive if it waits, so it is only done when another needs it.
    """

    __slots__ = (
        "instruction",
        "index",
        "needs",
        "operands",
        "users",
        "is_lazy",
        "is_datum",
        "takes_register",
        "waiting",
        "state",
        "looked_at",
        "position",
        "register",
        "next_user",
        "next_use",
    )

    def __init__(self, instruction: Instruction | None, index: int) -> None:
        self.instruction = instruction
        self.index = index
        self.needs: list[Task] = []
        self.operands = 0
        """How many of the first `needs` give it a value."""
        self.users: list[Task] = []
        self.is_lazy = True
        self.is_datum = False
        """Whether it gives a value, and that is no address."""
        self.takes_register = False
        """An address that is made for one access does not."""
        # What the orders keep while they are made and compared.
        self.waiting = self.state = self.looked_at = self.position = self.register = self.next_use = 0
        self.next_user: Task | None = None

    def follow(self, earlier: Task) -> None:
        self.needs.append(earlier)
        earlier.users.append(self)


def is_movable(instruction: Instruction, layout: DataLayout) -> bool:
    outline = instruction.outline
    if outline.opcode in ("load", "store"):
        form = instruction.form
        return form.is_simple_access and layout.is_sized(
            form.type if form.opcode == "load" else form.operand_types[0]
        )
    if outline.opcode != "call" or not outline.callee.startswith("llvm."):
        return outline.computes
    base, site = split_intrinsic_name(outline.callee)[0], instruction.form.call
    return is_lanewise(base) and has_no_effect(base) and site is not None and not site.bundles


class _AccessRun:
    """Loads or stores in a row, at rising offsets from one pointer."""

    __slots__ = ("is_store", "start", "base", "accesses", "_ends")

    def __init__(self, is_store: bool, start: Value) -> None:
        self.is_store = is_store
        self.start = start
        self.base = base_of(start)
        self.accesses: list[tuple[int, int, Task]] = []
        self._ends: list[Task | None] = [None, None]

    def last(self, tasks: list[Task]) -> Task:
        """A task that follows all of it."""
        if self._ends[1] is None:
            self._ends[1] = made = _join(tasks)
            for _, _, task in self.accesses:
                made.follow(task)
        return self._ends[1] or tasks[0]

    def first(self, tasks: list[Task]) -> Task:
        """A task that all of it follows."""
        if self._ends[0] is None:
            self._ends[0] = made = _join(tasks)
            for _, _, task in self.accesses:
                task.follow(made)
        return self._ends[0] or tasks[0]


def _join(tasks: list[Task]) -> Task:
    tasks.append(Task(None, len(tasks)))
    return tasks[-1]


def tasks_of(code: list[Instruction], pointers: Pointers, layout: DataLayout) -> list[Task]:
    """One for each instruction, in order, and then those that only order accesses."""
    made: dict[Value, Task] = {}
    tasks: list[Task] = []
    runs: list[_AccessRun] = []
    for instruction in code:
        task = made[instruction] = Task(instruction, len(tasks))
        tasks.append(task)
        first: Value | None = None
        for value in instruction.inputs:
            if not isinstance(value, Constant) and value is not first:
                task.is_lazy, first = first is None, first or value
                source = made.get(value)
                if source is not None:
                    task.follow(source)
        task.operands, opcode = len(task.needs), instruction.outline.opcode
        if opcode in ("load", "store"):
            task.is_lazy = opcode == "load"
            _add_access(runs, task, instruction, pointers, layout)
        elif opcode == "getelementptr":
            task.is_lazy = True
        task.is_datum = opcode != "getelementptr" and instruction.ref != ""
    for task in tasks:
        # What leaves the stretch would otherwise wait for its end.
        task.is_lazy = task.is_lazy and (bool(task.users) or not task.needs)
    if any(run.is_store for run in runs):
        _order_runs(
            [run for run in runs if run.is_store or not pointers.is_constant(run.base)], tasks, pointers
        )
    for at in range(len(code)):
        task = tasks[at]
        task.takes_register = task.is_datum or not (task.is_lazy and len(task.users) == 1)
    return tasks


def _add_access(
    runs: list[_AccessRun], task: Task, access: Instruction, pointers: Pointers, layout: DataLayout
) -> None:
    is_store, (start, offset) = access.opcode == "store", pointers.start_of(access.inputs[-1])
    last = runs[-1] if runs else None
    if (
        last is None
        or last.is_store != is_store
        or last.start is not start
        or last.accesses[-1][1] > offset
        or len(last.accesses) == _LONGEST_RUN
    ):
        runs.append(_AccessRun(is_store, start))
    size = layout.store_size(access.inputs[0].type if is_store else access.type)
    runs[-1].accesses.append((offset, offset + size, task))


def _order_runs(runs: list[_AccessRun], tasks: list[Task], pointers: Pointers) -> None:
    window: list[_AccessRun] = []
    stores: list[_AccessRun] = []
    fence: Task | None = None
    for run in runs:
        if len(stores) == _WINDOW or (run.is_store and len(window) >= 4 * _WINDOW):
            fence = _join(tasks)
            for earlier in window:
                fence.follow(earlier.last(tasks))
            window, stores = [], []
        if fence is not None:
            run.first(tasks).follow(fence)
        for earlier in window if run.is_store else stores:
            if earlier.start is run.start:
                _order_overlaps(earlier, run)
            elif not pointers.are_apart(earlier.base, run.base):
                run.first(tasks).follow(earlier.last(tasks))
        window.append(run)
        stores += [run] if run.is_store else []


def _order_overlaps(earlier: _AccessRun, later: _AccessRun) -> None:
    before, at = earlier.accesses, 0
    for start, end, task in later.accesses if before[0][0] < later.accesses[-1][1] else ():
        while at < len(before) and before[at][1] <= start:
            at += 1
        if at == len(before):
            return
        overlapping = at
        while overlapping < len(before) and before[overlapping][0] < end:
            task.follow(before[overlapping][2])
            overlapping += 1
