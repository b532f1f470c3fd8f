"""Roles, cleaning and the guards against columns that give the result away."""

import numpy as np
import pandas as pd
import pytest

from dectree.errors import InputError
from dectree.pipeline.course import Course
from dectree.pipeline.samples import SAMPLES, sample_files
from dectree.prepare.outcome import OutcomeRule
from dectree.tables.read import read_table
from tests.classes import course_of, make_class


def roles(course):
    return {name: decision.role for name, decision in course.prepared.columns.decisions.items()}


def test_the_mooc_sample_is_cleaned_and_ranked_as_the_study_was():
    sample = SAMPLES["mooc"]
    course = Course(tuple(read_table(file.data) for file in sample_files(sample.past)), (), sample.settings)
    assert (len(course.past[0].frame), len(course.prepared.past.frame)) == (172, 160)
    assert len({change.row for change in course.prepared.changes}) == 12
    five = {"Video views", "Assignments completed", "Discussions", "Absences", "Quiz average"}
    for ranking in ("pearson", "gain_ratio"):
        assert set(course.ranking[ranking].abs().nlargest(5).index) == five


def test_identities_never_enter_and_sensitive_columns_are_only_ranked():
    past = make_class().sort_values("Final grade")
    past.insert(0, "No.", range(1, 201))
    past["Email"] = past["Student ID"] + "@example.invalid"
    past["Gender"] = np.where(past["Final grade"] < 62, "F", "M")
    course = course_of(past)
    assert list(course.training.X) == ["Section", "Quiz 1", "Essay", "Video views"]
    assert course.ranking.index[0] == "Gender"
    assert course_of(past, roles=(("Gender", "attribute"),), algorithm="c45").model.tree.used[0] == "Gender"


def test_roles_in_the_public_files(shared):
    maths = Course((read_table(shared / "data/education/student-mat.csv"),))
    hidden = {"sex", "age", "health", "romantic", "Medu", "Fjob", "Pstatus", "address", "famrel"}
    assert {roles(maths)[name] for name in hidden} == {"sensitive"}
    assert roles(maths)["G2"] == "attribute"
    dropout = Course((read_table(shared / "data/education/dropout.csv"),))
    decisions = dropout.prepared.columns.decisions
    assert decisions["Course"].category and decisions["Application mode"].category
    assert not decisions["Admission grade"].category
    assert {roles(dropout)[name] for name in ("Nacionality", "Marital status", "Gender")} == {"sensitive"}


@pytest.mark.parametrize(
    ("header", "make"),
    [
        ("Course total", lambda grade, rng: grade + rng.normal(0, 6, len(grade)).round()),
        ("X", lambda grade, rng: (grade / 5).round(1)),
        ("Credit", lambda grade, rng: np.where(grade < 60, "none", "given")),
        ("Band", lambda grade, rng: pd.cut(grade, [-1, 59, 69, 79, 100], labels=list("FCBA"))),
        ("Level", lambda grade, rng: np.digitize(grade, [55, 65, 75])),
        ("V8", lambda grade, rng: pd.cut(grade, [-1, 49, 64, 79, 100], labels=["w", "x", "y", "z"])),
        ("绩点", lambda grade, rng: ((grade - 50) / 10).where(grade >= 60, 0)),
        ("X1", lambda grade, rng: np.where(grade < 60, 0, 5)),
        ("Course completed", lambda grade, rng: np.where(grade < 60, "no", "yes")),
        ("Next", lambda grade, rng: np.where((grade < 60) ^ (grade.index == 0), "stays", "moves up")),
        ("Raw", lambda grade, rng: grade.where(grade.index % 12 > 0, grade - 20)),
        ("Status", lambda grade, rng: np.where(grade < 48, "Withdrawn", "Active")),
        ("Second exam", lambda grade, rng: pd.Series(rng.integers(30, 70, len(grade))).where(grade < 60)),
        ("date_unregistration", lambda grade, rng: grade.where(grade < 45)),
        ("Interview", lambda grade, rng: pd.Series(rng.integers(1, 9, len(grade))).where(grade < 60)),
    ],
)
def test_a_column_that_gives_the_result_away_is_out_with_a_way_back(header, make):
    past = make_class()
    past[header] = make(past["Final grade"], np.random.default_rng(0))
    decision = course_of(past).prepared.columns.decisions[header]
    assert (decision.role, decision.guarded) == ("ignored", True)
    assert header in course_of(past, roles=((header, "attribute"),)).training.X


@pytest.mark.parametrize("header", ["Fractions", "V3", "Withdrawal symptoms essay", "Overall attendance"])
def test_an_honest_mark_stays_even_if_it_parts_a_small_class(header):
    past = make_class(30)
    past[header] = np.where(past["Final grade"] < 60, 40, 75) + np.random.default_rng(0).integers(-9, 9, 30)
    assert roles(course_of(past))[header] == "attribute"


@pytest.mark.parametrize(
    ("header", "answers", "role"),
    [
        ("V3", ["Male", "Female"], "sensitive"),
        ("列3", ["男", "女"], "sensitive"),
        ("Title", ["Mr", "Ms", "Mrs"], "sensitive"),
        ("Background", ["White", "Black", "Asian", "Other"], "sensitive"),
        ("Belief", ["Christian", "Muslim", "None"], "sensitive"),
        ("Age at exam", [18, 19, 23], "sensitive"),
        ("Lab day", ["M", "W", "F"], "attribute"),
        ("Views", ["S", "M", "L"], "attribute"),
    ],
)
def test_a_trait_is_known_by_its_answers(header, answers, role):
    assert roles(course_of(make_class(60).assign(**{header: np.resize(answers, 60)})))[header] == role


def test_unnamed_ids_and_remarks_on_a_few_students_stay_out():
    past = make_class(60).drop(columns="Student ID")
    past.insert(0, "V1", np.random.default_rng(0).permutation(9000)[:60] + 1000)
    past["Remark"] = pd.Series(["is moving house", "was in hospital", "works nights"])
    found = roles(course_of(past))
    assert (found["V1"], found["Remark"]) == ("identity", "ignored")


def test_the_long_tail_of_a_tally_is_not_impossible():
    past = make_class(60).assign(V1=[*np.resize([0, 1, 2, 3, 5, 9], 59), 24])
    assert course_of(past).prepared.changes == ()


def test_a_negative_code_is_no_result_however_often_it_is_used():
    past = make_class(60)
    past.loc[:11, "Final grade"] = -1
    assert len(course_of(past).prepared.past.frame) == 48


def test_each_change_is_listed_with_its_row():
    past = make_class(60)
    past.loc[3, "Quiz 1"], past.loc[4, "Video views"], past.loc[5, "Final grade"] = 150, -4, -999
    past.loc[6, "Essay"] = np.nan
    past = pd.concat([past, past.iloc[[0]]])
    prepared = course_of(past).prepared
    assert [(change.row, change.action) for change in prepared.changes] == [
        (5, "value set aside"),
        (6, "value set aside"),
        (7, "row removed"),
        (62, "row removed"),
    ]
    assert (len(prepared.past.frame), prepared.current) == (59, None)
    assert len(course_of(past, drop_gaps=True).prepared.past.frame) == 56


def test_two_students_with_equal_marks_both_stay():
    past = make_class(40)
    twins = pd.concat([past, past.assign(**{"Student ID": "9" + past["Student ID"]})])
    assert len(course_of(twins).prepared.past.frame) == 80
    assert len(course_of(twins.drop(columns=["Student ID", "Name"])).prepared.past.frame) == 80


def test_blank_results_are_the_current_class_or_else_set_aside():
    past = make_class()
    past.loc[170:, "Final grade"] = np.nan
    assert len(course_of(past).listing.risks) == 30
    current = make_class(25, seed=1)
    prepared = course_of(past, current).prepared
    assert (len(prepared.past.frame), prepared.no_result, len(prepared.current.frame)) == (170, 30, 25)
    counted = course_of(past, current, blank_is_at_risk=True).prepared.outcome
    assert len(counted.codes) == 200 and counted.risky[170:].all()


def test_ones_and_zeros_give_the_same_tree_as_yes_and_no():
    past = make_class()
    passed = past.pop("Final grade") >= 60
    trees = [
        course_of(
            past.assign(Passed=values), algorithm="c45", outcome=OutcomeRule("Passed", at_risk=(bad,))
        ).model.tree
        for values, bad in ((passed.astype(int), "0"), (passed.map({True: "yes", False: "no"}), "no"))
    ]
    assert trees[0].n_nodes > 1
    assert np.array_equal(trees[0].counts, trees[1].counts)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda past: past.assign(**{"Final grade": 90}),
            "No past student counts as at risk .Final grade below 60",
        ),
        (lambda past: past[["Student ID", "Gender", "Final grade"]], "No usable column"),
        (lambda past: past.assign(**{"Final grade": None}), "No student has a result"),
    ],
)
def test_an_unusable_class_gets_one_sentence(change, cause):
    with pytest.raises(InputError, match=cause):
        _ = course_of(change(make_class(40))).model


@pytest.mark.parametrize("ids", [20240000 + 37 * np.arange(200), 5000 + np.arange(200)])
def test_a_numeric_id_under_a_meaningless_header_is_found_in_any_column(ids):
    past = make_class()
    past.insert(3, "V4", np.random.default_rng(0).permutation(ids))
    assert roles(course_of(past))["V4"] == "identity"


@pytest.mark.parametrize(
    "title",
    [
        "Health and Safety",
        "International Law",
        "Gender Studies",
        "Lesson 3: Religion",
        "Year 9 test",
        "心理健康教育",
    ],
)
def test_marks_under_a_title_that_names_a_trait_are_work(title):
    prepared = course_of(make_class().rename(columns={"Essay": title})).prepared
    assert {feature.name: feature.nature for feature in prepared.attributes}[title] == "work"


@pytest.mark.parametrize(
    "title", ["Health", "Anxiety score", "Age at exam", "Mother's studies", "Family income"]
)
def test_a_finely_graded_trait_stays_sensitive(title):
    assert title in course_of(make_class().rename(columns={"Essay": title})).prepared.columns.sensitive


def test_a_current_file_from_another_course_is_named_as_the_cause():
    other = pd.DataFrame({"Student ID": [f"X{row}" for row in range(30)], "Height": np.arange(30.5, 60.5)})
    with pytest.raises(InputError, match="The current class has no column to predict from"):
        course_of(make_class(), other).prepared.require_usable()
