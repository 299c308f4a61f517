"""A problem as it was read: X and y in one exact field, and how the writer put them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from flint import fmpq, fmpz_mat
from sympy import Expr
from sympy.polys.matrices import DomainMatrix

from exact_lsq.algebra.choose import field_of
from exact_lsq.algebra.columns import Columns
from exact_lsq.algebra.elimination import Step
from exact_lsq.algebra.field import Field
from exact_lsq.algebra.large import wrap
from exact_lsq.algebra.normal import NormalEquations

if TYPE_CHECKING:
    from exact_lsq.algebra.region import Region

Form: TypeAlias = Literal["matrix", "augmented", "vectors", "equations"]
Integers: TypeAlias = "fmpz_mat | Columns"


@dataclass(frozen=True, eq=False)
class Problem:
    field: Field
    # Integers stay as they were read until something other than XᵀX is needed.
    stored_X: DomainMatrix | Integers
    stored_y: DomainMatrix | Integers | None = None
    form: Form = "matrix"
    decimal: bool = False  # written with decimals, so shown with them
    unknowns: tuple[str, ...] = ()  # the writer's own, if any
    vectors: tuple[str, ...] = ()  # the writer's names for the columns, if any
    equations: tuple[tuple[Expr, Expr], ...] = ()
    divisors: tuple[Expr, ...] = ()  # the input is undefined where one of these is zero
    done: tuple[Step, ...] = ()  # row operations that every case shares
    sums: DomainMatrix | None = None  # [X | y]ᵀ[X | y], if it is already known

    @property
    def n(self) -> int:
        return shape_of(self.stored_X)[0]

    @property
    def p(self) -> int:
        return shape_of(self.stored_X)[1]

    @cached_property
    def X(self) -> DomainMatrix:
        return _unpacked(self.stored_X)

    @cached_property
    def y(self) -> DomainMatrix | None:
        return None if self.stored_y is None else _unpacked(self.stored_y)

    @cached_property
    def normal(self) -> NormalEquations:
        X, y = self.stored_X, self.stored_y
        if isinstance(X, Columns) and isinstance(y, Columns):
            return NormalEquations.of_augmented_gram(self.field, X.beside(y).gram() if self.sums is None else self.sums)
        if isinstance(X, fmpz_mat) and isinstance(y, fmpz_mat):
            XT = X.transpose()
            return NormalEquations(self.field, wrap(XT * X), wrap(XT * y), fmpq((y.transpose() * y)[0, 0]))
        return NormalEquations.of(self.field, self.X, self.field.zeros(self.n) if y is None else self.y)

    def some_rows(self, rows: slice) -> DomainMatrix:
        """Part of X, without unpacking the rest."""
        stored = self.stored_X
        return stored.rows(rows) if isinstance(stored, Columns) else self.field.of_rows(self.X.to_list()[rows])

    def within(self, region: Region) -> Problem:
        X, y = (None if m is None else m.applyfunc(region.specialise) for m in (self.X, self.y))
        done = tuple(step.converted(region.specialise) for step in self.done)
        return replace(self, field=region, stored_X=X, stored_y=y, done=done)

    def holding(self, values: list[Expr]) -> Problem:
        """The same problem in a field that also holds `values`."""
        if all(value.is_Rational for value in values):
            return self
        field = field_of([*self.field.generators, *values])
        if set(field.generators) == set(self.field.generators):
            return self
        X, y = (None if m is None else field.matrix(self.field.sympy(m).tolist()) for m in (self.X, self.y))
        return replace(self, field=field, stored_X=X, stored_y=y, done=())


def shape_of(stored: DomainMatrix | Integers) -> tuple[int, int]:
    return (stored.nrows(), stored.ncols()) if isinstance(stored, fmpz_mat) else stored.shape


def _unpacked(stored: DomainMatrix | Integers) -> DomainMatrix:
    return stored.rows() if isinstance(stored, Columns) else wrap(stored) if isinstance(stored, fmpz_mat) else stored
