"""Objects and archives of bitcode are written back as they came, and a linker takes them."""

import subprocess

import pytest

import lanewise as api
from support import tools
from support.command import files_in, lanewise, write_files

VECTOR = "typedef int V __attribute__((vector_size(16)));\n"
SOURCES = {
    "add.o": VECTOR + "void add(V *p, V *q) { *p += *q; }",
    "with_a_name_too_long_for_a_header.o": VECTOR + "void square(V *p) { *p *= *p; }",
    "again/add.o": VECTOR + "void negate(V *p) { *p = -*p; }",
}
MAIN = VECTOR + (
    "void add(V *, V *), square(V *), negate(V *);\n"
    "int main(void) { V a = {1, 2, 3, -4}; add(&a, &a); negate(&a); square(&a); return a[3]; }"
)


def compiled(folder, name, source, *flags, version=22):
    (folder / name).parent.mkdir(exist_ok=True)
    tools.llvm("clang", "-O2", "-c", "-xc", "-", *flags, "-o", folder / name, text=source, version=version)
    return folder / name


def archive(folder, *flags, command="qcs", format="gnu", version=22):
    objects = [compiled(folder, *each, *flags, version=version) for each in SOURCES.items()]
    tools.llvm("llvm-ar", command, f"--format={format}", folder / "lib.a", *objects, version=version)
    return folder / "lib.a"


def result_with(library, folder):
    compiled(folder, "main.o", MAIN)
    tools.llvm("clang", "-fuse-ld=lld", folder / "main.o", library, "-o", folder / "program")
    return subprocess.run([folder / "program"]).returncode


def member(library, name, count=1):
    folder = library.with_name("members")
    folder.mkdir(exist_ok=True)
    tools.llvm("llvm-ar", "xN", f"--output={folder}", str(count), library, name)
    return folder / name


@pytest.mark.parametrize(
    ("format", "flag", "version"),
    [
        ("gnu", "-flto", 22),
        ("gnu", "-flto=thin", 22),
        ("bsd", "-flto", 22),
        ("darwin", "-flto", 22),
        ("gnu", "-flto", 14),
    ],
)
def test_an_archive_keeps_its_format_members_and_index(format, flag, version, tmp_path):
    before, after = archive(tmp_path, flag, format=format, version=version), tmp_path / "out.a"
    done = lanewise("lower", before, "-o", after)
    assert done.status == 0, done.err
    assert tools.llvm("llvm-ar", "t", after) == tools.llvm("llvm-ar", "t", before)
    assert after.read_bytes()[:12] == before.read_bytes()[:12]
    assert "negate in add.o" in tools.llvm("llvm-nm", "--print-armap", after)
    second = member(after, "add.o", 2)
    text = tools.llvm("llvm-dis", second, "-o=-", version=version)
    assert "@negate" in text
    assert "sub <4 x" not in text
    assert "sub i32" in text
    assert ("<GLOBALVAL_SUMMARY_BLOCK" in tools.llvm("llvm-bcanalyzer", "-dump", second)) == (
        flag == "-flto=thin"
    )
    assert result_with(after, tmp_path) == 64


def test_an_archive_without_an_index_gets_none(tmp_path):
    before = archive(tmp_path, "-flto", command="qcS")
    assert lanewise("opt", "-passes=dce", before, "-o", before).status == 0
    assert "Archive map" not in tools.llvm("llvm-nm", "--print-armap", before)
    assert result_with(before, tmp_path) == 64


def test_an_object_is_written_as_bitcode(tmp_path):
    before = compiled(tmp_path, "add.o", SOURCES["add.o"], "-flto")
    assert lanewise("lower", "--strict", before, "-o", tmp_path / "out.o").status == 0
    assert "add i32" in tools.llvm("llvm-dis", tmp_path / "out.o", "-o=-")


def test_a_folder_stands_for_its_objects_and_archives_of_bitcode(tmp_path):
    (folder := tmp_path / "in").mkdir()
    archive(folder, "-flto")
    tools.llvm("llvm-ar", "qcs", folder / "native.a", compiled(folder, "native.o", MAIN))
    outcomes = api.lower_files(folder, tmp_path / "out", jobs=2)
    assert files_in(tmp_path / "out") == sorted([*SOURCES, "lib.a"])
    assert f"{folder}/lib.a(add.o #2)" in [each.path for each in outcomes]
    assert all(each.output and not each.status for each in outcomes)


@pytest.mark.usefixtures("solver")
def test_members_are_verified_in_pairs(tmp_path):
    before = archive(tmp_path, "-flto")
    assert lanewise("lower", before, "-o", f"{tmp_path}/out/").status == 0
    done = lanewise("verify", before, tmp_path / "out")
    assert (done.status, "3 proved" in done.err) == (0, True)


def test_machine_code_in_an_archive_is_copied_and_counts_as_left(tmp_path):
    before, native = archive(tmp_path, "-flto"), compiled(tmp_path, "native.o", "int other;")
    tools.llvm("llvm-ar", "qs", before, native)
    done = lanewise("lower", "--strict", before, "-o", tmp_path / "out.a")
    assert (done.status, "lib.a(native.o): it is not bitcode" in done.err) == (1, True)
    assert member(tmp_path / "out.a", "native.o").read_bytes() == native.read_bytes()
    done = lanewise("lower", "-mtriple=riscv64-linux-gnu", before, "-o", tmp_path / "ported.a")
    assert (done.status, (tmp_path / "ported.a").exists()) == (2, False)


def _with_damaged_member(folder):
    data = archive(folder, "-flto").read_bytes()
    start = data.rindex(b"BC\xc0\xde") + 200
    return data[:start] + bytes(len(data) - start)


BAD = {
    "cut short": lambda folder: archive(folder, "-flto").read_bytes()[:-100],
    "thin archive": lambda folder: archive(folder, "-flto", command="qcsT").read_bytes(),
    "holds no bitcode": lambda folder: archive(folder).read_bytes(),
    "is empty": lambda folder: b"!<arch>\n",
    "cannot read the bitcode in bad.a(add.o #2)": _with_damaged_member,
}


@pytest.mark.parametrize("said", BAD)
def test_a_bad_archive_is_refused_whole(said, tmp_path):
    write_files(tmp_path, {"bad.a": BAD[said](tmp_path), "out.a": "old"})
    done = lanewise("lower", "bad.a", "-o", "out.a", cwd=tmp_path)
    assert (done.status, (tmp_path / "out.a").read_text()) == (2, "old")
    assert said in done.err


@pytest.mark.parametrize(("arguments", "said"), [([], "-o FILE"), (["-S", "-o", "out.a"], "asks for text")])
def test_an_archive_is_written_only_as_one(arguments, said, tmp_path):
    done = lanewise("lower", archive(tmp_path, "-flto"), *arguments, cwd=tmp_path)
    assert (done.status, said in done.err) == (2, True)


def test_a_coff_archive_keeps_its_long_names_and_both_indexes(tmp_path):
    first = member(archive(tmp_path, "-flto"), "add.o", 2)
    named = first.rename(tmp_path / "a_name_of_more_than_16_bytes.o")
    before, after = tmp_path / "coff.lib", tmp_path / "out.lib"
    tools.llvm("llvm-ar", "qc", "--format=coff", before, named)
    assert lanewise("lower", before, "-o", after).status == 0
    assert f"negate in {named.name}" in tools.llvm("llvm-nm", "--print-armap", after)
    assert after.read_bytes().count(b"/" + b" " * 15 + b"0") == 2


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "arm64-apple-macos"])
def test_bitcode_of_several_modules_is_refused(target, tmp_path):
    source = "struct A { virtual int f(); }; int A::f() { return 1; }"
    flags = ["-xc++", f"--target={target}", "-flto=thin", "-Xclang", "-flto-unit", "-fsplit-lto-unit"]
    tools.llvm("clang", "-c", *flags, "-", "-o", tmp_path / "split.o", text=source)
    done = lanewise("lower", "split.o", "-o", "out.o", cwd=tmp_path)
    assert (done.status, files_in(tmp_path)) == (2, ["split.o"])
    assert "holds 2 modules" in done.err
