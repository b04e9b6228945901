"""Links, history, memory, and moving between pages."""

import json

import pytest
from playwright.sync_api import expect

from e2e.app import PATHS
from oddsmith.calculators import CALCULATORS

REFUSE_HISTORY = """() => {
  history.pushState = history.replaceState = () => { throw new DOMException("Too many", "SecurityError") };
}"""
COUNT_HISTORY = """() => {
  spy.changes = 0;
  history.replaceState = (...entry) => (spy.changes++, History.prototype.replaceState.apply(history, entry));
}"""


def type_and_then(field, values, action):
    """A script, so that no timer or answer can come between the edits and the action."""
    return f"""async () => {{
      const field = document.querySelector("form [name={field}]");
      for (field.value of {json.dumps(values)}) field.dispatchEvent(new Event("input", {{ bubbles: true }}));
      {action};
    }}"""


def test_a_friends_link_is_answered(returning):
    app = returning.load("save/#dc=20&modifier=7&roll=disadvantage&bonus=%2Bd6-d4").settled()
    expect(app.headline).to_contain_text("511/2400")
    assert app.notices.text_content() == ""
    app.was_clean()


@pytest.mark.parametrize(
    "link", ["#dc=12&amp;modifier=4", "#dc=12&amp;amp;modifier=4", "#DC=12&Modifier=+4", "?dc=12&modifier=4"]
)
def test_a_link_that_mail_or_a_typist_changed_opens_rightly(app, link):
    app.follow(f"save/{link}").answers("0.65")
    assert app.notices.text_content() == ""


def test_a_bare_plus_is_a_space_and_the_plus_is_offered(app):
    app.follow("dice/#expression=2d6+3").settled().button("Use 2d6+3").click()
    app.answers("10")
    expect(app.field("expression")).to_have_value("2d6+3")
    app.follow("dice/#expression=2+d6").settled().links_to("#expression=2+d6")
    app.field("expression").fill("d4")
    assert app.notices.text_content() == ""
    app.follow("dice/#expression=3d4+%2B+3").answers("10.5")
    assert app.notices.text_content() == ""


@pytest.mark.every_browser
def test_links_are_followed_when_the_browser_refuses_more_history(returning):
    app = returning.load("save/").settled()
    app.page.evaluate(REFUSE_HISTORY)
    app.page.get_by_role("link", name="Blessed").click()
    app.answers("0.575")
    app.page.locator("nav").get_by_role("link", name="Dice").click()
    app.answers("10.5")
    app.was_clean()


def test_long_typing_stays_under_webkits_limit_on_history(visitor):
    app = visitor().load("save/").settled()
    app.page.clock.install()
    app.page.evaluate(COUNT_HISTORY)
    for dc in range(150):
        app.page.evaluate(type_and_then("dc", [str(dc)], ""))
        app.page.clock.run_for(100)
    app.links_to("#dc=149")
    assert app.page.evaluate("spy.changes") < 100


def test_a_link_unfolds_the_options_that_it_sets(app):
    app.show("save", damage="8d6")
    expect(app.field("damage")).to_be_visible()
    expect(app.field("lucky")).to_be_hidden()


def test_typing_makes_one_history_entry(returning):
    app = returning.load("dice/#expression=1d4").settled()
    entries = app.page.evaluate("history.length")
    app.field("expression").fill("")
    app.field("expression").press_sequentially("3d12+2")
    app.answers("21.5")
    app.links_to("#expression=3d12%2B2")
    assert app.page.evaluate("history.length") == entries + 1
    app.page.evaluate("history.back()")
    app.answers("2.5")
    app.page.evaluate("history.forward()")
    app.answers("21.5")


def test_back_and_forward_between_calculators(app):
    app.show("save", dc="12", modifier="4").show("dice", expression="2d6")
    app.page.evaluate("history.back()")
    app.answers("0.65")
    expect(app.page).to_have_title("d20 + 4 vs DC 12 · Saving throw · Oddsmith")
    app.page.evaluate("history.forward()")
    app.answers("7")


def test_the_link_catches_up_when_the_browser_ignores_a_burst_of_changes(returning):
    app = returning.load("save/").settled()
    app.page.evaluate("() => { history.pushState = history.replaceState = () => {} }")
    app.field("dc").fill("3")
    app.page.evaluate("() => { delete history.pushState; delete history.replaceState }")
    app.links_to("#dc=3")


def test_the_link_follows_typing_that_has_no_answer_yet(faulty):
    faulty.page.evaluate(type_and_then("expression", ["1d6", "1d6 # endless"], ""))
    faulty.links_to("#expression=1d6%20%23%20endless")


def test_the_last_key_before_a_tap_on_an_example_is_kept(app):
    tap = "document.querySelector('.examples a').click()"
    app.show("dice").page.evaluate(type_and_then("expression", ["2d1", "2d10"], tap))
    app.settled().page.evaluate("history.back()")
    app.answers("11")


def test_typing_leaves_a_later_address_alone(app):
    leave = "history.replaceState(null, '', '#elsewhere'); await new Promise((resolve) => setTimeout(resolve, 300))"
    app.show("save").page.evaluate(type_and_then("dc", ["1", "11"], leave))
    assert app.page.evaluate("location.hash") == "#elsewhere"


def test_the_form_takes_no_edits_while_going_back_to_another_page(app):
    app.show("save", dc="11").show("dice")
    can_be_edited = """() => new Promise((resolve) => {
      const field = document.querySelector("form textarea");
      addEventListener("popstate", () => resolve((field.focus(), document.activeElement === field)), { once: true });
      history.back();
    })"""
    assert not app.page.evaluate(can_be_edited)
    app.answers("0.5")
    app.field("dc").fill("16")
    app.answers("0.25")


def test_moving_between_calculators_keeps_python_running(app):
    workers = app.show("save").show("dice").show("shadowrun").follow("").workers()
    app.page.evaluate("globalThis.stayed = true")
    for label, name in (
        ("Dice", "dice"),
        ("AnyDice", "anydice"),
        ("Shadowrun", "shadowrun"),
        ("4th–6th", "hits"),
        ("d20", "save"),
    ):
        app.page.locator("nav").get_by_role("link", name=label, exact=True).click()
        app.wait_for(f"main[data-calculator={name}]").settled()
        app.has_focus_on("h1")
        assert app.page.evaluate("location.href").startswith(app.url + CALCULATORS[name].path)
    assert app.page.evaluate("globalThis.stayed")
    assert app.workers() == workers


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.one_browser
def test_every_address_on_a_page_leads_to_a_file(app, site, path):
    addresses = app.follow(path).page.evaluate(
        "[...document.querySelectorAll('a[href], link:is([rel$=icon], [rel=manifest])')].map(each => each.href)"
    )
    for address in addresses:
        assert address.startswith(app.url)
        assert (site / address.removeprefix(app.url).partition("#")[0]).exists()


@pytest.mark.parametrize(
    "fragment", ["dc=12&roll=sideways", "dc=12&bonus=%2", "dc=12&bonus=%E2%88", "rubbish", "dc=12&modifer=3"]
)
def test_a_damaged_link_says_so_and_carries_on(app, fragment):
    app.follow(f"save/#{fragment}").settled()
    expect(app.notices).to_contain_text("damaged")
    app.show("save", dc="11").answers("0.5")
    expect(app.notices).not_to_contain_text("damaged")
