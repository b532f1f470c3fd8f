import pandas as pd
import pytest

from dectree.errors import InputError
from dectree.pipeline.samples import SAMPLES, sample_files
from dectree.store.exchange import Choice, to_share
from dectree.ui.classes.workspace import Workspace
from tests.classes import make_class
from tests.pages import page_of, run, words
from tests.workspaces import as_upload, opened, workspace_of

PAST = make_class(160, 1)


def past_only(*uploads):
    return Workspace(files={"past": uploads, "current": ()})


def test_the_counts_follow_the_pass_mark_and_the_bands():
    app = page_of("data", workspace_of(PAST))
    run(app.number_input(key="outcome-mark").set_value(70))
    assert f"{(PAST['Final grade'] < 70).sum()} of 160 past students" in words(app)
    run(app.selectbox(key="outcome-kind").set_value("bands"))
    run(app.text_input(key="outcome-cuts").set_value("50; 80"))
    run(app.text_input(key="outcome-names").set_value("weak; fair; good"))
    assert f"{(PAST['Final grade'] < 50).sum()} of 160 past students" in words(app)
    assert f"good {(PAST['Final grade'] >= 80).sum()}" in words(app)


def test_a_pass_mark_that_nobody_misses_can_be_mended():
    app = page_of("data", workspace_of(PAST))
    run(app.number_input(key="outcome-mark").set_value(1))
    assert "No past student counts as at risk" in words(app)
    assert not run(app.number_input(key="outcome-mark").set_value(60)).error


def test_one_term_is_learned_from_and_another_listed():
    terms = [make_class(n, n).assign(Term=f"Fall {2000 + n}") for n in (21, 22, 23)]
    app = page_of("data", past_only(as_upload(pd.concat(terms), "terms.csv")))
    run(app.selectbox(key="current-term").set_value("Fall 2023"))
    assert "of 43 past students" in words(app) and "23 current students" in words(app)
    assert "of 21 past students" in words(run(app.multiselect(key="past-terms").set_value(["Fall 2021"])))


def test_the_week_and_the_day_are_one_choice():
    space = past_only(*sample_files(SAMPLES["course"].past))
    app = page_of("data", space)
    whole = space.course().past_files.table.frame["Activity: events"].sum()
    run(app.number_input(key="as-of-week").set_value(2))
    assert app.number_input(key="as-of-day").value == 14
    assert space.course().prepared.inputs.values["Activity: events"].sum() < whole / 3


def test_a_column_is_read_another_way():
    space = workspace_of(PAST)
    app = page_of("data", space, **{"data-tab": "Files as read"})
    app.selectbox(key="kind-column").set_value("Essay")
    app.session_state["data-tab"] = "Files as read"
    run(app).selectbox(key="kind").set_value("text")
    run(app)
    assert space.tables("past")[0].columns["Essay"].kind == "text"


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (as_upload(PAST[["Final grade"]], "marks.csv"), "No usable column"),
        (sample_files(["course_past_log.csv"])[0], "add the class's gradebook"),
    ],
    ids=["one column", "a log alone"],
)
def test_files_that_cannot_give_a_tree_say_why(upload, cause):
    assert cause in words(page_of("data", past_only(upload)))


def test_a_project_file_s_user_hears_at_once_what_an_export_lacks():
    teacher = workspace_of(PAST)
    space = opened(to_share(teacher.copy(), teacher.course(), Choice(None, False, True)))
    assert "came in a project file" in words(page_of("data", space))
    week_2 = make_class(40, 2, result=False)
    space.files["current"] = (as_upload(week_2.drop(columns="Quiz 1"), "week 2.csv"),)
    assert "Quiz 1" in page_of("data", space).error[0].value
    space.files["current"] = (as_upload(week_2, "week 2.csv"),)
    assert "40 current students" in words(page_of("data", space))
    assert "precision" in words(page_of("accuracy", space))
    assert "clearest warning" in words(page_of("rules", space))


def test_a_file_too_large_for_memory_is_refused_by_name(monkeypatch):
    def exhausted(*args, **options):
        raise MemoryError

    monkeypatch.setattr("dectree.tables.read.read_table", exhausted)
    with pytest.raises(InputError, match=r"huge\.csv: This computer ran out of memory"):
        Workspace().read(as_upload(PAST, "huge.csv"))
