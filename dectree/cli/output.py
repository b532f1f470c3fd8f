"""Results on stdout or in a file; notes on stderr."""

import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from dectree.errors import InputError
from dectree.prepare.cleaning import Change
from dectree.render.sheets import csv_bytes, csv_text, excel_bytes

_CELLS_A_WRITE = 500_000
_MOST_CHANGES = 50


def note(*sentences: str) -> None:
    for sentence in sentences:
        # A cell must not be able to send the terminal a command.
        print("".join(c if c.isprintable() else " " for c in sentence), file=sys.stderr)


def note_changes(changes: Sequence[Change]) -> None:
    note(*(change.text for change in changes[:_MOST_CHANGES]))
    if len(changes) > _MOST_CHANGES:
        note(f"The dashboard's Data page lists these and {len(changes) - _MOST_CHANGES:,} more changes.")


def check_output(output: Path | None, inputs: Iterable[Path]) -> None:
    if output and output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is one of the input files; choose another name for the output.")
    if output and not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write {output.name} into.")


def write_file(path: Path, data: bytes) -> None:
    """Readable by this user only. A failed write leaves the old file as it was."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    with tempfile.TemporaryDirectory(dir=path.resolve().parent) as folder:
        draft = Path(folder, "draft")
        draft.touch(0o600)
        draft.write_bytes(data)
        draft.replace(path.resolve())


def write_table(frame: pd.DataFrame, path: Path | None = None) -> None:
    if path is None:
        step = _CELLS_A_WRITE // max(frame.shape[1], 1) + 1
        for start in range(0, max(len(frame), 1), step):
            sys.stdout.write(csv_text(frame.iloc[start : start + step], header=not start))
    else:
        write_file(path, excel_bytes(frame) if path.suffix.lower() == ".xlsx" else csv_bytes(frame))
