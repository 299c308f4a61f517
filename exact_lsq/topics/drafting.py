"""What the topics' generators share: the request, portable dice, and matrices that reduce pleasantly."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, TypeVar

from flint import fmpz_mat

from exact_lsq.algebra.system import Count
from exact_lsq.errors import InputError, counted

T = TypeVar("T")
LARGEST_ENTRY, LARGEST_RIGHT = 9, 30


@dataclass(frozen=True)
class Request:
    rows: int | None = None
    cols: int | None = None
    rank: int | None = None
    solutions: Count | None = None
    parameter: bool = False


@dataclass(frozen=True)
class Shape:
    rows: int
    cols: int
    rank: int
    solutions: Count


@dataclass(frozen=True)
class Draft:
    X: Sequence[Sequence[Any]]
    y: Sequence[Any] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Drafter:
    request: Request
    source: random.Random

    def pick(self, choices: Sequence[T]) -> T:
        # `random()` is the one method whose stream Python promises never to change.
        return choices[int(self.source.random() * len(choices))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self.source.random())

    def nonzero(self, count: int, largest: int) -> fmpz_mat:
        """A column with no zero in it."""
        return fmpz_mat(count, 1, [self.pick((-1, 1)) * self.pick(range(1, largest + 1)) for _ in range(count)])

    def shape(self, rows: int, cols: int, usual: Count) -> Shape:
        """The request, completed with these defaults; or the reason it cannot be met."""
        asked = self.request
        floor = asked.rank or 0
        p = asked.cols or max(floor, min(cols, max(1, asked.rows - (rows > cols))) if asked.rows else cols)
        n = asked.rows or max(floor + (asked.solutions == "zero"), p + rows - cols, 1)
        if asked.rank is not None and asked.rank > min(n, p):
            raise InputError(f"a {n} × {p} matrix cannot have rank {asked.rank}: the rank is at most {min(n, p)}")
        reasons = {count: _impossible(n, p, asked.rank, count) for count in (usual, "one", "infinite", "zero")}
        solutions = asked.solutions or next(count for count, reason in reasons.items() if not reason)
        if reason := _impossible(n, p, asked.rank, solutions):
            raise InputError(f"impossible: {reason}")
        most = {"one": p, "zero": min(n - 1, p), "infinite": min(n, p - 1)}[solutions]
        return Shape(n, p, most if asked.rank is None else asked.rank, solutions)

    def without_y(self, rows: int, cols: int, deficient: bool) -> Shape:
        if self.request.solutions:
            raise InputError("this task has no y, so no number of solutions; ask for a rank instead")
        shape = self.shape(rows, cols, "one")
        full = min(shape.rows, shape.cols)
        usual = full - 1 if deficient and full > 2 else full
        return Shape(shape.rows, shape.cols, usual if self.request.rank is None else self.request.rank, "one")

    def matrix(self, shape: Shape, last_pivot: int = 1) -> fmpz_mat | None:
        """(lower triangle)(upper triangle)(reduced form), all of small integers, so that it reduces pleasantly."""
        n, p, r = shape.rows, shape.cols, shape.rank
        small = (
            (-3, -2, -1, 1, 2, 3, 4, -4)
            if r == 1 or n * p <= 4
            else (-2, -1, -1, 0, 1, 1, 2, 3)
            if r < 5
            else (-1, 0, 1)
        )
        if not r:
            return fmpz_mat(n, p)
        wide = range(-LARGEST_ENTRY, LARGEST_ENTRY + 1) if r == 1 and n > 4 else small
        lower = fmpz_mat([[self.pick(wide) if j < i else int(i == j) for j in range(r)] for i in range(n)])
        upper = fmpz_mat([[self.pick(small) if j > i else int(i == j) for j in range(r)] for i in range(r)])
        upper[r - 1, r - 1] = last_pivot
        reduced = fmpz_mat([[self.pick(small) if j >= r else int(i == j) for j in range(p)] for i in range(r)])
        X = lower * upper * reduced
        largest = LARGEST_ENTRY if max(n, p) <= 4 else LARGEST_RIGHT
        return X if within(X, largest) and is_varied(X) else None

    def off_range(self, X: fmpz_mat, largest: int) -> fmpz_mat | None:
        """A small nonzero vector at right angles to every column of X."""
        basis, nullity = X.transpose().nullspace()
        vectors = [[basis[i, k] for i in range(X.nrows())] for k in range(nullity)]
        short = fmpz_mat([_primitive(vector) for vector in vectors]).transpose()
        r = short * fmpz_mat(
            nullity, 1, [self.pick((-2, -1, 1, 2) if nullity < 3 else (-1, 0, 1)) for _ in range(nullity)]
        )
        return r if within(r, largest) and not r.is_zero() else None

    def system(self, shape: Shape) -> Draft | None:
        X = self.matrix(
            shape,
            self.pick((1, 1, -1, 2, -2, 3))
            if shape.rank > 1
            else self.pick(range(1, 10))
            if shape.rows * shape.cols < 3
            else 1,
        )
        if X is None:
            return None
        y = X * self.nonzero(shape.cols, 5 if shape.cols < 5 else 2)
        if shape.solutions == "zero":
            y[shape.rows - 1, 0] += self.pick((-3, -2, -1, 1, 2, 3))
        return drafted(X, y) if within(y, LARGEST_RIGHT) and (not y.is_zero() or not shape.rank) else None


def _impossible(n: int, p: int, rank: int | None, solutions: str) -> str:
    if solutions == "one" and n < p:
        return (
            f"one solution needs at least as many equations as unknowns, but there are "
            f"{counted(n, 'equation')} and {p} unknowns"
        )
    if solutions == "one" and rank not in (None, p):
        return f"one solution needs rank {p}, a pivot for every unknown, not rank {rank}"
    if solutions == "zero" and (rank == n or (rank is None and n == 1)):
        return f"with {counted(n, 'independent equation')} every y can be reached; no solution needs a rank below {n}"
    if solutions == "infinite" and (rank == p or (rank is None and p == 1)):
        return f"infinitely many solutions need a free variable, so a rank below {p}"
    return ""


def _primitive(vector: list[Any]) -> list[Any]:
    from math import gcd

    common = gcd(*map(int, vector))
    return [entry // common for entry in vector]


def within(matrix: fmpz_mat, largest: int) -> bool:
    return all(abs(entry) <= largest for entry in matrix.entries())


def is_varied(X: fmpz_mat) -> bool:
    """No zero or repeated row, and no zero or repeated column where that can be helped."""
    rows, columns = X.tolist(), X.transpose().tolist()
    repeats = any(a == b for lines in (rows, columns * (len(rows) > 1)) for a, b in combinations(lines, 2))
    return not repeats and all(map(any, rows)) and all(map(any, columns))


def drafted(X: fmpz_mat, y: fmpz_mat | None = None) -> Draft:
    return Draft([[int(entry) for entry in row] for row in X.tolist()], None if y is None else [*map(int, y.entries())])
