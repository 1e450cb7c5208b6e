"""How fast xxHash and stb_image run after `lower`, relative to after LLVM's pipeline.

    python benchmarks/programs.py

The corpus's modules are compiled for AVX2 and AVX-512, so this needs a processor that has both.
"""

import ctypes
import random
import subprocess
import tempfile
import time
from pathlib import Path

from measure import LLVM_PIPELINE, print_table, real_modules
from native import Library, by_lanewise, by_opt

SIDE = 1024
REPEATS = 15
_WRITER = "#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb/stb_image_write.h>\n"
_SCALAR_READER = "#define STB_IMAGE_IMPLEMENTATION\n#define STBI_NO_SIMD\n#include <stb/stb_image.h>\n"


def compiled(source, *flags):
    command = ["clang-22", *flags, "-S", "-emit-llvm", "-xc", "-", "-o-"]
    return Library(subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout)


def pictures(folder):
    """One noisy gradient as a PNG file and as a JPEG file."""
    writer, noise = compiled(_WRITER, "-O1").functions, random.Random(0).randbytes(3 * SIDE * SIDE)
    pixels = bytes(
        (at % (3 * SIDE) // 12 + at // (12 * SIDE) + byte // 32) % 256 for at, byte in enumerate(noise)
    )
    writer.stbi_write_png(f"{folder}/png".encode(), SIDE, SIDE, 3, pixels, 0)
    writer.stbi_write_jpg(f"{folder}/jpeg".encode(), SIDE, SIDE, 3, pixels, 80)
    return {name: Path(folder, name).read_bytes() for name in ("png", "jpeg")}


def hashing(name, data):
    def work(library):
        function = getattr(library.functions, name)
        function.restype = ctypes.c_uint64
        arguments = (data, ctypes.c_size_t(len(data)), ctypes.c_uint64(0))
        return library.seconds(name, *arguments), function(*arguments) % 2**32

    return work


def decoding(data):
    def work(library):
        load, sizes = (
            library.functions.stbi_load_from_memory,
            [ctypes.byref(ctypes.c_int()) for _ in range(3)],
        )
        load.restype = ctypes.POINTER(ctypes.c_char)
        arguments = (data, len(data), *sizes, 4)
        start = time.thread_time()
        image = load(*arguments)
        seconds, pixels = time.thread_time() - start, image[: 4 * SIDE * SIDE]
        # Or each run would also time the paging in of new memory.
        library.functions.stbi_image_free(image)
        return seconds, pixels

    return work


def main():
    with tempfile.TemporaryDirectory() as folder:
        texts = {path.name.split("_")[0]: path.read_text() for path in real_modules(folder)}
        data = random.Random(0).randbytes(1 << 22)
        jobs = {
            "xxhash": {name: hashing(name, data) for name in ("XXH32", "XXH64", "XXH3_64bits")},
            "stb": {f"stb_image, {name.upper()}": decoding(file) for name, file in pictures(folder).items()},
        }
    rows = []
    for module, works in jobs.items():
        libraries = (
            Library(by_lanewise(texts[module], "lower")),
            Library(by_opt(texts[module], LLVM_PIPELINE)),
        )
        for name, work in works.items():
            ours, theirs = zip(*[[work(each) for each in libraries] for _ in range(REPEATS)], strict=True)
            assert ours[0][1] == theirs[0][1], f"{name} differs"
            rows.append([name, min(theirs)[0] / min(ours)[0]])
    # For scale: the decoder as its authors write it without SIMD.
    scalar = compiled(_SCALAR_READER, "-O2", "-march=x86-64-v4", "-fno-vectorize", "-fno-slp-vectorize")
    work = jobs["stb"]["stb_image, JPEG"]
    own, theirs = zip(
        *[[work(each)[0] for each in (scalar, libraries[1])] for _ in range(REPEATS)], strict=True
    )
    rows.append(["JPEG by stb's own scalar code, not lowered", min(theirs) / min(own)])
    print_table(["After `lower`", "speed beside LLVM's pipeline"], rows)


if __name__ == "__main__":
    main()
