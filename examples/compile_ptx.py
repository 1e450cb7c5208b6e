"""Compile NVVM IR to PTX with libNVVM, which needs no GPU: compile_ptx.py IN.ll OUT.ptx [OPTION...]

The library and libdevice come from NVIDIA's wheel `nvidia-cuda-nvcc-cu12`.
"""

import ctypes
import importlib.util
import sys
from pathlib import Path


def compile_ptx(ir: bytes, options: list[str]) -> bytes:
    home = Path(*importlib.util.find_spec("nvidia.cuda_nvcc").submodule_search_locations, "nvvm")
    nvvm, program = ctypes.CDLL(str(home / "lib64" / "libnvvm.so")), ctypes.c_void_p()
    libdevice = (home / "libdevice" / "libdevice.10.bc").read_bytes()
    words = (ctypes.c_char_p * len(options))(*map(str.encode, options))

    def output(what: str) -> bytes:
        size = ctypes.c_size_t()
        getattr(nvvm, f"nvvmGet{what}Size")(program, ctypes.byref(size))
        buffer = ctypes.create_string_buffer(size.value)
        getattr(nvvm, f"nvvmGet{what}")(program, buffer)
        return buffer.value

    if (
        nvvm.nvvmCreateProgram(ctypes.byref(program))
        or nvvm.nvvmAddModuleToProgram(program, ir, ctypes.c_size_t(len(ir)), b"module")
        or nvvm.nvvmLazyAddModuleToProgram(program, libdevice, ctypes.c_size_t(len(libdevice)), b"libdevice")
        or nvvm.nvvmVerifyProgram(program, len(options), words)
        or nvvm.nvvmCompileProgram(program, len(options), words)
    ):
        sys.exit(output("ProgramLog").decode())
    return output("CompiledResult")


if __name__ == "__main__":
    source, target, *given = sys.argv[1:]
    Path(target).write_bytes(compile_ptx(Path(source).read_bytes(), given or ["-arch=compute_75"]))
