"""Buttons, keys, charts, announcements, copying and saving."""

import time
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from e2e.app import PATIENCE_MS, PHONE, link, native, seeded
from oddsmith.calculators import CALCULATORS


def pasted(app):
    """What the clipboard holds, by pasting it, which needs no permission."""
    app.page.evaluate("document.body.append(Object.assign(document.createElement('textarea'), { id: 'pasted' }))")
    holder = app.page.locator("#pasted")
    holder.press("ControlOrMeta+v")
    expect(holder).not_to_have_value("")
    return holder.evaluate("holder => { holder.remove(); return holder.value }")


def arrives(content, folder):
    """Firefox's driver does not report a download made from a blob, so the folder is watched instead."""
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < deadline:
        # A file is renamed once it is whole.
        with suppress(FileNotFoundError):
            if any(file.read_bytes() == content for file in folder.iterdir()):
                return True
        time.sleep(0.05)
    return False


def test_steppers_by_tap_and_by_arrow_key(app):
    app.show("save", dc="12", modifier="−1")
    app.button("Raise Modifier").click()
    app.button("Lower DC").click()
    app.answers("0.5")
    app.field("modifier").press("ArrowDown")
    expect(app.field("modifier")).to_have_value("-1")
    app.answers("0.45")


@pytest.mark.parametrize("text", ["1,5", "1 5", "1.0", "1e3", "0x10", "1²", "twelve"])
def test_a_stepper_leaves_text_that_it_cannot_read(app, text):
    app.show("save", dc=text).button("Raise DC").click()
    expect(app.field("dc")).to_have_value(text)


@pytest.mark.parametrize(
    ("text", "raised"), [("1,500", "1501"), ("１２", "13"), (" - 3", "-2"), ("+3", "4"), ("", "1")]
)
def test_a_stepper_reads_numbers_as_the_core_does(app, text, raised):
    app.show("save", dc=text).button("Raise DC").click()
    expect(app.field("dc")).to_have_value(raised)


def test_every_bad_field_is_marked(app):
    app.show("save", dc="x", bonus="d4+", damage="8d", hp="0")
    marked = app.page.locator("[aria-invalid]").evaluate_all("all => all.map((each) => each.name)")
    assert marked == ["dc", "bonus", "damage", "hp"]
    assert app.page.locator("form .error:visible").count() == 4


def test_each_edition_shows_its_own_fields_and_keeps_the_others(app):
    def words_in(edition):
        app.page.locator(f"[name=edition][value='{edition}']").check()
        return app.settled().page.locator("form").inner_text().lower()

    app.show("hits", threshold="6", limit="5", edge="3", opponent_limit="x", edition="6", spend="buy-hit")
    assert "limit" not in words_in(6)
    expect(app.headline).to_contain_text("36.85%")
    assert "limit" not in words_in(4)
    assert "buy a hit" not in words_in(5)
    assert "push the limit" in words_in(5)
    expect(app.field("limit")).to_have_value("5")
    expect(app.page.locator("[name=spend][value=none]")).to_be_checked()
    expect(app.page.locator("#opponent_limit-error")).to_be_visible()
    words_in(6)
    expect(app.headline).to_contain_text("36.85%")


def test_a_stepper_stops_at_its_least_or_clears_an_optional_field(app):
    app.show("hits", dice="1", limit="1")
    app.button("Lower Dice").click()
    app.button("Lower Limit").click()
    expect(app.field("dice")).to_have_value("1")
    expect(app.field("limit")).to_have_value("")


def test_a_field_that_may_be_negative_gets_a_keyboard_with_a_minus(app):
    assert app.show("save").field("modifier").get_attribute("inputmode") is None
    assert app.show("hits").field("dice").get_attribute("inputmode") == "numeric"


def test_the_dice_pad(app):
    app.show("save", dc="20", modifier="7", roll="disadvantage")
    app.button("+d6: Add a die").click()
    app.button("−d4: Subtract a die").click()
    expect(app.field("bonus")).to_have_value("+d6 -d4")
    expect(app.headline).to_contain_text("511/2400")


def test_a_form_can_be_filled_by_keyboard_alone(app):
    app.show("save").page.locator(".forms a").last.focus()
    for key in ("Tab", "1", "0", "Tab", "3", "Enter", "Tab", "ArrowRight"):
        app.page.keyboard.press(key)
    app.answers("0.91")


def test_roll_again_forgets_the_seed_and_keeps_the_focus(app):
    app.show("dice", expression="40d100", seed="7")
    before = app.page.locator(".thrown").text_content()
    app.button("Roll again").press("Enter")
    expect(app.page.locator(".thrown")).not_to_have_text(before)
    expect(app.field("seed")).to_have_value("")
    app.has_focus_on("[data-again]")


def test_a_chart_reads_out_by_key_and_by_pointer(app):
    app.show("dice", expression="2d4")
    plot, readout = app.page.locator(".plot"), app.page.locator(".readout")
    for key, words in (
        ("ArrowRight", "2 · Chance: 6.25%"),
        ("ArrowRight", "3 · Chance: 12.5%"),
        ("End", "8 · Chance: 6.25%"),
    ):
        plot.press(key)
        expect(readout).to_contain_text(words)
    plot.locator(".target").nth(3).hover()
    expect(readout).to_contain_text("5 · Chance: 25%")


def test_answers_and_refusals_are_announced(app):
    status = app.page.locator("#spoken[role=status]")
    app.enter("save", {"dc": "12", "modifier": "4"})
    expect(status).to_contain_text("65%")
    app.field("dc").fill("twelve")
    expect(status).to_contain_text("not a whole number")


def test_copy_link(app):
    app.enter("dice", {"expression": "2d6 + 1d4*2"}).confirms("Copy link", "Link copied.")
    assert pasted(app) == f"{app.url}dice/#expression=2d6%20%2B%201d4%2A2"


@pytest.mark.parametrize("name", CALCULATORS)
def test_copy_as_text(app, name):
    inputs = seeded(name, {})
    app.show(name, **inputs).confirms("Copy as text", "Answer copied.")
    assert pasted(app) == native(name, inputs, format="text")["file"]


def test_a_long_answer_is_copied_as_one_message(app):
    app.show("dice", expression="30d6").confirms("Copy as text", "Answer copied.")
    text = pasted(app)
    assert len(text) <= 2000
    assert text.endswith('some rows of "Every result".\n')


def test_copying_without_the_clipboard_interface(returning):
    app = returning
    app.page.add_init_script("delete Navigator.prototype.clipboard")
    app.load(link("save", {"dc": "9"})).settled().confirms("Copy link", "Link copied.")
    assert pasted(app) == f"{app.url}save/#dc=9"
    app.confirms("Copy as text", "Answer copied.")
    assert pasted(app) == native("save", {"dc": "9"}, format="text")["file"]


@pytest.mark.parametrize(("kind", "encoding"), [("csv", "utf-8-sig"), ("svg", "utf-8")])
@pytest.mark.every_browser
def test_a_download_reaches_the_disk(app, downloads, kind, encoding):
    text = app.show("dice", expression="2d4 # Épée").exported(kind, "odds")
    assert app.page.evaluate("spy.fileName") == f"dice_Épée_odds.{kind}"
    app.page.locator(f"[data-export={kind}][value=odds]").click()
    assert arrives(text.encode(encoding), downloads)


def test_a_long_table_opens_in_the_page_and_stays_open_through_an_edit_but_not_for_a_link(app):
    app.page.set_viewport_size(PHONE)
    table = app.show("dice", expression="20d6").page.locator("[data-section=odds] .table")
    rows, fractions = table.locator("th[scope=row]:visible"), table.locator("small:visible")
    assert (rows.count(), fractions.count()) == (10, 0)
    app.button("Show all 101 rows").click()
    app.button("Show fractions").click()
    assert table.evaluate("table => table.scrollHeight - table.clientHeight") == 0
    app.field("expression").fill("21d6")
    app.answers("73.5")
    assert (rows.count(), fractions.count()) == (106, 106)
    app.button("Show fewer rows").click()
    assert rows.count() == 10
    expect(app.button("Show all 106 rows")).to_be_in_viewport()
    app.show("dice", expression="22d6")
    assert (rows.count(), fractions.count()) == (10, 0)


def test_the_view_switch_keeps_the_sample_and_the_focus_and_joins_the_link(app):
    thrown = app.show("dice", expression="40d100").page.locator(".thrown").text_content()
    expect(app.page.locator("form [name=view]").first).to_be_hidden()
    app.button("At least").press("Enter")
    expect(app.button("At least")).to_have_attribute("aria-pressed", "true")
    app.has_focus_on("[data-view=at-least]")
    assert app.page.locator(".thrown").text_content() == thrown
    app.links_to("#expression=40d100&view=at-least")
    # Words have no views, and the choice waits for the next roll that has.
    app.field("expression").fill('if d6 > 2 then "hit" else "miss"')
    expect(app.button("At least")).to_have_count(0)
    app.field("expression").fill("2d6")
    app.follow("").follow("dice/").answers("7")
    expect(app.button("At least")).to_have_attribute("aria-pressed", "true")
