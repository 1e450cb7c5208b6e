"""Find the LLVM tools and the shared corpus. What is missing skips a test, or fails it in CI."""

import lzma
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT.parent / "shared" / "corpus"
NEWEST = 22


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing", allow_module_level=True)


def find_program(name):
    """The path of a program on PATH."""
    return shutil.which(name) or missing(name)


def find_llvm(tool, version=NEWEST):
    """The path of an LLVM tool under its Debian name, such as opt-22."""
    return find_program(f"{tool}-{version}")


def llvm(tool, *arguments, text="", version=NEWEST):
    """Feed `text` to an LLVM tool that must succeed, and return what it prints."""
    done = _run([find_llvm(tool, version), *arguments], text)
    assert done.returncode == 0, f"{tool}-{version}: {done.stderr}"
    return done.stdout


def rejection(text, version=NEWEST):
    """Why this LLVM's parser or verifier rejects `text`, or "" if it accepts it."""
    done = _run([find_llvm("llvm-as", version), "-o", os.devnull], text)
    # Broken debug info is only a warning to LLVM.
    failed = done.returncode != 0 or "ignoring invalid debug info" in done.stderr
    return (done.stderr or f"exit status {done.returncode}") if failed else ""


def corpus():
    """The folder of inputs that other people wrote."""
    return CORPUS if CORPUS.is_dir() else missing("../shared/corpus")


def corpus_index():
    """Each regression file of the corpus, with the versions of llvm-as that accept it."""
    folder = corpus() / "tests"
    rows = (line.split("\t") for line in (folder / "INDEX.tsv").read_text().splitlines())
    return [(folder / path, [int(v) for v in found.split(",") if v != "none"]) for path, found in rows]


def real_module(name):
    """The text of one of the corpus's compiler outputs, such as "xxhash_avx2.c22"."""
    return lzma.decompress((corpus() / "real" / f"{name}.ll.xz").read_bytes()).decode()


def _run(command, text):
    return subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", errors="surrogateescape", check=False
    )
