"""The main paths through the site, in Safari's engine."""

from builder.cookbook import recipes
from e2e.app import link
from e2e.snapshots import kept, unpacked_wasm
from e2e.test_answers import seeded
from oddsmith.calculators import CALCULATORS
from tests.cases import CASES, REFUSED

SAMPLE_STEP = 12
GO_TO = """address => new Promise((resolve) => {
  if (address === location.href) return resolve();
  addEventListener("hashchange", () => resolve(), { once: true });
  location.assign(address);
})"""
MARK = """async ([name, address]) => {
  const [cache, kept] = [await caches.open(name), await caches.match(address)];
  await cache.put(address, new Response(await kept.blob(), { headers: [...kept.headers, ["Mark", "1"]] }));
}"""
IS_MARKED = "async (address) => (await caches.match(address)).headers.has('Mark')"
WORKER_USER_AGENT = """() => new Promise((resolve) => {
  const script = new Blob(["postMessage(navigator.userAgent)"], { type: "text/javascript" });
  new Worker(URL.createObjectURL(script)).onmessage = ({ data }) => resolve(data);
})"""


def paste_link(app, name, inputs):
    """Open a link to the calculator on show, as from the address bar.

    Tapped links would each need pushState, which WebKit refuses after 100 calls in quick succession.
    """
    app.page.evaluate(GO_TO, app.url + link(name, inputs))
    return app.settled()


def test_a_sample_of_cases_examples_and_recipes_gives_the_native_answers(app, user_agent, name, subtests):
    cases = [case for case in CASES if case.calculator == name]
    assert cases
    cases += [*CALCULATORS[name].examples, *(each for each in recipes() if each.calculator == name)]
    # Each user agent takes a different sample.
    for case in cases[bool(user_agent) :: SAMPLE_STEP]:
        inputs = {**seeded(name, {}), **case.inputs}
        with subtests.test(link(name, inputs)):
            paste_link(app, name, inputs).agrees_with_native(name, inputs)


def test_a_refusal_stands_beside_its_field(app, user_agent, name, subtests):
    cases = [case for case in REFUSED if case.calculator == name]
    for case in cases[bool(user_agent) :: 2] or cases:
        with subtests.test(str(case)):
            assert paste_link(app, name, case.inputs).main.get_attribute("data-state") == "error"
            message = app.page.locator(f"#{case.field}-error")
            assert message.is_visible()
            assert case.words in message.text_content()


def test_a_friends_link_is_answered_and_a_second_start_uses_the_snapshot(newcomer, host):
    inputs = {"dc": "20", "modifier": "7", "roll": "disadvantage", "bonus": "+d6 -d4"}
    newcomer.load(link("save", inputs)).settled().agrees_with_native("save", inputs)
    assert "511/2400" in newcomer.headline.text_content()
    unpacked_wasm(newcomer)
    # A start that does without the snapshot stores a new one, which lacks the mark.
    [address] = kept(newcomer)
    newcomer.page.evaluate(MARK, [f"oddsmith-python {host.url}", address])
    host.missing = (".xz",)
    newcomer.load("dice/").wait_for("main[data-state=ready]")
    assert newcomer.page.evaluate(IS_MARKED, address)


def test_one_visit_saves_what_was_typed_and_every_calculator_for_offline_use(newcomer, host):
    newcomer.load("save/").saved().settled().field("dc").fill("17")
    newcomer.links_to("#dc=17")
    newcomer.settled().agrees_with_native("save", {"dc": "17"})
    host.stop()
    newcomer.load("save/").settled().agrees_with_native("save", {"dc": "17"})
    for name in CALCULATORS:
        inputs = seeded(name, {})
        newcomer.show(name, **inputs).agrees_with_native(name, inputs)


def test_a_later_start_answers_and_the_iphones_user_agent_reaches_workers(app, user_agent):
    app.load(link("dice", {"expression": "2d6", "seed": "7"})).settled()
    app.agrees_with_native("dice", {"expression": "2d6", "seed": "7"})
    assert ("iPhone" in app.page.evaluate(WORKER_USER_AGENT)) == bool(user_agent)
