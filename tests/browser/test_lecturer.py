"""A lecturer runs a whole lesson on an uploaded table."""

import re

from playwright.sync_api import expect

from tests.browser.helpers import LAPTOP, downloaded, go_to, wait_idle
from tests.classes import make_class

MARKUP = "![a](http://example.invalid/a.png) <b>$x$</b>"


def topic(page, name, opening):
    page.locator(".st-key-lesson-topic").get_by_text(name, exact=True).click()
    expect(page.locator(".board").first).to_contain_text(opening)
    wait_idle(page)


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    wait_idle(page)


def press(page, name):
    page.get_by_role("button", name=name).click()
    wait_idle(page)


def in_view_together(page, *selectors):
    boxes = [page.locator(selector).bounding_box() for selector in selectors]
    return all(box["y"] >= 0 and box["y"] + box["height"] <= LAPTOP["height"] for box in boxes)


def test_the_built_in_lesson_needs_no_upload_and_keeps_its_layout(page):
    go_to(page, "Classroom")
    board, root = page.locator(".board"), page.locator(".viewer #n0")
    expect(board).to_contain_text("entropy 0.940")
    expect(page.get_by_text("These 14 students are synthetic")).to_be_visible()
    place = root.bounding_box()
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(board.locator("h2")).to_have_text("Homework is little")
    assert root.bounding_box() == place
    root.click()
    expect(board).to_contain_text("Homework wins")
    expect(page.locator(".stepper output")).to_have_text("Step 2 of 10")
    press(page, "Play")
    expect(page.locator(".stepper output")).to_have_text("Step 4 of 10")
    expect(board).to_contain_text("Homework is little")
    press(page, "Pause")
    page.locator(".stepper input").fill("9")
    expect(board).to_contain_text("The finished tree")


def test_a_whole_lesson_on_an_uploaded_table(page):
    table = make_class(240).rename(columns={"Essay": MARKUP}).assign(Name=[f"Pupil-{n}" for n in range(240)])
    upload = {"name": "class.csv", "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
    page.locator("input[type=file]").first.set_input_files(upload)
    expect(page.get_by_text(re.compile("of 240 past students"))).to_be_visible(timeout=120_000)
    wait_idle(page)
    go_to(page, "Classroom")
    board = page.locator(".board")
    expect(page.get_by_text("early-warning tree, so this shows C4.5")).to_be_visible()

    press(page, "Next")
    expect(board.locator(".winner")).to_contain_text("Quiz 1 ≤")
    expect(board).not_to_contain_text("Pupil-")
    assert in_view_together(page, ".viewer", ".board")
    board.get_by_role("button", name=MARKUP).click()
    expect(board.locator(".line", has_text="Split information").locator("mfrac").first).to_be_visible()
    page.keyboard.press("End")
    expect(board).to_contain_text("The finished tree")

    topic(page, "Numbers", "C4.5 picks this cut")
    page.keyboard.press("ArrowRight")
    expect(board).to_contain_text("The best is Quiz 1 ≤")
    choose(page, "Second number", MARKUP)
    expect(page.locator(".ytitle")).to_have_text("![a](http://example.i…<b>$x$</b>")
    assert in_view_together(page, ".viewer", ".js-plotly-plot")

    topic(page, "Gaps", "a weight of 1")
    page.keyboard.press("ArrowRight")
    expect(board).to_contain_text("Quiz 1 is blank")
    page.keyboard.press("End")
    expect(board).to_contain_text("The tree predicts")

    topic(page, "Pruning", "as a leaf")
    page.keyboard.press("End")
    expect(board).to_contain_text("The pruned tree")
    page.get_by_text("By cost and complexity").click()
    expect(board).to_contain_text("weakest link")
    assert in_view_together(page, ".viewer", ".board", ".js-plotly-plot")

    topic(page, "Taylor", re.compile("−2.494.*−2.311.*−0.889", re.DOTALL))
    topic(page, "Why gain ratio", "without an id")
    page.keyboard.press("ArrowRight")
    expect(board).to_contain_text("ID3 falls for it")

    topic(page, "You choose", "ask first")
    choose(page, "Ask about", "Video views")
    page.get_by_role("spinbutton").fill("50")
    press(page, "Split")
    expect(board).to_contain_text(re.compile("Video views ≤ 50 has a gain ratio.*would choose Quiz 1"))
    press(page, "Let it finish")
    expect(board.locator(".accuracy")).to_contain_text("Held-out students")
    press(page, "Undo")
    press(page, "Use as the current model")
    expect(page.get_by_text("Current model, tested on held-out data")).to_be_visible()

    press(page, "More")
    page.get_by_text("Show students' names").click()
    expect(board).to_contain_text("Pupil-")
    sheet = downloaded(page, page.get_by_role("button", name="Worksheet with answer key")).decode()
    assert "Answer key" in sheet and "Pupil-" not in sheet
    page.keyboard.press("Escape")

    go_to(page, "Tree")
    expect(page.locator(".viewer #n0")).to_contain_text("Video views")
    go_to(page, "Accuracy")
    expect(page.get_by_text("Held out (80 past students)")).to_be_visible()
