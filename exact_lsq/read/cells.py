"""A column of typed cells as exact numbers, whichever way their country writes them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

import numpy as np
from flint import fmpq

from exact_lsq.algebra.columns import Column
from exact_lsq.errors import InputError
from exact_lsq.read import numbers

Mark: TypeAlias = Literal["point", "comma"]
Blame: TypeAlias = Callable[[int, str], InputError]  # from a cell's index and a cause

NUMBER_LIKE = re.compile(r"[-+−–($€£\s']*[.,]?\d[\d.,'’\s]*(?:[eE][-+−]?\d+|/\d+)?[\s%$€£)]*")
_GROUPED = r"[-+]?[1-9]\d{0,2}(?:MARK\d{3})+"
# 1,234 and 1.234 could be either; these could not.
_PROVES = {
    mark: re.compile(
        rf"(?m)^(?![-+]?[1-9]\d{{0,2}}{own}\d{{3}}$)[-+]?[\d{other}]*{own}\d*(?:[eE][-+]?\d+)?%?$"
        rf"|^[-+]?[1-9]\d{{0,2}}(?:{other}\d{{3}}){{2,}}$"
    )
    for mark, own, other in (("point", r"\.", ","), ("comma", ",", r"\."))
}
MACHINE_DIGITS = 18


def joined(cells: Sequence[str]) -> str:
    """One cell to a line, without the padding, currency signs and spaces between thousands that mean nothing."""
    text = "\n".join(cells)
    if text.count("\n") >= len(cells):
        text = "\n".join(cell.replace("\n", " ") for cell in cells)
    if text.isascii() and not any(c in text for c in " \t$'"):
        return text
    text = re.sub(r"(?m)^(?:[^\S\n]|')+|[^\S\n]+$", "", text.replace("−", "-").replace("–", "-"))
    text = re.sub(r"(?m)^([-+]?)[$€£][^\S\n]*|[^\S\n]*[$€£]$", r"\1", text)
    spaced = _GROUPED.replace("MARK", r"(?:[^\S\n]|['’])")
    return re.sub(rf"(?m)^{spaced}(?=[.,]\d*$|$)", lambda found: re.sub(r"[\s'’]", "", found[0]), text)


def marks_proved(text: str) -> set[str]:
    """The decimal marks that some cell can only be using."""
    return {mark for mark, proof in _PROVES.items() if ("," in text or "." in text) and proof.search(text)}


def with_points(text: str, mark: str | None, blame: Blame, *, doubts_points: bool) -> str:
    """Rewrite with decimal points and no thousands marks. With no `mark` known, refuse a cell that needs one."""
    if mark is None:
        if found := re.search(r"(?m)^[-+]?[1-9]\d{0,2}" + ("[.,]" if doubts_points else ",") + r"\d{3}$", text):
            whole, part = re.sub("[.,]", "", found[0]), found[0].replace(",", ".")
            cause = (
                f"{found[0]} could be {whole} or the decimal {part}; say which with --decimal point or --decimal comma"
            )
            raise blame(text.count("\n", 0, found.start()), cause)
        return text
    own, other = (".", ",") if mark == "point" else (",", ".")
    if other in text:
        grouped = _GROUPED.replace("MARK", re.escape(other))
        text = re.sub(rf"(?m)^{grouped}(?={re.escape(own)}\d*$|$)", lambda found: found[0].replace(other, ""), text)
        if found := re.search(rf"(?m)^[-+]?\d*{re.escape(other)}\d+$", text):
            raise blame(
                text.count("\n", 0, found.start()), f"{found[0]} does not use the decimal {mark} that other cells use"
            )
    return text.replace(",", ".") if mark == "comma" else text


def column(text: str, blame: Blame) -> Column:
    """Plain decimals are read all at once; any other cell is read on its own."""
    data = text.encode("ascii", "replace") + b"\n"
    places, odd = _survey(np.frombuffer(data, dtype=np.uint8))
    others: dict[int, fmpq] = {}
    if len(odd):
        cells = text.split("\n")
        for i in odd.tolist():
            others[i], cells[i] = _number(cells[i], i, blame), "0"
        data, places[odd] = "\n".join(cells).encode(), 0
    digits = np.fromstring(data.replace(b".", b""), dtype=np.int64, sep="\n")
    most = int(places.max())
    if not others and int(np.abs(digits).max()) * 10 ** (most - int(places.min())) < 2**63:
        return Column(digits * 10 ** (most - places), most)
    values = digits.astype(object) * np.array([10**k for k in range(most + 1)], dtype=object)[most - places]
    for i, number in others.items():
        scaled = number * 10**most
        values[i] = int(scaled.numerator) if scaled.denominator == 1 else scaled
    return Column(values, most)


def _survey(data: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places after the point in each cell, and the cells that are not a sign, a point and 1 to 18 digits."""
    at = np.flatnonzero(data - np.uint8(ord("0")) > 9)
    kinds = data[at]
    is_end = kinds == ord("\n")
    ends, cell = at[is_end], np.cumsum(is_end) - is_end
    starts = np.concatenate(([0], ends[:-1] + 1))
    is_point = kinds == ord(".")
    is_sign = ((kinds == ord("-")) | (kinds == ord("+"))) & (at == starts[cell])
    digits = ends - starts + 1 - np.bincount(cell)
    odd = (digits < 1) | (digits > MACHINE_DIGITS) | (np.bincount(cell[is_point], minlength=len(ends)) > 1)
    odd[cell[~(is_end | is_point | is_sign)]] = True
    places = np.zeros(len(ends), dtype=np.int64)
    places[cell[is_point]] = ends[cell[is_point]] - at[is_point] - 1
    return places, np.flatnonzero(odd)


def _number(cell: str, index: int, blame: Blame) -> fmpq:
    if re.fullmatch(r"(?:0?[1-9]|1[0-2])/(?:19|20)\d\d", cell):
        raise blame(index, f"{cell} looks like a month, not a fraction; number the months instead")
    try:
        number = numbers.number(cell.removesuffix("%").rstrip())
    except InputError as error:
        raise blame(index, str(error)) from None
    if number is None:
        raise blame(
            index, f"{cell[:40]!r} is not a number" if cell else "the cell is empty (or holds a spreadsheet error)"
        )
    return number / 100 if cell.endswith("%") else number
