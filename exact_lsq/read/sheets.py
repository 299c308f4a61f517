"""CSV, TSV, spaced text and spreadsheets, as rows of text cells."""

from __future__ import annotations

import csv
import io
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from exact_lsq import files
from exact_lsq.errors import InputError

WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods", ".xlsb"}
# From a file's text to the lines that best show its delimiter, and the delimiters that are possible.
Dialect: TypeAlias = Callable[[str], tuple[str, str]]
Grids: TypeAlias = Mapping[str, Sequence[Sequence[object]]]


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]  # blank ones too, so that a row's index gives its number
    name: str = ""  # of a worksheet, if the workbook has several
    delimiter: str = ""


def read_sheets(path: Path, dialect: Dialect, *, keeps_errors: bool = False) -> list[Sheet]:
    """Without `keeps_errors`, a cell such as #NAME? is read as empty, many times faster."""
    if path.suffix.lower() in WORKBOOKS:
        read = _grids_with_errors if keeps_errors and path.suffix.lower() in {".xlsx", ".xlsm"} else _grids
        filled = {name: grid for name, grid in read(path).items() if grid}
        found = [Sheet([[*map(_text, row)] for row in grid], name * (len(filled) > 1)) for name, grid in filled.items()]
        return found or [Sheet([])]
    return [delimited(files.read_text(path), dialect)]


def _detected(sample: str, possible: str) -> str:
    from clevercsv import Detector

    found = Detector().detect(sample, delimiters=list(possible)) if sample.strip() else None
    return found.delimiter if found and found.delimiter else possible[0]


def delimited(text: str, dialect: Dialect) -> Sheet:
    sample, possible = dialect(text)
    delimiter = possible if len(possible) == 1 else _detected(sample, possible)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        return Sheet(list(reader), delimiter=delimiter)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} cannot be read: {error}; is a quotation mark left open?") from None


def _grids(path: Path) -> Grids:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(files.read_bytes(path)))
        return {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"cannot read {path} as a spreadsheet: {error}") from None


def _grids_with_errors(path: Path) -> Grids:
    from openpyxl import load_workbook

    data = io.BytesIO(files.read_bytes(path))
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            return {sheet.title: list(sheet.values) for sheet in load_workbook(data, data_only=True).worksheets}
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"cannot read {path} as a spreadsheet: {error}") from None


def _text(cell: object) -> str:
    """A number as the spreadsheet shows it in full: it keeps 15 digits, so =0.1+0.2 is 0.3."""
    return f"{cell:.15g}" if isinstance(cell, float) else "" if cell is None else str(cell)
