"""Layout from a small phone to a desktop, and accessibility in both themes."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from e2e.app import DESKTOP, PHONE
from oddsmith.calculators import CALCULATORS
from tests.cases import REFUSED

AXE = Path(__file__).parent.parent / "node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => {
  await Promise.allSettled(document.getAnimations().map((each) => each.finished));
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""
# Firefox's driver cannot pretend to prefer a theme, so the style sheet's own condition is switched instead.
SET_THEME = """theme => {
  spy.darkRules ??= [...document.querySelector("head style").sheet.cssRules]
    .filter((rule) => rule.conditionText?.includes("dark"));
  for (const rule of spy.darkRules) rule.media.mediaText = theme === "dark" ? "all" : "not all";
  document.documentElement.style.colorScheme = theme;
  return spy.darkRules.length;
}"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
SMALL_TARGETS = """[...document.querySelectorAll("#page :is(a, button, summary, input:not([type=checkbox]))")]
  .filter((each) => each.checkVisibility() && !each.closest("h1, .home-card h2"))
  .filter((each) => each.offsetHeight < 40 || each.offsetWidth < 36).map((each) => each.outerHTML)"""
# The parts of the headline that reach outside it, and the numbers anywhere that take more than one line.
MISFITS = """() => {
  const box = document.querySelector(".headline").getBoundingClientRect();
  const outside = [...document.querySelectorAll("#headline :is(.label, .value, dt, dd, small)")].filter((each) => {
    const { right, bottom } = each.getBoundingClientRect();
    return right > box.right || bottom > box.bottom;
  });
  const broken = [...document.querySelectorAll(".value, [data-figure] dd")].filter((each) => {
    const range = document.createRange();
    range.selectNode(each.firstChild);
    return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
  });
  return [...outside, ...broken].map((each) => each.outerHTML);
}"""
# The pairs of the headline's parts that lie on one another.
OVERLAPS = """() => {
  const names = ".question, .verdict, .label, .value, .result small, dt, dd";
  const parts = [...document.querySelectorAll(`#headline :is(${names})`)];
  const overlap = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 0.5;
  return parts.flatMap((a, at) => parts.slice(at + 1)
    .filter((b) => overlap(a.getBoundingClientRect(), b.getBoundingClientRect()))
    .map((b) => [a.textContent, b.textContent]));
}"""
# The cells of the tables that compare rolls, if they are cut off or a number in them takes two lines.
CRAMPED = """[...document.querySelectorAll("[data-section=statistics], [data-section=percentiles]")]
  .flatMap((section) => [...section.querySelectorAll(".table, td")])
  .filter((each) => {
    const range = document.createRange();
    range.selectNodeContents(each);
    const isBroken = /^[-\\d.,]+$/.test(each.textContent) && range.getClientRects().length > 1;
    return isBroken || each.scrollWidth > each.clientWidth;
  }).map((each) => each.textContent)"""
LABEL = "The greatsword of my paladin, with smite"
LONG = "W" * 150
AWKWARD = [
    ("dice", {"expression": f"1d6 # {LONG}\n1d8 # {LONG}\n3d6!"}),
    ("dice", {"expression": "1d6*1000000000000*1000000000000"}),
    ("dice", {"expression": "+".join(["1d4"] * 60)}),
    ("dice", {"expression": f"5d10x10 # {LONG}"}),
    ("dice", {"expression": f'if d6 > 2 then "{"W" * 40}" else "miss"'}),
    ("shadowrun", {"dice": "60", "target": "30", "successes": "40"}),
    ("anydice", {"program": f'loop N over {{1..30}} {{ output Nd6 named "{LONG} [N]" }}'}),
]
FORMULAS = [
    {"expression": 'r = 2d6\nif r >= 10 then "strong hit" else if r >= 7 then "weak hit" else "miss"'},
    {"expression": "count(Nd6 >= 5) >= T for N in 1..10, T in 1..8"},
]


def states(app, name):
    """Show a page with its fullest answers and then with a refusal, everything unfolded."""
    if name == "home":
        yield app.follow("")
        return
    fullest = max((example.inputs for example in CALCULATORS[name].examples), key=len)
    refused = next(case.inputs for case in REFUSED if case.calculator == name)
    for inputs in (fullest, *(FORMULAS if name == "dice" else ()), refused):
        app.show(name, **inputs).page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = 1")
        yield app


def overflows(app):
    found = {}
    for width in (320, 400, 768, 900, 1280):
        app.page.set_viewport_size({"width": width, "height": 700})
        found[width] = app.page.evaluate(OVERFLOW)
    return {width: excess for width, excess in found.items() if excess > 0}


@pytest.mark.parametrize("name", ["home", *CALCULATORS])
@pytest.mark.one_browser
def test_axe_finds_nothing(app, name):
    if app.page.evaluate("typeof axe") == "undefined":
        app.page.evaluate(AXE.read_text(encoding="utf-8"))
    for _ in states(app, name):
        for theme, size in (("dark", PHONE), ("light", DESKTOP)):
            app.page.set_viewport_size(size)
            assert app.page.evaluate(SET_THEME, theme)
            assert app.page.evaluate(VIOLATIONS) == []


@pytest.mark.parametrize("name", ["home", *CALCULATORS])
@pytest.mark.every_browser
def test_a_page_fits_every_width_with_room_for_a_finger(app, name):
    for _ in states(app, name):
        assert overflows(app) == {}
        app.page.set_viewport_size({"width": 320, "height": 700})
        assert app.page.evaluate(SMALL_TARGETS) == []


@pytest.mark.parametrize(("name", "inputs"), AWKWARD, ids=range(len(AWKWARD)))
def test_an_awkward_answer_fits_every_width(app, name, inputs):
    assert overflows(app.show(name, **inputs)) == {}


@pytest.mark.parametrize("size", [PHONE, {"width": 360, "height": 380}, DESKTOP], ids=["phone", "keyboard", "desktop"])
def test_the_headline_stays_in_view_while_editing(app, size):
    app.page.set_viewport_size(size)
    app.enter("save", {"damage": "8d6", "hp": "20"})
    app.field("hp").evaluate("field => field.scrollIntoView()")
    assert app.page.evaluate("scrollY") > 200
    expect(app.page.locator("[data-answer]")).to_be_in_viewport(ratio=1)
    headline = app.page.locator(".headline").bounding_box()
    assert app.field("hp").bounding_box()["y"] >= headline["y"] + headline["height"]


def test_every_headline_fits_in_one_height_and_no_number_breaks(app):
    places = set()
    for name, inputs in [
        ("save", {"damage": "8d6", "hp": "24"}),
        ("save", {"damage": "10d6", "hp": "59"}),
        ("dice", {"expression": "10d6 >= 59"}),
        ("dice", {"expression": "1d1000*1000000000"}),
        ("dice", {"expression": "2d6 # The greatsword of my paladin\n1d12 # The greataxe of her barbarian"}),
        ("dice", {"expression": "9d6 vs 10"}),
        ("attack", {}),
    ]:
        app.show(name, **inputs)
        for width in (1280, 900, 320, 360):
            app.page.set_viewport_size({"width": width, "height": 740})
            assert app.page.evaluate(MISFITS) == []
        places.add(app.page.locator(".headline").bounding_box()["height"])
    assert len(places) == 1


@pytest.mark.parametrize(
    "expression",
    [
        f"2d6 # {LONG[:30]}\n1d12 # {LONG}",
        f"d20 >= 9 # {LABEL}\nd20 >= 12 # {LABEL} too",
        f"d6*123456 # {LONG[:32]}\nd4\nd2",
        f"4d6kh3*1001 # {LABEL}\nd4\nd2",
        f"d6*1234567890123 # {LABEL}\nd4\nd2",
        f"60d6 # {LABEL}\n61",
        f'if d6 > 2 then "{LABEL} {LABEL}" else "miss"',
    ],
    ids=range(7),
)
def test_no_part_of_a_long_headline_lies_on_another(app, expression):
    app.show("dice", expression=expression)
    for width in (320, 360, 600, 900, 1280):
        app.page.set_viewport_size({"width": width, "height": 740})
        assert (width, app.page.evaluate(OVERLAPS), app.page.evaluate(MISFITS)) == (width, [], [])


@pytest.mark.parametrize(
    "rolls",
    [
        ["2d6+3", "1d12+3"],
        [f"{count}d6!" for count in range(1, 13)],
        ["d8-900", "d6*1000"],
        [f"d6*1000000 # {LONG}", "d8*1234567890123", "2d6"],
    ],
    ids=["two", "twelve", "hundreds", "huge"],
)
def test_the_tables_that_compare_rolls_fit_a_phone(app, rolls):
    app.show("dice", expression="\n".join(rolls))
    expect(app.page.locator("[data-section=statistics] td:visible")).to_have_count(6 * len(rolls))
    for width in (320, 360, 412):
        app.page.set_viewport_size({"width": width, "height": 740})
        assert (width, app.page.evaluate(CRAMPED)) == (width, [])


def test_the_attack_page_fits_a_phone_in_large_type(returning):
    app = returning.load("attack/").settled()
    app.page.set_viewport_size(PHONE)
    app.page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert app.page.evaluate(OVERFLOW) == 0


def test_on_a_phone_the_chart_of_ten_rolls_follows_the_form(app):
    app.page.set_viewport_size(PHONE)
    app.show("dice", expression="\n".join(f"{count}d6" for count in range(1, 11)))
    form, chart = (app.page.locator(part).first.bounding_box() for part in ("form", ".plot"))
    assert chart["y"] - form["y"] - form["height"] < 400


def test_the_form_does_not_move_when_an_answer_gives_way_to_a_refusal(app):
    app.page.set_viewport_size(PHONE)
    place = app.show("save").field("dc").bounding_box()
    app.field("dc").fill("")
    assert app.settled().field("dc").bounding_box() == place


@pytest.mark.parametrize(
    ("name", "inputs", "button", "field", "after"),
    [
        ("save", {"on_success": "none"}, "Raise Hit points", "hp", "3"),
        ("save", {"hp": "2"}, "Lower Hit points", "hp", ""),
        ("hits", {"dice": "60", "threshold": "20"}, "Raise Dice", "dice", "63"),
        ("hits", {"dice": "3", "opponent_dice": "1", "spend": "push", "edge": "1"}, "Lower Their dice", "dice", "3"),
        ("shadowrun", {"dice": "9", "target": "11", "successes": "2"}, "Raise Target number", "target", "14"),
    ],
)
def test_nothing_moves_under_a_tapping_finger(app, name, inputs, button, field, after):
    app.page.set_viewport_size(PHONE)
    control = app.show(name, **inputs).button(button)
    control.evaluate("control => control.scrollIntoView({ block: 'center' })")
    place = control.bounding_box()
    for _ in range(3):
        app.page.mouse.click(place["x"] + 10, place["y"] + 10)
        assert app.settled().button(button).bounding_box() == pytest.approx(place, abs=1)
    expect(app.field(field)).to_have_value(after)


def test_a_message_that_goes_at_the_top_of_the_page_moves_nothing(app):
    app.page.set_viewport_size({"width": 360, "height": 1400})
    place = app.show("save", hp="1").button("Lower Hit points").bounding_box()
    app.page.mouse.click(place["x"] + 10, place["y"] + 10)
    app.answers("0.3")
    assert app.button("Lower Hit points").bounding_box() == pytest.approx(place, abs=1)
