"""A table while it is being read."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks  # type: ignore[import-not-found]

from dectree.tables.cells.parsed import Parsed
from dectree.tables.table import STATE, Column, Table


@dataclass
class Draft:
    index: pd.Index
    cells: dict[str, Parsed] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def table(self, name: str, platform: str = "") -> Table:
        labels = pd.Index(list(self.cells), dtype="str")
        values = [each.values for each in self.cells.values()]
        states = [
            pd.Categorical.from_codes(each.states, dtype=STATE, validate=False)
            for each in self.cells.values()
        ]
        frame, state_frame = _frame(values, self.index, labels), _frame(states, self.index, labels)
        words = {
            label: pd.Series(each.words, index=self.index[each.word_rows], dtype="str")
            for label, each in self.cells.items()
            if len(each.word_rows)
        }
        return Table(name, frame, state_frame, self.columns, platform, tuple(self.notes), words)

    def numbers(self) -> dict[str, Parsed]:
        return {name: each for name, each in self.cells.items() if each.kind == "number"}


def _frame(columns: list[Any], index: pd.Index, labels: pd.Index) -> pd.DataFrame:
    """A frame around these arrays, without the constructor's slow checks of each."""
    places = np.arange(len(columns))[:, None]
    blocks = [
        (cells[None] if isinstance(cells, np.ndarray) else cells, places[at])
        for at, cells in enumerate(columns)
    ]
    return create_dataframe_from_blocks(blocks, index, labels)
