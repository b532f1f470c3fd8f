from dataclasses import replace
from datetime import date

import pandas as pd

from dectree.analysis.watch import WatchRules, find_facts
from dectree.pipeline.advising.watch import watch_course
from dectree.pipeline.course import Course
from dectree.pipeline.settings import Settings
from dectree.prepare.features import describe
from dectree.prepare.outcome import OutcomeRule
from dectree.tables.read import read_table
from dectree.tables.table import Column
from tests.classes import as_table, course_of, make_class

GRADEBOOK = """Student ID,Quiz 1,Quiz 2,Quiz 3,Bonus quiz,Total,Last access
s1,80,90,95,70,335,2024-03-20
s2,80,,,60,140,2024-03-19
s3,80,EX,,,80,2024-03-20
s4,50,69,,80,199,2024-03-18
s5,70,70,,90,230,2024-02-29
s6,,,,,0,2024-02-01
s7,60,60,,50,170,2024-03-20
s8,90,75,,40,205,2024-03-20
"""


def facts_of(course, **rules):
    return watch_course(course, WatchRules(**rules)).frame.set_index("Student ID")["Facts"].to_dict()


def only_current(settings=None):
    return Course((), (read_table(GRADEBOOK.encode(), name="now.csv"),), settings or Settings())


def test_only_due_work_low_averages_and_absence_count():
    assert list(facts_of(only_current()).items()) == [
        ("s6", "Not handed in: Quiz 1, Quiz 2. No activity for 48 days."),
        ("s2", "Not handed in: Quiz 2."),
        ("s4", "Average 59%, below the pass mark of 60%."),
        ("s5", "No activity for 20 days."),
    ]


def test_the_limits_can_be_changed():
    assert list(facts_of(only_current(), pass_share=0.5, idle_days=30)) == ["s6", "s2"]
    higher = Settings().with_data(outcome=OutcomeRule("Final", fail_below=65))
    assert "s7" in facts_of(only_current(higher))


def test_a_due_date_outranks_how_many_handed_in():
    table = as_table(
        pd.DataFrame({"Essay 1": [70] * 4 + [None] * 4, "Essay 2": [80] * 7 + [None], "Id": list("abcdefgh")})
    )
    dates = {"Essay 1": "2024-03-01", "Essay 2": "2024-04-01"}
    dated = {name: Column("number", name, due=pd.Timestamp(day), work=True) for name, day in dates.items()}
    table = replace(table, columns={**table.columns, **dated})
    facts = find_facts(
        table, describe(table, dict.fromkeys(dates, False), {}), WatchRules(), date(2024, 3, 15)
    )
    assert set(facts.frame["Facts"]) == {"", "Not handed in: Essay 1."}


def test_a_long_time_since_the_last_detention_is_no_worry():
    frame = pd.DataFrame({"Student ID": list("abcde"), "Days since last detention": [90, 3, 90, 60, 90]})
    watch = watch_course(Course((), (as_table(frame),)))
    assert watch.frame.empty
    assert not watch.facts.notes


def test_with_a_past_class_the_current_one_is_watched():
    current = make_class(40, 1, result=False)
    average = current[["Quiz 1", "Essay"]].mean(axis=1)
    assert set(facts_of(course_of(make_class(12), current))) == set(current["Student ID"][average < 60])


def test_marks_out_of_25_are_not_read_as_per_cent():
    frame = pd.DataFrame({"Student ID": ["s1", "s2", "s3", "s4"], "Quiz 1": [24, 22, 9, 18]})
    assert list(facts_of(Course((), (as_table(frame),)))) == ["s3"]


def test_progress_far_behind_the_class_is_a_fact():
    rows = [f"s{n},{done}/40,{2 * done}%" for n, done in enumerate([20, 22, 4, 20, 11, 18, 30])]
    table = read_table("\n".join(["Student ID,课程视频进度,任务点完成百分比", *rows]).encode())
    assert facts_of(Course((), (table,))) == {"s2": "Progress or activity at 20% of the typical student's."}


def test_a_chaoxing_workbook_has_facts(shared):
    watch = watch_course(Course((), (read_table(shared / "exports/chaoxing.xlsx"),)))
    assert "学生丙10" in watch.frame["学生姓名"].tolist()
