"""Tell the kinds of file apart by how they start."""

from __future__ import annotations

ARCHIVE_START = b"!<arch>\n"
ARCHIVE_STARTS = (ARCHIVE_START, b"!<thin>\n")
OBJECT_SUFFIXES = (".o", ".obj")
_BITCODE_STARTS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
# ELF, Mach-O of either width, WebAssembly, and COFF for x86-64 and AArch64.
_MACHINE_CODE_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\0asm", b"d\x86", b"d\xaa")


def is_bitcode(data: bytes) -> bool:
    return data.startswith(_BITCODE_STARTS)


def is_machine_code(data: bytes) -> bool:
    return data.startswith(_MACHINE_CODE_STARTS)
