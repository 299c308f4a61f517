"""Python, NumPy and SymPy objects as arrays of exact entries."""

from __future__ import annotations

import numbers as abstract
import struct
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import starmap
from typing import Any

from flint import fmpq, fmpz
from sympy import Basic, Expr, Float, MatrixBase, Pow

from exact_lsq import limits
from exact_lsq.algebra.columns import Column, Columns
from exact_lsq.errors import InputError
from exact_lsq.read import numbers, scalars
from exact_lsq.read.array import Array, Entry, Written, ragged
from exact_lsq.read.written import read_written

# From this many entries on, the time saved on XᵀX repays the import of NumPy.
PACKED_ENTRIES = 100_000


def packed(given: Any) -> Columns | None:
    """A long matrix or vector of machine-sized integers as NumPy arrays; None for anything else."""
    array = _integers(given)
    return None if array is None else Columns(tuple(map(Column, array.T)))


def _integers(given: Any) -> Any:
    import numpy as np

    if isinstance(given, np.ndarray):
        fits = type(given) is np.ndarray and given.dtype.kind in "iu" and given.dtype != np.uint64 and given.ndim <= 2
        return given.astype(np.int64).reshape(len(given), -1) if fits else None
    if not isinstance(given, list | tuple):
        return None
    try:  # struct refuses floats, ragged rows and large integers, all of which NumPy would take quietly
        if isinstance(given[0], list | tuple):
            data = b"".join(starmap(struct.Struct(f"{len(given[0])}q").pack, given))
        else:
            data = struct.pack(f"{len(given)}q", *given)
    except (struct.error, TypeError):
        return None
    return np.frombuffer(data, dtype=np.int64).reshape(len(given), -1)


def is_long(given: Any) -> bool:
    if isinstance(given, list | tuple):
        return bool(given) and isinstance(given[0], list | tuple) and len(given) * len(given[0]) >= PACKED_ENTRIES
    return getattr(given, "ndim", 0) == 2 and given.size >= PACKED_ENTRIES


@dataclass
class Converter:
    """Converts entries, and remembers what their values alone would forget."""

    decimal: bool = False
    divisors: list[Expr] = field(default_factory=list)
    names: set[Expr] = field(default_factory=set)

    def written(self, given: Any) -> Written:
        array = self._array(given)
        return Written(array, decimal=self.decimal, divisors=tuple(self.divisors), names=frozenset(self.names))

    def _array(self, given: Any) -> Array:
        if isinstance(given, MatrixBase):
            return self._rows(given.tolist())
        items = _items(given)
        if items is None:
            return Array([[self.entry(given, "the input")]], "list")
        if items and all(isinstance(item, MatrixBase) and item.cols == 1 for item in items):
            return Array(self._rows([list(item) for item in items], "vector").transposed.rows, "vectors")
        if not items or _items(items[0]) is None:
            return Array(self._rows([items]).rows, "tuple")
        rows = [_items(item) for item in items]
        return self._rows([[item] if row is None else row for item, row in zip(items, rows, strict=True)])

    def _rows(self, rows: Sequence[Sequence[Any]], what: str = "row") -> Array:
        if not rows or not rows[0]:
            raise InputError("the matrix is empty")
        if uneven := ragged([len(row) for row in rows], what):
            raise InputError(uneven[1])
        limits.ENTRIES.check(len(rows) * len(rows[0]))
        return Array([row if set(map(type, row)) == {int} else self._row(row, i) for i, row in enumerate(rows)])

    def _row(self, row: Sequence[Any], i: int) -> list[Entry]:
        converted: list[Entry] = []
        try:
            converted.extend(map(self.entry, row))
        except InputError as error:
            raise type(error)(f"row {i + 1}, column {len(converted) + 1}: {error}") from None
        return converted

    def entry(self, value: Any, what: str = "the entry") -> Entry:
        if isinstance(value, float | Decimal):
            return self._decimal(value)
        if isinstance(value, Basic):
            return self._expression(value)
        if isinstance(value, abstract.Rational | fmpz | fmpq):
            return fmpq(int(value.numerator), int(value.denominator))
        if isinstance(value, abstract.Real):
            return self._decimal(value)
        if isinstance(value, str):
            return self._text(value)
        if isinstance(value, abstract.Complex):
            raise InputError(f"{value} is complex, and complex entries are not supported")
        if getattr(value, "dtype", None) == "bool" and not value.shape:
            return int(value)
        raise InputError(f"{what} is a {type(value).__name__}, not a number")

    def _decimal(self, value: object) -> fmpq:
        """A float means the decimal it prints as."""
        number = numbers.number(str(value))
        if number is None:
            raise InputError(f"{value} is not a finite number")
        self.decimal = self.decimal or number.denominator != 1
        return number

    def _expression(self, value: Basic) -> Expr:
        if not isinstance(value, Expr) or value.is_Matrix:
            raise InputError(f"{value} is not a number")
        if value.is_Rational:
            return value
        # A SymPy Float of double precision stands for the Python float it was made from.
        floats = {f: float(f) if f._prec == 53 else f for f in value.atoms(Float)}
        value = value.xreplace({f: scalars.rational(self._decimal(shown)) for f, shown in floats.items()})
        self.divisors += [power.base for power in value.atoms(Pow) if power.exp.is_negative]
        return value

    def _text(self, text: str) -> Entry:
        written = read_written(text if numbers.number(text.strip()) is not None else f"{{{text}}}")
        if written.X.shape != (1, 1) or written.y is not None:
            raise InputError(f"{text!r} is not one number")
        self.decimal = self.decimal or written.decimal
        self.divisors += written.divisors
        self.names |= written.names
        return written.X.rows[0][0]


def _items(given: Any) -> Sequence[Any] | None:
    """The rows or entries of anything list-like; None for a single value."""
    if isinstance(given, list | tuple):
        return given
    if isinstance(given, set | frozenset | Mapping):
        raise InputError(f"a {type(given).__name__} has no rows; give a list")
    if hasattr(given, "__array__") and not isinstance(given, Basic | MatrixBase):
        return _array_items(given)
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else None


def _array_items(given: Any) -> Sequence[Any] | None:
    import numpy as np

    if hasattr(given, "columns"):  # column by column, so that integers beside floats are not rounded
        return list(zip(*(column_values(given[name]) for name in given.columns), strict=True))
    if np.ma.is_masked(given):
        raise InputError("the array has masked entries, which are not numbers")
    array = np.asarray(given)
    return column_values(array) if array.ndim else None


def column_values(column: Any) -> list[Any]:
    """`tolist` would turn the float32 0.1 into 0.10000000149, so narrow floats keep their own type."""
    narrow = str(getattr(column, "dtype", "")).lower() in {"float16", "float32"}
    if narrow:
        import numpy as np

        return list(np.asarray(column))
    return list(column.tolist() if hasattr(column, "tolist") else column)
