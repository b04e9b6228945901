"""The AnyDice editor."""

from playwright.sync_api import expect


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


def test_a_program_is_kept_in_its_link(app, visitor):
    program = "X: 2d6 + 1\noutput X * 2"
    app.enter("anydice", {"program": program})
    friend = visitor().load(app.page.evaluate("location.href").removeprefix(app.url))
    friend.answers("16")
    expect(friend.field("program")).to_have_value(program)


def test_endless_and_deep_programs_are_refused_and_python_lives(app):
    workers = app.show("anydice").workers()
    endless = 'set "maximum function depth" to 1000000\nfunction: f N:n { result: [f N + 1] }\noutput [f 1]'
    for program in (endless, "output " + "(" * 3000 + "1" + ")" * 3000):
        app.show("anydice", program=program)
        expect(app.page.locator("#program-error")).to_be_visible()
    assert app.workers() == workers
