"""Find the table in a sheet of cells: its title, header, rows of data and columns of numbers."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeAlias

from exact_lsq import limits
from exact_lsq.errors import InputError, counted
from exact_lsq.read.cells import NUMBER_LIKE
from exact_lsq.read.sheets import Sheet

Row: TypeAlias = list[str]
# A missing value, a unit in brackets or a spreadsheet's error is no name for a column.
_NOT_A_NAME = re.compile(r"n/?a|nan|null|none|missing|\W*|[(\[].*[)\]]|#.*[!?]", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(grand )?(totals?|sum|summe|somme|suma|gesamt|mean|mittelwert|moyenne|average|avg|median|Σ)\W*", re.IGNORECASE
)
_INDEX_NAME = re.compile(r"(Unnamed: \d+)?")  # how a data frame saves its index
_UNIT = r"(?:[kcmµn]?(?:[smgNVAWJLlΩ]|Pa|Hz|mol)|min|h|K|°[CF]?|ft|in|lb|USD|EUR|years?|days?|%)(?:\^?[23²³])?"
_UNITS = re.compile(rf"{_UNIT}(?:[/·]{_UNIT})*")
_MEASUREMENT = re.compile(rf"[-+−]?[\d.,]+ ?{_UNITS.pattern}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_RULE = re.compile(r":?-{3,}:?")  # under the header of a Markdown table
_SURVEYED_ROWS = 200


@dataclass(frozen=True)
class Table:
    body: list[Row]
    row_numbers: list[int]
    columns: Mapping[str, int]
    numeric: tuple[str, ...]
    notes: tuple[str, ...]

    def cells(self, name: str) -> list[str]:
        return list(map(itemgetter(self.columns[name]), self.body))

    def place(self, index: int) -> str:
        return f"row {self.row_numbers[index]}"


def dialect(text: str) -> tuple[str, str]:
    """The last lines, unlike the first, are never a title. Beside a tab or a semicolon, a comma is a decimal comma."""
    lines = [line for line in text[-50_000:].split("\n") if re.search(r"\d", line)][-6:]
    sample = "\n".join(lines)
    usual = "".join(mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines))
    spaced = re.search(r"\d +[-+]?\d", sample) and not re.search(r', |,-|"', sample)
    return sample, usual or (" " if "," not in sample else ", " if spaced else ",")


def default_names(count: int) -> tuple[str, ...]:
    return ("x", "y")[2 - count :] if count <= 2 else (*(f"x{j + 1}" for j in range(count - 1)), "y")


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    if twice := [name for j, name in enumerate(names) if name in names[:j]]:
        raise InputError(f"two columns are both called {twice[0]!r}; rename one")
    return tuple(names)


def numeric_columns(rows: Sequence[Row]) -> list[int]:
    """Those with a number in most of the rows that have any."""
    sample = rows if len(rows) <= _SURVEYED_ROWS else [*rows[: _SURVEYED_ROWS // 2], *rows[-_SURVEYED_ROWS // 2 :]]
    found = [columns for row in sample if (columns := {j for j, cell in enumerate(row) if _is_number(cell)})]
    return sorted(j for j in set().union(*found) if 2 * sum(j in columns for columns in found) >= len(found))


def find_table(sheet: Sheet) -> Table:
    rows = sheet.rows
    limits.ROWS.check(len(rows))
    limits.COLUMNS.check(max(map(_filled_length, rows[:_SURVEYED_ROWS]), default=0))
    rows[:_SURVEYED_ROWS] = [_uncommented(row, sheet.delimiter) for row in rows[:_SURVEYED_ROWS]]
    numeric = numeric_columns(rows)
    if not numeric:
        raise InputError("the table has no rows of numbers" if any(map(any, rows)) else "the table is empty")
    at, start = _header_and_start(rows, numeric)
    numbers = [k for k, row in enumerate(rows[start:], start + 1) if row and (row[0].strip() or _filled_length(row))]
    body, header = [rows[k - 1] for k in numbers], None if at is None else rows[at]
    if not body:
        raise InputError("the table has no rows of numbers")
    width = max(numeric[-1] + 1, _filled_length(body[0])) if header is None else _filled_length(header)
    _square_off(body, numbers, width, f"row {numbers[0]}" if header is None else "the header")
    _refuse_summary(body, numbers)
    with_numbers = [j for j in range(width) if j in numeric or _has_numbers(body, j)]
    if header is None and 0 not in with_numbers and body[0][0].strip() and len(with_numbers) > len(body):
        raise InputError("the table seems to run along its rows; put each variable in a column of its own")
    columns = _named(header, width, with_numbers, body)
    is_index = header is not None and len(with_numbers) > 2 and _INDEX_NAME.fullmatch(header[with_numbers[0]].strip())
    usable = tuple(name for name, j in columns.items() if j in with_numbers[bool(is_index) :])
    titles = [k for k, row in enumerate(rows[: start if at is None else at], 1) if _filled_length(row)]
    return Table(body, numbers, columns, usable, _notes(sheet, titles, usable if header is None else ()))


def _is_number(cell: str) -> bool:
    return bool(NUMBER_LIKE.fullmatch(cell))


def _has_numbers(body: Sequence[Row], j: int) -> bool:
    """A column of "2.1 cm" counts, so that it is refused and not quietly left out as labels."""
    return any(_is_number(row[j]) for row in body) or all(_MEASUREMENT.fullmatch(row[j].strip()) for row in body)


def _is_name(cell: str) -> bool:
    return not _is_number(cell) and not _NOT_A_NAME.fullmatch(cell.strip())


def _filled_length(row: Row) -> int:
    return max((j + 1 for j, cell in enumerate(row) if cell.strip()), default=0)


def _uncommented(row: Row, delimiter: str) -> Row:
    """NumPy and gnuplot put a # before the header, and Markdown a rule after it."""
    if any(map(_RULE.fullmatch, map(str.strip, row))) and not any(cell.strip(" :-") for cell in row):
        return []
    if row[:1] == ["#"] and delimiter == " ":
        return row[1:]
    return [row[0].removeprefix("# "), *row[1:]] if row else row


def _header_and_start(rows: Sequence[Row], numeric: Sequence[int]) -> tuple[int | None, int]:
    """The header is the last row of names above the first whole row of numbers. Any row after it is data."""
    picked = ([row[j] if j < len(row) else "" for j in numeric] for row in rows)
    above: list[Row] = []
    for cells in picked:
        if all(map(_is_number, cells)):
            break
        above.append(cells)
    for i, cells in reversed(list(enumerate(above))):
        names_numbers = all(map(_is_name, cells[len(cells) > 2 and not cells[0] :]))
        # A header that is short of names is still one, so that the rows are then refused and not misread.
        is_short_header = i == len(above) - 1 and len(rows[i]) > 1 and all(map(_is_name, rows[i]))
        if names_numbers or is_short_header:
            are_units = i and all(map(_UNITS.fullmatch, map(str.strip, cells))) and all(map(_is_name, above[i - 1]))
            return i - bool(are_units), i + 1
    first, second = ([row[j].strip() for j in numeric if j < len(row)] for row in [*rows[len(above) :][:2], [], []][:2])
    if first[1:] and second and all(map(_YEAR.fullmatch, first)) and not any(map(_YEAR.fullmatch, second)):
        return len(above), len(above) + 1
    # With no header, only a lone piece of text can be a title.
    filled = ([cell for cell in row if cell.strip()] for row in rows[: len(above)])
    return None, next((i for i, cells in enumerate(filled) if cells[1:] or any(map(_is_number, cells))), len(above))


def _square_off(body: list[Row], numbers: Sequence[int], width: int, model: str) -> None:
    """Pad short rows, whose missing cells are then empty; refuse long ones, whose cells may have shifted."""
    if set(map(len, body)) == {width}:
        return
    for number, row in zip(numbers, body, strict=True):
        if (length := _filled_length(row)) > width:
            cause = f"row {number} has {counted(length, 'cell')}, but {model} has {width}"
            raise InputError(f"{cause}; a name is missing, or a separator stands inside a number or a name")
        row += [""] * (width - len(row))


def _refuse_summary(body: Sequence[Row], numbers: Sequence[int]) -> None:
    for number, row in zip(numbers[-4:], body[-4:], strict=True):
        if label := next(filter(_SUMMARY.fullmatch, map(str.strip, row)), None):
            raise InputError(f"row {number} is labelled {label!r}, so it is a summary and not a sample; remove it")


def _named(header: Row | None, width: int, with_numbers: Sequence[int], body: Sequence[Row]) -> dict[str, int]:
    if header is None:
        return dict(zip(default_names(len(with_numbers)), with_numbers, strict=True))
    present = [j for j in range(width) if header[j].strip() or any(row[j].strip() for row in body)]
    names = distinct([" ".join(header[j].split()) or f"column {j + 1}" for j in present])
    return dict(zip(names, present, strict=True))


def _notes(sheet: Sheet, titles: Sequence[int], invented: Sequence[str]) -> tuple[str, ...]:
    """Every decision that the reader should know of."""
    rows = f"row {titles[0]}" if len(titles) == 1 else f"rows {min(titles, default=0)} to {max(titles, default=0)}"
    notes = [
        (sheet.name, f"The data is on the worksheet {sheet.name}."),
        (titles, f"Read as a title above the table: {rows}."),
        (invented, f"There is no header, so the columns are called {', '.join(invented)}."),
    ]
    return tuple(note for applies, note in notes if applies)
