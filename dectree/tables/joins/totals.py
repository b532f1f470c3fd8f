"""Putting the marks of stacked files, or of one file's terms, on one scale."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dectree.errors import InputError
from dectree.tables.joins import meaning
from dectree.tables.joins.cells import Cells, cells_of, with_cells
from dectree.tables.joins.coded import coded
from dectree.tables.table import Table

_USUAL_TOTALS = (1, 4, 5, 10, 15, 20, 25, 30, 40, 50, 100, 150, 200)
_EXTRA_CREDIT = 1.05
_FEW, _ENOUGH = 3, 10
# No weaker section has both its best and its middle mark lower by this factor; a handful of students may.
_BLATANT, _BLATANT_FOR_A_FEW = 1.7, 3.5
_ALIKE = 1.25
_TALLY = meaning.nouns(
    r"absen\w+ miss\w+ late tard\w+ failed failure demerit penalty attempt click view login visit post event "
    "minute hour day time count number completed submitted",
    "次数 时长 缺 迟 扣分",
)


def on_one_scale(
    pieces: list[Cells | None], files: Sequence[str], guess: bool
) -> tuple[list[Cells | None], str]:
    """One column's piece from each file, by the totals that they state or, with `guess`, plainly have.

    The sentence says what was guessed.
    """
    marked = {i: p for i, p in enumerate(pieces) if p and p.column.kind == "number" and p.values.count()}
    if len(marked) < 2 or not (guess or any(piece.column.maximum for piece in marked.values())):
        return pieces, ""
    stated = all(piece.column.maximum for piece in marked.values())
    model = max(marked.values(), key=lambda piece: piece.values.count() if stated else _total(piece))
    scaled, assumed = list(pieces), []
    for i, piece in marked.items():
        known = piece.column.maximum and model.column.maximum
        if _total(piece) != _total(model) and (known or (guess and _is_far_below(piece, model))):
            values = (piece.values * _total(model) / _total(piece)).round(9)
            totals = _total(piece), _total(model)
            column = replace(piece.column, maximum=model.column.maximum, rescaled=totals)
            scaled[i] = replace(piece, values=values, column=column)
            assumed += [] if known else [f"out of {_total(piece):g} in {files[i]}"]
    if not assumed:
        return scaled, ""
    return scaled, (
        f"“{model.column.title}” was taken to be {' and '.join(assumed)}, and rescaled to out of {_total(model):g}."
    )


def require_plain_totals(columns: Sequence[list[Cells | None]], files: Sequence[str]) -> None:
    """Stop where a section may as well be a weak one, whose students a guess would lift off the list.

    A large one is not, if its marks are tiny or some are as good as the others'. A handful always may be.
    """
    doubts, level = {}, set()
    for pieces in columns:
        marked = {i: p for i, p in enumerate(pieces) if p and _has_a_total(p) and p.values.count()}
        if len(marked) < 2:
            continue
        model = max(marked.values(), key=lambda piece: piece.values.median())
        for i, piece in marked.items():
            large = (piece.values > 0).sum() >= _ENOUGH
            tiny = large and _is_lower(piece, model, _BLATANT_FOR_A_FEW)
            if large and piece.values.median() * _ALIKE >= model.values.median():
                level.add(i)
            elif not (tiny or piece.column.maximum) and _is_far_below(piece, model):
                doubts[i] = piece.column.title
    for i, title in doubts.items():
        if i not in level:
            raise InputError(
                f"The marks in {files[i]} are far lower than in the other files, so they may be out of another "
                f"total or from a weaker group; write each total in its title there, as in “{title} (out of 100)”."
            )


def terms_on_one_scale(table: Table) -> tuple[Table, list[str]]:
    """The same for terms that someone has pasted one under another."""
    term = meaning.term_column(table)
    if term is None or len((terms := coded(table, term)).labels) < 2:
        return table, []
    groups = [np.flatnonzero(terms.codes == code) for code in range(len(terms.labels))]
    changed, notes = {}, []
    for name, cells in cells_of(table).items():
        if meaning.holds_marks(cells.column) and not cells.column.maximum:
            pieces, assumed = on_one_scale([cells.gather(rows) for rows in groups], terms.labels, guess=True)
            if assumed:
                values = cells.values.copy()
                for rows, piece in zip(groups, filter(None, pieces), strict=True):
                    values.iloc[rows] = piece.values.to_numpy()
                column = replace(cells.column, rescaled=rescaling(pieces))
                changed[name] = replace(cells, values=values, column=column)
                notes.append(assumed)
    return (with_cells(table, changed) if changed else table), notes


def rescaling(pieces: Sequence[Cells | None]) -> tuple[float, float] | None:
    """`Column.rescaled` for the column that these pieces make."""
    return min((piece.column.rescaled for piece in pieces if piece and piece.column.rescaled), default=None)


def _total(piece: Cells) -> float:
    best = float(piece.values.quantile(0.98))
    return piece.column.maximum or next((t for t in _USUAL_TOTALS if best <= t * _EXTRA_CREDIT), best)


def _is_far_below(piece: Cells, model: Cells) -> bool:
    marked = (piece.values > 0).sum()
    factor = _BLATANT if marked >= _ENOUGH else _BLATANT_FOR_A_FEW
    return _has_a_total(piece) and marked >= _FEW and _is_lower(piece, model, factor)


def _has_a_total(piece: Cells) -> bool:
    """`Total absences` and `Assignments missing` are out of nothing."""
    return meaning.holds_marks(piece.column) and (piece.column.work or piece.column.title not in _TALLY)


def _is_lower(piece: Cells, model: Cells, factor: float) -> bool:
    own, other = (cells.values[cells.values > 0] for cells in (piece, model))
    return bool((own.quantile([0.5, 1]) * factor <= other.quantile([0.5, 0.98]).to_numpy()).all())
