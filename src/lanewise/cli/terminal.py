"""What only a terminal gets: a progress bar, and colour unless its user has turned that off."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def coloured(message: str) -> str:
    """An error message as standard error should get it."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM", "dumb") == "dumb" or not sys.stderr.isatty():
        return message
    return message.replace("error:", "\x1b[1;31merror:\x1b[0m", 1)


@contextmanager
def progress_bar(total: int, things: str) -> Iterator[Callable[[str], object]]:
    """Gives what to call with any text to print when one of the things is done."""
    if not sys.stderr.isatty():
        yield sys.stderr.write
        return
    from tqdm import tqdm

    # Its monitor is a thread, and a process with threads cannot safely fork.
    tqdm.monitor_interval = 0
    with tqdm(total=total, unit=f" {things}", leave=False) as bar:

        def advance(text: str) -> None:
            if text:
                bar.write(text, sys.stderr, end="")
            bar.update()

        yield advance
