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
    least = _fetches(best, 1 << 30)
    for kind in range(3):
        if not least:
            break
        scheduler = _Scheduler(tasks)
        order = scheduler.in_turn() if kind == 0 else scheduler.by_webs(kind == 2)
        fetches = _fetches(order, least)
        if fetches < least:
            best, least = order, fetches
    for task in tasks:
        # Without cycles they are freed at once. With either list, that would recurse along each chain.
        task.needs.clear()
        task.users.clear()
    return [each.instruction for each in best if each.instruction is not None]


class _Scheduler:
    __slots__ = ("tasks", "order", "_ready", "_blocked", "_stack")

    def __init__(self, tasks: list[Task]) -> None:
        self.tasks = tasks
        self.order: list[Task] = []
        self._ready: list[int] = []
        self._blocked: list[int] = []
        self._stack: list[Task] = []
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
        if root.state == _DONE:
            return
        stack = self._stack
        task, root.looked_at = root, 0
        while True:
            if task.looked_at < len(task.needs):
                needed = task.needs[task.looked_at]
                task.looked_at += 1
                if needed.state != _DONE:
                    stack.append(task)
                    task, needed.looked_at = needed, 0
                continue
            if task.instruction is not None:
                self.order.append(task)
            task.state = _DONE
            if not stack:
                return
            task = stack.pop()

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
                    goals.append(_first_awaited(goals[-1]))
                else:
                    self._run(goals.pop())
        return self._finish()

    def _run(self, task: Task) -> None:
        if task.waiting == 0:
            start = len(self.order)
            self._do(task)
            self._release(task, True)
            for at in range(start, len(self.order) - 1):
                self._want_users(self.order[at])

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
        if is_new:
            for task in released:
                self._want_users(task)

    def _want_users(self, task: Task) -> None:
        if not task.is_datum or len(task.users) > _MOST_USERS:
            return
        for user in task.users:
            if user.state == _IDLE and not user.is_lazy:
                user.state = _WANTED
                heappush(self._blocked if user.waiting else self._ready, user.index)


def _first_awaited(task: Task) -> Task:
    at = 0
    while task.needs[at].waiting < 0:
        at += 1
    return task.needs[at]


def _fetches(order: list[Task], enough: int) -> int:
    """With the value whose next use is furthest always the one to lose its register. Stops at `enough`."""
    never, later = len(order), _next_uses(order)
    held: list[Task] = []
    fetches, taken = 0, len(later)
    for task in order:
        for operand in range(task.operands + 1):
            value = task.needs[operand] if operand < task.operands else task
            taken -= 1
            user = later[taken]
            value.next_use = never if user is None else user.position
            if not value.takes_register:
                continue
            if value.register >= 0:
                if value.next_use == never:
                    _free(held, value)
                continue
            if value is not task:
                fetches += 1
            if value.next_use != never:
                value.register = len(held)
                held.append(value)
                if len(held) > _REGISTERS:
                    for each in held:
                        value = each if each.next_use > value.next_use else value
                    _free(held, value)
        if fetches >= enough:
            break
    return fetches


def _next_uses(order: list[Task]) -> list[Task | None]:
    """From the last to the first, the task that next uses each operand and each result."""
    for at, task in enumerate(order):
        task.position, task.register = at, -1
    later: list[Task | None] = []
    for at in range(len(order) - 1, -1, -1):
        task = order[at]
        later.append(task.next_user)
        for operand in range(task.operands - 1, -1, -1):
            value = task.needs[operand]
            later.append(value.next_user)
            value.next_user = task
    for task in order:
        task.next_user = None
    return later


def _free(held: list[Task], value: Task) -> None:
    last = held.pop()
    if last is not value:
        held[value.register], last.register = last, value.register
    value.register = -1
