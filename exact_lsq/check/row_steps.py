"""Is one matrix a fair step from another?

A step must keep the row space, which catches every slip that changes the solution set. That is not enough: where the
rows span everything, as an inconsistent system's often do, any slip keeps it. So a row that no ordinary operation
explains, but that one explains in all entries but one, is a slip too.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

from sympy import Expr

from exact_lsq.algebra.elimination import Rows
from exact_lsq.algebra.field import Element, Field
from exact_lsq.algebra.system import System, rank_of
from exact_lsq.check import agreement
from exact_lsq.check.operations import Stated, replays

Vector: TypeAlias = tuple[Element, ...]
# Whole weights up to this are what a person uses in combining several rows at once.
SMALL_WEIGHT = 3


@dataclass(frozen=True)
class Fault:
    row: int | None = None  # None if each row is fine but together they lose an equation
    column: int | None = None
    expected: Element = None
    is_stated: bool = False  # the matrix is a fair step, but not the one that was stated


@dataclass(frozen=True)
class Guess:
    """What a row would be after one ordinary operation."""

    row: Vector
    is_natural: bool  # no weight was fitted to the student's own entries


@dataclass(frozen=True)
class Stepper:
    field: Field
    old: Rows

    def step(self, typed: Sequence[Sequence[Expr]], stated: Sequence[Stated] = ()) -> tuple[Rows, Fault | None]:
        """The matrix that is meant, with any rounding undone, and the first fault in it."""
        new = tuple(map(tuple, agreement.matrix(self.field, typed).to_list()))
        if stated and len(new) == len(self.old):
            return self._replayed(typed, new, stated)
        return self._inferred(typed, new)

    def _replayed(
        self, typed: Sequence[Sequence[Expr]], new: Rows, stated: Sequence[Stated]
    ) -> tuple[Rows, Fault | None]:
        faults = []
        for expected, touched in replays(stated, self.old, self.field):
            off = [i for i, row in enumerate(expected) if agreement.agreement(self.field, typed[i], row) == "wrong"]
            if not off:
                return expected, None if self._rank(expected) == self._rank(self.old) else Fault()
            if not touched & set(off):  # more was done than was stated
                meant, fault = Stepper(self.field, expected)._inferred(typed, new)
                if fault is None and self._rank(expected) == self._rank(self.old):
                    return meant, None
            i = min(touched & set(off), default=off[0])
            j = agreement.first_off(self.field, typed[i], expected[i])
            wrong_entries = sum(bool(a - b) for k in off for a, b in zip(new[k], expected[k], strict=True))
            faults.append((wrong_entries, Fault(i, j, expected[i][j], is_stated=True), expected))
        _, fault, expected = min(faults, key=lambda found: found[0])
        # Tidying a row straight after the stated operation, by scaling or moving it, is no error.
        if all(any(self._is_multiple(row, other) for other in expected) for row in new) and self._rank(
            new
        ) == self._rank(self.old):
            if not any(
                self._is_multiple(new[k], tuple(-e for e in expected[k]), unit=True) and any(new[k])
                for k in range(len(new))
            ):
                return new, None
        return new, fault

    def _inferred(self, typed: Sequence[Sequence[Expr]], new: Rows) -> tuple[Rows, Fault | None]:
        meant, rank = list(new), self._rank(self.old)
        for i, row in enumerate(new):
            if self._rank((*self.old, row)) > rank:
                guesses = [*self._guesses(row, i), *(Guess(r, True) for r in self._reduced())]
                close = next(
                    (g.row for g in guesses if agreement.agreement(self.field, typed[i], g.row) != "wrong"), None
                )
                if close is None:
                    return new, self._nearest(row, i, guesses)
                meant[i] = close
        explained = self._explained(meant)
        for i, row in enumerate(meant):
            fault = (
                None if i in explained else self._nearest(row, i, [g for g in self._guesses(row, i) if g.is_natural])
            )
            if fault is not None and fault.column is not None:
                return new, fault
        if self._rank(meant) < rank:
            suspects = (
                self._nearest(row, i, [g for g in self._guesses(row, i) if g.is_natural])
                for i, row in enumerate(meant)
                if row not in self.old
            )
            return new, next((fault for fault in suspects if fault.column is not None), Fault())
        return tuple(meant), None

    def _rank(self, rows: Sequence[Vector]) -> int:
        return rank_of(self.field.of_rows(rows), self.field)

    def _reduced(self) -> list[Vector]:
        return [tuple(row) for row in System(self.field, self.field.of_rows(self.old)).row_basis.to_list()]

    def _is_multiple(self, row: Vector, other: Vector, *, unit: bool = False) -> bool:
        return row == other if unit else any(row) == any(other) and self._rank([row, other]) <= 1

    def _explained(self, new: Sequence[Vector]) -> set[int]:
        """The rows that ordinary work accounts for, perhaps by way of other new rows."""
        if self._rank(self.old) < len(self.old[0]) - 1 and len(self.old) > 8:
            return set(range(len(new)))
        explained: set[int] = set()
        for _ in range(2):
            for i, row in enumerate(new):
                if i not in explained and self._is_ordinary(row, [*self.old, *(new[k] for k in sorted(explained))]):
                    explained.add(i)
        return explained

    def _is_ordinary(self, row: Vector, sources: Sequence[Vector]) -> bool:
        sources = list(dict.fromkeys(sources))
        if (
            row in sources
            or not any(row)
            or any(self._rank([a, b, row]) == self._rank([a, b]) for a, b in combinations([*sources, sources[0]], 2))
        ):
            return True
        for basis in (self.old, sources[::-1]):
            weights = System(
                self.field, self.field.of_rows(basis).transpose(), self.field.column(row)
            ).solution.to_list_flat()  # type: ignore[union-attr]
            used = [source for source, weight in zip(basis, weights, strict=True) if weight]
            zeros = sum(not entry and any(source[j] for source in used) for j, entry in enumerate(row))
            numbers = [self.field.as_rational(weight) for weight in weights]
            small = all(n is not None and n.denominator == 1 and abs(n) <= SMALL_WEIGHT for n in numbers)
            if zeros >= len(used) - 1 or small:  # each further row was brought in to clear an entry
                return True
        return False

    def _guesses(self, row: Vector, index: int) -> Iterator[Guess]:
        divide, one = self.field.divide, self.field.domain.one
        for own in sorted(self.old, key=lambda source: source is not self.old[min(index, len(self.old) - 1)]):
            bases = [(own, one)]
            for other in self.old:
                for j in (j for j, entry in enumerate(row) if other is not own and not entry and own[j] and other[j]):
                    ratio = divide(own[j], other[j])
                    number = self.field.as_rational(ratio)
                    whole = one if number is None else self.field.domain.convert(int(number.denominator))
                    bases.append(
                        (tuple(self.field.tidy(a - ratio * b) for a, b in zip(own, other, strict=True)), whole)
                    )
            for base, whole in bases:
                yield from (
                    Guess(tuple(scale * entry for entry in base), True) for scale in dict.fromkeys((one, whole))
                )
                scales = dict.fromkeys(divide(a, b) for a, b in zip(row, base, strict=True) if a and b)
                yield from (Guess(tuple(self.field.tidy(scale * entry) for entry in base), False) for scale in scales)

    def _nearest(self, row: Vector, index: int, guesses: Sequence[Guess]) -> Fault:
        """The entry that is off, if one ordinary operation explains all the others."""
        for guess in sorted(guesses, key=lambda one: not one.is_natural):
            off = [j for j, (a, b) in enumerate(zip(row, guess.row, strict=True)) if a - b]
            evidence = sum(bool(a) and not a - b for a, b in zip(row, guess.row, strict=True))
            if len(off) == 1 and evidence >= 2 - guess.is_natural:
                return Fault(index, off[0], guess.row[off[0]])
        return Fault(index)
