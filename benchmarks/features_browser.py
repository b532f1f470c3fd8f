"""One tour of every page, tab and kind of control, timed inside Chromium."""

import shutil
import statistics
import tempfile
import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.features_classes import Files, Size
from benchmarks.features_tour import NOTICED, Tour, Wait
from benchmarks.timing import print_header, print_row
from tests.browser.helpers import LAPTOP, serving_dectree, start_chromium, wait_idle

CHOOSING_A_FILE = 3.0
"""Seconds between the first page and the first upload."""


def _to_the_list(tour: Tour, files: Files) -> None:
    past = tour.measure(lambda: tour.drop("Past class", files.past))
    current = tour.measure(lambda: tour.drop("Current class", files.current))
    listed = tour.measure(tour.page.get_by_role("button", name="See the at-risk students").click)
    tour.page.get_by_text("students first").wait_for()
    uploads, steps = past["took"] + current["took"], (past, current, listed)
    told = all("progress" in step or step["took"] <= NOTICED for step in steps)
    tour.journey["Two uploads to the ranked list"] = Wait(uploads + listed["list"], told)
    tour.journey["Two uploads to the verdict and flags"] = Wait(uploads + listed["took"], told)


def _students(tour: Tour) -> None:
    page, where = tour.page, "Students"
    tour.click(where, "Next")
    tour.tabs(where, "What if")
    tour.enter(where, "a what-if value", page.get_by_role("tabpanel").get_by_role("spinbutton").first, "1")
    for name in ("CSV", "Excel", "Report"):
        tour.download(where, name)
    tour.tabs(where, "Message")
    tour.download(where, page.locator(".st-key-merge-Excel button"), "the mail merge")
    tour.tabs(where, "Trend", "Notes")
    tour.text(where, "Contacted")
    page.get_by_role("textbox", name="New note").fill("Rang on Monday.")
    tour.click(where, "Add the note")
    tour.click(where, "Meeting")
    tour.click(where, "End the meeting")
    tour.text(where, "Projector")
    tour.measure(page.get_by_text("Projector", exact=True).click)
    tour.choose(where, "Size of the list", 1)
    tour.choose(where, "Show", 1)
    tour.enter(where, "search", page.get_by_role("textbox", name="Search"), "quiz")
    tour.click(where, "Back-test", "radio")


def _data(tour: Tour) -> None:
    tour.go_to("Data")
    tour.tabs("Data", "Cleaning", "Files as read", "Joins, logs and terms", "Settings file")


def _factors(tour: Tour) -> None:
    tour.go_to("Factors")
    tour.tabs("Factors", "A factor against results")
    tour.choose("Factors", "Factor", 1)
    tour.tabs("Factors", "Repeated attributes", "Forest", "Rankings")
    tour.text("Factors", "Top by gain ratio")
    tour.measure(tour.page.get_by_role("radio", name="All").click)


def _accuracy(tour: Tour) -> None:
    tour.go_to("Accuracy")
    tour.tabs("Accuracy", "Curves", "Fairness", "Compare algorithms")


def _tree_and_rules(tour: Tour) -> None:
    tour.go_to("Tree")
    tour.step("Tree: a node", tour.page.locator(".viewer #n0").click)
    tour.click("Tree", "Size and pruning")
    tour.slide("Tree", "Most rules")
    tour.page.keyboard.press("Escape")
    for algorithm in ("ID3", "CART", "Taylor C4.5", "Early-warning tree"):
        tour.text("Tree", algorithm)
    tour.text("Tree", "C4.5")
    tour.measure(tour.page.get_by_role("button", name="Size and pruning").click)
    tour.slide("Tree", "Confidence")
    tour.page.keyboard.press("Escape")
    for name in ("PNG", "SVG", "PDF", "DOT"):
        tour.download("Tree", name)
    tour.go_to("Rules")
    tour.download("Rules", "Excel")
    tour.tabs("Rules", "Shorter rules")


def _bins(tour: Tour) -> None:
    tour.go_to("Bins")
    tour.choose("Bins", "Column", 1)
    tour.text("Bins", "Equal frequency")
    tour.slide("Bins", "Number of bins")


def _classroom(tour: Tour) -> None:
    tour.go_to("Classroom")
    tour.click("Classroom", "Next")
    for topic in ("Numbers", "Gaps", "Pruning", "Taylor", "Why gain ratio", "You choose"):
        control = tour.page.locator(".st-key-lesson-topic").get_by_text(topic, exact=True)
        tour.step(f"Classroom: {topic}", control.click)
    tour.choose("Classroom", "Ask about", 1)
    tour.click("Classroom", "Split")
    tour.click("Classroom", "Let it finish")
    tour.click("Classroom", "More")
    tour.download("Classroom", "Worksheet with answer key", "the worksheet and its key")
    tour.page.keyboard.press("Escape")


def _pass_mark(tour: Tour) -> None:
    tour.go_to("Data", again=True)
    tour.enter("Data", "the pass mark", tour.page.get_by_label("At risk below", exact=True), "55")
    tour.measure(tour.page.get_by_role("tab", name="Settings file").click)
    saved = tour.download("Data", "Save the settings", "the settings")
    tour.step("Data: open saved settings", lambda: tour.drop("Open saved settings", saved))


def _next_week(tour: Tour, files: Files) -> None:
    """Back on the early-warning tree, which is what most classes use."""
    tour.measure(tour.link("Tree").click)
    tour.measure(tour.page.get_by_text("Early-warning tree", exact=True).click)
    tour.measure(tour.link("Data").click)
    tour.step("Next week: upload", lambda: tour.drop("Current class", files.next_week))
    tour.click("Next week", "See the at-risk students")
    tour.shows("new on the list")
    tour.tabs("Next week", "Trend")


def _project_files(tour: Tour) -> None:
    """Each is opened after the class has been deleted, as on a colleague's computer."""
    page, where = tour.page, "Project file"
    tour.class_menu("Export a project file")
    saved = {"the list": tour.download(where, "Save the project file", "the list")}
    tour.measure(page.get_by_text("Everything, as a backup").click)
    saved["a backup"] = tour.download(where, "Save the project file", "a backup")
    tour.measure(page.get_by_role("dialog").get_by_role("button", name="Close").click)
    for name, file in saved.items():
        tour.class_menu("Delete this class")
        tour.click("Class menu", "Delete for good")
        tour.class_menu("Open a project file")
        tour.step(f"{where}: open {name}", partial(tour.drop, "Project file", file))
        tour.shows("students first")


def _new_class(tour: Tour, name: str, side: str, *files: Path) -> None:
    tour.measure(tour.link("Data").click)
    tour.class_menu("New class")
    tour.step(f"{name}: upload", lambda: tour.drop(side, *files))


def _other_classes(tour: Tour, files: Files) -> None:
    for name, past, tab, finding in (
        ("Three terms", [files.terms], "Later term", "was tested on"),
        ("With a log", [files.past, files.log], "Week by week", "Each week counts"),
    ):
        _new_class(tour, name, "Past class", *past)
        tour.step(f"{name}: Accuracy page", tour.link("Accuracy").click)
        tour.tabs(name, tab)
        tour.shows(finding)
    _new_class(tour, "No past class", "Current class", files.current)
    tour.click("No past class", "See the watch list")
    tour.shows("plain facts")


def take_tour(browser: Browser, files: Files) -> Tour:
    """On a new server with no saved class, so that every step is a first time."""
    page = browser.new_page(viewport=LAPTOP)
    page.set_default_timeout(120_000)
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder, serving_dectree(folder) as server:
        page.goto(server.link)
        page.get_by_text("Or try a synthetic sample").wait_for()
        page.get_by_test_id("stFileUploader").first.wait_for()
        launch = time.perf_counter() - start
        wait_idle(page)
        tour = Tour(page)
        tour.journey["Launch to first page"] = Wait(launch, True)
        time.sleep(CHOOSING_A_FILE)
        _to_the_list(tour, files)
        for part in (_students, _data, _factors, _accuracy, _tree_and_rules, _bins, _classroom, _pass_mark):
            part(tour)
        _next_week(tour, files)
        _project_files(tour)
        _other_classes(tour, files)
        page.close()
    return tour


def time_browser(classes: Mapping[Size, Files]) -> None:
    with sync_playwright() as playwright, start_chromium(playwright, shutil.which("chromium")) as browser:
        tours = [take_tour(browser, files) for files in classes.values()]
    print_header("From launch to the list (seconds)", ["Students x columns", *map(str, classes)])
    for name in tours[0].journey:
        print_row([name, *(f"{tour.journey[name].seconds:.2f}" for tour in tours)])
    print_row(["Progress on every wait over 1 s", *(_all_told(tour) for tour in tours)])
    print_header("Clicks (seconds; over 1 s: p with progress, ! without)", ["Step", *map(str, classes)])
    for name in tours[0].clicks:
        print_row([name, *(tour.clicks[name] for tour in tours)])
    for name, summary in (("Median", statistics.median), ("Worst", max)):
        figures = (summary(wait.seconds for wait in tour.clicks.values()) for tour in tours)
        print_row([f"**{name}**", *(f"**{figure:.2f}**" for figure in figures)])


def _all_told(tour: Tour) -> str:
    return "yes" if all(wait.with_progress for wait in tour.journey.values()) else "no"
