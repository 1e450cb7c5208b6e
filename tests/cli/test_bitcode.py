"""Bitcode in and out, by the tools of the LLVM that wrote it."""

import struct
import subprocess
from pathlib import Path

import llvmlite.binding as llvmlite
import pytest

import lanewise as api
from lanewise import bitcode
from lanewise.bitcode.producer import producer_of
from support import tools
from support.command import ADD, files_in, lanewise, write_files

TYPED = ADD.replace("ptr", "<2 x i32>*")
LLVMLITE = llvmlite.llvm_version_info[0]


def assembled(text, version, *flags):
    command = [tools.find_llvm("llvm-as", version), *flags, "-o", "-"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout


def disassembled(data, version, *flags):
    command = [tools.find_llvm("llvm-dis", version), *flags]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()


def folder_of(version):
    return Path(tools.find_llvm("llvm-dis", version)).resolve().parent


@pytest.fixture
def only(monkeypatch, tmp_path):
    """Leaves only the tools of the given releases installed, and llvmlite."""

    def install(*versions):
        for version in versions:
            for name in ("llvm-as", "llvm-dis"):
                (tmp_path / f"{name}-{version}").symlink_to(tools.find_llvm(name, version))
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setattr(bitcode.tools, "_FOLDERS", ())

    return install


@pytest.mark.parametrize(
    ("version", "text", "flags"),
    [
        (14, TYPED, ()),
        (14, ADD, ("-opaque-pointers",)),
        (15, TYPED, ("-opaque-pointers=0",)),
        (15, ADD, ()),
        (16, TYPED, ("-opaque-pointers=0",)),
        (16, ADD, ()),
        (19, ADD, ()),
        (22, ADD, ()),
    ],
    ids=lambda value: {TYPED: "typed", ADD: "opaque"}.get(value),
)
def test_bitcode_comes_back_for_the_same_llvm_with_the_same_pointers(tmp_path, version, text, flags):
    write_files(tmp_path, {"in.any": assembled(text, version, *flags)})
    done = lanewise("lower", "in.any", "-o", "out.bc", cwd=tmp_path)
    assert done.status == 0, done.err
    data = (tmp_path / "out.bc").read_bytes()
    assert producer_of(data).startswith(f"LLVM{version}.")
    output = disassembled(data, version, *flags)
    assert output.count("add i32") == 2
    assert ("i32*" in output) == (text is TYPED)


@pytest.mark.usefixtures("solver")
def test_streams_and_the_flags_that_override_the_suffix(tmp_path):
    data = assembled(ADD, 19)
    assert lanewise("lower", "-", "--verify", stdin=data).out.count("add i32") == 2
    assert disassembled(lanewise("lower", "-", "--bitcode", stdin=data).data, 19).count("add i32") == 2
    lanewise("opt", "-S", "-o", tmp_path / "text.bc", stdin=data)
    assert "add <2 x i32>" in (tmp_path / "text.bc").read_text()


def test_text_gives_the_oldest_bitcode_that_can_hold_it_and_says_so(tmp_path):
    done = lanewise("opt", "-o", tmp_path / "out.bc", stdin=ADD)
    assert done.err == "lanewise: wrote bitcode of LLVM 15; --llvm-version chooses another\n"
    assert producer_of((tmp_path / "out.bc").read_bytes()).startswith("LLVM15.")


@pytest.mark.parametrize(
    ("text", "asked", "expected"),
    [
        (ADD, None, 16),
        (ADD, 22, 22),
        (ADD.replace("%a, %b", "%a, splat (i32 1)"), None, 19),
        (ADD + '!llvm.ident = !{!0}\n!0 = !{!"Debian clang version 19.1.7"}\n', None, 19),
        (ADD + '!llvm.ident = !{!0}\n!0 = !{!"Apple clang version 19.0.0"}\n', None, 16),
    ],
    ids=["plain", "asked", "new syntax", "named clang", "Apple's clang"],
)
def test_the_release_for_text(tmp_path, only, text, asked, expected):
    only(16, 19, 22)
    api.save(api.parse(text, llvm_version=asked), tmp_path / "out.bc")
    assert producer_of((tmp_path / "out.bc").read_bytes()).startswith(f"LLVM{expected}.")


def test_no_newer_llvm_is_used_unless_asked(tmp_path, only):
    data = assembled(TYPED, 14)
    only(19)
    with pytest.raises(api.Error, match=r"of LLVM 14.*install it.*llvm-14.*--llvm-tools.*--llvm-version 19"):
        api.parse(data)
    for module in (api.parse(TYPED), api.parse(TYPED, llvm_version=14)):
        with pytest.raises(api.Error, match="needs the llvm-as of LLVM"):
            api.save(module, tmp_path / "out.bc")
    assert not (tmp_path / "out.bc").exists()
    api.save(api.lower(api.parse(data, llvm_version=19)).module, tmp_path / "out.bc")
    assert producer_of((tmp_path / "out.bc").read_bytes()).startswith("LLVM19.")


def test_llvm_tools_chooses():
    done = lanewise("lower", "-", "--bitcode", "--llvm-tools", folder_of(19), stdin=assembled(TYPED, 14))
    assert producer_of(done.data).startswith("LLVM19.")


def test_llvmlite_serves_where_no_tool_does(tmp_path, only):
    data = llvmlite.parse_assembly(ADD).as_bitcode()
    only()
    api.save(api.lower(api.parse(data)).module, tmp_path / "out.bc")
    assert str(llvmlite.parse_bitcode((tmp_path / "out.bc").read_bytes())).count("add i32") == 2
    with pytest.raises(api.Error, match=rf"llvmlite \(LLVM {LLVMLITE}\) cannot read the bitcode"):
        api.parse(data[:100])


def test_a_wrapper_is_looked_through():
    data = assembled(ADD, 19)
    wrapped = struct.pack("<5I", 0x0B17C0DE, 0, 20, len(data), 7) + data
    assert api.parse(wrapped).release == 19


def test_a_producer_that_needs_more_than_six_bits_a_character():
    name = "LLVM19.1.7-rust-1.86.0-stable"
    # An unabbreviated record: its code, its length, then each character in two chunks of six bits.
    fields = [(3, 5), (1, 6), (len(name), 6), *[(ord(c) & 31 | 32 | ord(c) >> 5 << 6, 12) for c in name]]
    bits = int("".join(f"{value:0{width}b}" for value, width in reversed(fields)), 2)
    assert producer_of(assembled(ADD, 19)[:12] + bits.to_bytes(64, "little")) == name


@pytest.mark.parametrize(
    ("length", "flags", "message"),
    [
        (4, [], "in.bc is bitcode that is damaged"),
        (200, [], "cannot read the bitcode in in.bc"),
        (None, ["--llvm-tools", "."], "there is no working llvm-dis in"),
    ],
)
def test_refusals(tmp_path, length, flags, message):
    data = assembled(ADD.replace("%a, %b", "%a, splat (i32 1)").replace("= add", "= or disjoint"), 22)
    write_files(tmp_path, {"in.bc": data[:length], "out.bc": "precious"})
    done = lanewise("lower", "in.bc", "-o", "out.bc", *flags, cwd=tmp_path)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert message in done.err
    assert (tmp_path / "out.bc").read_text() == "precious"
    assert files_in(tmp_path) == ["in.bc", "out.bc"]
