"""Run IR text with llvmlite's JIT, in a child process, so that a fault or a hang fails only one test.

    result = call(text, "f", 3, 1.5, Buffer(bytes(16)))
    result.value, result.buffers[0]

    results = run(text, [("f", 1), ("g", Buffer(b"abc", flush="lower"))])    # compiles once

The IR is verified but not optimised. Argument and result types come from the function's signature.
Code may call the C library; a call to a function defined nowhere faults.
"""

import ctypes
import faulthandler
import mmap
import os
import pickle
import platform
import re
import resource
import signal
import tempfile
import traceback
from typing import NamedTuple

import llvmlite.binding as llvm

from support import tools

if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
    tools.missing("an x86-64 Linux machine")

# No AVX: its masked moves can fault on a disabled lane on some processors.
BASELINE = "x86-64-v2"
PAGE = mmap.PAGESIZE
GUARD = 16 * PAGE
_SLACK = b"\xa5"
_TARGET_ATTRIBUTE = re.compile(r'"(target-cpu|target-features|tune-cpu)"="[^"]*"')
_BACK_END_ASSERTION = re.compile(r"/llvm/(lib|include)/.*: Assertion `")

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()
llvm.initialize_native_asmparser()
# Compiled code calls these for frem, fma, half conversions and 128-bit division.
llvm.load_library_permanently("libm.so.6")
llvm.load_library_permanently("libgcc_s.so.1")
_mprotect = ctypes.CDLL(None).mprotect
_mprotect.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]


class JitError(AssertionError):
    """The text did not compile, or its code faulted, hung or wrote outside a buffer."""


class BackEndError(JitError):
    """LLVM verified the text and then failed one of its own assertions: that says nothing about the text."""


class Buffer(NamedTuple):
    """A pointer to a fresh copy of `data`, flush against the "upper" or the "lower" unmapped guard.

    Whole pages of data touch both. The address is as aligned as that position makes it.
    """

    data: bytes
    flush: str = "upper"


class Result(NamedTuple):
    """What a call returned (integers unsigned, a struct as a tuple) and each Buffer's bytes after it."""

    value: object
    buffers: tuple[bytes, ...]


def call(text, name, *arguments, **options):
    """Compile `text` and call one function."""
    return run(text, [(name, *arguments)], **options)[0]


def run(text, calls, *, cpu=BASELINE, seconds=30):
    """Compile `text` and make each call `(name, *arguments)`, within `seconds` of processor time.

    `cpu` replaces the functions' own target attributes; "host" is this machine, for target intrinsics.
    """
    calls = list(calls)
    with tempfile.TemporaryFile(buffering=0) as answers, tempfile.TemporaryFile(buffering=0) as messages:
        child = os.fork()
        if child == 0:
            try:
                _isolate(messages, seconds)
                for answer in _answers(text, calls, cpu):
                    pickle.dump(answer, answers)
                os._exit(0)
            except BaseException as error:
                messages.write("".join(traceback.format_exception_only(error)).encode())
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        end = answers.tell()
        answers.seek(0)
        done = []
        while answers.tell() < end:
            done.append(pickle.load(answers))
        if status == 0:
            return done[1:]
        messages.seek(0)
        stage = f"call {len(done) - 1} (@{calls[len(done) - 1][0]})" if done else "compiling"
        said = messages.read().decode(errors="replace")
        kind = BackEndError if not done and _BACK_END_ASSERTION.search(said) else JitError
        raise kind(f"{stage} {_ending(status, seconds)}\n{said}")


def _ending(status, seconds):
    if status > 0:
        return "failed"
    if -status in (signal.SIGPROF, signal.SIGALRM):
        return f"did not finish in {seconds} s"
    return f"died of {signal.Signals(-status).name}"


def _isolate(messages, seconds):
    os.dup2(messages.fileno(), 2)
    faulthandler.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Processor time, so that a busy machine fails nothing; the clock only catches a child that sleeps.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, 60 + 20 * seconds)


def _answers(text, calls, cpu):
    """None once the text is compiled, and then a Result for each call."""
    module = llvm.parse_assembly(_TARGET_ATTRIBUTE.sub(r'"was-\1"', text))
    module.verify()
    features = ""
    if cpu == "host":
        cpu, features = llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    machine = llvm.Target.from_default_triple().create_target_machine(cpu, features, opt=0, jit=True)
    if module.data_layout.startswith("E"):
        raise ValueError("cannot run big-endian code")
    # The JIT insists on today's layout. Older x86-64 ones differ only in the alignment of i128.
    module.data_layout = str(machine.target_data)
    # Read now, because code generation edits the module.
    signatures = {name: _signature(module, name) for name, *_ in calls}
    engine = llvm.create_mcjit_compiler(module, machine)
    engine.finalize_object()
    yield None
    for name, *arguments in calls:
        address = engine.get_function_address(name)
        if not address:
            raise ValueError(f"@{name} is not an external definition")
        yield _call(address, signatures[name], arguments)


def _signature(module, name):
    return [str(part) for part in module.get_function(name).global_value_type.elements]


def _call(address, signature, arguments):
    returned, *parameters = signature
    if len(arguments) != len(parameters):
        raise TypeError(f"{len(arguments)} arguments for {len(parameters)} parameters")
    function = ctypes.CFUNCTYPE(*map(_c_type, signature))(address)
    passed = [_Mapping(argument) if isinstance(argument, Buffer) else argument for argument in arguments]
    value = function(*(each.address if isinstance(each, _Mapping) else each for each in passed))
    if returned[0] == "i":
        value &= (1 << int(returned[1:])) - 1
    elif isinstance(value, _Pair):
        value = (value.first, value.second)
    return Result(value, tuple(each.contents() for each in passed if isinstance(each, _Mapping)))


class _Pair(ctypes.Structure):
    _fields_ = (("first", ctypes.c_uint64), ("second", ctypes.c_uint64))


def _c_type(name):
    if name == "ptr" or (name[0] == "i" and int(name[1:]) <= 64):
        return ctypes.c_uint64
    known = {"void": None, "float": ctypes.c_float, "double": ctypes.c_double, "{ i64, i64 }": _Pair}
    if name not in known:
        raise TypeError(f"cannot pass {name}: go through a Buffer")
    return known[name]


class _Mapping:
    """A Buffer in memory, between two guards."""

    def __init__(self, buffer):
        self.size = len(buffer.data)
        self.mapped = -(-self.size // PAGE) * PAGE
        self.start = {"lower": 0, "upper": self.mapped - self.size}[buffer.flush]
        self.memory = mmap.mmap(-1, self.mapped + 2 * GUARD, flags=mmap.MAP_PRIVATE)
        self.memory[GUARD:-GUARD] = (_SLACK * self.start + buffer.data).ljust(self.mapped, _SLACK)
        base = ctypes.addressof(ctypes.c_char.from_buffer(self.memory))
        if _mprotect(base, GUARD, 0) or _mprotect(base + GUARD + self.mapped, GUARD, 0):
            raise OSError("cannot protect the guard pages")
        self.address = base + GUARD + self.start

    def contents(self):
        pages, end = self.memory[GUARD:-GUARD], self.start + self.size
        if pages[: self.start] + pages[end:] != _SLACK * (self.mapped - self.size):
            raise ValueError("the code wrote outside a buffer")
        return pages[self.start : end]
