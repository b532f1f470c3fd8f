from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dectree.errors import InputError
from dectree.tables.assemble import assemble
from dectree.tables.plan import FilePlan, Plan
from dectree.tables.read import table_from_frame
from tests.classes import as_table, make_class


def table(name, ids, **columns):
    return table_from_frame(pd.DataFrame({"Student ID": ids.split(), **columns}), name)


def test_sections_stack_by_title_and_a_missing_column_is_unknown():
    one = table("a.csv", "a1 a2", **{"Quiz 1 (101)": [1, 2], "Final": [5, 6], "Extra": [1, 1]})
    two = table("b.csv", "b1", **{"final": [7], "quiz 1 (587)": [3]})
    assembled = assemble([two, one])
    assert list(assembled.table.frame["Quiz 1 (101)"]) == [1, 2, 3]
    assert list(assembled.table.states["Extra"]) == ["present", "present", "unknown"]
    assert list(assembled.table.frame["Source file"]) == ["a", "a", "b"]
    assert assembled.term is None
    assert assembled.table.frame.index.is_unique


def test_terms_keep_a_row_for_each_and_join_term_by_term():
    files = [
        table("grades 2023.csv", "a1 a2", Final=[1, 2]),
        table("grades 2024.csv", "a1 a2", Final=[3, 4]),
        table("survey 2024.csv", "a2 a1", Hours=[40, 30]),
        table("survey 2023.csv", "a1 a2", Hours=[10, 20]),
    ]
    assembled = assemble(files)
    assert assembled.key == ("Student ID", "Term")
    assert list(assembled.table.frame["Hours"]) == [10, 20, 30, 40]


def test_a_file_given_twice_counts_once():
    assembled = assemble([table(name, "a1 a2", Final=[1, 2]) for name in ("a.csv", "a (1).csv")])
    assert len(assembled.table.frame) == 2


def test_files_can_be_kept_from_stacking():
    files = [table("art", "a1 a2", Score=[1, 2]), table("maths", "a2 a1", Score=[4, 3])]
    assembled = assemble(files, Plan(files=(FilePlan("maths", stack=False),)))
    assert list(assembled.table.frame["Score (maths)"]) == [3, 4]


def test_marks_out_of_different_maxima_are_put_on_one_scale():
    def out_of(maximum, quiz):
        return replace(quiz, columns={**quiz.columns, "Quiz": replace(quiz.columns["Quiz"], maximum=maximum)})

    files = [out_of(10, table("a", "a1 a2", Quiz=[5, 10])), out_of(100, table("b", "b1", Quiz=[80]))]
    assert list(assemble(files).table.frame["Quiz"]) == [5, 10, 8]


def test_numbers_in_one_file_and_words_in_another_are_refused_by_name():
    with pytest.raises(InputError, match="Final holds numbers in a but not in b"):
        assemble([table("a", "a1", Final=[50]), table("b", "b1", Final=["done"])])


def test_overlapping_downloads_of_a_log_count_each_event_once():
    days = pd.to_datetime(["2024-09-02", "2024-09-03", "2024-09-03", "2024-09-04", "2024-09-05"])
    one = table("a", "s1 s1 s1 s1", Time=days[:4], Event="view")
    two = table("b", "s1 s1 s1 s1", Time=days[1:], Event="view")
    assert list(assemble([one, two]).table.frame["Activity: events"]) == [5]


def test_marks_plainly_out_of_another_total_are_rescaled_and_a_weak_section_is_not():
    first, second = make_class(40), make_class(30, seed=1)
    second[["Final grade", "Quiz 1", "Essay", "Video views"]] *= np.array([0.2, 0.1, 0.7, 0.2])
    table = assemble([as_table(first, "a.csv"), as_table(second, "b.csv")]).table
    stacked = table.frame.tail(30)[["Final grade", "Quiz 1", "Essay", "Video views"]]
    assert stacked.to_numpy() == pytest.approx(second[stacked.columns].to_numpy() * [5, 10, 1, 1])
    assert "“Final grade” was taken to be out of 20 in b.csv" in " ".join(table.notes)


def test_terms_of_one_file_are_put_on_one_scale_too():
    both = pd.concat([make_class(40, seed).assign(Term=f"Fall 202{seed}") for seed in (0, 1)])
    mixed = both.assign(**{"Final grade": both["Final grade"] / np.repeat([5, 1], 40)})
    table = assemble([as_table(mixed)]).table
    pd.testing.assert_frame_equal(table.frame, as_table(both).frame)
    assert "out of 20 in Fall 2020" in table.notes[-1]


@pytest.mark.parametrize("title", ["Total absences", "Assignments missing", "Demerit points", "Total clicks"])
def test_counts_are_never_rescaled(title):
    files = [make_class(40, top).assign(**{title: np.arange(40) % top}) for top in (20, 5)]
    table = assemble([as_table(files[0], "a.csv"), as_table(files[1], "b.csv")]).table
    assert table.frame[title].tolist() == pd.concat(files)[title].tolist()


@pytest.mark.parametrize(("students", "share"), [(30, 0.45), (3, 0.2)])
def test_a_section_that_is_low_in_everything_has_to_state_its_totals(students, share):
    marks, first, weak = ["Quiz 1", "Essay", "Final grade"], make_class(40), make_class(students, seed=1)
    weak[marks] *= share
    with pytest.raises(InputError, match=r"marks in b\.csv are far lower"):
        assemble([as_table(first, "a.csv"), as_table(weak, "b.csv")])
    for total in (50, 100):
        stated = weak.rename(columns={name: f"{name} (out of {total})" for name in marks})
        table = assemble([as_table(first, "a.csv"), as_table(stated, "b.csv")]).table
        expected = weak["Essay"].to_numpy() * 100 / total
        assert table.frame["Essay"].tail(students).to_numpy() == pytest.approx(expected)


def test_one_halved_column_beside_level_ones_is_rescaled():
    second = make_class(30, seed=1)
    halved = second.assign(Essay=second["Essay"] / 2)
    table = assemble([as_table(make_class(40), "a.csv"), as_table(halved, "b.csv")]).table
    assert table.frame["Essay"].tail(30).tolist() == second["Essay"].tolist()


def test_a_handful_who_failed_badly_are_not_given_a_pass():
    resit = make_class(3, seed=1).assign(**{"Quiz 1": 70, "Final grade": [8, 15, 19]})
    with pytest.raises(InputError, match=r"Final grade \(out of 100\)"):
        assemble([as_table(make_class(40), "a.csv"), as_table(resit, "b.csv")])
