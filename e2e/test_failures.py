"""Whatever goes wrong gives a plain message or carries on. Nothing leaves an endless spinner."""

import json

import pytest
from playwright.sync_api import expect

BLOCK_STORAGE = """
for (const [owner, name] of [[window, "localStorage"], [window, "caches"], [navigator, "serviceWorker"]]) {
  Object.defineProperty(owner, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });
}
"""


def gave_up(app):
    expect(app.page.locator(".headline")).to_contain_text("could not be loaded")
    expect(app.page.locator("#progress")).to_be_hidden()


@pytest.mark.every_browser
def test_a_worker_that_the_browser_ended_is_restarted(returning):
    app = returning.load("dice/").settled()
    app.page.evaluate("spy.workers[0].terminate()")
    app.field("expression").fill("2d6")
    app.answers("7")


def test_a_file_from_a_restarted_worker_holds_the_roll_on_the_page(returning):
    app = returning.load("dice/#expression=20d100").settled()
    app.page.evaluate("spy.workers[0].terminate()")
    [sample] = json.loads(app.exported("json"))["samples"]
    expect(app.page.locator(".sample")).to_contain_text(f"Seed {sample['seed']}.")


def test_a_roll_that_kills_python_is_reported_and_the_next_is_answered(faulty):
    faulty.field("expression").fill("1d6 # fatal")
    expect(faulty.headline).to_contain_text("stopped while working")
    faulty.field("expression").fill("2d6")
    faulty.answers("7")


@pytest.mark.parametrize(
    "faults",
    [
        pytest.param([("missing", "worker.js"), ("cut", ".wasm.xz")], marks=pytest.mark.every_browser),
        [("missing", "pyodide-lock.json"), ("cut", "oddsmith.zip.xz"), ("cut", "python_stdlib.zip.xz")],
        [("missing", ".wasm.xz"), ("missing", "pyodide.asm.js")],
    ],
    ids=str,
)
def test_failed_downloads_can_be_tried_again(visitor, host, faults):
    app = visitor(cold=True)
    for attempt, (fault, file) in enumerate(faults):
        host.mend()
        host.sent.clear()
        setattr(host, fault, (file,))
        app.button("Try again").click() if attempt else app.load("save/#dc=11")
        host.was_asked_for(file)
        gave_up(app)
    host.mend()
    app.button("Try again").click()
    app.answers("0.5")


@pytest.mark.parametrize("by", ["the browser's word", "time"])
def test_a_failed_start_is_tried_again_by_itself(visitor, host, by):
    host.missing = (".wasm.xz",)
    app = visitor(cold=True)
    app.page.clock.install()
    gave_up(app.load("save/#dc=11"))
    host.mend()
    app.page.clock.fast_forward("00:10") if by == "time" else app.page.evaluate("dispatchEvent(new Event('online'))")
    app.answers("0.5")


def test_a_page_that_cannot_be_loaded_leaves_this_one_working(visitor, host):
    host.unavailable = ("anydice/index.html",)
    app = visitor().load("dice/").settled()
    app.page.get_by_role("link", name="AnyDice", exact=True).click()
    expect(app.notices).to_contain_text("could not be loaded")
    app.field("expression").fill("2d6")
    app.answers("7")
    host.mend()
    app.button("Try again").click()
    app.wait_for("main[data-calculator=anydice][data-state=ready]")


def test_every_page_opens_once_the_connection_is_lost_before_the_copy_is_saved(visitor, host):
    app = visitor().load("dice/").settled()
    host.stop()
    app.page.get_by_role("link", name="AnyDice", exact=True).click()
    app.wait_for("main[data-calculator=anydice][data-state=ready]")


def test_the_offline_copy_is_saved_after_trying_again(visitor, host):
    host.cut = (".wasm.xz",)
    app = visitor(installs=True, cold=True).load("save/#dc=11")
    gave_up(app)
    expect(app.page.locator("#offline")).to_contain_text("Not saved")
    host.mend()
    app.button("Try again").click()
    app.saved()
    host.stop()
    app.load("dice/#expression=2d6").answers("7")


def test_a_release_while_python_loads_reloads_the_page_with_its_inputs(visitor, host, other_site):
    host.held = ("worker.js",)
    app = visitor()
    # Firefox holds the load event back for the worker's script.
    app.page.goto(f"{host.url}save/#dc=12", wait_until="domcontentloaded")
    app.wait_for("form:not([inert])").field("modifier").fill("1")
    host.root = other_site
    host.mend()
    app.answers("0.5")


@pytest.mark.parametrize("offline", [False, pytest.param(True, marks=pytest.mark.every_browser)])
def test_a_missing_page_leads_back_with_the_inputs(visitor, host, offline):
    app = visitor(installs=offline)
    if offline:
        app.load("").saved()
        host.stop()
    app.load("no/such/page/#dc=11")
    expect(app.page.locator("h1")).to_have_text("There is no such page.")
    way_back = app.page.get_by_role("link", name="Saving throw")
    expect(way_back).to_have_attribute("href", f"{app.url}save/#dc=11")
    way_back.click()
    app.answers("0.5")


def test_a_stalled_download_is_given_up(visitor, host):
    host.held = (".wasm.xz",)
    app = visitor(cold=True)
    app.page.clock.install()
    app.load("save/#dc=11").page.wait_for_function("() => document.querySelector('#progress').value > 0")
    # Each piece that is still on its way starts the wait anew.
    for _ in range(500):
        app.page.clock.fast_forward("01:00")
        if app.main.get_attribute("data-state") == "error":
            break
    gave_up(app)


def test_mislabelled_webassembly_still_runs(visitor, host):
    host.mislabelled = (".wasm.xz", ".zip.xz", ".json")
    visitor(cold=True).load("save/#dc=11").answers("0.5")


def test_mislabelled_scripts_leave_the_baked_answer_and_a_message(visitor, host):
    host.mislabelled = (".js",)
    app = visitor(cold=True).load("save/")
    expect(app.notices).to_contain_text("did not load")
    expect(app.field("dc")).to_have_value("15")
    assert app.main.get_attribute("data-state") == "static"


def test_opened_as_a_file(visitor, site):
    app = visitor(cold=True)
    app.page.goto((site / "save/index.html").as_uri())
    expect(app.notices).to_contain_text("opened as a file")
    expect(app.headline).to_contain_text("30%")


@pytest.mark.every_browser
def test_blocked_storage(visitor):
    app = visitor(installs=True, cold=True)
    app.page.add_init_script(BLOCK_STORAGE)
    app.load("save/").settled().enter("save", {"dc": "11"}).answers("0.5")
    expect(app.page.locator("#offline")).to_contain_text("lets sites store data")
    expect(app.notices).to_contain_text("store nothing")
    app.was_clean()
