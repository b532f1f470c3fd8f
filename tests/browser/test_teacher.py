"""A teacher's way from exports to the list."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from dectree.home import home
from tests.browser.helpers import choose, downloaded, enter, go_to, upload, wait_idle

SAMPLES = home() / "sample_data"


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()
    wait_idle(page)


def saved_table(page):
    button = page.get_by_role("button", name="CSV").first
    return pd.read_csv(io.BytesIO(downloaded(page, button)), dtype={"Student ID": str})


def open_list(page):
    page.get_by_role("button", name="See the at-risk students").click()
    expect(page.get_by_role("heading", name="At-risk students")).to_be_visible()
    wait_idle(page)
    return saved_table(page)


def grow_and_read(page, column, cut):
    """Cut a column, grow both forms of C4.5, open a node and read the rules."""
    go_to(page, "Bins")
    choose(page, "Column", column)
    page.get_by_text("My own cuts").click()
    wait_idle(page)
    enter(page, "Each new bin starts at", cut)
    enter(page, "Names, lowest first", "weak; sound")
    go_to(page, "Tree")
    for algorithm in ("C4.5", "Taylor C4.5"):
        click(page, algorithm, "radio")
        expect(page.locator("#n0")).to_contain_text(column[:8])
    expect(page.locator(".sheet svg")).to_contain_text("weak")
    page.locator("#n1").click()
    expect(page.get_by_text(f"IF {column} is weak")).to_be_visible()
    expect(page.get_by_text("Past students here")).to_be_visible()
    go_to(page, "Rules")
    rules = saved_table(page)
    assert rules["IF"].str.contains(f"{column} is ", regex=False).all()
    go_to(page, "Data")
    return rules


def test_from_the_two_samples_to_the_list(page):
    upload(page, "Past class", SAMPLES / "mooc_past.csv")
    upload(page, "Current class", SAMPLES / "mooc_current.csv")
    rules = grow_and_read(page, "Quiz average", "60")
    assert rules["Students"].sum() == pytest.approx(169, abs=1)
    students, current = open_list(page), pd.read_csv(SAMPLES / "mooc_current.csv", dtype={"Student ID": str})
    assert sorted(students["Student ID"]) == sorted(current["Student ID"])
    assert students["risk"].is_monotonic_decreasing
    assert 0 < students["flagged"].sum() < len(students)
    assert students["reason"].str.contains("Quiz average is").all()


@pytest.mark.parametrize(
    ("file", "column", "cut", "counts"),
    [
        ("student-mat.csv", "G2", "10", "130 of 395 past students"),
        ("dropout.csv", "Curricular units 2nd sem (approved)", "4", "1,421 of 4,424 past students"),
    ],
)
def test_a_published_class_gives_a_back_test(page, shared, file, column, cut, counts):
    upload(page, "Past class", shared / "data/education" / file)
    expect(page.get_by_text(counts)).to_be_visible()
    grow_and_read(page, column, cut)
    students = open_list(page)
    expect(page.get_by_text("Back-test").first).to_be_visible()
    assert students["result"][students["flagged"]].isin(["fail", "Dropout"]).mean() > 0.7


def test_platform_exports_give_a_tested_list_in_one_click(page):
    upload(page, "Past class", SAMPLES / "course_past_gradebook.csv", SAMPLES / "course_past_log.csv")
    upload(
        page, "Current class", SAMPLES / "course_current_gradebook.csv", SAMPLES / "course_current_log.csv"
    )
    expect(page.get_by_text("The current log covers 5 weeks")).to_be_visible()
    students = open_list(page)
    expect(page.get_by_text("students flagged, expect about")).to_be_visible()
    assert len(students) == 90 and 10 < students["flagged"].sum() < 45
    assert not students["reason"].str.contains("Final|Current Score").any()


def test_next_week_s_export_renames_a_class_that_went_by_the_last(page):
    current = (SAMPLES / "mooc_current.csv").read_bytes()
    upload(page, "Past class", SAMPLES / "mooc_past.csv")
    for name in ("week 1", "week 2"):
        upload(page, "Current class", {"name": f"{name}.csv", "mimeType": "text/csv", "buffer": current})
        expect(page.locator(".st-key-class-bar")).to_contain_text(name)


def test_settings_are_saved_and_opened_and_a_damaged_file_changes_nothing(page):
    def open_settings(contents):
        file = {"name": "settings.json", "mimeType": "application/json", "buffer": contents}
        page.locator("input[type=file]").last.set_input_files(file)

    upload(page, "Past class", SAMPLES / "mooc_past.csv")
    click(page, "Settings file", "tab")
    saved = downloaded(page, page.get_by_role("button", name="Save the settings"))
    enter(page, "At risk below", "70")
    open_settings(saved[:50])
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    expect(page.get_by_label("At risk below", exact=True)).to_have_value("70")
    open_settings(saved)
    expect(page.get_by_label("At risk below", exact=True)).to_have_value("60")


def test_one_oulad_presentation_lists_the_next(page, shared):
    names = ["studentInfo", "studentRegistration", "assessments", "studentAssessment"]
    upload(page, "Past class", *(shared / f"data/education/oulad/{name}.csv" for name in names))
    enter(page, "or as of day", "60")
    choose(page, "Terms to learn from", "2013J")
    choose(page, "Term to list", "2014J")
    expect(page.get_by_text("Left out “date_unregistration”")).to_be_visible()
    students = open_list(page)
    registered = pd.read_csv(shared / "data/education/oulad/studentRegistration.csv")
    stayed = registered.query("code_presentation == '2014J' and not date_unregistration <= 60")
    assert sorted(students["id_student"]) == sorted(stayed["id_student"])


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(b"", "empty"), (b"\x89PNG\r\n\x1a\n" + bytes(200), "picture")],
    ids=["empty", "picture"],
)
def test_a_bad_file_gets_one_sentence_and_the_work_stays(page, contents, cause):
    upload(page, "Past class", SAMPLES / "mooc_past.csv")
    enter(page, "At risk below", "70")
    upload(page, "Past class", {"name": "marks.csv", "mimeType": "text/csv", "buffer": contents})
    expect(page.get_by_role("alert")).to_contain_text(cause)
    go_to(page, "Tree")
    go_to(page, "Data")
    expect(page.get_by_label("At risk below", exact=True)).to_have_value("70")


@pytest.mark.parametrize("readable", [True, False])
def test_a_click_on_the_menu_waits_for_an_upload_and_a_refusal_cancels_it(page, readable):
    on_the_way = []
    page.route("**/upload_file/**", lambda route: on_the_way.append(route), times=1)
    contents = (SAMPLES / "mooc_past.csv").read_bytes() if readable else b""
    with page.expect_request("**/upload_file/**"):
        page.locator("input[type=file]").first.set_input_files(
            {"name": "marks.csv", "mimeType": "text/csv", "buffer": contents}
        )
    go_to(page, "Tree")
    on_the_way[0].continue_()
    expect(page.locator(".viewer #n0") if readable else page.get_by_role("alert")).to_be_visible()
    expect(page.locator("a[aria-busy]")).to_have_count(0)
    wait_idle(page)
    expect(page).to_have_title("Tree" if readable else "Data")
