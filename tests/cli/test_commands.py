import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from dectree.pipeline.documents import settings_to_json
from dectree.pipeline.settings import Settings
from dectree.prepare.bins import BinRule
from tests.classes import FINAL, course_of, listed, make_class, make_log

OUTCOME = ("--outcome", "final GRADE", "--fail-below", "60")


@pytest.fixture
def run(command):
    """Run a command in a folder with past.csv and current.csv; give its output, or its refusal."""
    make_class().to_csv("past.csv", index=False)
    make_class(60, seed=1, result=False).to_csv("current.csv", index=False)

    def run(*arguments, refused=False):
        return command(*arguments, refused=True) if refused else command(*arguments).out

    return run


def frame_of(text):
    return pd.read_csv(io.StringIO(text), dtype={"Student ID": str})


@pytest.mark.parametrize("algorithm", ["risk", "id3", "c45", "taylor", "cart"])
def test_a_saved_model_gives_the_librarys_list(run, tmp_path, algorithm):
    assert "IF " in run("train", "past.csv", *OUTCOME, "--algorithm", algorithm, "-o", "model.json")
    students = frame_of(run("predict", "model.json", "current.csv")).set_index("Student ID")
    expected = listed(course_of(make_class(), make_class(60, seed=1, result=False), algorithm))
    pd.testing.assert_frame_equal(students, expected, check_dtype=False)
    assert students["risk"].is_monotonic_decreasing
    text = (tmp_path / "model.json").read_text()
    assert json.loads(text)["version"] == 1
    assert not any(f'"{who}"' in text for who in [*make_class()["Student ID"], *make_class()["Name"]])


def test_top_threshold_and_excel(run):
    run("train", "past.csv", *OUTCOME, "-o", "model.json")
    top = frame_of(run("predict", "model.json", "current.csv", "--top", "5"))
    assert top["flagged"].equals(top["risk"] >= top["risk"][4])
    run("predict", "model.json", "current.csv", "--threshold", "0.4", "-o", "list.xlsx")
    sheet = pd.read_excel("list.xlsx", engine="openpyxl", dtype={"Student ID": str})
    assert sheet["flagged"].equals(sheet["risk"] >= 0.4)
    assert sheet["Student ID"].tolist() == top["Student ID"].tolist()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda frame: frame.drop(columns="Quiz 1"), "“Quiz 1” (absent)"),
        (lambda frame: frame.assign(**{"Quiz 1": None}), "“Quiz 1” (empty"),
        (lambda frame: frame.assign(**{"Quiz 1": frame["Quiz 1"][:25]}), "“Quiz 1” (filled in for 42%"),
        (lambda frame: frame.assign(**{"Quiz 1": frame["Quiz 1"] / 10}).head(6), "“Quiz 1” reaches"),
    ],
)
def test_a_needed_column_that_cannot_be_used_is_refused_by_name(run, change, cause):
    run("train", "past.csv", *OUTCOME, "-o", "model.json")
    change(make_class(60, seed=1, result=False)).to_csv("current.csv", index=False)
    assert cause in run("predict", "model.json", "current.csv", refused=True)


def test_training_with_the_current_class_uses_only_what_it_has(run):
    make_class(60, seed=1, result=False).assign(**{"Quiz 1": None}).to_csv("current.csv", index=False)
    rules = run(
        "train", "past.csv", *OUTCOME, "--current", "current.csv", "--ignore", "essay", "-o", "model.json"
    )
    assert "Video views" in rules and "Quiz 1" not in rules and "Essay" not in rules
    assert len(frame_of(run("predict", "model.json", "current.csv"))) == 60


def test_settings_saved_from_the_dashboard(run, tmp_path):
    bins = (("Quiz 1", BinRule("typed", cuts=(60,), names=("weak", "sound"))),)
    settings = Settings().with_data(outcome=FINAL).with_model(bins=bins, algorithm="c45")
    (tmp_path / "settings.json").write_bytes(settings_to_json(settings))
    assert "Quiz 1 is weak" in run("train", "past.csv", "--settings", "settings.json", "-o", "model.json")


def test_rank_agrees_with_pandas(run):
    ranking = frame_of(run("rank", "past.csv", *OUTCOME)).set_index("attribute")
    expected = make_class().corr(numeric_only=True)["Final grade"].drop("Final grade")
    assert ranking["pearson"][expected.index].tolist() == pytest.approx(expected.tolist(), abs=1e-6)


def test_read_keeps_ids_as_text(run):
    assert frame_of(run("read", "past.csv"))["Student ID"].equals(make_class()["Student ID"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 99', 1), "newer dectree"),
        (lambda text: text.replace('"at_risk": [1]', '"at_risk": [7]'), "damaged"),
    ],
)
def test_a_bad_model_file_is_refused(run, tmp_path, change, cause):
    run("train", "past.csv", *OUTCOME, "-o", "model.json")
    model = tmp_path / "model.json"
    model.write_text(change(model.read_text()))
    assert cause in run("predict", "model.json", "current.csv", refused=True)


def test_an_input_is_never_overwritten(run, tmp_path):
    before = (tmp_path / "past.csv").read_bytes()
    assert "one of the input files" in run("train", "past.csv", *OUTCOME, "-o", "past.csv", refused=True)
    assert (tmp_path / "past.csv").read_bytes() == before


def test_help_imports_nothing_heavy():
    code = "import sys, dectree.cli.commands; print(*{'pandas', 'numpy', 'streamlit'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
        == "\n"
    )


def test_a_scale_in_doubt_stops_the_list_and_names_both_answers(run):
    current = make_class(60, seed=1, result=False)
    current[["Quiz 1", "Essay"]] *= 0.75
    current.to_csv("current.csv", index=False)
    run("train", "past.csv", *OUTCOME, "--current", "current.csv", "-o", "model.json")
    predict = ("predict", "model.json", "current.csv")
    assert '--same-scale "Quiz 1" if it is, or --by-standing "Quiz 1"' in run(*predict, refused=True)
    same, standing = (frame_of(run(*predict, way, "quiz 1")) for way in ("--same-scale", "--by-standing"))
    assert same["flagged"].sum() > 2 * standing["flagged"].sum() > 20


def test_a_log_of_half_the_class_stops_until_it_is_said_to_be_complete(run):
    make_log(make_class(), "2025-09-01", 12).to_csv("old.csv", index=False)
    make_log(make_class(60, seed=1).head(30), "2026-02-02", 5).to_csv("log.csv", index=False)
    train = ("train", "past.csv", "old.csv", *OUTCOME, "--current", "current.csv", "--current", "log.csv")
    for arguments in ((*train, "-o", "model.json"), ("predict", "model.json", "current.csv", "log.csv")):
        assert "give --complete-logs" in run(*arguments, refused=True)
        assert run(*arguments, "--complete-logs")


def test_a_renamed_column_is_matched_by_hand(run):
    run("train", "past.csv", *OUTCOME, "-o", "model.json")
    plain = run("predict", "model.json", "current.csv")
    make_class(60, seed=1, result=False).rename(columns={"Quiz 1": "First test"}).to_csv(
        "new.csv", index=False
    )
    match = ("--match", "quiz 1=first test")
    assert run("predict", "model.json", "new.csv", *match) == plain
    run("train", "past.csv", *OUTCOME, "--current", "new.csv", *match, "-o", "model.json")
    assert run("predict", "model.json", "new.csv") == plain


def test_a_class_without_results_is_not_taken_for_a_past_one(run):
    make_class().assign(**{"Final grade": None}).to_csv("past.csv", index=False)
    assert "No student has a result" in run("train", "past.csv", *OUTCOME[:2], "-o", "m.json", refused=True)


def test_a_table_printed_in_pieces_is_the_same(command, monkeypatch, tmp_path):
    text = "Student ID,Mark,Group\n" + "".join(f"S{row:03},{row}.5,g{row % 3}\n" for row in range(50))
    (tmp_path / "class.csv").write_text(text)
    monkeypatch.setattr("dectree.cli.output._CELLS_A_WRITE", 20)
    assert command("read", "class.csv").out == text
