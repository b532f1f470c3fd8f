from hypothesis import given, settings
from hypothesis import strategies as st

from dectree.render.names import short_names
from dectree.wording import text_width


def test_names_that_differ_only_in_the_middle_stay_apart():
    names = [
        f"Assignment: Tutor-marked assignment {number}, reflective essay on {topic} and time management{end}"
        for number in ("01", "03")
        for topic in ("reading", "teamwork")
        for end in ("", " handed in")
    ]
    short = short_names(names, 44)
    assert len(set(short.values())) == len(names)
    assert all(word in short[names[-1]] for word in ("Assignment", "03", "teamwork", "handed in"))


def test_chinese_names_keep_the_character_in_which_they_differ():
    names = [f"高等数学在线课程平时作业成绩第{number}单元课后练习与小组讨论得分" for number in "一二"]
    assert [set(name) & set("一二") for name in short_names(names, 20).values()] == [{"一"}, {"二"}]


@settings(derandomize=True)
@given(st.lists(st.text("ab 1.,_成绩（）\n", max_size=60), max_size=4), st.integers(8, 40))
def test_every_name_fits_and_one_that_fitted_is_unchanged(names, width):
    for name, short in short_names(names, width).items():
        assert text_width(short) <= width
        assert (short == name) == (text_width(name) <= width)
