"""What the report says became of each lane, read from the page's data without a browser."""

import base64
import json
import re
import zlib
from pathlib import Path

import pytest

import lanewise
from support.tools import real_module

PIXELS = Path(__file__).with_name("pixels.ll").read_text()
LANES = Path(__file__).with_name("lanes.ll").read_text()


def functions_of(text, llvm_version=None, **settings):
    module, report = lanewise.parse(text, llvm_version=llvm_version), lanewise.Report()
    result = lanewise.lower(module, observe=report.observe, **settings)
    bundles = re.findall(r'class="bundle">([^<]*)', report.html(result))
    return [each for packed in bundles for each in json.loads(zlib.decompress(base64.b64decode(packed)))]


def fates_of(functions, function, name):
    """For each lane of a value of the input, its kind of fate and the lines that it leads to."""
    found = next(each for each in functions if f"@{function}(" in each["versions"][0]["header"])
    first, *_, last = [dict(zip(each["ids"], each["lines"], strict=True)) for each in found["versions"]]
    id = next(id for id, line in first.items() if line.split()[:1] == [name])
    return [
        fate and (fate[0], *[last.get(t, t).strip() for t in fate[1]]) for fate in found["fates"][str(id)]
    ]


def assert_demanded_lanes_are_found(functions):
    """Each leads to a constant or to code of the output, in every version that has a picture of it."""
    checked = 0
    for function in functions:
        output = set(function["versions"][-1]["ids"])
        for version in function["versions"]:
            assert not version["problem"]
            for id, at, line in zip(version["ids"], version["facts"], version["lines"], strict=True):
                facts = function["facts"][at]
                if not facts or len(facts) == 1 or (id in output and str(id) not in function["pieces"]):
                    continue
                if " = alloca " in line:
                    continue
                width, demanded = facts[2] or 1, int(facts[4], 16)
                for lane in range(facts[1]):
                    if demanded >> lane * width & (1 << width) - 1:
                        _, targets = function["fates"][str(id)][lane] or (None, [])
                        assert targets, (lane, line)
                        assert all(isinstance(each, str) or each in output for each in targets), (lane, line)
                        checked += 1
    assert checked


@pytest.mark.parametrize("name", ["glm_avx2.c22", "rust_simd_v4"])
def test_no_demanded_lane_of_a_real_module_is_lost(name):
    assert_demanded_lanes_are_found(functions_of(real_module(name)))


def test_the_odd_lanes_of_xxhash_lead_to_their_shifts():
    functions = functions_of(real_module("xxhash_avx2.c22"))
    assert_demanded_lanes_are_found(functions)
    fates = fates_of(functions, "XXH3_hashLong_64b_default", "%24")
    assert fates[::2] == [None] * 4
    for word, (kind, line) in enumerate(fates[1::2]):
        assert kind == "folded" and re.search(rf"= lshr i64 %v23\.i{word}\S*, 32$", line)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"plain_lanes": True},
        {"masked": "loop"},
        {"whole_program": True},
        {"consumer": "analysis"},
        {"consumer": "bpf"},
        {"consumer": "spirv"},
        {"consumer": "nvvm"},
        {"llvm_version": 9},
        {"llvm_version": 14},
    ],
    ids=str,
)
def test_lanes_are_followed_through_every_kind_of_lowering(settings):
    for text in (PIXELS, LANES):
        assert_demanded_lanes_are_found(functions_of(text, **settings))


@pytest.fixture(scope="module")
def functions():
    return functions_of(LANES)


def test_packed_lanes_lead_to_their_word(functions):
    for name in ("%a", "%mixed", "%halves"):
        fates = fates_of(functions, "packed", name)
        half = len(fates) // 2
        assert fates == [fates[0]] * half + [fates[-1]] * half and fates[0] != fates[-1]
        assert fates[0][0] == "packed" and " i64" in fates[0][1]


def test_lanes_in_a_loop_lead_to_its_body(functions):
    assert set(fates_of(functions, "looped", "%w")) == {("looped", "%w = fmul float %v, %v")}
    assert fates_of(functions, "looped", "%bits")[0][0] == "looped"
    ((kind, line),) = fates_of(functions, "summed", "%v")
    assert kind == "looped" and "load i32" in line


def test_a_lane_that_is_not_extracted_stays_in_its_vector(functions):
    assert fates_of(functions, "kept", "%v")[1] == ("kept", "%v")


def test_a_copied_vector_leads_to_the_copy(functions):
    ((kind, line),) = fates_of(functions, "copied", "%v")
    assert kind == "folded" and "@llvm.memmove" in line


def test_a_wide_lane_leads_to_its_limbs():
    for _, *lines in fates_of(functions_of(LANES, consumer="bpf"), "wide", "%x"):
        assert [" xor i64 " in line for line in lines] == [True, True]
