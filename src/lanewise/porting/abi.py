"""What the C ABIs of targets differ in."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir.triples import Triple

_QUAD = "aarch64 riscv32 riscv64 loongarch64 s390x mips64 mips64el sparcv9 wasm32 wasm64".split()
_NO_SYSTEM = ("", "unknown", "none", "elf", "pc")
_WINDOWS = frozenset(("windows", "mingw32", "cygwin"))
# How each C library differs between the architectures of Linux. Those of one group agree on these calls.
_BY_ARCHITECTURE = (
    (
        "stat fstat lstat fstatat xstat fxstat lxstat fxstatat ftw nftw fts_read semctl shmctl msgctl",
        "aarch64 riscv64 loongarch64",
    ),
    (
        "open openat open_2 open64_2 openat_2 openat64_2 fcntl pipe2 mkostemp mkostemps",
        "x86 x86_64 riscv32 riscv64 loongarch64 s390x",
    ),
    ("epoll_ctl epoll_wait epoll_pwait epoll_pwait2", "aarch64 riscv64 loongarch64 ppc64le"),
    (
        "mmap ioctl tcgetattr tcsetattr socket socketpair setsockopt getsockopt sigaction signal raise kill "
        "sigprocmask getrlimit setrlimit",
        "x86 x86_64 arm aarch64 riscv32 riscv64 loongarch64",
    ),
    (
        "pthread_mutex_init pthread_mutex_lock pthread_mutex_trylock pthread_mutexattr_init "
        "pthread_mutex_timedlock pthread_mutex_clocklock pthread_attr_init pthread_getattr_np "
        "pthread_condattr_init pthread_barrierattr_init mtx_init mtx_lock mtx_trylock mtx_timedlock",
        "x86_64 riscv64 loongarch64 ppc64le s390x",
    ),
    (
        "setjmp sigsetjmp longjmp siglongjmp longjmp_chk getcontext setcontext makecontext swapcontext "
        "syscall ptrace getauxval arch_prctl fegetround fesetround fegetenv fesetenv feholdexcept "
        "feupdateenv feclearexcept fetestexcept feraiseexcept fegetexceptflag fesetexceptflag feenableexcept "
        "fedisableexcept fegetexcept fesetexcept fetestexceptflag fegetmode fesetmode "
        # Instrumented code has the addresses of its shadow memory in it.
        "asan_init hwasan_init msan_init",
        "",
    ),
)
# These differ between systems too.
_BY_SYSTEM = (
    "clock_gettime clock_getres clock_nanosleep gettimeofday localtime localtime_r gmtime gmtime_r mktime "
    "strftime readdir opendir sysconf getrusage madvise mprotect poll select bind connect accept getaddrinfo "
    "errno_location setlocale dlopen statfs statvfs uname pthread_once pthread_cond_wait ctype_b_loc "
    "clock times timegm faccessat fchmodat mkdirat unlinkat renameat linkat symlinkat readlinkat utimensat "
    "futimens scandir nl_langinfo newlocale pathconf fpathconf regcomp glob fnmatch"
)
_WITH_LONG = "strtol strtoul atol labs lround lroundf lrint lrintf ftell fseek".split()
# Each returns a struct of two 32-bit integers on some target, which may look like an i64.
_WITH_QUOTIENT = ("div", "ldiv")


class Abi:
    __slots__ = ("architecture", "system", "is_apple", "is_windows", "_variant")

    def __init__(self, triple: Triple) -> None:
        parts = (triple.vendor, triple.system, triple.environment)
        self.architecture = triple.architecture
        self.is_apple, self.is_windows = triple.is_mach_o, triple.is_windows or not _WINDOWS.isdisjoint(parts)
        known = "linux" if "linux" in parts else "apple" if self.is_apple else "windows" * self.is_windows
        # Users leave out the vendor, as in `wasm32-wasi`.
        named = triple.system or triple.vendor
        self.system = known or ("" if named in _NO_SYSTEM else named.rstrip("0123456789."))
        """Empty if the triple names none."""
        self._variant = [word for word in ("x32", "ilp32", "abin32") if word in "-".join(parts)]

    def has_system_of(self, other: Abi) -> bool:
        return self.system == other.system or not (self.system and other.system)

    def differs_from(self, other: Abi) -> bool:
        is_same = self.architecture == other.architecture and self._variant == other._variant
        return not (is_same and self.has_system_of(other))

    @property
    def long_double(self) -> str:
        """The type that it is in IR."""
        if self.architecture in ("x86", "x86_64"):
            return "double" if self.is_windows else "x86_fp80"
        if self.architecture.startswith("ppc"):
            return "ppc_fp128"
        return "fp128" if self.architecture in _QUAD and not (self.is_apple or self.is_windows) else "double"

    @property
    def char_extension(self) -> str:
        """The attribute that says how a plain `char` fills a register."""
        is_unsigned = self.architecture.startswith(("aarch64", "arm", "riscv", "ppc", "s390x"))
        return "zeroext" if is_unsigned and not (self.is_apple or self.is_windows) else "signext"

    @property
    def sign_extends_i32(self) -> bool:
        """Whether a register holds a 32-bit integer sign-extended, even an unsigned one."""
        return self.architecture in ("riscv64", "loongarch64", "mips64", "mips64el")

    @property
    def extends_below(self) -> int:
        """An integer narrower than this is extended as its type in C says."""
        if self.architecture in ("ppc64", "ppc64le", "s390x", "sparcv9"):
            return 64
        leaves_it = self.architecture.startswith("aarch64") or (
            self.architecture == "x86_64" and self.is_windows
        )
        return 0 if leaves_it and not self.is_apple else 32

    @property
    def has_register_pairs(self) -> bool:
        """Whether a struct of integers goes in two 64-bit registers up to 16 bytes, and else in memory."""
        return self.architecture in ("x86_64", "aarch64", "riscv64", "loongarch64") and not self.is_windows

    @property
    def parts_mixed_words(self) -> bool:
        """Whether a struct of one integer and one float goes in a register of each kind."""
        return self.architecture in ("riscv64", "loongarch64")

    @property
    def has_odd_functions(self) -> bool:
        """Whether a function's address may be odd, so that C++ marks a virtual member in another way."""
        return self.architecture.startswith(("arm", "wasm", "mips"))

    @property
    def passes_copies_by_address(self) -> bool:
        """Whether its back end does with `byval` what its ABI does with a struct of more than 16 bytes."""
        return self.architecture in ("riscv32", "riscv64", "loongarch64", "wasm32", "wasm64")

    def differing_calls(self, other: Abi) -> set[str]:
        """Functions of the C library whose structs or constants differ, less `_` before and `64` after."""
        pair, is_same_system = {self.architecture, other.architecture}, self.has_system_of(other)
        found = set() if is_same_system else set(_BY_SYSTEM.split())
        for names, agreeing in _BY_ARCHITECTURE:
            if not (is_same_system and (len(pair) == 1 or pair.issubset(agreeing.split()))):
                found.update(names.split())
        if not (self.has_register_pairs and other.has_register_pairs):
            found.update(_WITH_QUOTIENT)
        return found.union(_WITH_LONG if self.is_windows != other.is_windows else ())
