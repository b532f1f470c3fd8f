import pandas as pd

from dectree.ui.grids import fitted

LONG = "Assignment {}: reflective essay on study skills and time management, marked by the tutor"


def test_short_text_keeps_low_rows_and_a_sentence_wraps():
    assert fitted(pd.DataFrame({"Why": ["id", None]}))["row_height"] == 35
    assert fitted(pd.DataFrame({"Why": ["id", LONG]}))["row_height"] > 60


def test_names_and_headers_are_shortened_on_screen_only():
    frame = pd.DataFrame({"Attribute": [LONG.format(1), LONG.format(2)], LONG.format(3): [1, 2]})
    grid = fitted(frame, names=["Attribute"])
    assert grid["row_height"] == 35 and grid["data"]["Attribute"].is_unique
    assert frame["Attribute"][0] == LONG.format(1)
    header = grid["column_config"][LONG.format(3)]
    assert "…" in header["label"] and "study skills and time management" in header["help"]
