"""Data for `fit`: named columns, from points, files, data frames and mappings."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from sympy import Expr

from exact_lsq import limits
from exact_lsq.algebra.columns import Column
from exact_lsq.errors import InputError, counted
from exact_lsq.read import cells, objects, sheets
from exact_lsq.read.problems import as_expr
from exact_lsq.read.sheets import Sheet
from exact_lsq.read.written import Written, read_written

_NOT_A_HEADER = re.compile(r"n/?a|nan|null|none|missing|\W*|[(\[].*[)\]]|#.*[!?]", re.IGNORECASE)
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|avg|median)\W*", re.IGNORECASE)
_UNNAMED = re.compile(r"(Unnamed: \d+)?")
_SURVEYED_ROWS = 200


@dataclass(frozen=True)
class Data:
    names: tuple[str, ...]
    numeric: tuple[str, ...]  # those used by default; the rest hold labels
    load: Callable[[Sequence[str]], list[Column]]
    place: Callable[[int], str] = lambda i: f"row {i + 1}"
    notes: tuple[str, ...] = ()  # how the input was read, where that was a decision
    symbolic: Mapping[str, list[Expr]] | None = None  # points with roots or parameters in them


def read_data(given: Any, decimal: cells.Mark | None = None) -> Data:
    if decimal not in (None, "point", "comma"):
        raise InputError(f"decimal must be point or comma, not {decimal!r}")
    if (
        isinstance(given, str)
        and "\n" not in given
        and re.search(r"\.[A-Za-z]\w{1,4}$", given)
        and not given.endswith(")")
    ):
        given = Path(given)
    if isinstance(given, os.PathLike):
        found = sheets.read_sheets(Path(given), _dialect)
        return _table(next((sheet for sheet in found if _numeric_columns(sheet.rows)[1:]), found[0]), decimal)
    if isinstance(given, str):
        return read_text_data(given, decimal)
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        return _frame(given)
    return _points(objects.Converter().written(given))


def read_text_data(text: str, decimal: cells.Mark | None = None) -> Data:
    """Points, a matrix, or a table that was pasted or piped. It is never taken for a file's name."""
    text = text.replace("\r\n", "\n").removeprefix("\ufeff")
    if "\n" not in text.strip() or re.match(r"\s*(?:[-+\w.]+\s*=\s*|[\w.]*(?:array|atrix))?[(\[{\\$]", text):
        return _points(read_written(text))
    return _table(sheets.delimited(text, _dialect), decimal)


def _dialect(text: str) -> tuple[str, str]:
    """The last lines, unlike the first, are never a title. Beside a tab or a semicolon, a comma is a decimal comma."""
    lines = [line for line in text[-50_000:].split("\n") if re.search(r"\d", line)][-6:]
    sample = "\n".join(lines)
    usual = "".join(mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines))
    spaced = re.search(r"\d +[-+]?\d", sample) and not re.search(r', |,-|"', sample)
    return sample, usual or (" " if "," not in sample else ", " if spaced else ",")


def default_names(count: int) -> tuple[str, ...]:
    return ("x", "y")[2 - count :] if count <= 2 else (*(f"x{j + 1}" for j in range(count - 1)), "y")


def _points(written: Written) -> Data:
    array = written.X
    if written.equations:
        raise InputError("fit takes points or a table, not equations; for equations, use lstsq")
    if written.vectors:  # x = […], y = […]
        names, columns = [*written.vectors, *["y"] * (written.y is not None)], [*array.transposed.rows]
    else:
        columns = [*(array if array.layout == "vectors" else array.transposed).rows]
        names = list(default_names(len(columns) + (written.y is not None)))
    columns += [] if written.y is None else [written.y.entries]
    if len({len(column) for column in columns}) > 1:
        raise InputError(f"there are {len(columns[0])} points but {len(columns[-1])} values of y")
    named = dict(zip(names, columns, strict=True))
    data = Data(
        tuple(names), tuple(names), lambda used: [_of_entries(named[name]) for name in used], lambda i: f"point {i + 1}"
    )
    if any(isinstance(entry, Expr) and not entry.is_Rational for column in columns for entry in column):
        return replace(data, symbolic={name: [*map(as_expr, column)] for name, column in named.items()})
    if written.decimal:  # the same columns, but marked as decimals, so that they are shown as they were typed
        return replace(data, load=lambda used: [Column(column.values * 10, 1) for column in data.load(used)])
    return data


def _of_entries(entries: Sequence[Any]) -> Column:
    from flint import fmpq

    return Column(np.array([fmpq(e.p, e.q) if isinstance(e, Expr) else e for e in entries], dtype=object))


def _frame(frame: Any) -> Data:
    keys = list(frame if isinstance(frame, Mapping) else frame.columns)
    names = _distinct([str(key) for key in keys])
    try:
        values = {name: objects.column_values(frame[key]) for name, key in zip(names, keys, strict=True)}
    except TypeError:
        raise InputError("each value of the mapping must be a column of numbers") from None
    if len({len(column) for column in values.values()}) > 1:
        raise InputError("the columns differ in length: " + ", ".join(f"{k} has {len(v)}" for k, v in values.items()))
    if not values or not values[names[0]]:
        raise InputError("the data has no rows")
    texts = {
        name: ["" if v is None else str(int(v) if isinstance(v, bool) else v) for v in column]
        for name, column in values.items()
    }
    numeric = tuple(name for name in names if any(map(cells.NUMBER_LIKE.fullmatch, texts[name])))
    load = partial(_loaded, texts.__getitem__, lambda i: f"row {i + 1}", None, False)
    return Data(names, numeric, load, notes=_label_note(names, numeric))


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    for j, name in enumerate(names):
        if name in names[:j]:
            raise InputError(f"two columns are both called {name!r}; rename one")
    return tuple(names)


def _label_note(names: Sequence[str], numeric: Sequence[str]) -> tuple[str, ...]:
    labels = [name for name in names if name not in numeric]
    return (f"Read as labels, not as features: {', '.join(labels)}.",) if labels else ()


def _numeric_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    """Those with a number in most of the rows that have any."""
    sample = rows if len(rows) <= _SURVEYED_ROWS else [*rows[: _SURVEYED_ROWS // 2], *rows[-_SURVEYED_ROWS // 2 :]]
    found = [[j for j, cell in enumerate(row) if cells.NUMBER_LIKE.fullmatch(cell)] for row in sample]
    found = [columns for columns in found if columns]
    return sorted(j for j in set().union(*found) if 2 * sum(j in columns for columns in found) > len(found))


def _header_row(rows: Sequence[Sequence[str]], numeric: Sequence[int]) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row of data."""

    def cell(i: int, j: int) -> str:
        return rows[i][j].strip() if j < len(rows[i]) else ""

    def is_name(text: str) -> bool:
        return not cells.NUMBER_LIKE.fullmatch(text) and not _NOT_A_HEADER.fullmatch(text)

    first = next(
        (i for i in range(len(rows)) if all(cells.NUMBER_LIKE.fullmatch(cell(i, j)) for j in numeric)), len(rows)
    )
    for i in reversed(range(first)):
        named = [is_name(cell(i, j)) for j in numeric]
        # A frame saves its index under a blank name. A header short of cells is still one, and is refused later.
        if (
            (all(named[1:])
            and (named[0] or (len(named) > 2 and not cell(i, numeric[0]))))
            or (len(rows[i]) > 1 and all(map(is_name, rows[i])) and not _is_title(rows[i], i, first, rows))
        ):
            return i, i + 1
    return None, next(
        (i for i in range(first) if any(map(cells.NUMBER_LIKE.fullmatch, rows[i])) and len(rows[i]) > numeric[-1]),
        _after_titles(rows, first),
    )


def _is_title(row: Sequence[str], i: int, first: int, rows: Sequence[Sequence[str]]) -> bool:
    return i < first - 1 and not any(map(str.strip, rows[i + 1]))


def _after_titles(rows: Sequence[Sequence[str]], first: int) -> int:
    """With no header, only lines of a single cell can be a title."""
    return next((i for i in range(first) if sum(bool(cell.strip()) for cell in rows[i]) > 1), first)


def _table(sheet: Sheet, decimal: cells.Mark | None) -> Data:
    rows = sheet.rows
    limits.ROWS.check(len(rows))
    for row in rows[:_SURVEYED_ROWS]:
        if (row and row[0].startswith("# ")) or (row[:1] == ["#"] and sheet.delimiter == " "):  # as NumPy saves a header
            row[:1] = [row[0][2:]] if row[0] != "#" else []
    numeric = _numeric_columns(rows)
    if not numeric:
        raise InputError("the table has no rows of numbers" if any(map(any, rows)) else "the table is empty")
    header, start = _header_row(rows, numeric)
    numbers = [
        i
        for i in range(start, len(rows))
        if any(rows[i]) and not "".join(rows[i][:1] if rows[i][0].strip() else rows[i]).isspace()
    ]
    body = [rows[i] for i in numbers]

    def place(i: int) -> str:
        return f"row {numbers[i] + 1}"

    width = _filled_length(rows[header]) if header is not None else max(numeric[-1] + 1, _filled_length(body[0]))
    _square_off(body, width, place, "the header" if header is not None else place(0))
    with_numbers = [j for j in range(width) if j in numeric or any(cells.NUMBER_LIKE.fullmatch(row[j]) for row in body)]
    columns = _named_columns(None if header is None else rows[header][:width], with_numbers, body)
    usable = tuple(
        name
        for name, j in columns.items()
        if j in with_numbers
        and not (header is not None and _UNNAMED.fullmatch(rows[header][j].strip()) and j == with_numbers[0])
    )
    _refuse_summary(body, place)
    skipped = [i + 1 for i in range(start if header is None else header) if any(rows[i])]
    notes = [f"The data is on the worksheet {sheet.name}."] * bool(sheet.name)
    notes += [
        f"Read as a title, above the table: row{'s' * (len(skipped) > 1)} {', '.join(map(str, skipped[:9]))}{', …' * (len(skipped) > 9)}."
    ] * bool(skipped)
    notes += [f"There is no header, so the columns are called {', '.join(usable)}."] * (header is None)
    load = partial(
        _loaded, lambda name: list(map(itemgetter(columns[name]), body)), place, decimal, sheet.delimiter == ";"
    )
    return Data(tuple(columns), usable, load, place, (*notes, *_label_note(list(columns), usable)))


def _filled_length(row: Sequence[str]) -> int:
    return max((j + 1 for j, cell in enumerate(row) if cell.strip()), default=0)


def _square_off(body: list[list[str]], width: int, place: Callable[[int], str], model: str) -> None:
    """Pad short rows, whose missing cells are then empty; refuse long ones, whose cells may have shifted."""
    if set(map(len, body)) == {width}:
        return
    for i, row in enumerate(body):
        if (length := _filled_length(row)) > width:
            cause = f"{place(i)} has {counted(length, 'cell')}, but {model} has {width}"
            raise InputError(f"{cause}; a name is missing, or a separator stands inside a number or a name")
        row += [""] * (width - len(row))


def _named_columns(
    header: Sequence[str] | None, with_numbers: Sequence[int], body: Sequence[Sequence[str]]
) -> dict[str, int]:
    if header is None:
        return dict(zip(default_names(len(with_numbers)), with_numbers, strict=True))
    present = [j for j, name in enumerate(header) if name.strip() or any(row[j].strip() for row in body)]
    names = _distinct([" ".join(header[j].split()) or f"column {j + 1}" for j in present])
    return dict(zip(names, present, strict=True))


def _refuse_summary(body: Sequence[Sequence[str]], place: Callable[[int], str]) -> None:
    for i in range(max(0, len(body) - 4), len(body)):
        if label := next(filter(_SUMMARY.fullmatch, map(str.strip, body[i])), None):
            raise InputError(f"{place(i)} is labelled {label!r}, so it is a summary and not a sample; remove it")


def _loaded(
    cells_of: Callable[[str], list[str]],
    place: Callable[[int], str],
    decimal: str | None,
    doubts_points: bool,
    used: Sequence[str],
) -> list[Column]:
    from exact_lsq.progress import progress

    texts = {name: cells.joined(cells_of(name)) for name in used}
    needs_mark = decimal is None and (doubts_points or any("," in text for text in texts.values()))
    proved = {name: cells.marks_proved(text) if needs_mark else set() for name, text in texts.items()}
    in_file = set().union(*proved.values())
    columns = []
    for name in progress(used, "Reading columns"):

        def blame(i: int, cause: str, name: str = name) -> InputError:
            return InputError(f"{place(i)}, column {name}: {cause}")

        marks = proved[name] or (in_file if len(in_file) == 1 else set())
        mark = decimal or max(marks, default=None if needs_mark else "point")
        columns.append(
            cells.column(
                cells.with_points(texts[name], mark, blame, doubts_points=doubts_points or len(in_file) > 1), blame
            )
        )
    return columns
