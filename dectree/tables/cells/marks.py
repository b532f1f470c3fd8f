"""A column's numbers in one convention and one unit."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dectree.tables.cells.quantities import MINUTES_A_DAY, Mark, Quantity, parse_quantity, shown_mark

_CODES_FOR_NO_VALUE = (-99999.0, -9999.0, -999.0, -99.0, 999.0, 9999.0, 99999.0)
_EVIDENCE = 200


class Marks(NamedTuple):
    values: NDArray[np.float64]
    """NaN where a text is no number."""
    maximum: float | None
    remarks: tuple[str, ...]


def read_marks(texts: pa.Array, file_mark: Mark | None, from_sheet: bool) -> Marks:
    """Read distinct tidy strings. The column's own cells settle the decimal mark, else the file does."""
    separated = texts.filter(pc.match_substring_regex(texts, r"\d[.,]\d"))
    evidence = separated[:: 1 + len(separated) // _EVIDENCE].to_pylist()
    shown = shown_mark(evidence) or file_mark
    mark = shown or "."
    # Ordinary numbers are converted together. A sheet's own numbers have a point whatever was typed beside them.
    decimal = "[.,]" if from_sheet and mark == "," else f"[{mark}]"
    ordinary = pc.match_substring_regex(texts, rf"^-?\d{{1,30}}(?:{decimal}\d+)?$")
    values = np.full(len(texts), np.nan)
    is_ordinary = ordinary.to_numpy(zero_copy_only=False)
    values[is_ordinary] = pc.replace_substring(texts.filter(ordinary), ",", ".").cast(pa.float64()).to_numpy()
    rest = zip(
        np.flatnonzero(~is_ordinary).tolist(), texts.filter(pc.invert(ordinary)).to_pylist(), strict=True
    )
    found = {at: quantity for at, text in rest if (quantity := parse_quantity(text, mark))}
    values[list(found)] = [quantity.value for quantity in found.values()]
    maximum, remarks = _to_one_unit(values, found)
    if any("," in text and parse_quantity(text) for text in evidence):
        if mark == ",":
            remarks.append("Commas were read as decimal marks")
        elif shown is None:
            remarks.append("Commas were read as thousands separators")
    return Marks(values, maximum, tuple(remarks))


def _to_one_unit(values: NDArray[np.float64], found: dict[int, Quantity]) -> tuple[float | None, list[str]]:
    """Change `values` in place; give their maximum, if the cells show it, and what was done."""
    forms = {quantity.form for quantity in found.values()}
    if "duration" in forms:
        values[[at for at, quantity in found.items() if quantity.form == "days"]] *= MINUTES_A_DAY
        return None, ["Durations were read as minutes"]
    if "fraction" not in forms:
        return (100.0 if "percent" in forms else None), []
    fractions = {at: quantity.out_of for at, quantity in found.items() if quantity.form == "fraction"}
    bare = values > 0
    bare[[at for at, quantity in found.items() if quantity.form != "plain"]] = False
    out_of = max(fractions.values())
    if bare.any() and min(fractions.values()) == out_of and values[bare].max() <= out_of:
        if bare.sum() >= len(fractions) and "percent" not in forms:
            return out_of, []  # `8/10` among 7 and 9 is 8.
        values[bare] *= 100 / out_of
    values[list(fractions)] = values[list(fractions)] * 100 / np.array(list(fractions.values()))
    return 100.0, ["Fractions such as 35/40 were read as percentages"]


def may_hold_sentinels(values: NDArray[np.float64]) -> list[bool]:
    """For each of (columns, rows), whether its lowest or highest value is one of the usual codes."""
    ends = (extreme.reduce(values, axis=1, initial=0.0).tolist() for extreme in (np.fmin, np.fmax))
    return [
        low in _CODES_FOR_NO_VALUE or high in _CODES_FOR_NO_VALUE for low, high in zip(*ends, strict=True)
    ]


def sentinels(values: NDArray[np.float64], maximum: float | None = None) -> list[float]:
    """Codes for "no value", such as -999, that lie far from every real value of the column."""
    if not may_hold_sentinels(values[None])[0]:
        return []
    codes = [code for code in _CODES_FOR_NO_VALUE if (values == code).any()]
    real = values[~np.isin(values, codes) & ~np.isnan(values)]
    low, high = real.min(initial=0.0), max(real.max(initial=0.0), maximum or 0.0)
    return [code for code in codes if (code < 20 * low if code < 0 else len(real) and code > 6 * high)]
