"""Keep a child process from outliving its parent."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading


def die_with_parent() -> None:
    """For a new child of `multiprocessing`: end when the parent does, even if that is by SIGKILL."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    if sys.platform == "linux":
        import fcntl

        # The kernel kills it when the parent's end of this pipe closes. A thread would have to wait for the
        # interpreter's lock, which the solver can hold for a long time.
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, fcntl.fcntl(parent.sentinel, fcntl.F_GETFL) | os.O_ASYNC)
        if not parent.is_alive():
            watch()
    else:
        threading.Thread(target=watch, daemon=True).start()
