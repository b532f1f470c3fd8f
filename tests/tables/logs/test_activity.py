import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dectree.errors import InputError
from dectree.tables.assemble import assemble
from dectree.tables.plan import FilePlan, Plan
from dectree.tables.read import read_table, table_from_frame

IDS = [f"s{n}x" for n in range(6)]
ROSTER = table_from_frame(pd.DataFrame({"Student ID": IDS, "Result": [0, 1] * 3}), "roster")


def log_of(rows, columns=("Student ID", "Day", "Event", "Clicks"), name="log"):
    return table_from_frame(pd.DataFrame(rows, columns=list(columns)), name)


def daily(start, days, ids=IDS):
    dates = pd.date_range(start, periods=days) + pd.Timedelta(hours=23)
    return [(student, date, "view") for date in dates for student in ids]


def dated(rows, name="log"):
    return log_of(rows, ("Student ID", "Time", "Event"), name)


EVENTS = st.lists(
    st.tuples(
        st.sampled_from(IDS[:5]), st.integers(1, 70), st.sampled_from(["view", "post"]), st.integers(1, 9)
    ),
    min_size=1,
    max_size=40,
)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(EVENTS, st.integers(4, 9))
def test_attributes_agree_with_plain_counting(rows, week):
    rows = rows + [("s4x", day, "view", 1) for day in range(1, 71, 3)]
    plan = Plan(
        as_of_week=week, files=(FilePlan("log", role="log", amounts=("Clicks",)),), complete_logs=("log",)
    )
    frame = assemble([ROSTER, log_of(rows)], plan).table.frame.set_index("Student ID")
    cut = 7 * week
    for student in IDS:
        own = [row for row in rows if row[0] == student and row[1] <= cut]
        days = [row[1] for row in own]
        found = frame.loc[student]
        assert found["Activity: events"] == len(own)
        assert found["Activity: view"] == sum(row[2] == "view" for row in own)
        assert found["Activity: total Clicks"] == sum(row[3] for row in own)
        assert found["Activity: active days"] == len(set(days))
        assert found["Activity: days since last"] == cut - max(days, default=0)
        trend = sum(day > cut - 14 for day in days) - sum(cut - 28 < day <= cut - 14 for day in days)
        assert found["Activity: recent trend"] == trend


def test_a_cut_equals_a_log_exported_that_day():
    rng = np.random.default_rng(0)
    rows = [row for row in daily("2024-09-02", 70) if rng.random() < 0.6]
    early = [row for row in rows if row[1] < pd.Timestamp("2024-10-07")]
    cut = assemble([ROSTER, dated(rows)]).at(5)
    exported = assemble([ROSTER, dated(early)])
    pd.testing.assert_frame_equal(cut.table.frame, exported.table.frame)
    assert (cut.weeks, exported.weeks) == ({"": 10}, {"": 5})
    assert cut.table.columns["Activity: events"].accrues
    assert not cut.table.columns["Activity: days since last"].accrues


def test_stray_visits_move_neither_the_start_nor_the_end():
    strays = [("s0x", pd.Timestamp(day), "view") for day in ("2024-06-01", "2024-08-28", "2025-06-01")]
    assembled = assemble([ROSTER, dated(daily("2024-09-03", 27) + strays)])
    assert assembled.starts == {"": pd.Timestamp("2024-09-02")}
    assert assembled.weeks == {"": 4}


def test_a_chosen_start_applies_to_its_own_term_only():
    plan = Plan(as_of_week=2, starts=("2024-08-26",))
    autumn = assemble([ROSTER, dated(daily("2024-09-02", 30))], plan)
    spring = assemble([ROSTER, dated(daily("2025-02-03", 30))], plan)
    assert set(autumn.table.frame["Activity: events"]) == {7}
    assert set(spring.table.frame["Activity: events"]) == {14}


@pytest.mark.parametrize("plan", [Plan(starts=("next Monday",)), Plan(as_of_week=-1)])
def test_a_bad_start_or_week_is_refused(plan):
    with pytest.raises(InputError):
        assemble([ROSTER, dated(daily("2024-09-02", 9))], plan)


@pytest.mark.parametrize("later_ids", [IDS, [f"t{n}x" for n in range(6)]])
def test_each_term_is_cut_from_its_own_start(later_ids):
    later = table_from_frame(pd.DataFrame({"Student ID": later_ids, "Result": [1] * 6}), "roster spring")
    earlier = table_from_frame(ROSTER.frame, "roster autumn")
    logs = [
        dated(daily("2024-09-02", 40), "log autumn"),
        dated(daily("2025-02-03", 40, later_ids), "log spring"),
    ]
    assembled = assemble([earlier, later, *logs], Plan(as_of_week=3))
    assert list(assembled.table.frame["Activity: events"]) == [21] * 12
    assert sorted(assembled.starts.values()) == [pd.Timestamp("2024-09-02"), pd.Timestamp("2025-02-03")]


def test_students_who_left_are_marked_and_the_date_is_kept_out():
    dates = pd.to_datetime(["2024-09-15", "2024-09-16", None, None, None, None])
    roster = table_from_frame(ROSTER.frame.assign(**{"Withdrawal date": dates}), "roster")
    assembled = assemble([roster, dated(daily("2024-09-02", 30))], Plan(as_of_week=2))
    assert list(assembled.left) == [True] + [False] * 5
    assert assembled.table.columns["Withdrawal date"].gives_away


def test_a_log_alone_makes_a_class_without_its_staff():
    rows = daily("2024-09-02", 4) + [("t9x", pd.Timestamp("2024-09-02"), "Course module created")] * 5
    assembled = assemble([dated(rows)])
    assert list(assembled.table.frame["Student ID"]) == IDS
    assert assembled.staff == ("t9x",)
    assert "Activity: Course module created" not in assembled.table.columns
    chosen = assemble([dated(rows)], Plan(staff=("s0x",)))
    assert list(chosen.table.frame["Student ID"]) == [*IDS[1:], "t9x"]
    assert "s0x" not in repr(chosen.plan)


def test_a_log_alone_keeps_what_it_repeats_about_each_student():
    rows = [(student, week, 10 * week, 50 + n) for n, student in enumerate(IDS) for week in (1, 2, 3)]
    log = log_of(rows, ("Student ID", "Week", "Minutes", "Final grade"))
    frame = assemble([log], Plan(as_of_week=2)).table.frame
    assert list(frame["Final grade"]) == list(range(50, 56))
    assert set(frame["Activity: total Minutes"]) == {30}
    assert not any("Final" in name for name in frame.columns if name != "Final grade")


def test_a_student_whose_id_nearly_matches_is_not_taken_for_idle():
    assembled = assemble([ROSTER, dated(daily("2024-09-02", 3, ["s0x", "s-1x"]))])
    assert list(assembled.table.states["Activity: events"][:3]) == ["present", "unknown", "present"]
    assert assembled.table.frame["Activity: events"].iloc[2] == 0


def test_counts_from_a_log_without_dates_are_kept_out_under_a_cut():
    log = log_of([(student, kind) for student in IDS for kind in ("view", "post")], ("Student ID", "Event"))
    assembled = assemble([ROSTER, log])
    assert not assembled.table.columns["Activity: events"].gives_away
    assert assembled.at(3).table.columns["Activity: events"].gives_away


def test_database_tables_match_on_the_student_and_not_on_the_events_own_id():
    students = read_table(b"id,passed\n1,1\n2,0\n3,1\n", name="students")
    lines = [f"{n + 1},{1 + n % 2},{1 + n % 3},{1725271200 + 86400 * n},view" for n in range(12)]
    log = read_table("\n".join(["id,user_id,page_id,timestamp,action", *lines]).encode(), name="clicks")
    assert list(assemble([log, students], Plan(as_of_week=1)).table.frame["Activity: events"]) == [4, 3, 0]
    assert list(assemble([log]).table.frame["Activity: events"]) == [6, 6]


def test_events_are_not_guessed_into_one_of_a_students_terms():
    roster = pd.DataFrame({"Student ID": ["s0x", "s0x", "s1x"], "Term": ["A", "B", "A"], "Result": [1, 0, 1]})
    assembled = assemble([table_from_frame(roster, "roster"), dated(daily("2024-09-02", 3))])
    assert list(assembled.table.states["Activity: events"]) == ["unknown", "unknown", "present"]
    assert assembled.unmatched[0].ambiguous == ("s0x",)
