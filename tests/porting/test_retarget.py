"""A module for another architecture is right, or is refused."""

import pytest

import lanewise
from support import command, native

RISCV = "riscv64-unknown-linux-gnu"


def ported(source, triple=RISCV, origin=native.HOST, **options):
    module = lanewise.parse(native.ir_of(source, "-O2", architecture=origin))
    lanewise.retarget(module, triple, **options)
    return lanewise.lower(module, **options)


LIBRARY = """#include <stdio.h>
#include <stdlib.h>
typedef struct { long a, b, c; } Large;
typedef struct { char *p; long n; } Pair;
long widen(int), through(int (*)(long), long), total(Large), length(Pair);
int narrow(long x) { return x; }
static int low(long x) { return x + 1; }
Large make(unsigned n) { return (Large){n > 5, 2, 3}; }
volatile long big = 0x1fffffffeL;
void run(void) {
  printf("%ld %ld %d ", widen(big), through(low, big), (int)big);
  printf("%ld %ld", total((Large){1, 2, big}), length((Pair){0, big}));
}"""
OUTSIDE = """#include <stdio.h>
typedef struct { long a, b, c; } Large;
typedef struct { char *p; long n; } Pair;
int narrow(long); void run(void); Large make(unsigned);
long widen(int x) { return x; }
long through(int (*f)(long), long x) { return f(x); }
long total(Large x) { return x.a + x.b + x.c; }
long length(Pair x) { return x.n; }
int main(void) { run(); printf(" %ld %ld\\n", (long)narrow(0x1fffffffdL), make(-1).a); }"""


def test_ported_code_and_native_code_call_each_other(tmp_path):
    (tmp_path / "outside.c").write_text(OUTSIDE)
    printed = native.printed(
        str(ported(LIBRARY)), tmp_path, "-O2", tmp_path / "outside.c", architecture="riscv64"
    )
    assert printed == "-2 -1 -2 8589934593 8589934590 -3 1\n"


def test_a_group_that_only_named_the_processor_is_not_left_empty(tmp_path):
    module = lanewise.parse(
        'target triple = "x86_64-pc-linux-gnu"\ndefine i32 @main() #0 {\n  ret i32 0\n}\n'
        'attributes #0 = { "target-features"="+avx2" }\n'
    )
    lanewise.retarget(module, RISCV)
    assert "target-features" not in str(module)
    assert native.printed(str(module), tmp_path, architecture="riscv64") == ""


VARIADIC = (
    "int f(int n, ...) { __builtin_va_list l; __builtin_va_start(l, n); return __builtin_va_arg(l, int); }"
)
REFUSED = {
    "pointers have 64 bits": ("int f;", "wasm32-unknown-wasip1"),
    "byte order": ("int f;", "powerpc64-unknown-linux-gnu"),
    "layout of nowhere-x-y is unknown": ("int f;", "nowhere-x-y"),
    "va_list": (VARIADIC, RISCV),
    "long double": ("long double f(long double x) { return x * 2; }", RISCV),
    "@f.*struct is passed": ("struct S { float a, b; }; float f(struct S s) { return s.a + s.b; }", RISCV),
    "@g.*struct is passed": (
        "struct S { int a; float b; } s; int g(struct S); int f() { return g(s); }",
        RISCV,
    ),
    "struct is passed": ("struct S { double a; long b; } g(); long f() { return g().b; }", RISCV),
    "by value": ("struct S { long a[3]; }; long f(struct S s) { return s.a[1]; }", "aarch64-linux-gnu"),
    "@stat.*C library": ("#include <sys/stat.h>\nint f(struct stat *s) { return stat(0, s); }", RISCV),
    "@fesetround": ("#include <fenv.h>\nint f() { return fesetround(FE_UPWARD); }", RISCV),
    "@open": ("#include <fcntl.h>\nint f() { return open(0, O_DIRECTORY); }", "aarch64-linux-gnu"),
    "extends an i32": ("int f() { return 1; }", "powerpc64le-unknown-linux-gnu"),
    "calling convention": ("__attribute__((ms_abi)) void f() {}", RISCV),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_ported_is_refused(cause):
    with pytest.raises(lanewise.Error, match=cause):
        ported(*REFUSED[cause])


MIXED = "typedef struct { int a; float b; } S; typedef struct { float a, b; } F; "


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    "source",
    [
        "S f(int a, float b) { return (S){a, b}; }",
        "S g(void); float f() { return g().b; }",
        "float f(S s, S t) { return s.b + t.a; }",
        "void g(S, S); void f(int a, float b) { g((S){a, b}, (S){1, b}); }",
        "float f(S unused, float x) { return x; }",
        "float f(F unused, float x) { return x; }",
        "F f(float x) { return (F){x, 1}; }",
        "void g(int, ...); void f(float x) { g(1, (F){x, 2}); }",
        "struct D { double a; long b; } d; void g(int, ...); void f() { g(1, d); }",
    ],
)
def test_a_struct_that_looks_like_a_number_is_refused(source, level):
    with pytest.raises(lanewise.Error, match="struct is passed"):
        lanewise.retarget(lanewise.parse(native.ir_of(MIXED + source, level)), RISCV)


def test_a_number_with_a_float_s_bits_is_no_struct():
    source = "unsigned long f(float x) { return *(unsigned *)&x; } float g(long x) { return *(float *)&x; }"
    assert ported(source).left == []


@pytest.mark.parametrize(
    ("source", "flag", "triple", "cause"),
    [
        ("long f() { return *(long __seg_fs *)16; }", "-m64", RISCV, "segments"),
        ("int f;", "-mstack-protector-guard=tls", RISCV, "stack's guard"),
        ("int f() { return 0; }", "-fsanitize=address", RISCV, "asan_init"),
        ("#include <time.h>\nlong f() { return clock(); }", "-mx32", "wasm32-wasi", "@clock"),
        ("#include <stdlib.h>\nint f(int x) { return div(x, 3).rem; }", "-mx32", "wasm32-wasi", "@div"),
        ("struct S { void m(); }; void (S::*p)() = &S::m;", "-mx32", "wasm32-wasi", "member function"),
    ],
)
def test_what_only_the_old_target_has_is_refused(source, flag, triple, cause):
    module = lanewise.parse(native.ir_of(source, "-O2", flag, language="c++"))
    with pytest.raises(lanewise.Error, match=cause):
        lanewise.retarget(module, triple)


def test_a_field_that_would_move_is_refused():
    module = lanewise.parse('target triple = "i686-pc-linux-gnu"\n@s = global { i32, i64 } zeroinitializer\n')
    with pytest.raises(lanewise.Error, match=r":2: .*field layout"):
        lanewise.retarget(module, "riscv32-unknown-linux-gnu")
    assert module.triple == "i686-pc-linux-gnu"


def test_a_sign_that_the_old_abi_did_not_give_is_not_guessed():
    with pytest.raises(lanewise.Error, match="extends an i16"):
        ported("short f(short x) { return x + 1; }", origin="aarch64")


def test_a_whole_program_has_no_edge_at_its_own_functions():
    assert ported(REFUSED["@f.*struct is passed"][0], whole_program=True).left == []


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ('int f(int x) { __asm__("bswap %0" : "+r"(x)); return x; }', 1),
        ('__asm__("nop");', 1),
        ("long f() { return __builtin_ia32_rdtsc(); }", 1),
        ('int f(int x) { __asm__ volatile("" : "+r"(x) :: "memory"); return x; }', 0),
    ],
)
def test_code_of_the_old_architecture_is_left(code, status):
    done = command.lanewise("lower", "--strict", f"-mtriple={RISCV}", "-", stdin=native.ir_of(code, "-O2"))
    assert done.status == status, done.err


def test_a_char_has_the_sign_that_the_new_target_s_library_counts_on(tmp_path):
    source = """#include <cstdio>
#include <string>
extern "C" char high(void);
extern "C" int outside(void);
extern "C" int is_negative(char c) { return c < 0; }
int main() {
  std::string text = "\\xe9\\xe9z";
  std::printf("%zu %d %d", text.find_first_not_of(text[0]), high(), outside());
}"""
    outside = "int is_negative(char); char high(void) { return 200; }"
    outside += "int outside(void) { return is_negative(200); }"
    (tmp_path / "outside.c").write_text(outside)
    module = lanewise.parse(native.ir_of(source, "-O1", "-fno-inline", language="c++"))
    lanewise.retarget(module, RISCV)
    printed = native.printed(
        str(module), tmp_path, "-O2", tmp_path / "outside.c", "-lstdc++", architecture="riscv64"
    )
    assert printed == "2 -56 1"


def test_the_advice_on_long_double_works(tmp_path):
    source = """#include <math.h>
#include <stdio.h>
volatile long double two = 2;
int main(void) { printf("%.24Lf", sqrtl(two) + logl(two)); }"""
    with pytest.raises(lanewise.Error, match="compile with -mlong-double-128"):
        ported(source)
    module = lanewise.parse(native.ir_of(source, "-O2", "-mlong-double-128"))
    lanewise.retarget(module, RISCV)
    assert native.printed(str(module), tmp_path, architecture="riscv64") == "2.107360742933040358218921"


@pytest.mark.parametrize(
    ("parameters", "name"), [("void", "__main_void"), ("int n, char **s", "__main_argc_argv")]
)
def test_main_gets_the_name_that_webassembly_calls_it_by(parameters, name):
    module = lanewise.parse(native.ir_of(f"int main({parameters}) {{ return 0; }}", "-O2", "-mx32"))
    lanewise.retarget(module, "wasm32-unknown-wasi")
    assert [each.name for each in module.functions] == [name]
    lanewise.retarget(module, "x86_64-unknown-linux-gnux32")
    assert [each.name for each in module.functions] == ["main"]
