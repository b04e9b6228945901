"""The AnyDice editor."""

from playwright.sync_api import expect

from e2e.app import PHONE

FAULTY = "output d6\n" * 40 + f"output {'1 + ' * 30}NOPE\n" + "output d4\n" * 40
PASTE = """(field, text) => {
  field.focus();
  field.value = text;
  field.dispatchEvent(new InputEvent("input", { bubbles: true, inputType: "insertFromPaste" }));
}"""
SCROLLS = "field => [scrollY, field.scrollLeft, field.scrollTop, field.selectionStart]"


def test_a_pasted_program_is_offered_to_the_editor(app):
    program = 'output 2d6 named "Épée & 50% #1"'
    app.enter("dice", {"expression": program})
    app.page.get_by_role("link", name="Open it as an AnyDice program").click()
    expect(app.field("program")).to_have_value(program)
    app.answers("7")


def test_lines_are_numbered_and_the_fault_is_marked(app):
    app.enter("anydice", {"program": 'output d6 named "🎲"\noutput MISSING\noutput d8'})
    assert app.page.locator(".editor .numbers").text_content().split() == ["1", "2", "3"]
    expect(app.page.locator(".editor .numbers mark")).to_have_text("2")
    expect(app.page.locator(".editor .backdrop mark")).to_have_text("MISSING")
    app.field("program").fill("output d4")
    assert app.page.locator(".editor mark").count() == 0
    app.answers("2.5")


def test_control_enter_runs_without_waiting_for_a_pause(visitor):
    app = visitor()
    app.page.clock.install(time=0)
    app.load("dice/anydice/").settled().page.clock.pause_at(3600)
    app.field("program").fill("output 3d4")
    assert app.main.get_attribute("data-state") == "computing"
    app.field("program").press("Control+Enter")
    app.answers("7.5")
    expect(app.field("program")).to_have_value("output 3d4")


def test_a_program_is_kept_in_its_link(app, returning):
    program = "X: 2d6 + 1\noutput X * 2"
    app.enter("anydice", {"program": program})
    friend = returning.load(app.page.evaluate("location.href").removeprefix(app.url))
    friend.answers("16")
    expect(friend.field("program")).to_have_value(program)


def test_endless_and_deep_programs_are_refused_and_python_lives(app):
    workers = app.show("anydice").workers()
    endless = 'set "maximum function depth" to 1000000\nfunction: f N:n { result: [f N + 1] }\noutput [f 1]'
    for program in (endless, "output " + "(" * 3000 + "1" + ")" * 3000):
        app.show("anydice", program=program)
        expect(app.page.locator("#program-error")).to_be_visible()
    assert app.workers() == workers


def test_an_error_comes_into_view_unless_someone_is_typing(app):
    def is_revealed():
        expect(app.page.locator("#program-error")).to_be_in_viewport(ratio=0.99)
        expect(mark).to_be_in_viewport(ratio=0.9)

    app.page.set_viewport_size(PHONE | {"height": 460})
    field, mark = app.field("program"), app.page.locator(".backdrop mark")
    app.show("anydice", program=FAULTY)
    is_revealed()

    app.show("anydice")
    field.evaluate(PASTE, FAULTY)
    is_revealed()

    field.press("ControlOrMeta+Home")
    app.page.wait_for_function("() => document.querySelector('textarea').scrollTop < 20")
    field.press("Space")
    typing = field.evaluate(SCROLLS)
    app.wait_for("main[data-state=error]")
    assert field.evaluate(SCROLLS) == typing
    expect(mark).not_to_be_in_viewport()

    app.button("Show me").click()
    is_revealed()
    app.has_focus_on("[name=program]")
    assert field.evaluate("field => field.selectionStart") == FAULTY.index("NOPE") + 1
