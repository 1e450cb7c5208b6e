"""Child processes serve many proofs, and one that hangs or dies costs only its own."""

import os
import sys
import time

import pytest

from lanewise.prove import limits, workers
from lanewise.prove.verdicts import PROVED, UNDECIDED, Verdict

pytestmark = pytest.mark.skipif(not workers.CAN_FORK, reason="needs fork")


def tell_process():
    return Verdict("quick", PROVED, str(os.getpid()))


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_child_is_not_started_for_each_proof(jobs):
    verdicts = list(workers.run_apart([("quick", tell_process)] * 40, jobs, 60))
    assert len(verdicts) == 40
    assert len({each.reason for each in verdicts}) == jobs


@pytest.mark.parametrize(
    ("fault", "reason"), [(lambda: time.sleep(60), "no answer in 0.5 s"), (lambda: os._exit(1), "stopped")]
)
def test_the_proofs_after_a_faulty_one_go_on(fault, reason):
    tasks = [("quick", tell_process), ("faulty", fault), ("quick", tell_process)]
    first, faulty, last = workers.run_apart(tasks, 1, 0.5)
    assert (faulty.function, faulty.status) == ("faulty", UNDECIDED)
    assert reason in faulty.reason
    assert first.status == last.status == PROVED
    assert first.reason != last.reason


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the hard limit")
def test_a_child_that_heeds_no_limit_cannot_take_all_memory(monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_MB", 20)

    def greedy():
        try:
            return Verdict("greedy", PROVED, str(len(bytes(200 << 20))))
        except MemoryError:
            return Verdict("greedy", UNDECIDED)

    assert next(workers.run_apart([("greedy", greedy)], 1, 60)).status == UNDECIDED
