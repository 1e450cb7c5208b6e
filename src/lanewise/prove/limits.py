"""The time and the memory that one proof may take. The memory that its caller holds does not count."""

from __future__ import annotations

import mmap
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

MEMORY_MB = 4096
NO_MORE_MEMORY = "no more memory could be allocated"
_SECONDS_BETWEEN_MEASUREMENTS = 0.02


class Undecided(Exception):
    """The proof cannot go on. The message is the reason that the verdict gives."""


class OutOfTime(Undecided):
    pass


class _Limits:
    def __init__(self) -> None:
        self.deadline = float("inf")
        self.next_measurement = float("inf")
        self.held_mb = 0
        """What the process held when the proof began."""
        self.allowed_mb = MEMORY_MB


_LIMITS = _Limits()


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    """Work inside that reaches a limit, ours or the system's, raises Undecided with the reason."""
    _LIMITS.deadline = time.monotonic() + seconds
    if usage := memory_usage():
        _LIMITS.next_measurement, _LIMITS.held_mb = 0, usage[0]
        _LIMITS.allowed_mb = _allowance(usage[1])
    try:
        yield
    except OutOfTime:
        raise Undecided(f"no answer in {seconds:g} s") from None
    except MemoryError:
        raise Undecided(NO_MORE_MEMORY) from None
    except RecursionError:
        raise Undecided("it is nested too deeply") from None
    finally:
        _LIMITS.deadline = _LIMITS.next_measurement = float("inf")


@contextmanager
def part_of_time(share: float) -> Iterator[None]:
    """Allow the work inside only a share of the time that is left."""
    deadline = _LIMITS.deadline
    _LIMITS.deadline = time.monotonic() + time_left() * share
    try:
        yield
    finally:
        _LIMITS.deadline = deadline


def lift_deadline() -> None:
    _LIMITS.deadline = float("inf")


def time_left() -> float:
    return _LIMITS.deadline - time.monotonic()


def check_limits() -> None:
    now = time.monotonic()
    if now > _LIMITS.next_measurement:
        usage = memory_usage()
        if usage and usage[0] - _LIMITS.held_mb > _LIMITS.allowed_mb:
            raise out_of_memory()
        _LIMITS.next_measurement = now + _SECONDS_BETWEEN_MEASUREMENTS
    if now > _LIMITS.deadline:
        raise OutOfTime


def out_of_memory() -> Undecided:
    return Undecided(f"no answer in {_LIMITS.allowed_mb} MB of memory")


def memory_usage() -> tuple[int, int] | None:
    """The megabytes of this process that are resident, and those that are mapped; None on Windows."""
    if sys.platform == "win32":
        return None
    try:
        with open("/proc/self/statm", "rb") as pages:
            mapped, resident = (int(each) * mmap.PAGESIZE >> 20 for each in pages.read().split()[:2])
    except OSError:
        import resource

        # Other systems tell only the peak.
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        mapped = resident = peak >> (20 if sys.platform == "darwin" else 10)
    return resident, mapped


def cap_memory() -> None:
    """For a process that only proves: a hard limit, for the stages in which the solver cannot be stopped."""
    if sys.platform == "linux" and (usage := memory_usage()):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        cap = usage[1] + 3 * MEMORY_MB << 20
        if soft == resource.RLIM_INFINITY or cap < soft:
            resource.setrlimit(resource.RLIMIT_AS, (cap, hard))


def _allowance(mapped_mb: int) -> int:
    """A failed allocation can abort the solver, and a table that grows doubles: so half of what is left."""
    import resource

    limits = [resource.getrlimit(each)[0] for each in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    left = [((each >> 20) - mapped_mb) // 2 for each in limits if each != resource.RLIM_INFINITY]
    return max(1, min([MEMORY_MB, *left]))
