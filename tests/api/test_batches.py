"""Many files from Python, on each kind of Executor."""

import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from multiprocessing import get_context

import pytest

import lanewise
from support import tools
from support.command import ADD, SCALABLE, files_in, write_files

EXAMPLES = tools.ROOT / "examples"


@contextmanager
def dask_cluster():
    try:
        from distributed import Client, LocalCluster
    except ImportError:
        tools.missing("dask.distributed")
    # With no dashboard the scheduler still serves its status, by default on a fixed port.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    settings = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with LocalCluster(n_workers=2, threads_per_worker=2, **settings) as cluster, Client(cluster) as client:
        yield client.get_executor()


EXECUTORS = {
    "none": nullcontext,
    "threads": lambda: ThreadPoolExecutor(3),
    "processes": lambda: ProcessPoolExecutor(2, get_context("spawn")),
    "dask": dask_cluster,
}


@pytest.mark.parametrize("kind", EXECUTORS)
@pytest.mark.usefixtures("solver")
def test_lower_run_and_verify(tmp_path, monkeypatch, kind):
    kernel = (EXAMPLES / "kernel.ll").read_text()
    write_files(tmp_path, {"in/a.ll": ADD, "in/bad.ll": "junk", "in/sub/kernel.ll": kernel, "s.ll": SCALABLE})
    with EXECUTORS[kind]() as executor:
        # Workers that are already running are in another folder, where these paths name nothing.
        monkeypatch.chdir(tmp_path)
        seen = []
        outcomes = lanewise.lower_files(
            ["in", "s.ll"], "out", executor=executor, progress=seen.append, jobs=1
        )
        assert [(each.path, each.status, each.output, len(each.left)) for each in outcomes] == [
            ("in/a.ll", 0, "out/a.ll", 0),
            ("in/bad.ll", 2, None, 0),
            ("in/sub/kernel.ll", 0, "out/sub/kernel.ll", 0),
            ("s.ll", 0, "out/s.ll", 3),
        ]
        assert seen == outcomes
        assert outcomes[1].error.startswith("in/bad.ll:1:1: error: this is not LLVM IR")
        assert (tmp_path / "out/a.ll").read_text() == str(lanewise.lower(lanewise.parse(ADD)))

        plugin = EXAMPLES / "peephole.py"
        (shifted,) = lanewise.run_files(
            "in/sub", None, "shift-for-division", load=[plugin], executor=executor
        )
        assert shifted.counts == {"divisions turned into shifts": 1}
        assert [remark["function"] for remark in shifted.remarks] == ["halve"]

        write_files(tmp_path, {"out/a.ll": ADD.replace("= add", "= sub")})
        outcomes = lanewise.verify_files("in", "out", executor=executor, timeout=60)
        assert [(each.status, [verdict.status for verdict in each.verdicts]) for each in outcomes] == [
            (1, ["wrong"]),
            (2, []),
            (0, ["proved", "proved"]),
        ]


def test_only_so_many_files_are_handed_out_at_once(tmp_path):
    class Counting(ThreadPoolExecutor):
        def submit(self, *arguments):
            held.append(held[-1] + 1)
            return super().submit(*arguments)

    held = [0]
    write_files(tmp_path, {f"{number}.ll": ADD for number in range(12)})
    with Counting(1) as executor:
        lanewise.lower_files(
            tmp_path, None, executor=executor, jobs=3, progress=lambda _: held.append(held[-1] - 1)
        )
    assert (max(held), held[-1]) == (3, 0)


def test_a_wrong_option_raises_before_any_file_is_written(tmp_path):
    write_files(tmp_path, {"a.ll": ADD})
    with pytest.raises(lanewise.Error, match="needs one of"):
        lanewise.lower_files(tmp_path, tmp_path / "out", masked="fast")
    with pytest.raises(lanewise.Error, match="unknown pass"):
        lanewise.run_files(tmp_path, tmp_path / "out", "gvn")
    assert files_in(tmp_path) == ["a.ll"]


def test_no_output_may_replace_another_input(tmp_path):
    write_files(tmp_path, {"in/sub/a.ll": ADD, "out/sub/a.ll": SCALABLE})
    with pytest.raises(lanewise.Error, match="would replace another input"):
        lanewise.lower_files([tmp_path / "in", tmp_path / "out/sub/a.ll"], tmp_path / "out")


def test_a_script_without_a_main_guard_is_told_so(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "import multiprocessing, sys, lanewise\n"
        "multiprocessing.set_start_method('spawn', force=True)\n"
        "print(lanewise.lower_files(sys.argv[1], None, jobs=2)[0].error)\n"
    )
    done = subprocess.run([sys.executable, script, EXAMPLES], capture_output=True, text=True)
    assert 'if __name__ == "__main__":' in done.stdout
