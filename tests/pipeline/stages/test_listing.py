"""Last term predicts this term: the ways in which a list could go wrong unnoticed."""

import numpy as np
import pandas as pd
import pytest

from dectree.errors import InputError
from dectree.pipeline.course import Course
from dectree.pipeline.settings import Selection, Settings
from dectree.prepare.bins import BinRule
from dectree.prepare.features import NOT_HANDED_IN
from dectree.prepare.outcome import OutcomeRule
from dectree.prepare.scales import ScaleError
from dectree.tables.plan import Plan
from dectree.tables.read import read_table
from tests.classes import as_table, course_of, listed, make_class

WORK = ["Quiz 1", "Essay", "Video views"]
ALGORITHMS = ["risk", "id3", "c45", "taylor", "cart"]


@pytest.fixture
def past():
    return make_class()


@pytest.fixture
def current():
    return make_class(80, seed=1, result=False)


def test_the_flagged_are_mostly_those_who_go_on_to_fail(past):
    later = make_class(300, seed=2)
    flagged = listed(course_of(past, later))["flagged"]
    failed = later.set_index("Student ID")["Final grade"] < 60
    assert failed[flagged[flagged].index].mean() > 0.7
    assert flagged[failed[failed].index].mean() > 0.7


def test_the_current_outcome_and_the_columns_order_and_ids_change_nothing(past, current):
    plain = listed(course_of(past, current))
    other = current.assign(**{"Final grade": 0}).rename(columns={"Quiz 1": "quiz 1 (587)"}).iloc[:, ::-1]
    course = course_of(past.rename(columns={"Quiz 1": "Quiz 1 (101)"}), other)
    pd.testing.assert_frame_equal(listed(course)[["risk", "flagged"]], plain[["risk", "flagged"]])


@pytest.mark.parametrize("unmarked", [np.nan, 0, "-"])
@pytest.mark.parametrize("share", [1, 0.5])
def test_work_that_is_not_due_or_half_marked_is_left_out_and_named(past, current, unmarked, share):
    current["Quiz 1"] = current["Quiz 1"].astype(object).mask(current.index < 80 * share, unmarked)
    course = course_of(past, current)
    assert "Quiz 1" not in course.training.X
    assert "Left out “Quiz 1”" in " ".join(course.prepared.notes)
    assert 10 < course.flags.sum() < 40


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_student_who_handed_in_nothing_is_flagged(past, current, algorithm):
    current.loc[:24, WORK] = np.nan
    students = listed(course_of(past, current, algorithm)).loc[current["Student ID"][:25]]
    assert students["flagged"].all()
    assert students["reason"].str.contains("None of the work").all()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("column", ["Essay", "Fractions", "Survey"])
def test_where_blanks_failed_a_blank_is_flagged(algorithm, column):
    def with_blanks(seed):
        frame, rng = make_class(200, seed), np.random.default_rng(seed)
        blank = rng.random(200) < 0.25
        frame[column] = (
            rng.choice(["agree", "disagree"], 200) if column == "Survey" else rng.integers(0, 11, 200)
        )
        frame[column] = frame[column].mask(blank)
        return frame.assign(**{"Final grade": np.where(blank ^ (rng.random(200) < 0.03), 30, 80)})

    current = with_blanks(1)
    flagged = listed(course_of(with_blanks(0), current, algorithm))["flagged"][current["Student ID"]]
    assert flagged[current[column].isna().to_numpy()].mean() > 0.85
    assert flagged[current[column].notna().to_numpy()].mean() < 0.1


@pytest.mark.parametrize("algorithm", ["risk", "c45"])
def test_excused_work_is_not_held_against_a_student(past, current, algorithm):
    current = current.astype({"Quiz 1": object})
    current.loc[0, WORK], current.loc[1, WORK] = ("EX", 90, 85), (None, 90, 85)
    excused, missing = listed(course_of(past, current, algorithm)).loc[current["Student ID"][:2]].itertuples()
    assert not excused.flagged and excused.risk < missing.risk
    assert "lowest mark: Quiz 1" in missing.reason


def test_alternative_and_optional_work_is_not_counted_as_missing(past, current):
    for frame in (past, current):
        first = frame.index % 2 == 0
        frame["Poster"], frame["Talk"] = frame["Essay"].where(first), frame["Essay"].mask(first)
        frame["Bonus quiz"] = frame["Quiz 1"].where(frame["Quiz 1"] > 60)
    current.loc[0, "Essay"] = np.nan
    course = course_of(past, current, count_not_handed_in=True)
    assert not any(
        e.blanks.lowest for e in course.encodings if e.feature.name in ("Poster", "Talk", "Bonus quiz")
    )
    assert course.listing.students.values[NOT_HANDED_IN].tolist() == [1] + [0] * 79


@pytest.mark.parametrize("factors", [(0.1, 0.1, 1), (1, 1, 0.3), (0.1, 1, 0.3)])
def test_another_scale_flags_the_same_students_and_says_so(past, current, factors):
    past["Final grade"] = (0.5 * past["Final grade"] + 0.6 * past["Video views"]).round().clip(0, 100)
    plain = listed(course_of(past, current))["flagged"]
    current[WORK] *= np.array(factors)
    course = course_of(past, current)
    assert (listed(course)["flagged"][plain.index] == plain).mean() > 0.88
    assert "standing" in " ".join(course.listing.notes)


def test_known_maxima_rescale_exactly(past, current):
    def with_points(frame, out_of):
        points = pd.DataFrame([{"Student ID": "Points Possible", "Quiz 1": out_of, "Essay": 100}])
        return pd.concat([points, frame])[frame.columns]

    plain = listed(course_of(with_points(past, 100), with_points(current, 100)))
    course = course_of(
        with_points(past, 100), with_points(current.assign(**{"Quiz 1": current["Quiz 1"] / 10}), 10)
    )
    pd.testing.assert_frame_equal(listed(course), plain)
    assert course.listing.notes == ("“Quiz 1” was rescaled from out of 10 to out of 100.",)


def test_a_weak_class_is_not_mistaken_for_another_scale(past):
    pool = make_class(400, seed=3)
    weak = pd.concat([pool[pool["Final grade"] < 55], pool.head(15)]).drop_duplicates()
    course = course_of(past, weak)
    assert course.listing.notes == ()
    assert course.flags.mean() > 0.6


@pytest.mark.parametrize(("before", "now"), [(10, 15), (15, 10), (30, 20)])
def test_a_nearby_total_is_noticed_where_marks_reach_it(past, current, before, now):
    def out_of(frame, total):
        return frame.assign(**{"Quiz 1": (frame["Quiz 1"] * total / 90).round().clip(0, total)})

    course = course_of(out_of(past, before), out_of(current, now))
    assert "standing" in course.listing.notes[0]
    assert abs(course.flags.sum() - course_of(past, current).flags.sum()) <= 5


@pytest.mark.parametrize("factor", [0.62, 0.75, 0.8, 1.25, 1.4])
@pytest.mark.parametrize("title", ["Quiz 1", "Fractions", "Admission grade"])
def test_one_mark_out_of_a_nearby_total_flags_the_same_students(past, current, factor, title):
    past, current = (frame.rename(columns={"Quiz 1": title}) for frame in (past, current))
    plain = course_of(past, current).flags
    current[title] *= factor
    course = course_of(past, current)
    assert "standing" in course.listing.notes[0]
    assert (course.flags == plain).mean() > 0.92


def test_where_every_mark_moved_one_answer_settles_them_all(past, current):
    plain = course_of(past, current).flags.sum()
    current[["Quiz 1", "Essay"]] *= 0.75
    course = course_of(past, current)
    with pytest.raises(ScaleError, match=r"“Quiz 1”.* another total or this class is weaker"):
        _ = course.listing

    def flagged(scale):
        return course.with_settings(course.settings.with_listing(scales=(("Quiz 1", scale),))).flags.sum()

    assert abs(flagged("standing") - plain) <= 5
    assert flagged("same") > 2 * plain


def test_a_class_that_is_as_weak_where_the_scale_is_known_is_taken_as_it_is(past, current):
    current[["Quiz 1", "Essay"]] *= 0.75
    course = course_of(*(frame.rename(columns={"Essay": "Essay (out of 100)"}) for frame in (past, current)))
    assert course.listing.notes == () and course.flags.mean() > 0.6


def test_progress_in_percent_is_compared_by_standing(past, current):
    def with_progress(frame, so_far):
        return frame.assign(进度=[f"{mark * so_far:.1f}%" for mark in frame["Quiz 1"]]).drop(columns="Quiz 1")

    course = course_of(with_progress(past, 1), with_progress(current, 0.35))
    assert "standing" in course.listing.notes[0]
    assert 10 < course.flags.sum() < 35


def test_no_activity_stays_the_lowest_when_many_share_it(past, current):
    current[WORK] *= 0.3
    current.loc[:27, WORK] = 0
    assert (course_of(past, current).listing.students.values[WORK].head(28) == 0).all(axis=None)


def test_a_section_that_is_not_marked_yet_is_not_flagged_for_it(past, current):
    current.loc[:11, ["Section", "Quiz 1"]] = "Sec C", np.nan
    assert "Left out “Quiz 1”: not marked yet for Section Sec C." in course_of(past, current).prepared.notes


def test_a_handful_of_students_are_each_judged_by_their_own_marks(past, current):
    saved = course_of(past).saved_model

    def flags(*rows):
        frame = current.head(len(rows)).drop(columns=WORK).join(pd.DataFrame(rows, columns=WORK))
        return saved.list_students([as_table(frame)]).flags(saved.verdict, saved.settings.listing).tolist()

    assert flags((95, 90, 80), (75, 80, 70), (80, 70, 60)) == [False] * 3
    assert flags((30, 40, 30), (45, 50, 45), (52, 50, 40)) == [True] * 3
    assert flags((None, None, 0)) == [True]
    assert flags(("EX", 90, 85)) == [False]


def test_a_saved_model_takes_new_sections_as_unknown_and_y_as_yes(past, current):
    past["Section"] = np.where((past["Final grade"] < 60) ^ (past.index % 9 == 0), "Evening", "Day")
    past["Tutored"] = np.resize(["yes", "no"], len(past))
    saved = course_of(past, algorithm="id3").saved_model
    assert "Section" in saved.model.tree.used
    listing = saved.list_students([as_table(current.assign(Tutored=np.resize(["Y", "N"], 80)))])
    assert listing.risks["reason"].str.contains("had this Section").any()
    assert set(listing.students.values["Tutored"]) == {"yes", "no"}


@pytest.mark.parametrize(("done", "undone"), [("Completed", "Not completed"), ("已完成", "未完成"), (1, 0)])
def test_a_tick_that_hardly_anyone_has_yet_is_not_due(past, current, done, undone):
    past["Maps"] = np.where(past["Quiz 1"] > 55, done, undone)
    current["Maps"] = [done] * 3 + [undone] * 77
    assert course_of(past, current).prepared.columns.decisions["Maps"].guarded


def test_a_blank_among_ticks_counts_as_not_completed(past, current):
    for frame in (past, current):
        frame["Maps"] = np.where(frame.pop("Quiz 1") > 58, "Completed", "Not completed")
    current.loc[0:1, [*WORK[1:], "Maps"]] = [[65, 60, None], [65, 60, "Not completed"]]
    blank, undone = course_of(past, current).listing.risks.head(2).itertuples()
    assert blank.risk == undone.risk and "lowest mark: Maps" in blank.reason


def test_doing_nothing_is_flagged_even_where_single_blanks_were_harmless(past, current):
    past[WORK] = past[WORK].mask(np.random.default_rng(0).random((200, 3)) < 0.22)
    current.loc[0, WORK] = np.nan
    assert course_of(past, current).flags[0]


def test_a_rarely_chosen_alternative_is_not_held_against_a_student(past):
    past["Talk"] = past["Essay"].where(past.index % 15 == 0)
    past["Essay"] = past["Essay"].mask(past["Talk"].notna())
    assert not any(e.blanks.lowest for e in course_of(past).encodings if e.feature.name in ("Essay", "Talk"))


@pytest.mark.parametrize(
    "names", [(48213, 48214, 59001, 59002), ("2025-09-10", "2025-09-24", "2026-02-11", "2026-02-25")]
)
def test_a_saved_model_matches_by_order_as_its_training_did(past, current, names):
    first, second, third, fourth = (f"Quiz {name}" for name in names)
    past = past.rename(columns={"Quiz 1": first, "Essay": second})
    current = current.rename(columns={"Quiz 1": third, "Essay": fourth})
    saved = course_of(past, current, roles=((first, "ignored"),)).saved_model
    assert (
        saved.list_students([as_table(current)]).students.values[second].tolist() == current[fourth].tolist()
    )


def test_a_slip_far_above_the_scale_is_no_top_mark(past, current):
    current.loc[0, "Quiz 1"] = 450
    assert [change.reason for change in course_of(past, current).listing.changes] == [
        "450 is impossible: above 200"
    ]


def test_students_who_never_finished_are_not_rescaled_to_look_ordinary(past):
    gone = past.nsmallest(20, "Video views").index
    past.loc[gone, WORK] *= 0.2
    past.loc[gone, "Final grade"] = np.nan
    assert course_of(past).flags.all()


def test_a_current_student_with_an_impossible_value_stays(past, current):
    current.loc[0, "Quiz 1"] = -5
    listing = course_of(past, current).listing
    assert len(listing.risks) == 80
    assert [(change.row, change.column) for change in listing.changes] == [(2, "Quiz 1")]


def test_a_gap_at_a_split_takes_the_branches_weighted_risk():
    results = [30] * 3 + [80] * 27 + [30] * 9 + [80]
    past = pd.DataFrame({"Track": ["a"] * 30 + ["b"] * 10, "Final grade": results})
    current = pd.DataFrame({"Student ID": ["s1", "s2", "s3"], "Track": [None, "new", "a"]})
    students = listed(course_of(past, current, "c45"))
    assert students["risk"].to_dict() == pytest.approx({"s1": 0.3, "s2": 0.3, "s3": 0.1})
    assert "Track" in students["reason"]["s2"].split(".")[1]


def test_a_grade_first_seen_this_term_counts_as_the_nearest_known(past, current):
    past["Essay"] = pd.cut(past["Quiz 1"], [-1, 60, 75, 100], labels=["D", "C", "B"])
    current["Essay"] = ["F", "D", "A", "B"] * 20
    essays = course_of(past, current).listing.students.values["Essay"]
    assert essays.head(4).tolist() == ["D", "D", "B", "B"]


def test_bin_names_reach_the_reasons_and_selection_limits_the_tree(past, current):
    course = course_of(past, current, "c45")
    bins = (("Quiz 1", BinRule("typed", cuts=(55, 70), names=("weak", "fair", "strong"))),)
    course = course.with_settings(course.settings.with_model(bins=bins, selection=Selection("pearson", 1)))
    assert course.model.tree.used == ["Quiz 1"]
    assert "weak" in listed(course)["reason"].iloc[0]


def test_with_no_current_class_the_list_is_a_back_test(past):
    course = course_of(past, algorithm="id3")
    frame = listed(course)
    assert len(frame) == 200
    # An unpruned tree knows its own students, so mistakes show that these risks are held out.
    assert 0.7 < ((frame["risk"] > 0.5) == (frame["result"] == "fail")).mean() < 0.93


def test_only_what_a_change_touches_is_worked_out_again(past, current):
    course = course_of(past, current)
    other = course.with_settings(course.settings.with_listing(top=3))
    assert other.model is course.model and other.listing is course.listing
    other = course.with_settings(course.settings.with_model(algorithm="cart"))
    assert other.prepared is course.prepared and other.model is not course.model


def test_a_term_of_the_same_file_can_be_listed(past, current):
    both = pd.concat([past.assign(Term="2025 spring"), current.assign(Term="2025 autumn")])
    settings = Settings().with_data(outcome=OutcomeRule("Final grade", 60), current_term="2025 Autumn")
    course = Course((as_table(both),), (), settings)
    assert listed(course)["risk"].equals(listed(course_of(past, current))["risk"])


def test_one_oulad_presentation_lists_the_next(shared):
    names = ["studentInfo", "studentRegistration", "assessments", "studentAssessment"]
    tables = tuple(read_table(shared / f"data/education/oulad/{name}.csv") for name in names)
    settings = Settings().with_data(plan=Plan(as_of_week=60 / 7), past_terms=("2013J",), current_term="2014J")
    course = Course(tables, (), settings)
    assert course.prepared.columns.decisions["date_unregistration"].role == "ignored"
    registered = tables[1].frame.query("code_presentation == '2014J'")
    listing = course.listing
    assert len(listing.risks) == (~(registered["date_unregistration"] <= 60)).sum()
    failed = listing.table.frame["final_result"].isin(["Fail", "Withdrawn"])
    assert failed[course.flags].mean() > 1.5 * failed.mean()


@pytest.mark.parametrize("layout", ["plain", "terms", "terms with running totals"])
def test_last_terms_rows_in_the_current_file_are_not_listed(past, current, layout):
    plain = course_of(past, current)
    if layout != "plain":
        past, current = past.assign(Term="2025 spring"), current.assign(Term="2025 autumn")
    current["Final grade"] = current["Essay"] if "totals" in layout else np.nan
    both = pd.concat([past, current]).sample(frac=1, random_state=0)
    course = course_of(past, both)
    for listing in (course.listing, plain.saved_model.list_students([as_table(both)])):
        risks = listing.frame(np.zeros(80, bool)).set_index("Student ID")["risk"]
        assert risks.to_dict() == listed(plain)["risk"].to_dict()
    assert "finished term: 200 rows" in " ".join(course.prepared.notes)


@pytest.mark.parametrize(("labels", "students"), [(("1", "3"), 80), (("2025 spring", "2025 autumn"), 40)])
def test_semesters_of_study_are_not_taken_for_a_finished_term(past, labels, students):
    current = make_class(80, seed=1).assign(Semester=np.repeat(labels, 40))
    current.loc[40:, "Final grade"] = np.nan
    assert len(course_of(past, current).listing.risks) == students


def test_running_totals_in_the_past_file_are_not_learned_as_results(past, current):
    under_way = current.assign(Term="Spring 26", Essay=np.nan, **{"Final grade": current["Quiz 1"] / 2})
    both = pd.concat([under_way, past.assign(Term="Fall 25")])
    with pytest.raises(InputError, match="“Spring 26” has no marks yet for “Essay”"):
        _ = course_of(both).prepared
    plain = listed(course_of(past, current.assign(Essay=np.nan)))
    assert listed(course_of(both, current_term="Spring 26"))["risk"].to_dict() == plain["risk"].to_dict()
    assert len(course_of(both, past_terms=("Fall 25", "Spring 26")).prepared.past.frame) == 280


@pytest.mark.parametrize(
    "later",
    [
        {"Term": "2026", "Quiz 1": np.nan},
        {"Term": "2026", "Essay": np.nan, "Project": 50},
        {"Term": "2024", "Essay": np.nan},
        {"Term": "B", "Essay": np.nan},
    ],
)
def test_a_finished_term_with_other_work_is_learned_from(past, later):
    both = pd.concat([past.assign(Term="2025"), make_class(80, seed=1).assign(**later)])
    assert len(course_of(both).prepared.past.frame) == 280


def test_running_totals_are_not_taken_for_last_terms_results(past):
    current = make_class(230, seed=1)
    current.loc[200:, [*WORK, "Final grade"]] = np.nan
    assert len(course_of(past, current).listing.risks) == 230


@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_seminar_on_another_scale_is_asked_about(past, current, factor):
    current["Quiz 1"] *= factor
    with pytest.raises(ScaleError, match="Quiz 1"):
        _ = course_of(past, current.head(8)).listing


@pytest.mark.parametrize(
    ("others", "their_blanks", "to_come"), [(1, [], []), (20, WORK, []), (20, [], ["Essay"])]
)
def test_rows_of_another_term_do_not_make_running_totals_results(past, others, their_blanks, to_come):
    current = make_class(80, seed=1).assign(Term="2026 spring", **dict.fromkeys(to_come, np.nan))
    current.loc[: others - 1, [*their_blanks, "Final grade"]] = np.nan
    current.loc[: others - 1, "Term"] = "2026 summer"
    assert len(course_of(past, current).prepared.current.frame) == 80


@pytest.mark.parametrize("one_file", [False, True])
def test_a_pass_mark_in_the_units_before_rescaling_is_refused(past, one_file):
    past = past.assign(Term="2024", **{"Final grade": past["Final grade"] / 5})
    past.loc[:4, "Final grade"] = 0
    terms = [past, make_class(80, seed=1).assign(Term="2025")]
    tables = tuple(as_table(f, f"{i}.csv") for i, f in enumerate([pd.concat(terms)] if one_file else terms))
    course = Course(tables, (), Settings().with_data(outcome=OutcomeRule("Final grade", fail_below=12)))
    with pytest.raises(InputError, match="12 out of 20 is 60"):
        course.prepared.require_usable()
