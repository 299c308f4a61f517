"""Data for `fit`: named columns, from points, files, data frames and mappings."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from flint import fmpq
from sympy import Expr

from exact_lsq.algebra.columns import Column
from exact_lsq.errors import InputError
from exact_lsq.progress import progress
from exact_lsq.read import cells, objects, sheets, tables
from exact_lsq.read.array import Written
from exact_lsq.read.problems import as_expr
from exact_lsq.read.sheets import Sheet
from exact_lsq.read.written import read_written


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
        found = sheets.read_sheets(Path(given), tables.dialect)
        return _table(next((sheet for sheet in found if tables.numeric_columns(sheet.rows)[1:]), found[0]), decimal)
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
    return _table(sheets.delimited(text, tables.dialect), decimal)


def _points(written: Written) -> Data:
    array = written.X
    if written.equations:
        raise InputError("fit takes points or a table, not equations; for equations, use lstsq")
    if written.vectors:  # x = […], y = […]
        names, columns = [*written.vectors, *["y"] * (written.y is not None)], [*array.transposed.rows]
    else:
        columns = [*(array if array.layout == "vectors" else array.transposed).rows]
        names = list(tables.default_names(len(columns) + (written.y is not None)))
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
    return Column(np.array([fmpq(e.p, e.q) if isinstance(e, Expr) else e for e in entries], dtype=object))


def _frame(frame: Any) -> Data:
    index = getattr(getattr(frame, "index", None), "name", None)
    if index is not None and len(frame.columns) == 1 and index not in frame.columns:  # as in a plot, the index is x
        frame = frame.reset_index()
    keys = list(frame if isinstance(frame, Mapping) else frame.columns)
    names = tables.distinct([str(key) for key in keys])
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


def _label_note(names: Sequence[str], numeric: Sequence[str]) -> tuple[str, ...]:
    labels = [name for name in names if name not in numeric]
    return (f"Read as labels, not as features: {', '.join(labels)}.",) if labels else ()


def _table(sheet: Sheet, decimal: cells.Mark | None) -> Data:
    table = tables.find_table(sheet)
    load = partial(_loaded, table.cells, table.place, decimal, sheet.delimiter == ";")
    names = tuple(table.columns)
    return Data(names, table.numeric, load, table.place, (*table.notes, *_label_note(names, table.numeric)))


def _loaded(
    cells_of: Callable[[str], list[str]],
    place: Callable[[int], str],
    decimal: str | None,
    doubts_points: bool,
    used: Sequence[str],
) -> list[Column]:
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
