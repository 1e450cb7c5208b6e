"""Ported code that asks its x86 processor what it has is told of what can be lowered."""

import pytest

import lanewise
from lanewise.porting.processor import FEATURES
from porting.test_retarget import RISCV, ported
from support import native

PRINT = "int printf(const char *, ...);\n"
# Each gives the four registers for `leaf`, with 1 for the subleaf if it sets one.
SPELLINGS = [
    '__asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "a"(leaf), "c"(1))',
    'a = leaf; c = 1; __asm__ volatile("cpuid\\n\\t" : "+a"(a), "=b"(b), "+c"(c), "=d"(d) :: "memory")',
    '__asm__("xchgq %%rbx, %q1; cpuid; xchgq %%rbx, %q1" '
    ': "=a"(a), "=&r"(b), "=c"(c), "=d"(d) : "0"(leaf), "2"(1))',
    '__asm__("push %%rbx; .byte 0x0f, 0xa2; movl %%ebx, %%esi; pop %%rbx" '
    ': "=a"(a), "=S"(b), "=c"(c), "=d"(d) : "a"(leaf), "c"(1))',
    "__cpuid_count(leaf, 1, a, b, c, d)",
]


def printed(source, folder):
    result = ported(PRINT + "#include <cpuid.h>\n#include <immintrin.h>\n" + source)
    assert result.left == []
    return native.printed(str(result), folder, architecture="riscv64")


def test_each_spelling_of_cpuid_gives_the_same(tmp_path):
    shown = "".join(f'{each}; printf("%x %x %x %x\\n", a, b, c, d);\n' for each in SPELLINGS)
    loop = f"for (volatile int leaf = 0; leaf < 9; leaf++) {{ {shown} }}"
    source = f"int main(void) {{ unsigned a, b, c, d; {loop} }}"
    lines = printed(source, tmp_path).splitlines()
    by_leaf = [set(lines[at : at + len(SPELLINGS)]) for at in range(0, len(lines), len(SPELLINGS))]
    assert [len(each) for each in by_leaf] == [1] * 9
    assert [at for at, each in enumerate(by_leaf) if each != {"0 0 0 0"}] == [0, 1, 7]


def test_the_bits_are_those_that_clang_knows_each_feature_by(tmp_path):
    def macro(name):
        special = {"sse4a": "SSE4a", "cx8": "CMPXCHG8B", "pclmul": "PCLMULQDQ"}
        return "bit_" + special.get(name, name.upper().replace(".", "_"))

    checks = [
        f"__get_cpuid_count({leaf}, {subleaf}, &a, &b, &c, &d) && {register} & {macro(name)} "
        f"&& {macro(name)} == 1u << {bit}"
        for name, (leaf, subleaf, register, bit, _) in FEATURES.items()
    ]
    checks += [f'__builtin_cpu_supports("{name}")' for name, row in FEATURES.items() if row[4] is not None]
    checks += [
        f'!__builtin_cpu_supports("{name}")'
        for name in "mmx xop rdrnd avx512fp16 amx-tile sm4 sha512".split()
    ]
    checks += ["(_xgetbv(0) & 0xE6) == 0xE6"]
    body = "".join(f'if (!({each})) printf("{at}\\n");\n' for at, each in enumerate(checks))
    start = '__attribute__((target("xsave"))) int main(void) { unsigned a, b, c, d; __builtin_cpu_init();'
    assert [checks[int(at)] for at in printed(f"{start} {body} }}", tmp_path).split()] == []


def test_intel_syntax_has_its_operands_the_other_way_round():
    module = lanewise.parse("""target triple = "x86_64-unknown-linux-gnu"
define i32 @f() {
  %all = call { i32, i32, i32, i32 } asm sideeffect inteldialect
      "mov ${0:q}, rbx\\0Acpuid\\0Axchg ${0:q}, rbx", "=&r,=&{ax},=&{cx},=&{dx},1,2"(i32 0, i32 0)
  %b = extractvalue { i32, i32, i32, i32 } %all, 0
  ret i32 %b
}""")
    lanewise.retarget(module, RISCV)
    assert f"ret i32 {int.from_bytes(b'lane', 'little')}" in str(module)


@pytest.mark.parametrize(
    ("code", "fence"),
    [
        ('__asm__ volatile("rep; nop")', 'fence syncscope("singlethread") seq_cst'),
        ('__asm__ volatile("mfence" ::: "memory")', "fence seq_cst"),
        ("__builtin_ia32_pause()", 'fence syncscope("singlethread") seq_cst'),
        ("__builtin_ia32_sfence()", "fence seq_cst"),
    ],
)
def test_fences_and_hints_become_llvm_s_own(code, fence):
    result = ported(f"void f(void) {{ {code}; }}")
    assert (result.left, fence in str(result)) == ([], True)


@pytest.mark.parametrize(
    "asm",
    [
        '"cpuid; rdtsc" : "=a"(a), "=d"(b) : "a"(0) : "ebx", "ecx"',
        '"cpuid; incl %%eax" : "=a"(a), "=b"(b) : "a"(0) : "ecx", "edx"',
        '"cpuid; movw %%bx, %w1" : "=a"(a), "=r"(b) : "a"(0) : "ebx", "ecx", "edx"',
        '"cpuid; movl %%ebx, %1" : "=a"(a), "=m"(b) : "a"(0) : "ebx", "ecx", "edx"',
        '"xgetbv" : "=a"(a), "=b"(b) : "c"(0) : "edx"',
    ],
)
def test_asm_that_does_more_is_left(asm):
    left = ported(f"int f(void) {{ int a, b; __asm__({asm}); return a + b; }}").left
    assert [each.reason for each in left] == ["the inline asm is for x86_64"]
