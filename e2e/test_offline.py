"""Offline use and new releases. Offline means that the server is stopped."""

import json
import struct

import pytest
from playwright.sync_api import expect

from e2e.app import PATHS, link, seeded
from oddsmith.calculators import CALCULATORS

UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration.update();
  const worker = registration.installing;
  if (worker?.state === "installing") await new Promise((resolve) => worker.addEventListener("statechange", resolve));
  return Boolean(registration.waiting) || worker?.state === "installed";
}"""


def release(app):
    return app.page.evaluate("document.documentElement.dataset.app")


def caches(app):
    """All but the one that holds Python's snapshot."""
    return {name for name in app.page.evaluate("caches.keys()") if not name.startswith("oddsmith-python ")}


def every_calculator_answers(app):
    for name in CALCULATORS:
        app.show(name, **seeded(name, {})).agrees_with_native(name, seeded(name, {}))


# The pages share their scripts, and differ only in how deep they lie.
@pytest.mark.parametrize("path", {path.count("/"): path for path in PATHS}.values())
def test_one_visit_to_any_page_saves_them_all(visitor, host, path):
    app = visitor(installs=True, cold=not path).load(path).saved()
    app.was_clean()
    host.stop()
    app.load(PATHS[PATHS.index(path) - 1]).settled().saved()
    every_calculator_answers(app)


def test_python_restarts_offline_during_the_first_visit(visitor, host):
    app = visitor(installs=True).load("dice/").saved()
    host.stop()
    app.page.evaluate("spy.workers[0].terminate()")
    app.field("expression").fill("2d6")
    app.answers("7")


@pytest.mark.every_browser
def test_offline_after_a_browser_restart(restart, host):
    with restart() as app:
        app.load("").saved()
    host.stop()
    with restart() as app:
        app.load("save/index.html#dc=11").answers("0.5")
        app.load("shadowrun").settled()
        every_calculator_answers(app)


@pytest.mark.every_browser
def test_a_new_release_is_offered_and_keeps_the_inputs(visitor, host, other_site):
    app = visitor(installs=True).load("save/").saved()
    old, ours = release(app), caches(app)
    others = {"another site", f"oddsmith {host.url}copy/ 1"}
    app.page.evaluate("names => Promise.all(names.map(name => caches.open(name)))", list(others))
    host.root = other_site
    host.sent.clear()

    app.load("").settled()
    expect(app.notices).to_contain_text("A new version")
    app.enter("save", {"dc": "12", "modifier": "4"})
    assert release(app) == old
    app.button("Reload").click()
    app.wait_for(f"html:not([data-app='{old}'])").saved().answers("0.65")

    assert [name for name in host.sent if name.startswith("runtime/")] == []
    assert caches(app) >= others
    assert len(caches(app) - others) == 1
    assert not caches(app) & ours
    host.stop()
    app.load(link("dice", {"expression": "2d6"})).answers("7")


@pytest.mark.parametrize("fault", [pytest.param("cut", marks=pytest.mark.every_browser), "missing"])
def test_a_release_that_breaks_off_is_not_used(visitor, host, other_site, fault):
    app = visitor(installs=True).load("save/").saved()
    old, ours = release(app), caches(app)
    setattr(host, fault, ("oddsmith.zip.xz",))
    host.root = other_site
    assert not app.page.evaluate(UPDATE)
    app.load("dice/#expression=2d6").answers("7")
    assert release(app) == old
    assert caches(app) >= ours
    expect(app.notices).not_to_contain_text("A new version")
    host.mend()
    host.sent.clear()
    # An attempt that began before the host was mended may still fail.
    assert app.page.evaluate(UPDATE) or app.page.evaluate(UPDATE)
    expect(app.notices).to_contain_text("A new version")
    assert not [name for name in host.sent if name.endswith("worker.js")]


def test_a_first_copy_that_breaks_off_is_not_called_ready(visitor, host):
    host.cut = ("hits/index.html",)
    app = visitor(installs=True).load("save/")
    expect(app.page.locator("#offline")).to_contain_text("Not saved")
    host.mend()
    app.button("Save it now").click()
    app.saved()


def test_a_release_before_the_first_copy_is_offered(visitor, host, other_site):
    host.held = (".wasm.xz",)
    app = visitor(installs=True).load("save/#dc=11")
    app.page.wait_for_function("() => document.querySelector('#progress').value > 0.4")
    old, host.root = release(app), other_site
    host.mend()
    app.saved().button("Reload").click()
    app.wait_for(f"html:not([data-app='{old}'])").answers("0.5")


def test_another_project_on_the_same_port_is_not_taken_over(visitor, host, tmp_path):
    app = visitor(installs=True).load("").saved()
    (tmp_path / "index.html").write_text("<h1>Another project</h1>")
    host.root = tmp_path
    expect(app.load("").page.locator("h1")).to_have_text("Another project")
    assert app.page.evaluate("navigator.serviceWorker.getRegistrations().then((all) => all.length)") == 0
    assert app.page.evaluate("caches.keys()") == []


def test_a_host_that_fails_for_a_moment_does_not_cost_the_copy(visitor, host):
    app = visitor(installs=True).load("").saved()
    host.unavailable = ("",)
    app.load("dice/#expression=2d6").answers("7")
    host.stop()
    app.load("save/#dc=11").answers("0.5")


@pytest.mark.parametrize(
    ("vendor", "persists"), [("Apple Computer, Inc.", True), ("Google Inc.", True), ("Google Inc.", False)]
)
def test_only_a_copy_that_the_browser_keeps_is_called_ready_and_safari_is_told_to_install(visitor, vendor, persists):
    app = visitor(installs=True)
    app.page.add_init_script(f"""
      Object.defineProperty(navigator, "vendor", {{ value: "{vendor}" }});
      StorageManager.prototype.persist = async () => ((spy.askedToPersist = true), {json.dumps(persists)});
    """)
    footer = app.load("save/").saved().page.locator("footer")
    expect(footer).to_contain_text("Ready for offline use." if persists else "until the browser clears it")
    assert app.page.evaluate("spy.askedToPersist")
    assert ("Add to Home Screen" in footer.inner_text()) == vendor.startswith("Apple")


def test_an_emptied_cache_is_filled_again(visitor, host):
    app = visitor(installs=True).load("").saved()
    app.page.evaluate("async () => { for (const name of await caches.keys()) await caches.delete(name) }")
    app.load("save/").saved()
    host.stop()
    app.load("dice/#expression=2d6").answers("7")


@pytest.mark.one_browser
def test_the_manifest_makes_the_site_installable(site):
    manifest = json.loads((site / "manifest.webmanifest").read_bytes())
    assert (manifest["name"], manifest["display"], manifest["start_url"]) == ("Oddsmith", "standalone", "./")
    assert {icon["sizes"] for icon in manifest["icons"]} >= {"192x192", "512x512"}
    for icon in manifest["icons"]:
        width, height = struct.unpack(">II", (site / icon["src"]).read_bytes()[16:24])
        assert icon["sizes"] == f"{width}x{height}"
    assert {shortcut["url"] for shortcut in manifest["shortcuts"]} <= set(PATHS)
