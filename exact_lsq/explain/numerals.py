"""Rational numbers as decimals, rounded correctly in integer arithmetic."""

from __future__ import annotations

from flint import fmpq, fmpz

from exact_lsq import maths
from exact_lsq.maths import Math, Negated, Number, Op, Power

TEN = fmpq(10)


def magnitude(number: fmpq) -> int:
    """The power of ten of the leading digit."""
    size = abs(number)
    guess = (int(size.numerator.bit_length()) - int(size.denominator.bit_length())) * 30103 // 100000 - 1
    while TEN ** (guess + 1) <= size:
        guess += 1
    return guess - bool(TEN**guess > size)


def places_of(number: fmpq, most: int) -> int | None:
    """The places of a decimal that ends within `most` of them."""
    if fmpz(10) ** most % number.denominator:
        return None
    return next(k for k in range(most + 1) if not fmpz(10) ** k % number.denominator)


def fixed(number: fmpq, places: int) -> str:
    """The size of a number, with halves rounded up."""
    digits = str((abs(number) * TEN**places + fmpq(1, 2)).floor()).rjust(places + 1, "0")
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def decimal(number: fmpq, digits: int) -> tuple[Math, bool]:
    """To `digits` places, or to that many significant digits if it is small; and whether that is exact."""
    if not number:
        return maths.ZERO, True
    power = magnitude(number)
    scientific = not -6 <= power < 15
    size = number / TEN**power if scientific else number
    places = digits if scientific or power >= -1 else max(1, digits) - power - 1
    ending = places_of(size, places)
    shown: Math = Number(fixed(size, places if ending is None else ending))
    if scientific:
        shown = maths.row(shown, Op("×"), Power(Number("10"), maths.integer(power)))
    return Negated(shown) if number < 0 else shown, ending is not None
