"""The shelf: only an edit adds to it, and nothing that was edited or stored is lost."""

import json
from random import Random
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from e2e.app import PHONE, App
from e2e.test_links import type_and_then

# Each key as its release wrote it.
FIRST_FORMAT = {"hits": "dice=2&edition=6&limit=5&edge=3&spend=reroll", "dice": "expression=7d12%2B1%20%23%20mine"}
SECOND_FORMAT = {
    "attack": "ac=18&modifier=9&damage=2d8%2B4&rules=pf2e",
    "attack earlier": "ac=18&modifier=9&damage=2d8%2B4&rules=pf2e\nac=12&damage=1d4\nac=13&damage=1d6&lucky=1",
    "form save/": "attack/",
}
GO_BACK = "() => new Promise((resolve) => (addEventListener('popstate', () => resolve()), history.back()))"
FILL_STORAGE = """(area) => {
  for (let size = 1 << 22, count = 0; size; ) {
    try { window[area].setItem(`filler ${count++}`, "x".repeat(size)) } catch { size >>= 1 }
  }
}"""


def another_tab(app):
    return App(app.page.context.new_page(), app.url)


def on_phone(app):
    app.page.set_viewport_size(PHONE)
    return app


def store(app, keys):
    path = urlsplit(app.url).path
    keys = {f"oddsmith {path} {name}": value for name, value in keys.items()}
    app.page.evaluate("keys => Object.entries(keys).forEach(each => localStorage.setItem(...each))", keys)
    return keys


def shelf(app):
    if not app.page.locator("#shelf[open]").count():
        app.button("Shelf").click()
    return app.page.locator("#shelf")


def titles(app, kind="recent"):
    return shelf(app).locator(f"[data-list={kind}] b")


def keep_as(app, name):
    app.button("Keep this").click()
    app.page.keyboard.type(name)
    app.page.keyboard.press("Enter")
    app.page.keyboard.press("Escape")


def stop_clock(app):
    """For all of the profile's tabs."""
    app.page.clock.install()
    app.page.clock.pause_at(app.page.evaluate("Date.now()") / 1000 + 60)
    return app


def pause(app):
    app.page.clock.fast_forward(3000)


def type_over(app, text, field="expression"):
    app.field(field).select_text()
    app.page.keyboard.type(text)


def erase(app, count, field="expression"):
    app.field(field).press("End")
    for _ in range(count):
        app.page.keyboard.press("Backspace")


def stored(app, field="expression"):
    """What the shelf's entries hold in one field."""
    entries = [json.loads(value) for key, value in app.remembered().items() if " shelf " in key]
    return sorted(entry["inputs"].get(field, "") for entry in entries)


def give_file(app, content):
    shelf(app).locator("[type=file]").set_input_files({"name": "mine.json", "mimeType": "", "buffer": content})
    return app.page.locator("#shelf [role=status]")


def test_the_last_edit_opens_and_a_link_overrides_it(returning):
    app = returning.load("save/").settled().enter("save", {"dc": "12", "modifier": "4"})
    app.load("").load("save/#dc=11").answers("0.5")
    app.load("").load("save/").answers("0.65")


@pytest.mark.every_browser
def test_two_tabs_both_add(returning):
    first = returning.load("dice/").settled()
    first.field("expression").fill("7d12+1")
    second = another_tab(first).load("dice/")
    second.answers("46.5")
    second.field("expression").fill("2d4")
    expect(titles(second)).to_have_text(["2d4", "7d12+1"])


def test_two_tabs_that_hold_the_same_text_both_leave_it(visitor):
    first = visitor().load("dice/").settled()
    tabs = [first, another_tab(first).load("dice/").settled()]
    stop_clock(first)
    for app in tabs:
        type_over(app, "7d12+1")
    pause(first)
    for app, text in zip(tabs, ("1d8", "1d10"), strict=True):
        type_over(app, text)
        pause(app)
    expect(titles(first)).to_have_text(["1d10", "1d8", "7d12+1"])


def test_after_a_pause_an_entry_is_only_added_to(visitor):
    app = stop_clock(visitor().load("dice/").settled())
    type_over(app, "3d")
    pause(app)
    app.page.keyboard.type("12")
    assert stored(app) == ["3d12"]
    pause(app)
    app.page.keyboard.type("+")
    erase(app, 3)
    app.page.keyboard.type("8")
    assert stored(app) == ["3d12", "3d8"]
    type_over(app, "n = 1; n d6")
    for _ in range(3):
        pause(app)
        app.button("Raise n").click()
    assert stored(app) == ["3d12", "3d8", "n = 1; n d6", "n = 4; n d6"]


@pytest.mark.parametrize(
    ("path", "field", "text"), [("dice/", "expression", "4d6kh3+2d8+1d4+"), ("attack/#ac=x", "damage", "2d6+77")]
)
def test_backspace_does_not_erase_refused_inputs_that_have_settled(visitor, path, field, text):
    app = visitor().load(path).settled()
    type_over(app, text, field)
    pause(stop_clock(app.wait_for("main[data-state=error]")))
    erase(app, len(text), field)
    assert text in stored(app, field)


def test_a_new_entry_reads_no_other(returning):
    app = returning.load("dice/").settled()
    type_over(app, "1d4")
    app.page.evaluate("() => { spy.reads = []; Storage.prototype.getItem = (key) => void spy.reads.push(key) }")
    type_over(app, "1d8")
    assert app.page.evaluate("spy.reads") == []


def test_looking_changes_nothing(returning):
    app = returning.load("save/").settled()
    app.field("dc").fill("11")
    app.answers("0.5")
    before = app.remembered()
    app.show("attack", ac="20").show("dice", expression="2d6", seed="3").choose_view("at-least")
    app.button("Roll again").click()
    app.settled().page.get_by_role("link", name="An ability score").click()
    app.settled().page.go_back()
    assert app.settled().remembered() == before
    app.page.locator("nav").get_by_role("link", name="d20").click()
    app.answers("0.5")


def test_the_navigation_returns_to_the_form_last_used(returning):
    app = returning.load("shadowrun/hits/").settled()
    app.load("save/").settled().page.locator("nav").get_by_role("link", name="Shadowrun").click()
    app.wait_for("main[data-calculator=hits]")


def test_another_editions_boost_is_remembered(returning):
    app = returning.load("shadowrun/hits/#dice=1&edition=6&spend=buy-hit").settled()
    app.page.locator("[name=edition][value='5']").check()
    app.load("").load("shadowrun/hits/").settled().page.locator("[name=edition][value='6']").check()
    app.answers("1")


@pytest.mark.every_browser
def test_a_reload_and_a_download_straight_after_typing_have_the_new_text(returning):
    app = returning.load("dice/anydice/").settled()
    download = "return spy.exported('.share [data-export=json]')"
    file = app.page.evaluate(type_and_then("program", ["output 1", "output 12"], download))
    assert json.loads(file)["answer"]["mean"]["fraction"] == "12"
    with app.page.expect_event("load"):
        app.page.evaluate(type_and_then("program", ["output 2", "output 23"], "location.reload()"))
    app.answers("23")


def test_a_reload_that_began_before_the_address_caught_up_has_the_new_text(returning):
    app = returning.load("dice/").settled()
    app.page.evaluate(type_and_then("expression", ["1d4", "1d40"], ""))
    app.links_to("#expression=1d40")
    app.page.evaluate("history.replaceState(null, '', '#expression=1d4')")
    app.page.reload()
    app.answers("20.5")


def test_entries_are_in_words_and_differ_where_their_texts_do(returning):
    app = returning.load("").enter("hits", {"edition": "6", "spend": "plus-one"})
    assert "plus-one" not in titles(app).first.text_content()
    program = "\n".join(f"output {number}d6" for number in range(1, 20))
    app.page.keyboard.press("Escape")
    for last in ("output 777", "output 888"):
        app.show("anydice").field("program").fill(f"{program}\n{last}")
    expect(titles(app).nth(0)).to_contain_text("output 888")
    expect(titles(app).nth(1)).to_contain_text("output 777")


def test_an_entry_is_kept_opened_in_one_tap_renamed_and_deleted_with_undo(returning):
    app = on_phone(returning).load("save/#dc=11").settled()
    keep_as(app, "Kira's <b>Dex")
    app.field("dc").fill("16")
    app.follow("dice/").page.get_by_role("link", name="Kira's <b>Dex").click()
    app.answers("0.5")
    expect(app.page).to_have_title("Kira's <b>Dex · Saving throw · Oddsmith")
    shelf(app).get_by_role("button", name="Rename").click()
    app.page.keyboard.type("Dex")
    app.button("Keep").click()
    app.button("Delete Dex").click()
    expect(titles(app, "kept")).to_have_count(0)
    app.button("Close").click()
    app.follow("dice/").settled().field("expression").fill("5d4")
    shelf(app).get_by_role("button", name="Undo").click()
    expect(titles(app, "kept")).to_have_text(["Dex"])
    expect(titles(app)).to_have_text(["5d4", "DC 16"])


def test_keeping_under_a_name_in_use_updates_it_with_undo(returning):
    app = returning.load("dice/#expression=2d6").settled()
    keep_as(app, "Sword")
    expect(app.page).to_have_title("Sword · Dice · Oddsmith")
    keep_as(app.show("dice", expression="2d8"), "Sword")
    expect(shelf(app).locator("[data-list=kept] a")).to_have_text(["SwordDice · 2d8"])
    expect(titles(app)).to_have_text(["2d6"])
    app.button("Undo").click()
    expect(shelf(app).locator("[data-list=kept] a")).to_have_text(["SwordDice · 2d6"])
    expect(titles(app)).to_have_text(["2d8"])
    expect(app.page).to_have_title("2d8 · Dice · Oddsmith")
    app.button("Close").click()
    keep_as(app.show("save", dc="11"), "Sword")
    expect(titles(app, "kept")).to_have_count(2)


def test_undo_outlasts_a_renaming_and_a_reload(returning):
    app = returning.load("dice/#expression=2d6").settled()
    keep_as(app, "Sword")
    keep_as(app.show("dice", expression="1d12"), "Axe")
    shelf(app).get_by_role("button", name="Delete Axe").click()
    app.button("Rename Sword").click()
    app.page.keyboard.type("Maul\n")
    expect(app.button("Undo")).to_be_visible()
    app.page.reload()
    shelf(app.settled()).get_by_role("button", name="Undo").click()
    expect(titles(app, "kept")).to_have_text(["Axe", "Maul"])
    app.page.reload()
    expect(shelf(app.settled()).locator("[data-do=undo]")).to_be_hidden()


def test_a_name_is_typed_in_a_wide_field_that_a_search_leaves_alone(returning):
    app = on_phone(returning).load("dice/").settled()
    app.button("Keep this").click()
    app.page.keyboard.type("Sword")
    name, search = shelf(app).get_by_label("Name", exact=True), shelf(app).get_by_role("searchbox")
    search.press_sequentially("d8")
    expect(search).to_have_value("d8")
    expect(name).to_have_value("Sword")
    assert name.bounding_box()["width"] > 0.75 * PHONE["width"]


def test_escape_ends_a_naming_and_back_closes_the_shelf(returning):
    app = returning.load("dice/").settled().show("dice", expression="2d6")
    keep_as(app, "Sword")
    shelf(app).get_by_role("button", name="Rename").click()
    app.page.keyboard.type("x")
    app.page.keyboard.press("Escape")
    app.has_focus_on("#shelf[open] li a")
    expect(titles(app, "kept")).to_have_text(["Sword"])
    app.page.evaluate(GO_BACK)
    expect(app.page.locator("#shelf")).to_be_hidden()


def test_a_failed_back_leaves_the_open_inputs(visitor, host):
    app = visitor().load("save/").settled().show("dice", expression="44d4")
    host.unavailable = ("save/index.html",)
    app.page.reload()
    app.settled().page.evaluate(GO_BACK)
    expect(app.notices).to_contain_text("could not be loaded")
    expect(app.field("expression")).to_have_value("44d4")
    assert app.page.url == f"{app.url}dice/#expression=44d4"


def test_the_title_follows_the_label(app):
    app.show("dice", expression="8d6 # Fireball")
    expect(app.page).to_have_title("Fireball · Dice · Oddsmith")


@pytest.mark.every_browser
def test_a_file_merges_into_another_browser(returning, visitor):
    app = returning.load("dice/").settled()
    app.field("expression").fill("2d4 # é")
    keep_as(app, "Mine")
    file = shelf(app).evaluate("() => spy.exported('[data-do=export]')").encode()
    other = visitor().load("dice/").settled()
    other.field("expression").fill("1d8")
    expect(give_file(other, b"\xef\xbb\xbf" + file.replace(b"\n", b"\r\n"))).to_contain_text("Added")
    expect(give_file(other, file)).to_contain_text("already has")
    expect(titles(other)).to_have_text(["1d8"])
    titles(other, "kept").click()
    expect(other.field("expression")).to_have_value("2d4 # é")

    before = other.remembered()
    for content, words in (
        (file[:-40], "cut short"),
        (file.replace(b'"dice"', b'"toString"').replace(b"Mine", b"New"), "damaged at entry 1"),
        (file.replace(b'"version": 3', b'"version": 4'), "newer"),
        (b'{"entries": []}', "not a shelf"),
        (b"\x89PNG", "not a shelf"),
    ):
        expect(give_file(other, content)).to_contain_text(words)
    assert other.remembered() == before


@pytest.mark.parametrize(
    ("areas", "words", "after_reload"),
    [
        (["localStorage"], "until this tab closes", ["2d4 # too long for what is left", "7d12"]),
        pytest.param(["localStorage", "sessionStorage"], "until you reload", ["7d12"], marks=pytest.mark.every_browser),
    ],
)
def test_full_storage_is_said_truly_and_costs_nothing(returning, areas, words, after_reload):
    app = returning.load("dice/").settled()
    app.field("expression").fill("7d12")
    # Firefox fills a field as if typing, so only a pause makes the next text an entry of its own.
    app.page.wait_for_timeout(2_500)
    for area in areas:
        app.page.evaluate(FILL_STORAGE, area)
    app.field("expression").fill("2d4 # too long for what is left")
    expect(app.notices).to_contain_text(f"storage is full, so new work stays only {words}")
    expect(titles(app)).to_have_text(["2d4 # too long for what is left", "7d12"])
    expect(titles(app.load("").settled())).to_have_text(after_reload)
    app.page.evaluate("Object.keys(localStorage).forEach((key) => /^filler/.test(key) && localStorage.removeItem(key))")
    assert stored(app.load("dice/").settled()) == after_reload


def test_what_a_tab_of_an_earlier_release_overwrites_is_copied(returning):
    app = returning.load("dice/").settled()
    earlier = App(app.page.context.new_page(), app.url)
    earlier.page.goto(app.url.removesuffix(urlsplit(app.url).path) + "/blank")
    for roll in ("6", "6d", "6d66", "7", "7d77"):
        store(earlier, {"dice": f"expression={roll}"})
    expect(titles(app)).to_have_count(2)
    assert stored(app) == ["6d66", "7d77"]


def test_what_both_releases_stored_opens_whole_and_stays_for_their_tabs(returning):
    app = returning.load("")
    old = store(app, FIRST_FORMAT | SECOND_FORMAT)
    app.load("shadowrun/hits/").settled().links_to("#" + FIRST_FORMAT["hits"])
    expect(app.load("dice/").field("expression")).to_have_value("7d12+1 # mine")
    app.page.locator("nav").get_by_role("link", name="d20").click()
    app.links_to("#" + SECOND_FORMAT["attack"])
    app.settled().agrees_with_native("attack", dict(parse_qsl(SECOND_FORMAT["attack"])))
    assert {"AC 12 · 1d4", "AC 13 · 1d6 · Halfling luck"} < {*titles(app).all_text_contents()}
    app.button("Delete AC 12 · 1d4").click()
    # A tab that still runs the earlier site goes on writing its own keys.
    old |= store(app, {"dice": "expression=3d4"})
    assert titles(app.load("").settled()).all_text_contents()[0] == "3d4"
    assert titles(app).count() == 5
    assert old.items() <= app.remembered().items()


def test_the_shelf_is_there_after_a_restart_offline(restart, host):
    with restart() as app:
        app.load("dice/").saved().field("expression").fill("7d12+1")
        keep_as(app, "Mine")
    host.stop()
    with restart() as app:
        app.load("").page.get_by_role("link", name="Mine").click()
        app.answers("46.5")


class Evening:
    """Two tabs in random use, and the texts that the shelf owes for it."""

    # The last two are refused.
    ENDINGS = ("d12+1", "d8", "d6+", "d4+(")

    def __init__(self, first, seed):
        self.random = Random(seed)
        self.tabs = [first, another_tab(first).load("dice/").settled()]
        self.unsettled = {}
        self.typed, self.settled = set(), set()
        stop_clock(first)

    def note(self, app):
        self.unsettled[app] = app.field("expression").input_value()
        self.typed.add(self.unsettled[app])

    def settle(self, app):
        self.settled.add(self.unsettled.pop(app, ""))

    def write(self, app, text=None):
        self.settle(app)
        type_over(app, text or self.any_text())
        self.note(app)

    def any_text(self):
        return f"{self.random.randrange(1, 30)}{self.random.choice(self.ENDINGS)}"

    def write_in_both(self, _):
        text = self.any_text()
        for app in self.tabs:
            self.write(app, text)

    def add(self, app):
        erase(app, 0)
        app.page.keyboard.type(self.random.choice(["+2", "+"]))
        self.note(app)

    def backspace(self, app):
        if app.field("expression").input_value():
            erase(app, self.random.randrange(1, 9))
            self.note(app)

    def wait(self, app):
        # As in a real pause, there is time for an answer or a refusal.
        pause(app.settled())
        for tab in self.tabs:
            self.settle(tab)

    def follow_link(self, app):
        self.settle(app)
        app.follow(f"dice/#expression={self.random.randrange(10**6)}")

    def open_example(self, app):
        self.settle(app)
        app.page.locator(".examples a").first.dispatch_event("click", {"button": 0})

    def go_back(self, app):
        # A step to go back from, so that the tab never leaves the site.
        self.follow_link(app)
        app.page.evaluate(GO_BACK)

    def reload(self, app):
        self.settle(app)
        app.page.reload()
        app.wait_for("html[data-started]")

    def step(self):
        typing = [self.write, self.write_in_both, self.add, self.backspace, self.backspace, self.wait, self.wait]
        leaving = [self.follow_link, self.open_example, self.go_back, self.reload]
        app = self.random.choice(self.tabs)
        app.page.bring_to_front()
        self.random.choice(typing * 3 + leaving)(app)


@pytest.mark.parametrize("seed", range(2))
def test_a_random_evening_loses_no_edit(visitor, seed):
    app = visitor().load("dice/").settled()
    evening = Evening(app, seed)
    for _ in range(60):
        evening.step()
    evening.wait(app)
    texts = stored(app.load(""))
    assert len(evening.settled) > 10
    assert [text for text in evening.settled if not any(each.startswith(text) for each in texts)] == []
    # Looking added nothing.
    assert [text for text in texts if not any(each.startswith(text) for each in evening.typed)] == []
