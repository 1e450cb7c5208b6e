"""Child processes serve many proofs, and one that hangs or dies costs only its own."""

import os
import time

import pytest

from lanewise.prove import workers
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
