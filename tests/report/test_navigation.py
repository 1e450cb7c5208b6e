"""Getting around the page: links, the keyboard, the reader's place and the list of functions."""

from pathlib import Path

import pytest

from lanewise.prove.verdicts import Verdict
from support.tools import real_module

PIXELS = Path(__file__).with_name("pixels.ll").read_text()
PREFIX = "a_function_whose_name_has_a_long_common_start_"
CALL = '  call void @escape(ptr %s) [ "pad"(i32 1000000000, i32 1000000000, i32 1000000000) ]'


def long_module():
    """Its lines wrap, and wrap more with their metadata, so that no guess of a row's height is right."""
    lines = ['target datalayout = "e-i64:64-n8:16:32:64"', "declare void @escape(ptr)", "!0 = !{}"]
    for n in range(120):
        lines += [f"define void @{PREFIX}{n}() {{", *["  fence seq_cst"] * (n == 70), "  ret void", "}"]
    lines += ["define void @long(ptr %p) {", "  %s = alloca { i32, float }", "  %unused = add i8 0, 0"]
    for n in range(150):
        marks = "align 4, !noundef !0, !invariant.load !0"
        lines.append(f"  %a_vector_with_a_long_name{n} = load <2 x i32>, ptr %p, {marks}")
        lines.append(f"  store <2 x i32> %a_vector_with_a_long_name{n}, ptr %p")
        lines += [CALL] * (n == 110)
    return "\n".join([*lines, "  call void @escape(ptr %p)", "  ret void", "}"])


@pytest.fixture
def long(page, show):
    show(long_module(), "split-structs,dce,scalarizer<load-store>")
    page.click("#overview a", "@long")


def offset(page, selector, scroller="#code", start=""):
    """How far down the view the first such element is; None if it is not wholly in view."""
    return page.run(
        """const [selector, scroller, start] = arguments;
        const all = [...document.querySelectorAll(selector)];
        const box = all.find(each => each.textContent.startsWith(start))?.getBoundingClientRect();
        const view = document.querySelector(scroller).getBoundingClientRect();
        return box && box.top >= view.top - 1 && box.bottom <= view.bottom + 1 ? box.top - view.top : null""",
        selector,
        scroller,
        start,
    )


def focus(page):
    """What has the focus. It must show that."""
    name, outline = page.run(
        """const focused = document.activeElement, shown = focused.querySelector('.cursor') ?? focused;
        return [focused.id || focused.textContent, getComputedStyle(shown).outlineStyle]"""
    )
    assert outline == "solid", name
    return name


def tab_to(page, selector):
    for _ in range(40):
        if page.run("return document.activeElement.matches(arguments[0])", selector):
            return
        page.press("Tab")
    pytest.fail(f"Tab never reaches {selector}")


def test_a_remark_leads_to_its_instruction_and_back(page, show):
    show(long_module(), "split-structs,dce,scalarizer<load-store>")
    page.click("#remarks summary")
    place = offset(page, "#remarks a", "#overview")
    page.click("#remarks a")
    assert offset(page, ".involved", start=CALL.strip()) is not None
    assert "%s stays whole" in page.texts("#panel [aria-current=true]")[0]
    page.back()
    assert offset(page, "#remarks a", "#overview") == place
    assert page.run("return document.activeElement.textContent") == "@long"


def test_remarks_on_a_real_module_lead_to_their_instructions(page, show):
    text = real_module("xxhash_avx2.c22")
    result = show(text, "split-structs")
    links = page.run("return [...document.querySelectorAll('#remarks a')].map(link => link.hash)")
    assert links and result.remarks
    for link, line in list(zip(links, page.texts("#remarks code"), strict=True))[:6]:
        page.run("location.hash = arguments[0]", link)
        page.settle()
        assert offset(page, ".involved", start=line.split(", !")[0]) is not None


def test_a_verdict_leads_to_its_tab_although_a_vector_is_left(page, show):
    show(
        PIXELS,
        verdicts=[Verdict("tone_map", "undecided", "no time"), Verdict("stride", "proved", "unchanged")],
    )
    assert page.texts("#totals dd")[-1] == "0 of 1"
    page.click("#verdicts a")
    assert page.texts("#tabs [aria-pressed=true]") == ["Verdict"]
    assert "no time" in page.texts("#panel")[0]


def test_the_keyboard_alone_reaches_values_lanes_and_notes(page, show):
    show(PIXELS)
    tab_to(page, "#functions")
    page.press("Enter")
    assert (page.texts("h1"), focus(page)) == (["@luma"], "functions")
    tab_to(page, "#steps :nth-child(2)")
    name = focus(page)
    page.press("Enter")
    assert focus(page) == name == page.texts("#steps [aria-pressed=true]")[0]
    page.back()
    tab_to(page, "#code")
    page.press("Down", "Down", "Down", "Down", "Right", "Left", "Enter")
    assert (page.texts("h3 b"), focus(page)) == (["%rgba"], "code")
    tab_to(page, ".beside .link")
    lane = focus(page)
    page.press("Enter")
    assert (page.texts("h3 b"), page.texts("#code .cursor"), focus(page)) == ([lane], [lane], "code")

    page.click("#functions .name", "@tone_map")
    tab_to(page, ".notes button")
    reason = focus(page)
    page.press("Enter")
    assert focus(page) == reason
    assert page.texts(".involved")[0].startswith("call void @emit")


@pytest.mark.usefixtures("long")
def test_end_reaches_the_end_and_the_focus_survives(page):
    page.click("#metadata")
    page.press("End")
    assert (page.texts("#code .cursor"), focus(page)) == (["}}"], "code")
    assert offset(page, "#code .cursor") is not None
    page.press("Up", "Enter")
    assert page.texts("h3 b") == ["ret"]
    page.press("Home")
    assert page.run("return document.getElementById('code').scrollTop") == 0
    # As by dragging the scroll bar.
    page.click("#metadata")
    page.run("document.getElementById('code').scrollTop = 1e9")
    page.settle()
    assert offset(page, ".side", start="}") is not None


@pytest.mark.usefixtures("long")
def test_the_reader_keeps_the_place(page):
    page.press(*["PageDown"] * 6)
    line = page.run("return document.querySelector('#code .cursor').closest('.row').textContent")
    name = "%a_vector_with_a_long_name" + line.split("long_name")[1].split(".")[0].split(",")[0].split()[0]
    place = offset(page, "#code .cursor")

    def assert_is_there():
        assert offset(page, "#code .cursor") == pytest.approx(place, abs=2)
        assert name in page.run("return document.querySelector('#code .cursor').closest('.row').textContent")

    for selector, text in [("#metadata", None), ("#steps button", "scalarizer"), ("#fold", None)]:
        page.click(selector, text)
        assert_is_there()
    page.click("#fold")
    # Here the line is unchanged, and would be folded.
    page.click("#steps button", "dce")
    assert_is_there()
    page.click("#functions .name", f"@{PREFIX}119")
    for _ in range(3):
        page.back()
        assert_is_there()


@pytest.mark.usefixtures("long")
def test_the_list_follows_sorts_and_cuts_no_name(page):
    assert offset(page, "#functions [aria-current=true]", "#functions", "@long") is not None
    assert page.run(
        "return [...document.querySelectorAll('#functions .name')].every(e => e.scrollWidth <= e.clientWidth)"
    )
    tab_to(page, "#order")
    page.press("Down", "Down")
    assert page.texts("#functions .name")[:2] == ["@long", f"@{PREFIX}70"]
    assert page.texts("#functions .size")[:3] == ["305", "2", "1"]
    page.click("#search")
    page.press("start_70", "Enter")
    page.back()
    assert offset(page, "#functions [aria-current=true]", "#functions", "@long") is not None
