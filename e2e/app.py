"""The site, as a test drives it."""

import json
from pathlib import Path
from urllib.parse import quote, urlencode, urlsplit

from playwright.sync_api import expect

from oddsmith import bridge
from oddsmith.calculators import CALCULATORS

# Only a failing test waits this long.
PATIENCE_MS = 60_000
PATHS = ["", *(calculator.path for calculator in CALCULATORS.values())]
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}

_FOLLOW = """href => {
  const link = Object.assign(document.createElement("a"), { href });
  document.querySelector("#page").append(link);
  link.click();
  link.remove();
}"""
_SHOWN_AND_EXPECTED = """answer => {
  const textOf = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content.textContent;
  const parts = ["headline", "report"].map((id) => [document.getElementById(id), answer[id]]);
  const readings = [...document.querySelectorAll("form .read")].map((box) => [box, answer.fields[box.dataset.field]]);
  return [...parts, ...readings].map(([element, html]) => [element.textContent, textOf(html ?? "")]);
}"""


def link(name, inputs):
    # A link with no field at all would bring back the last inputs.
    return f"{CALCULATORS[name].path}#{urlencode(inputs or {'defaults': ''}, quote_via=quote)}"


def seeded(name, inputs):
    return {**inputs, "seed": "7"} if any(field.name == "seed" for field in CALCULATORS[name].fields) else dict(inputs)


def native(name, inputs, **file):
    """What the core replies outside a browser."""
    return json.loads(bridge.respond(json.dumps({"calculator": name, "inputs": inputs, "turn": 0, **file})))


class App:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.errors, self.requests = [], []
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(path=Path(__file__).with_name("spy.js"))
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        self.main = page.locator("main")
        self.headline = page.locator("#headline")
        self.notices = page.locator("#notices")

    def load(self, path):
        """Load a page afresh, as from a friend's link."""
        self.page.goto(self.url + path)
        # Firefox's driver hears that loading has ended just after the load event. If the next navigation has begun by
        # then, it takes that one for ended and reports it as interrupted. A round trip lets the news arrive.
        self.page.evaluate("document.readyState")
        return self

    def follow(self, path):
        """Follow a link within the site, and wait for its page."""
        self.page.evaluate(_FOLLOW, self.url + path)
        name = next((each.name for each in CALCULATORS.values() if each.path == urlsplit(path).path), None)
        self.wait_for(f"main[data-calculator={name}]" if name else "main.home")
        return self

    def show(self, name, **inputs):
        return self.follow(link(name, inputs)).settled()

    def wait_for(self, selector):
        self.page.locator(selector).first.wait_for(state="attached")
        return self

    def settled(self):
        return self.wait_for("main:is([data-state=ready], [data-state=error], .home)")

    def saved(self):
        return self.wait_for("[data-offline=ready]")

    def remembered(self):
        return self.page.evaluate("Object.fromEntries(Object.entries(localStorage))")

    def field(self, name):
        return self.page.locator(f"form [name={name}]")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def enter(self, name, inputs):
        """Fill in a calculator's form from its defaults, as a person would."""
        self.show(name)
        kinds = {field.name: field.kind for field in CALCULATORS[name].fields}
        for field, value in inputs.items():
            if field == "view":
                continue
            if (fold := self.page.locator(f"form details:not([open]):has([name={field}]) summary")).count():
                fold.click()
            if kinds[field] == "choice":
                self.page.locator(f"[name={field}][value='{value}']").check()
            elif kinds[field] == "flag":
                self.field(field).set_checked(value == "1")
            elif kinds[field] == "builds":
                # test_builds.py pins them with the buttons.
                self.field(field).evaluate("(control, text) => { control.value = text }", value)
                self.field(field).dispatch_event("input")
            elif kinds[field] == "rows":
                for row in value.splitlines():
                    self.page.locator("[data-add-row]").click()
                    self.page.locator("[data-rows] input").last.fill(row)
            else:
                self.field(field).fill(value)
        return self.settled().choose_view(inputs["view"]) if "view" in inputs else self.settled()

    def choose_view(self, view):
        self.page.locator(f"[data-view={view}]").first.click()
        return self.settled()

    def answers(self, value):
        """Wait until Python's answer to the form is this number."""
        expect(self.page.locator("main[data-state=ready] [data-answer]")).to_have_attribute("data-answer", value)

    def confirms(self, button, words):
        """Press a button, and wait for the notice that it worked."""
        self.page.evaluate("spy.notices.length = 0")
        self.button(button).click()
        self.page.wait_for_function("words => spy.notices.some((notice) => notice.includes(words))", arg=words)

    def links_to(self, fragment):
        self.page.wait_for_function("fragment => location.hash === fragment", arg=fragment)

    def has_focus_on(self, selector):
        # Playwright's own check also wants the window to be active, which only one of several can be in Firefox.
        self.page.wait_for_function("selector => document.activeElement.matches(selector)", arg=selector)

    def exported(self, kind, section=""):
        button = f"[data-export={kind}][value='{section}']" if section else f".share [data-export={kind}]"
        return self.wait_for(button).page.evaluate("selector => spy.exported(selector)", button)

    def agrees_with_native(self, name, inputs):
        assert self.main.get_attribute("data-state") == "ready"
        assert json.loads(self.exported("json")) == json.loads(native(name, inputs, format="json")["file"])
        for shown, expected in self.page.evaluate(_SHOWN_AND_EXPECTED, native(name, inputs)["answer"]):
            assert shown == expected

    def workers(self):
        """How many times this page has started Python."""
        return self.page.evaluate("spy.workers.length")

    def was_clean(self):
        """No error was logged and nothing was asked of another site, since the last time this was checked."""
        errors, requests = self.errors[:], self.requests[:]
        del self.errors[:], self.requests[:]
        assert errors == []
        assert [url for url in requests if not url.startswith((self.url, "blob:"))] == []
        assert self.page.evaluate("spy.violations.splice(0)") == []
