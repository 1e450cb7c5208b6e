"""The functions of the C and C++ libraries whose pointers are all `void *` or `char *`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

_NAMES: Final = frozenset(
    "malloc calloc realloc reallocarray free aligned_alloc valloc bcmp bcopy bzero explicit_bzero mmap "
    "munmap mprotect read write pread pwrite open puts printf sprintf snprintf sscanf scanf vprintf perror "
    "getenv atoi atol atoll atof system remove rename dlopen dlsym dlclose __assert_fail __dynamic_cast "
    "__tls_get_addr klee_make_symbolic __cxa_allocate_exception __cxa_free_exception __cxa_begin_catch "
    "__cxa_throw __cxa_get_exception_ptr __cxa_call_unexpected".split()
)
_STARTS: Final = ("mem", "str", "stp", "__mem", "__str", "_Zn", "_Zd", "__rust_", "_Unwind_")
_OTHERS: Final = ("strto", "strsep", "strftime", "strptime")
# By name: the one argument that is.
_BUFFERS: Final = {
    "fread": 0,
    "fwrite": 0,
    "fgets": 0,
    "fputs": 0,
    "fprintf": 1,
    "qsort": 0,
    "__cxa_atexit": 1,
}


def takes_bytes(name: str, argument: int) -> bool:
    """The result is argument -1."""
    if name in _NAMES or (name.startswith(_STARTS) and not name.startswith(_OTHERS)):
        return True
    return _BUFFERS.get(name) == argument
