"""Static archives: where their members lie, and the same archive with other contents in them.

Headers and names are copied as they are, so the result has the format of the original. `llvm-ar` makes its
index, which only an LLVM can do.
"""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..formats import ARCHIVE_START, is_bitcode
from ..ir import Error
from . import release_of
from .tools import Refusal, archiver

_HEADER, _SIZE, _HEADER_END = 60, slice(48, 58), b"`\n"
_LONG_NAMES = b"//"
_INDEXES = (b"/", b"/SYM64/", b"/<ECSYMBOLS>/")
_BSD_INDEX, _BSD_NAME = b"__.SYMDEF", b"#1/"


class ArchiveMember(NamedTuple):
    name: bytes
    header: int
    start: int
    """Of its contents. BSD's format has the name between the header and them."""
    end: int

    @property
    def is_index(self) -> bool:
        return self.name in _INDEXES or self.name.startswith(_BSD_INDEX)


def members_of(data: bytes, path: str) -> list[ArchiveMember]:
    """The files in an archive, in order."""
    return [each for each in _entries(data, path) if not each.is_index and each.name != _LONG_NAMES]


def _entries(data: bytes, path: str) -> Iterator[ArchiveMember]:
    if not data.startswith(ARCHIVE_START):
        raise Error(f"{path} is a thin archive, which only names its members; give those files instead")
    at, long_names = len(ARCHIVE_START), b""
    while at < len(data):
        header, start = data[at : at + _HEADER], at + _HEADER
        name, size = header[:16].rstrip(), header[_SIZE].strip()
        if header[_SIZE.stop :] != _HEADER_END or not size.isdigit() or start + int(size) > len(data):
            raise Error(f"the archive {path} is damaged or cut short at byte {at}")
        end = start + int(size)
        if name == _LONG_NAMES:
            long_names = data[start:end].replace(b"\0", b"\n")
        elif name.startswith(_BSD_NAME) and name[3:].isdigit():
            length = min(int(name[3:]), end - start)
            name, start = data[start : start + length].rstrip(b"\0"), start + length
        elif name[:1] == b"/" and name[1:].isdigit():
            name = long_names[int(name[1:]) :].partition(b"\n")[0].removesuffix(b"/")
        elif name not in _INDEXES:
            name = name.removesuffix(b"/")
        yield ArchiveMember(name, at, start, end)
        at = end + end % 2


def repacked(data: bytes, path: str, contents: Sequence[bytes], folder: str | None) -> bytes:
    """The archive with these `contents` for its members. `folder` has the llvm-ar to use."""
    entries, given, pieces = list(_entries(data, path)), iter(contents), [ARCHIVE_START]
    # Only its two indexes show that an archive is COFF's, so they stay until llvm-ar replaces them.
    is_coff = [each.name for each in entries[:2]] == [b"/", b"/"]
    for entry in [each for each in entries if is_coff or not each.is_index]:
        body = data[entry.header + _HEADER : entry.start]
        body += data[entry.start : entry.end] if entry.is_index or entry.name == _LONG_NAMES else next(given)
        header, size = data[entry.header : entry.header + _SIZE.start], b"%-10d" % len(body)
        pieces += [header, size, _HEADER_END, body, b"\n" * (len(body) % 2)]
    if not any(entry.is_index for entry in entries):
        return b"".join(pieces)
    tool = archiver(max([release_of(each) for each in contents if is_bitcode(each)], default=0), folder, path)
    with tempfile.TemporaryDirectory(prefix="lanewise-") as scratch:
        archive = os.path.join(scratch, "archive.a")
        with open(archive, "wb") as file:
            file.writelines(pieces)
        try:
            tool.run(["qsD" if is_coff else "sD", archive], b"")
        except Refusal as refusal:
            raise Error(f"{tool} cannot make the index for {path}: {refusal}") from None
        with open(archive, "rb") as indexed:
            return indexed.read()
