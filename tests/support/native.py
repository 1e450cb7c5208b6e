"""Compile C and IR with clang, and run the program, here or under QEMU."""

import subprocess

from . import tools

HOST = "x86_64"


def clang(*arguments, text="", language="c", version=tools.NEWEST):
    return tools.llvm("clang", "-w", "-x", language, "-", *map(str, arguments), text=text, version=version)


def ir_of(source, *flags, language="c", architecture=HOST):
    return clang(
        f"--target={architecture}-linux-gnu",
        "-S",
        "-emit-llvm",
        "-o-",
        *flags,
        text=source,
        language=language,
    )


def printed(text, folder, *flags, architecture=HOST):
    """What the program in some IR prints. `flags` may name further files."""
    program = folder / "program"
    cross = [f"--target={architecture}-linux-gnu", "-static", "-fuse-ld=lld"] * (architecture != HOST)
    clang("-x", "none", *cross, *flags, "-lm", "-o", program, text=text, language="ir")
    emulator = [tools.find_program(f"qemu-{architecture}")] if cross else []
    done = subprocess.run([*emulator, program], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, f"exit status {done.returncode}: {done.stderr}"
    return done.stdout
