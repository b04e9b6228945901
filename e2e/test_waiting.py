"""What is on show before Python has answered, and stopping it when it takes long."""

import pytest
from playwright.sync_api import expect

from e2e.app import native
from e2e.snapshots import kept_for_this_release
from oddsmith.calculators import CALCULATORS

ENDLESS = "1d6 # endless"


def test_each_page_holds_a_true_answer_without_its_scripts(visitor, host):
    host.missing = (".js",)
    app = visitor(cold=True)
    for name, calculator in CALCULATORS.items():
        app.load(calculator.path)
        assert app.main.get_attribute("data-state") == "static"
        assert app.headline.inner_html() == app.page.evaluate(
            "html => Object.assign(document.createElement('p'), { innerHTML: html }).innerHTML",
            native(name, {})["answer"]["headline"],
        )
        expect(app.page.locator("#report .plot").first).to_be_visible()


def test_the_form_works_while_python_loads(visitor, host):
    host.held = (".wasm.xz",)
    app = visitor(cold=True).load("save/")
    app.page.wait_for_function("() => document.querySelector('#progress').value > 0")
    expect(app.page.locator("#progress")).to_be_visible()
    assert app.main.get_attribute("data-state") == "static"
    for dc in ("1", "13", "12"):
        app.field("dc").fill(dc)
    app.button("Raise Modifier").click()
    assert app.main.get_attribute("data-state") == "computing"
    assert app.page.locator("[data-answer]").count() == 0
    expect(app.page.locator("#headline .value")).to_be_hidden()
    host.mend()
    app.answers("0.5")
    assert app.page.evaluate("spy.workers[0].requests.map(each => each.inputs.dc)") == ["12"]


def test_the_baked_answer_is_not_passed_off_as_a_links(visitor, host):
    host.held = (".wasm.xz",)
    app = visitor(cold=True).load("save/#dc=11")
    expect(app.field("dc")).to_have_value("11")
    assert app.page.locator("[data-answer]").count() == 0
    expect(app.page.locator("#headline .value")).to_be_hidden()


def shows_no_answer(app):
    expect(app.page.locator("[data-answer]")).to_have_count(0)
    expect(app.page.locator("#headline .value")).to_be_hidden()
    expect(app.page.locator("#report .plot").first).to_be_hidden()


def begin_to_load(app, path):
    app.page.goto(app.url + path, wait_until="commit")
    return app.wait_for("form")


@pytest.mark.parametrize("fault", ["held", "missing"])
@pytest.mark.parametrize(("path", "mean"), [("dice/", "46.5"), ("dice/#expression=2d4", "5")])
def test_until_the_scripts_come_the_form_takes_no_key(returning, used_profile, fault, path, mean):
    app, host = returning.load("dice/").wait_for("html[data-started]"), used_profile.host
    app.field("expression").fill("7d12+1 # mine")
    setattr(host, fault, ("app.js",))
    app.page.goto(f"{host.origin}/blank")
    begin_to_load(app, path)
    if "#" in path:
        shows_no_answer(app)
    box = app.page.locator(".growing").bounding_box()
    app.page.mouse.click(box["x"] + box["width"] - 20, box["y"] + 20)
    app.page.keyboard.type("1")
    assert app.field("expression").input_value() == "3d6"
    host.mend()
    if fault == "missing":
        app.page.evaluate("dispatchEvent(new Event('online'))")
    app.answers(mean)


def test_python_starts_before_the_pages_scripts_arrive_and_they_take_it_over(visitor, host):
    host.held = ("app.js",)
    app = begin_to_load(visitor(cold=True), "save/#dc=11")
    kept_for_this_release(app)
    host.mend()
    app.answers("0.5")
    assert app.workers() == 1


def test_scripts_that_stall_are_given_up_and_still_used_if_they_come(visitor, host):
    host.held = ("app.js",)
    app = visitor()
    app.page.clock.install()
    begin_to_load(app, "save/#dc=11").page.clock.fast_forward("01:00")
    expect(app.notices).to_contain_text("did not load")
    shows_no_answer(app)
    host.mend()
    app.answers("0.5")
    expect(app.notices).not_to_contain_text("did not load")


def test_a_page_that_breaks_off_does_not_answer_a_link(visitor, host):
    host.held = ("save/index.html",)
    app = visitor(cold=True)
    app.page.goto(f"{host.url}save/#dc=11", wait_until="commit")
    expect(app.wait_for("#headline .value").page.locator("#headline .value")).to_be_hidden()


def test_a_tap_on_the_navigation_shows_at_once(visitor, host):
    host.held = ("dice/index.html", ".wasm.xz")
    app = visitor().load("")
    app.page.locator("nav").get_by_role("link", name="Dice").click()
    app.wait_for("[data-leaving] [data-tapped]")
    host.mend()
    app.answers("10.5")
    assert app.page.locator("[data-leaving]").count() == 0


def test_the_home_page_shows_progress_until_it_works_offline(visitor, host):
    host.held = (".wasm.xz",)
    app = visitor(installs=True, cold=True).load("")
    status = app.page.locator("main [data-offline]")
    app.page.wait_for_function("() => document.querySelector('main progress').value > 0.1")
    expect(status.locator("progress")).to_be_visible()
    expect(status).to_contain_text("Saving")
    host.mend()
    expect(status).to_have_attribute("data-offline", "ready")
    expect(status.locator("progress")).to_be_hidden()


def test_only_the_newest_input_is_computed(app):
    app.show("dice").field("expression").evaluate(
        """field => {
          for (const worker of spy.workers) worker.requests.length = 0;
          for (let dice = 1; dice <= 20; dice++) {
            field.value = `${dice}d6`;
            field.dispatchEvent(new Event("input", { bubbles: true }));
          }
        }"""
    )
    app.answers("70")
    asked = app.page.evaluate("spy.workers.flatMap(worker => worker.requests.map(each => each.inputs.expression))")
    assert asked == ["1d6", "20d6"]


@pytest.mark.parametrize("by", ["button", "typing"])
def test_a_long_computation_can_be_cancelled(faulty, by):
    faulty.field("expression").fill(ENDLESS)
    expect(faulty.page.locator("#activity")).to_contain_text("Working")
    assert faulty.page.locator("[data-answer]").count() == 0
    if by == "button":
        faulty.button("Cancel").click()
        expect(faulty.headline).to_contain_text("Cancelled")
        expect(faulty.page.locator("#progress")).to_be_hidden()
        expect(faulty.field("expression")).to_have_value(ENDLESS)
    faulty.field("expression").fill("2d6")
    faulty.answers("7")
    expect(faulty.page.locator("#activity")).to_be_hidden()
    assert faulty.workers() == 2


@pytest.mark.parametrize("by", ["button", "typing"])
def test_a_long_export_can_be_cancelled(faulty, by):
    faulty.field("expression").fill(f"{ENDLESS} export")
    faulty.answers("3.5")
    faulty.button("Download CSV").click()
    expect(faulty.notices).to_contain_text("Preparing")
    if by == "button":
        faulty.button("Cancel").click()
        expect(faulty.notices).to_contain_text("cancelled")
    faulty.field("expression").fill("2d6")
    faulty.answers("7")
    expect(faulty.notices).not_to_contain_text("Preparing")


def test_a_slow_roll_again_keeps_the_focus(faulty):
    faulty.field("expression").fill("1d6 # slow")
    faulty.answers("3.5")
    faulty.button("Roll again").press("Enter")
    faulty.answers("3.5")
    faulty.has_focus_on("[data-again]")
