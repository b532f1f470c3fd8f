"""Logs that cover other students, or other weeks, than the tree learned from."""

import pandas as pd
import pytest

from dectree.errors import InputError
from dectree.pipeline.advising.watch import watch_course
from dectree.pipeline.course import Course
from dectree.pipeline.settings import Settings
from dectree.pipeline.stages.cohorts import CoverageError
from dectree.pipeline.stages.saved import model_from_json, model_to_json
from dectree.tables.plan import Plan
from dectree.ui.classes.workspace import Workspace
from tests.classes import FINAL, as_table, make_class, make_log
from tests.pages import page_of, run, words
from tests.workspaces import as_upload

PAST, NOW = make_class(), make_class(80, seed=1, result=False)
PAST_LOG, LOG = make_log(PAST, "2025-09-01", 12), make_log(NOW, "2026-02-02", 5)
SETTINGS = Settings().with_data(outcome=FINAL).with_model(algorithm="c45")
EVENTS, WHO = "Activity: events", ["Student ID", "Final grade"]


def files(roster, log):
    return as_table(roster), as_table(log, "log.csv")


def events_of(students, log=LOG):
    return log[log["Student ID"].isin(students["Student ID"])]


PAST_FILES = files(PAST[WHO], PAST_LOG)
NO_SECTIONS = NOW.drop(columns="Section")
STRANGERS = make_log(make_class(80, seed=2), "2026-02-02", 5)


@pytest.mark.parametrize("roster", [NO_SECTIONS, NOW[["Student ID"]]], ids=["marks", "ids"])
@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (STRANGERS, "few or none of these students"),
        (
            pd.concat([STRANGERS, events_of(NOW.head(20))]),
            "no event for 60 of the 80 students, and has 80 others",
        ),
        (events_of(NOW.head(40)), "no event for 40 of the 80 students, so it may be the log of only part"),
    ],
)
def test_a_log_that_misses_much_of_the_class_stops_the_list(roster, log, cause):
    with pytest.raises(CoverageError, match=cause):
        _ = Course(PAST_FILES, files(roster, log), SETTINGS).listing
    with pytest.raises(CoverageError, match=cause):
        Course(PAST_FILES, (), SETTINGS).saved_model.list_students(files(roster, log))


def test_the_question_is_answered_on_the_data_page():
    frames = {"past": (PAST, PAST_LOG), "current": (NO_SECTIONS, events_of(NOW.head(40)))}
    uploads = {
        side: (as_upload(a, f"{side}.csv"), as_upload(b, f"{side} log.csv"))
        for side, (a, b) in frames.items()
    }
    space = Workspace(files=uploads, settings=SETTINGS)
    app = page_of("data", space)
    assert "no event for 40 of the 80" in words(app)
    assert not run(app.checkbox(key="complete-current log.csv").check()).error
    assert space.course().listing.table.frame[EVENTS].tail(40).eq(0).all()
    assert run(app.checkbox(key="complete-current log.csv").uncheck()).error


def test_the_question_can_be_answered_with_no_past_class():
    current = (as_upload(NO_SECTIONS, "current.csv"), as_upload(events_of(NOW.head(40)), "log.csv"))
    space = Workspace(files={"past": (), "current": current})
    assert "no event for 40 of the 80" in words(page_of("students", space))
    run(page_of("data", space).checkbox(key="complete-log.csv").check())
    assert "no event for 40 of the 80" not in words(page_of("students", space))


def test_a_section_without_a_log_is_unknown_and_not_idle():
    course = Course(files(PAST, PAST_LOG), files(NOW, events_of(NOW[NOW["Section"] == "Sec A"])), SETTINGS)
    assert course.listing.table.frame[EVENTS].isna().tolist() == (NOW["Section"] == "Sec B").tolist()
    assert course.prepared.columns.decisions[EVENTS].guarded


def test_many_students_who_really_did_nothing_get_zero():
    roster = NOW.copy()
    roster.loc[40:, ["Quiz 1", "Essay"]] = None
    course = Course(PAST_FILES, files(roster, events_of(NOW.head(40))), SETTINGS)
    assert course.listing.table.frame[EVENTS].tail(40).eq(0).all() and course.flags[40:].all()
    assert course.listing.students.values["Activity: days since last"].tail(40).eq(35).all()


def test_with_no_current_class_the_logs_are_cut_early():
    course = Course(PAST_FILES, (), SETTINGS)
    early = PAST_LOG[PAST_LOG["Time"] < "2025-09-29"]
    assert course.prepared.past.frame[EVENTS].sum() == len(early)
    assert "cut at week 4 of 12" in course.prepared.notes[0]
    whole = course.with_settings(SETTINGS.with_data(plan=Plan(as_of_week=12)))
    assert whole.prepared.past.frame[EVENTS].sum() == len(PAST_LOG)


def test_a_term_without_results_in_the_same_files_sets_the_cut():
    roster = pd.concat([PAST.assign(Term="Autumn 2025"), NOW.assign(Term="Spring 2026")])[[*WHO, "Term"]]
    course = Course(files(roster, pd.concat([PAST_LOG, LOG])), (), SETTINGS)
    apart = Course(PAST_FILES, files(NOW, LOG), SETTINGS)
    assert course.listing.risks["risk"].tolist() == apart.listing.risks["risk"].tolist()
    assert course.flags.any()


def test_a_log_that_ends_before_the_chosen_week_moves_the_cut():
    settings = SETTINGS.with_data(plan=Plan(as_of_week=8))
    assert Course(PAST_FILES, files(NOW, LOG), settings).saved_model.week == 5


@pytest.mark.parametrize("weeks", [3, 6, 10])
def test_a_saved_model_reads_the_whole_of_a_later_or_shorter_log_at_its_own_pace(weeks):
    saved = model_from_json(model_to_json(Course(PAST_FILES, files(NOW, LOG), SETTINGS).saved_model))
    log = make_log(NOW, "2026-02-02", weeks)
    listing = saved.list_students(files(NOW, log))
    assert listing.table.frame[EVENTS].sum() == len(log)
    assert listing.students.values[EVENTS].sum() == pytest.approx(len(LOG), rel=0.1)
    assert f"learned from 5 weeks of log and this one covers {weeks}," in listing.notes[0]


def test_ids_that_a_spreadsheet_took_for_numbers_still_match():
    stripped = LOG.astype({"Student ID": int})
    assert Course(PAST_FILES, files(NOW, stripped), SETTINGS).listing.table.frame[EVENTS].sum() == len(LOG)


def test_two_students_under_one_id_do_not_get_each_others_events():
    first, second = NOW["Student ID"][:2]
    course = Course(PAST_FILES, files(NOW.replace(second, first), LOG.replace(second, first)), SETTINGS)
    assert course.listing.table.frame[EVENTS].isna().tolist() == [True] * 2 + [False] * 78


def test_dates_saved_as_a_spreadsheets_serial_numbers_give_the_same_counts():
    serials = LOG.assign(Time=(LOG["Time"] - pd.Timestamp("1899-12-30")).dt.days + 0.5)
    plain, other = (Course(PAST_FILES, files(NOW, log), SETTINGS).listing for log in (LOG, serials))
    pd.testing.assert_frame_equal(other.table.frame, plain.table.frame)


def test_the_watch_list_does_not_call_students_inactive_whom_the_log_may_miss():
    watch = watch_course(Course((), files(NO_SECTIONS, events_of(NOW.head(45)))))
    assert not watch.reasons.str.contains("activity").any()
    assert "no event for 35 of the 80" in watch.facts.notes[0]


@pytest.mark.parametrize(
    ("dates", "listed"),
    [(["2020-03-02"] * 5 + ["2999-01-04"] * 3 + [None] * 72, 75), (["2020-06-30"] * 80, 80)],
)
def test_with_no_cut_students_who_have_withdrawn_are_not_listed(dates, listed):
    course = Course((as_table(PAST),), (as_table(NOW.assign(**{"Withdrawal date": dates})),), SETTINGS)
    assert course.cohorts.current.frame["Student ID"].tolist() == NOW["Student ID"].tolist()[-listed:]
    assert len(course.cohorts.left[1].frame) == 80 - listed


@pytest.mark.parametrize("with_logs", [False, True])
@pytest.mark.parametrize(
    ("title", "values", "left"),
    [
        ("Withdrawal date", ["2026-02-10"] * 2 + ["1900-01-01"] * 3 + [None] * 75, 2),
        ("Withdrawal date", [46063] * 2 + [0] * 78, 2),
        ("Withdrawal date", ["2026-02-10", "13/02/2026"] + ["0"] * 78, 2),
        ("Withdrawal day", [12] * 2 + [-1] * 78, 2),
        ("Date left previous school", ["2024-06-30"] * 4 + [None] * 76, 0),
        ("Withdrawal deadline", ["2026-02-10"] * 4 + [None] * 76, 0),
        ("Weeks left", [1, 2, 3, 4] + [None] * 76, 0),
    ],
)
def test_placeholders_and_other_dates_are_not_withdrawals(title, values, left, with_logs):
    given = slice(1 + with_logs)
    course = Course(files(PAST, PAST_LOG)[given], files(NOW.assign(**{title: values}), LOG)[given], SETTINGS)
    assert course.cohorts.current.frame["Student ID"].tolist() == NOW["Student ID"].tolist()[left:]


def test_a_saved_model_does_not_stretch_one_day_of_log_to_weeks():
    saved = Course(files(PAST[WHO], PAST_LOG), (), SETTINGS).saved_model
    with pytest.raises(InputError, match="less than a week"):
        saved.list_students(files(NOW[["Student ID"]], LOG[LOG["Time"] == "2026-02-02"]))
