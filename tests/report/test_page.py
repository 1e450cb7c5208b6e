"""The page as a user meets it, in Chromium and in Firefox."""

from pathlib import Path

import pytest

import lanewise
from lanewise.ir import integer
from lanewise.passes import plugins
from lanewise.prove.verdicts import Verdict

PIXELS = Path(__file__).with_name("pixels.ll").read_text()
LEFT, RIGHT = "#code .side:first-child", "#code .side:nth-child(2)"


def rows(page):
    return page.run(
        "return [...document.querySelectorAll('#code .row:not(.titles)')]"
        ".map(row => [...row.children].map(side => side.textContent))"
    )


def body(text, name):
    lines = [line.strip() for line in text.splitlines()]
    start = next(at for at, line in enumerate(lines) if line.startswith("define") and f"{name}(" in line)
    return [line for line in lines[start : lines.index("}", start) + 1] if line]


def picture(page):
    """For each lane, its known bits and its demanded bits, the highest first."""
    return page.run(
        """return [...document.querySelectorAll('.picture .bits')].map(lane => [
            [...lane.children].map(bit => bit.textContent || '?').join(''),
            [...lane.children].map(bit => +bit.classList.contains('demanded')).join('')])"""
    )


def terms(page):
    return dict(zip(page.texts(".about dt"), page.texts(".about dd"), strict=True))


def is_in_view(page, selector):
    return page.run(
        """const boxOf = selector => document.querySelector(selector).getBoundingClientRect();
        const [box, view] = [arguments[0], '#code'].map(boxOf);
        return box.top >= view.top && box.bottom <= view.bottom""",
        selector,
    )


def test_totals(page, show):
    show(PIXELS)
    totals = dict(zip(page.texts("#totals dt"), page.texts("#totals dd"), strict=True))
    assert totals["functions changed"] == "5 of 6"
    assert totals["vector operations"] == "15 → 1"
    assert totals["instructions"].startswith("34 → ")
    assert "--verify" in page.texts("#verdicts")[0]


@pytest.mark.parametrize("name", ["@luma", "@copy_visible", "@particle_weight"])
def test_the_sides_are_the_input_and_the_output(page, show, name):
    result = show(PIXELS, function=name)
    page.click("#metadata")
    page.click("#fold")
    assert list(filter(None, page.texts(LEFT))) == body(PIXELS, name)
    assert list(filter(None, page.texts(RIGHT))) == body(str(result), name)


def test_each_pass_has_its_own_before_and_after(page, show):
    show(PIXELS, "split-structs,verify,scalarizer<load-store>", "@particle_weight")
    assert page.texts("#steps button") == ["All passes", "split-structs", "scalarizer"]
    between = body(str(lanewise.run(lanewise.parse(PIXELS), "split-structs")), "@particle_weight")
    page.click("#steps button", "split-structs")
    assert list(filter(None, page.texts(RIGHT))) == between
    page.click("#steps button", "scalarizer")
    assert list(filter(None, page.texts(LEFT))) == between
    page.back()
    assert page.texts(".titles div") == ["Before split-structs", "After split-structs"]


def test_new_code_stands_beside_its_origin(page, show):
    show(PIXELS, function="@luma")
    assert ["%wide = zext <4 x i8> %rgba to <4 x i32>", "%wide.i0 = zext i8 %rgba.i0 to i32"] in rows(page)
    assert ["ret i32 %y", "ret i32 %y"] in rows(page)


def test_a_click_marks_uses_and_lanes(page, show):
    show(PIXELS, function="@luma")
    page.click(".value", "%wide")
    assert page.texts(".value.chosen") == ["%wide"] * 2
    assert page.texts(".value.kin") == ["%wide.i0", "%wide.i1", "%wide.i2"] * 2
    assert terms(page) == {"1 use": "%scaled", "Split by": "scalarizer"}
    assert page.texts(".beside") == ["→%wide.i0", "→%wide.i1", "→%wide.i2", "→never emittednot needed"]
    page.click(".beside .link", "%wide.i2")
    assert terms(page) == {"1 use": "%scaled.i2", "Made by": "scalarizer", "Lane 2 of": "%wide"}


def test_lanes_are_followed_through_several_passes(page, show):
    show(PIXELS, "scalarize-masked-mem-intrin<force;strategy=select>,scalarizer", "@copy_visible")
    page.click(".value", "%pixels")
    lanes = page.texts(".beside .link")
    assert len(set(lanes)) == 2
    for lane in lanes:
        assert any(line.startswith(f"store i32 {lane},") for line in page.texts(RIGHT))


def test_packed_and_looped_lanes_say_so_and_lead_to_their_code(page, show):
    show(Path(__file__).with_name("lanes.ll").read_text(), function="@packed")
    page.click(".value", "%mixed")
    (word,) = set(page.texts(".beside .link")[:8])
    assert page.texts(".beside")[0] == f"→packed in{word}"
    assert word in page.texts(".value.kin")
    page.click(".beside .link")
    assert page.texts(f"{RIGHT}.involved")[0].startswith(f"{word} = xor i64")
    page.click("#functions .name", "@summed")
    page.click(".value", "%v")
    assert terms(page)["Put in a loop by"] == "loop-lanes"
    assert terms(page)["Became"].startswith("in a loop as%v")


def test_the_picture_of_demand_and_known_bits(page, show):
    text = """define i8 @f(<2 x i8> %v) {
      %masked = and <2 x i8> %v, <i8 15, i8 -1>
      %set = or <2 x i8> %masked, <i8 1, i8 -128>
      %lane = extractelement <2 x i8> %set, i32 0
      %top = lshr i8 %lane, 2
      ret i8 %top
    }"""
    show(text, "dce", "@f")
    assert page.texts(".titles div") == ["Unchanged"]
    page.click(".value", "%set")
    assert picture(page) == [["0000???1", "11111100"], ["1???????", "00000000"]]


def test_a_users_pass_needs_no_hook_and_renumbering_is_no_change(page, show, monkeypatch):
    monkeypatch.setattr(plugins, "_registered", {})

    @lanewise.register_pass("fold")
    def fold(context):
        first = context.module.functions[0].instructions[0]
        first.replace_with(integer(first.type, 3))

    text = "define i8 @f(i8* %0) {\n %2 = add i8 1, 2\n %3 = mul i8 %2, 5\n %4 = xor i8 %3, 1\n ret i8 %4\n}"
    show(text, "fold", "@f")
    assert page.texts("#code .edited") == ["%3 = mul i8 %2, 5", "%2 = mul i8 3, 5"]
    assert ["%4 = xor i8 %3, 1", "%3 = xor i8 %2, 1"] in rows(page)
    page.click(".removed .value", "%2")
    assert terms(page)["Became"] == "3"
    page.click(f"{LEFT} .value", "%3")
    assert page.texts(f"{RIGHT} .chosen") == ["%2", "%2"]


def test_struct_layouts(page, show):
    show(PIXELS, "split-structs", "@particle_weight")
    page.click("#tabs [name=structs]")
    assert page.texts(".members") == [
        "+0i32+4float+8i8+9padding+12[4 x float]+28i32",
        "+0i32+4i32",
        "+0float+4[4 x float]",
        "+0i8",
    ]


def test_what_was_left_leads_to_its_instruction(page, show):
    result = show(PIXELS)
    reason = next(each.reason for each in result.left if each.function == "tone_map")
    assert f"1 {reason}" in page.texts("#left summary")
    page.click("#left a", "@tone_map")
    assert page.texts(f"{RIGHT}.involved") == [f"call void @emit(<4 x float> %squared){reason}"]
    page.click("#filters button", "Left")
    assert page.texts("#functions .name") == ["@tone_map"]


def test_a_wrong_rewrite_shows_its_counterexample(page, show):
    verdicts = lanewise.verify(lanewise.parse(PIXELS), lanewise.parse(PIXELS.replace("-16", "-8")))
    show(PIXELS, verdicts=verdicts)
    assert page.texts("#totals .wrong") == ["1"]
    page.click("#verdicts a", "@stride")
    assert page.texts("#panel pre") == [str(verdicts[-1].counterexample)]


def test_hostile_names_stay_text(page, show):
    markup = "</script><img src=x onerror=alert(1)><!--{{7*7}}&amp;'`${1}"
    text = f"""%"t{markup}" = type {{ i32, float }}
    define void @"f{markup}"(<2 x i8> %"a{markup}", ptr %p) {{
    "b{markup}":
      %"s{markup}" = alloca %"t{markup}"
      store i32 1, ptr %"s{markup}"
      %"v{markup}" = add <2 x i8> %"a{markup}", %"a{markup}" ; {markup}
      call void asm "{markup} \u202e \udcff ; %p", "x"(<2 x i8> %"v{markup}")
      ret void
    }}
    declare void @"d{markup}"(<2 x i8>)
    """
    verdicts = [Verdict(f"f{markup}", "undecided", markup)]
    for passes in (None, "split-structs,scalarizer"):
        show(text, passes, verdicts=verdicts, path=f"{markup}\udcff.ll")
        assert markup in page.texts("#verdicts")[0]
        page.click("#functions .name")
        assert page.texts("h1") == [f'@"f{markup}"']
        assert any(f'"{markup} \\E2\\80\\AE \\FF ; %p"' in line for line in page.texts(LEFT))
        page.click(".value", f'%"v{markup}"')
        assert page.texts("h3 b") == [f'%"v{markup}"']
        for tab in page.run("return [...document.querySelectorAll('#tabs button')].map(tab => tab.name)"):
            page.click(f"#tabs [name={tab}]")
            assert page.texts("img") == []
        assert len(page.texts("script")) == 3
    assert "structs" in page.run("return [...document.querySelectorAll('#tabs button')].map(tab => tab.name)")


def test_a_function_that_no_pass_reads_need_not_be_valid(page, show):
    show("define i8 @f() {\n  ret i8 %missing\n}", function="@f")
    assert "ret i8 %missing" in page.texts(LEFT)
    assert "%missing is not defined" in page.texts("#panel")[0]


def test_an_empty_module_and_a_bad_address(page, show, tmp_path):
    show("", "")
    page.open(tmp_path / "out.html", "#f=7&pass=x")
    assert page.texts("#overview:not([hidden])")


def test_light_and_dark(page, show):
    def is_dark():
        return int(page.run("return getComputedStyle(document.body).backgroundColor")[4:].split(",")[0]) < 128

    show(PIXELS)
    assert not is_dark()
    page.prefer("dark")
    page.settle()
    assert is_dark()
    page.click("#theme")
    assert not is_dark()


def test_a_large_module_keeps_the_document_small(page, show):
    count = 4000
    small = [f"define i8 @small{n}(i8 %x) {{\n  ret i8 %x\n}}" for n in range(count)]
    quiet = [f"  %q{n} = add i8 0, 0" for n in range(count)]
    chain = [f"  %v{n + 1} = mul <2 x i8> %v{n}, %v{n}" for n in range(count)]
    end = [f"  %end = add <2 x i8> %v{count}, %v0", "  ret <2 x i8> %end", "}"]
    lines = [*small, "define <2 x i8> @long(<2 x i8> %v0) {", *quiet, *chain, *end]
    show("\n".join(lines), "scalarizer")
    page.click("#search")
    page.press("LONG", "Enter")
    page.press(*["Backspace"] * 4)
    page.click(".fold")
    assert "%q10 = add i8 0, 0" in page.texts(LEFT)
    page.click(".value", "%v0")
    page.click(".about .link", "%end")
    assert is_in_view(page, ".value.chosen")
    page.run("document.getElementById('code').scrollTop /= 1.5")
    page.settle()
    assert any(" = mul " in line for line in page.texts(LEFT))
    assert page.run("return document.querySelectorAll('*').length") < 6000


def test_functions_in_later_bundles_are_found(page, show, monkeypatch):
    monkeypatch.setattr("lanewise.report.page._BUNDLE", 5000)
    show(PIXELS)
    assert len(page.texts("script.bundle")) > 2
    for name in page.texts("#functions .name")[::-1]:
        page.click("#functions .name", name)
        assert page.texts(LEFT)[0] == body(PIXELS, name)[0]


def test_an_argument_is_followed_into_a_new_signature(page, show):
    text = """define internal i8 @f(<2 x i8> %0) {
      %2 = extractelement <2 x i8> %0, i32 1
      ret i8 %2
    }"""
    show(text, "lower-signatures,scalarizer", "@f")
    page.click(".value", "%0")
    lanes = page.texts(".beside .link")
    assert page.texts(RIGHT)[0] == f"define internal i8 @f(i8 {lanes[0]}, i8 {lanes[1]}) {{"


def test_metadata_is_shown_when_asked_for(page, show):
    text = "define i8 @f(ptr %p) {\n  %x = load i8, ptr %p, !range !0\n  ret i8 %x\n}\n!0 = !{i8 0, i8 4}"
    show(text, function="@f")
    assert "%x = load i8, ptr %p" in page.texts(LEFT)
    page.click("#metadata")
    assert "%x = load i8, ptr %p, !range !0" in page.texts(LEFT)
