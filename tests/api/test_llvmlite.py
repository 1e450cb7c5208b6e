"""`lanewise.parse` takes both of llvmlite's kinds of module, and llvmlite takes the result."""

from pathlib import Path

import pytest
from llvmlite import binding, ir

import lanewise
from support import jit
from support.command import ADD


def built():
    """The sum of the squares of x, x + 1, x + 2 and x + 3, through a vector on the stack."""
    module, i32 = ir.Module("built"), ir.IntType(32)
    module.triple = binding.get_process_triple()
    vector = ir.VectorType(i32, 4)
    function = ir.Function(module, ir.FunctionType(i32, [i32]), "squares")
    builder = ir.IRBuilder(function.append_basic_block())
    one = builder.insert_element(vector(ir.Undefined), function.args[0], i32(0))
    lanes = builder.add(builder.shuffle_vector(one, one, vector([0] * 4)), vector([0, 1, 2, 3]))
    slot = builder.alloca(vector)
    builder.store(builder.mul(lanes, lanes), slot)
    reduce = ir.Function(module, ir.FunctionType(i32, [vector]), "llvm.vector.reduce.add.v4i32")
    builder.ret(builder.call(reduce, [builder.load(slot)]))
    return module


@pytest.mark.parametrize(
    "convert", [lambda module: module, lambda module: binding.parse_assembly(str(module))]
)
def test_a_module_is_lowered_and_runs(convert):
    module = convert(built())
    original = str(module)
    result = lanewise.lower(lanewise.parse(module), verify_each=True)
    assert result.left == []
    assert "<4 x" not in str(result).partition("declare")[0]
    assert jit.call(str(result), "squares", 2).value == 4 + 9 + 16 + 25
    assert str(module) == original


def test_a_parsed_module_is_for_llvmlites_own_llvm():
    assert lanewise.parse(binding.parse_assembly(ADD)).dialect.version == binding.llvm_version_info[0]


def test_our_own_module_is_copied():
    module = lanewise.parse(ADD, path="in.ll", llvm_version=19)
    copy = lanewise.parse(module)
    lanewise.lower(module)
    assert (str(copy), copy.path, copy.dialect.version) == (ADD, "in.ll", 19)


@pytest.mark.parametrize(
    ("given", "message"), [(None, "not NoneType"), (Path("in.ll"), "`load` reads a file")]
)
def test_anything_else_is_a_type_error(given, message):
    with pytest.raises(TypeError, match=message):
        lanewise.parse(given)
