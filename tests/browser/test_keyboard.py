"""The three users' work with keys alone."""

import pytest
from playwright.sync_api import expect

from dectree.home import home
from tests.browser.helpers import wait_idle

SAMPLES = home() / "sample_data"
MOST_TABS = 40


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        wait_idle(page)


def tab_to(page, control, key="Tab"):
    for _ in range(MOST_TABS):
        if control.evaluate("(control) => control.matches(':focus')"):
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} does not reach {control}")


def use(page, name, role="button", key="Tab"):
    tab_to(page, page.get_by_role(role, name=name).first, key)
    press(page, "Enter")


def open_page(page, title):
    link = page.get_by_test_id("stTopNavLink").filter(visible=True).filter(has_text=title)
    tab_to(page, link, "Shift+Tab")
    press(page, "Enter")


def test_from_the_uploads_to_a_note(page):
    # Playwright starts to catch file dialogs some time after it is asked to, and a key press can come sooner.
    page.on("filechooser", lambda _: None)
    for side, file in (("Past class", "mooc_past.csv"), ("Current class", "mooc_current.csv")):
        button = (
            page.get_by_test_id("stFileUploader").filter(has_text=side).get_by_role("button", name="Upload")
        )
        button = button.and_(page.locator("button"))
        tab_to(page, button)
        with page.expect_file_chooser() as chooser:
            page.keyboard.press("Enter")
        chooser.value.set_files(SAMPLES / file)
        expect(page.locator("[class*=st-key-files-]").get_by_text(file)).to_be_visible(timeout=120_000)
        wait_idle(page)
        expect(button).to_be_focused()
    use(page, "See the at-risk students")
    expect(page.get_by_role("heading", name="At-risk students")).to_be_focused()

    name, opened = page.locator(".st-key-card h3"), []
    tab_to(page, page.get_by_test_id("data-grid-canvas"))
    for _ in range(2):
        opened.append(name.inner_text())
        press(page, "ArrowDown")
        expect(name).not_to_have_text(opened[-1])
    use(page, "Previous")
    expect(name).to_have_text(opened[1])

    tab_to(page, page.get_by_role("tab", name="Why"))
    press(page, "ArrowRight", "ArrowRight")
    note = page.get_by_role("textbox", name="New note")
    tab_to(page, note)
    page.keyboard.type("Rang on Monday.")
    press(page, "Control+Enter")
    saved = page.get_by_test_id("stText").filter(has_text="Rang on Monday.")
    expect(saved).to_be_visible()
    expect(note).to_be_focused()
    use(page, "Remove")
    use(page, "Remove this note for good")
    expect(saved).to_have_count(0)


def test_a_role_is_changed_and_the_grid_keeps_its_place(page):
    use(page, "MOOC class")
    tab_to(page, page.get_by_test_id("data-grid-canvas"))
    press(page, "ArrowDown", "ArrowRight")
    cell = page.locator("td:focus")
    expect(cell).to_have_text("sensitive")
    place = cell.get_attribute("id")
    press(page, "Enter", "ArrowDown", "Enter", "ArrowUp")  # as in a spreadsheet, Enter goes down a row
    expect(cell).not_to_have_text("sensitive")
    expect(cell).to_have_id(place)


def test_the_tree_and_a_lesson(page):
    use(page, "MOOC class")
    open_page(page, "Tree")
    use(page, "Size and pruning")
    tab_to(page, page.get_by_role("slider", name="Confidence"))
    press(page, "Escape")
    tab_to(page, page.get_by_role("tree"))
    press(page, "ArrowDown", "Enter")
    expect(page.locator(".viewer #n1")).to_have_attribute("aria-selected", "true")
    expect(page.get_by_text("Past students here")).to_be_visible()

    open_page(page, "Classroom")
    board = page.locator(".board")
    press(page, "PageDown")
    expect(page.locator(".stepper output")).to_contain_text("Step 2 of")
    tab_to(page, board.locator(".winner button"))
    press(page, "Enter")
    expect(board).to_contain_text("Split information")
    tab_to(page, page.get_by_role("radio", name="Grow"), "Shift+Tab")
    press(page, "ArrowRight", "ArrowRight", "ArrowRight", "Space")
    question = page.get_by_role("combobox", name="Ask about")
    tab_to(page, question)
    press(page, "ArrowDown", "ArrowDown", "Enter")
    use(page, "Split")
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    expect(question).to_be_focused()
    use(page, "More", key="Shift+Tab")
    with page.expect_download() as saving:
        use(page, "Worksheet")
    assert saving.value.suggested_filename == "worksheet.html"
    expect(page.get_by_role("button", name="Worksheet").first).to_be_focused()
