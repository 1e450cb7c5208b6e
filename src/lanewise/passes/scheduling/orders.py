"""Orders of tasks, and how often each would have to fetch a value that no register holds."""

from __future__ import annotations

from heapq import heappop, heappush

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Instruction
    from .dependences import Task

_REGISTERS: Final = 12
# A value with more users is shared by all lanes, as a splat's is, and joins no webs.
_MOST_USERS: Final = 10
_IDLE, _WANTED, _DONE = 0, 1, 2


def best_order(tasks: list[Task]) -> list[Instruction]:
    """The order that they have, unless another is better."""
    best = [each for each in tasks if each.instruction is not None]
    least = _fetches(best)
    for kind in range(3):
        if not least:
            break
        scheduler = _Scheduler(tasks)
        order = scheduler.in_turn() if kind == 0 else scheduler.by_webs(kind == 2)
        fetches = _fetches(order)
        if fetches < least:
            best, least = order, fetches
    return [each.instruction for each in best if each.instruction is not None]


class _Scheduler:
    __slots__ = ("tasks", "order", "_ready", "_blocked")

    def __init__(self, tasks: list[Task]) -> None:
        self.tasks = tasks
        self.order: list[Task] = []
        self._ready: list[int] = []
        self._blocked: list[int] = []
        for task in tasks:
            task.state, task.waiting = _IDLE, len(task.needs)

    def in_turn(self) -> list[Task]:
        """As they are, but for the lazy ones."""
        for task in self.tasks:
            if not task.is_lazy:
                self._do(task)
        return self._finish()

    def _finish(self) -> list[Task]:
        for task in self.tasks:
            self._do(task)
        return self.order

    def _do(self, root: Task) -> None:
        """After all that it still needs."""
        stack = [root]
        while stack:
            task = stack[-1]
            size = len(stack)
            if task.state != _DONE:
                for needed in reversed(task.needs):
                    if needed.state != _DONE:
                        stack.append(needed)
            if len(stack) == size:
                stack.pop()
                if task.state != _DONE and task.instruction is not None:
                    self.order.append(task)
                task.state = _DONE

    def by_webs(self, follows: bool) -> list[Task]:
        """Whatever a new value makes possible comes next. When nothing does, start on what the earliest
        task that waits for it lacks if `follows`, and else on the earliest task of all."""
        tasks, goals = self.tasks, []
        for task in [each for each in tasks if each.is_lazy and not each.needs]:
            self._release(task, False)
        for seed in [each for each in tasks if not each.is_lazy]:
            goals.append(seed)
            while goals or self._ready or (follows and self._blocked):
                if self._ready:
                    self._run(tasks[heappop(self._ready)])
                elif not goals:
                    goals.append(tasks[heappop(self._blocked)])
                elif goals[-1].waiting > 0:
                    goals.append(next(each for each in goals[-1].needs if each.waiting >= 0))
                else:
                    self._run(goals.pop())
        return self._finish()

    def _run(self, task: Task) -> None:
        if task.waiting == 0:
            start = len(self.order)
            self._do(task)
            self._release(task, True)
            for each in self.order[start:-1]:
                self._want_users(each)

    def _release(self, root: Task, is_new: bool) -> None:
        """Its users need wait for it no longer, nor for the lazy tasks that it was the last need of. Such a
        task has a `waiting` of -1."""
        released = [root]
        for task in released:
            task.waiting = -1
            for user in task.users:
                user.waiting -= 1
                if not user.waiting and user.is_lazy:
                    released.append(user)
                elif not user.waiting and user.state == _WANTED:
                    heappush(self._ready, user.index)
        for task in released if is_new else ():
            self._want_users(task)

    def _want_users(self, task: Task) -> None:
        instruction = task.instruction
        if instruction is None or not instruction.ref or len(task.users) > _MOST_USERS:
            return
        for user in task.users if instruction.opcode != "getelementptr" else ():
            if user.state == _IDLE and not user.is_lazy:
                user.state = _WANTED
                heappush(self._blocked if user.waiting else self._ready, user.index)


def _fetches(order: list[Task]) -> int:
    """With the value whose next use is furthest always the one to lose its register."""
    later: list[int] = []
    for task in order:
        task.next_use = len(order)
    for at in range(len(order) - 1, -1, -1):
        task = order[at]
        later.append(task.next_use)
        for operand in range(task.operands - 1, -1, -1):
            later.append(task.needs[operand].next_use)
            task.needs[operand].next_use = at
    held: list[Task] = []
    fetches = 0
    for task in order:
        for operand in range(task.operands + 1):
            value = task.needs[operand] if operand < task.operands else task
            value.next_use = later.pop()
            instruction = value.instruction
            if instruction is None or (
                instruction.opcode == "getelementptr" and value.is_lazy and len(value.users) == 1
            ):
                continue
            is_held, is_needed = value in held, value.next_use < len(order)
            fetches += not is_held and value is not task
            if is_held and not is_needed:
                held.remove(value)
            elif is_needed and not is_held:
                held.append(value)
                if len(held) > _REGISTERS:
                    furthest = value
                    for each in held:
                        furthest = each if each.next_use > furthest.next_use else furthest
                    held.remove(furthest)
    return fetches
