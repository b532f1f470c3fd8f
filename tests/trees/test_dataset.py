import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dectree.errors import InputError
from dectree.trees.dataset import make_dataset
from dectree.trees.params import ForestParams, TreeParams
from dectree.trees.tree import Attribute
from tests.trees.tables import dataset_of


@pytest.mark.parametrize("n_rows", [5, 700, 5000])
@pytest.mark.parametrize("digits", [0, 2, 9])
def test_ranks_give_back_the_numbers(n_rows, digits):
    rng = np.random.default_rng(0)
    x = np.append(rng.normal(size=n_rows).round(digits), [np.nan, -np.nan, 0.0, -0.0])
    data = dataset_of({"x": x}, np.zeros(len(x)))
    np.testing.assert_array_equal(data.matrix[0], x)
    np.testing.assert_array_equal(data.levels(0), np.unique(x[~np.isnan(x)]))


@pytest.mark.parametrize("n_rows", [40, 900, 6000])
def test_numbers_that_differ_only_in_their_last_bits_keep_their_order(n_rows):
    rng = np.random.default_rng(n_rows)
    steps = rng.integers(0, 3 * n_rows, (3, n_rows))
    X = {
        "above": 1 + steps[0] * 2.0**-52,
        "below": -1e9 - steps[1] * 2.0**-23,
        "tiny": (steps[2] - n_rows) * 5e-324,
    }
    data = dataset_of(X, np.zeros(n_rows))
    for codes, column in zip(data.codes, X.values(), strict=True):
        np.testing.assert_array_equal(codes, np.unique(column, return_inverse=True)[1])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.none() | st.text("a\0é中", max_size=9).map(lambda end: "a" * (len(end) % 3 * 8) + end), min_size=2
    ),
    st.integers(0, 1),
)
def test_text_is_coded_as_python_sorts_it(texts, skipped):
    column = pd.Series(texts, dtype="str")[skipped:]
    data = dataset_of(
        pd.DataFrame({"forwards": column.array, "backwards": column.array[::-1]}), np.zeros(len(column))
    )
    names = sorted({text for text in texts[skipped:] if text is not None})
    expected = [len(names) if text is None else names.index(text) for text in texts[skipped:]]
    assert [attribute.categories for attribute in data.attributes] == [tuple(names)] * 2
    assert data.codes.tolist() == [expected, expected[::-1]]


def test_text_with_thousands_of_values():
    texts = [None if i % 7 == 0 else f"student {i % 3000:04}" for i in range(5000)]
    data = dataset_of({"id": texts}, np.zeros(len(texts)))
    assert [(*data.attributes[0].categories, None)[code] for code in data.codes[0]] == texts


def test_an_id_as_the_outcome_is_refused():
    with pytest.raises(InputError, match="at most 1,000"):
        dataset_of({"x": range(1001)}, range(1001))


def test_each_kind_of_column():
    X = pd.DataFrame(
        {
            "text": ["b", None, "中"],
            "other text": pd.concat([pd.Series(["c"]), pd.Series(["b", "a"])], ignore_index=True),
            "objects": pd.Series([2, "2", "x"], dtype=object),
            "flag": [True, False, True],
            "bins": pd.Categorical(["L", "S", None], ["S", "M", "L"], ordered=True),
            "unordered": pd.Categorical(["L", "S", "S"], ["S", "M", "L"]),
            "nullable": pd.array([3, None, 1]),
            "boxed": pd.Series([1, 2.5, None], dtype=object),
        }
    )
    data = dataset_of(X, [0, 1, 0])
    assert data.attributes == (
        Attribute("text", ("b", "中")),
        Attribute("other text", ("a", "b", "c")),
        Attribute("objects", ("2", "x")),
        Attribute("flag", ("False", "True")),
        Attribute("bins", ("S", "L"), ordered=True),
        Attribute("unordered", ("L", "S")),
        Attribute("nullable"),
        Attribute("boxed"),
    )
    gap = np.nan
    expected = [
        [0, gap, 1],
        [2, 1, 0],
        [0, 0, 1],
        [1, 0, 1],
        [1, 0, gap],
        [0, 1, 1],
        [3, gap, 1],
        [1, 2.5, gap],
    ]
    np.testing.assert_array_equal(data.matrix, expected)


@pytest.mark.parametrize(
    ("X", "y", "weights", "cause"),
    [
        ({"a": []}, [], None, "no rows"),
        (pd.DataFrame(index=[0]), [0], None, "no column"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), [0], None, 'named "a"'),
        ({"a": [1.0], "b": [np.inf]}, [0], None, '"b" holds an infinite'),
        ({"a": 1.0, "b": [-np.inf, 1.0] * 600}, [0] * 1200, None, '"b" holds an infinite'),
        ({"a": pd.to_datetime(["2024-01-01"])}, [0], None, "neither"),
        ({"a": [1]}, [2], None, "one of the classes"),
        ({"a": [1]}, [-1], None, "one of the classes"),
        ({"a": [1]}, [0, 1], None, "one outcome"),
        ({"a": [1]}, [0], [-1], "zero or more"),
        ({"a": [1]}, [0], [0], "weight of zero"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(X, y, weights, cause):
    with pytest.raises(InputError, match=cause):
        make_dataset(pd.DataFrame(X), y, ("no", "yes"), weights)


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (TreeParams, "algorithm", "c50"),
        (TreeParams, "min_leaf", 0),
        (TreeParams, "max_depth", 1.5),
        (TreeParams, "confidence", 0.9),
        (TreeParams, "alpha", float("nan")),
        (ForestParams, "n_trees", 0),
        (ForestParams, "max_features", "half"),
    ],
)
def test_a_bad_setting_is_named(kind, name, value):
    with pytest.raises(InputError, match=name):
        kind(**{name: value})
