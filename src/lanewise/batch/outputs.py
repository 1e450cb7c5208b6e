"""Write what the jobs give. An archive is written whole or not at all, and so is a whole program."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..failures import explain
from ..files import read_bytes
from ..ir import Error
from ..writing import write_bytes
from .jobs import BAD_INPUT, Job, Outcome


class Outputs:
    def __init__(self, work: Sequence[Job], as_one: bool, llvm_tools: str | None) -> None:
        """With `as_one`, nothing is written unless every job gives its output."""
        self._as_one = as_one
        self._tools = llvm_tools
        self._groups: dict[str | None, list[Job]] = {}
        self._done: dict[str | None, dict[Job, tuple[Outcome, bytes | None]]] = {}
        for job in work:
            self._groups.setdefault(self._key(job), []).append(job)

    def _key(self, job: Job) -> str | None:
        return "" if self._as_one else job.output

    def add(self, job: Job, outcome: Outcome, data: bytes | None) -> None:
        """A failure to write goes into `outcome`."""
        if job.output is None:
            return
        key = self._key(job)
        self._done.setdefault(key, {})[job] = outcome, data
        if len(self._done[key]) < len(self._groups[key]):
            return
        done, parts = self._done.pop(key), dict[str, list[Job]]()
        if any(given is None for _, given in done.values()):
            return
        for each in self._groups[key]:
            parts.setdefault(each.output or "", []).append(each)
        try:
            files = {
                path: self._file(jobs[0], [done[each][1] or b"" for each in jobs])
                for path, jobs in parts.items()
            }
            for path, contents in files.items():
                os.makedirs(os.path.dirname(path) or os.curdir, exist_ok=True)
                write_bytes(path, [contents])
                for each in parts[path]:
                    done[each][0].output = path
        except BrokenPipeError:
            raise
        except (Error, OSError) as error:
            outcome.status, outcome.error = BAD_INPUT, explain(error, job.inputs[0])

    def _file(self, job: Job, contents: list[bytes]) -> bytes:
        if not job.members:
            return contents[0]
        from ..bitcode.archives import repacked

        archive = job.members[0].archive
        return repacked(read_bytes(archive), archive, contents, self._tools)
