"""From data and a model to a least squares problem."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq
from sympy import Expr, Symbol

from exact_lsq import limits
from exact_lsq.algebra import design
from exact_lsq.algebra.columns import Column, Columns
from exact_lsq.algebra.field import RATIONALS, Element, Field
from exact_lsq.algebra.large import rational
from exact_lsq.problem import Problem
from exact_lsq.read.cells import Mark
from exact_lsq.read.data import Data, read_data
from exact_lsq.read.model import Model, read_inputs, read_model
from exact_lsq.read.problems import Wants, read_problem


@dataclass(frozen=True)
class Fitting:
    """What a fit knows beyond X and y."""

    model: Model
    columns: Mapping[str, Column | list[Expr]]
    notes: tuple[str, ...]
    approximate: bool
    inputs: list[list[Expr]]  # where to predict
    new_rows: list[list[Expr]]  # the rows of X that those would have

    def head(self, name: str, count: int, field: Field) -> list[Element]:
        column = self.columns[name]
        return column.exact(slice(count)) if isinstance(column, Column) else [*map(field.element, column[:count])]


def read_fitting(
    given: Any,
    y: str | None,
    x: str | Sequence[str] | None,
    degree: int | None,
    basis: str | Sequence[Any] | None,
    intercept: bool,
    predict: Any,
    decimal: Mark | None,
) -> tuple[Problem, Fitting]:
    data = given if isinstance(given, Data) else read_data(given, decimal)
    model = read_model(data, y, x, degree, basis, intercept)
    inputs = [] if predict is None else read_inputs(predict, model.features)
    new_rows, predicts_exactly = rows_at(model, inputs)
    if data.symbolic is not None:
        return _symbolic_problem(model, data.symbolic), Fitting(
            model, data.symbolic, data.notes, False, inputs, new_rows
        )
    used = [*model.features, model.target]
    columns = dict(zip(used, data.load(used), strict=True))
    count = len(columns[model.target].values)
    limits.ENTRIES.check(count * len(model.terms))
    terms = [design.term_column(term, columns, count, data.place) for term in model.terms]
    X, labels = Columns(tuple(column for column, _ in terms)), Columns((columns[model.target],))
    is_exact = predicts_exactly and all(exact for _, exact in terms)
    sums = None if is_exact else design.without_rounding_noise(X.beside(labels).gram())
    problem = Problem(RATIONALS, X, labels, decimal=any(column.places for column in columns.values()), sums=sums)
    return problem, Fitting(model, columns, data.notes, not is_exact, inputs, new_rows)


def rows_at(model: Model, points: Sequence[Sequence[Expr]]) -> tuple[list[list[Expr]], bool]:
    """The rows of X at some new points, and whether they are exact."""
    if not points:
        return [], True
    values = {
        name: Column(np.array([fmpq(p[j].p, p[j].q) for p in points], dtype=object))
        for j, name in enumerate(model.features)
    }
    terms = [design.term_column(term, values, len(points), lambda i: f"prediction {i + 1}") for term in model.terms]
    rows = zip(*(column.exact() for column, _ in terms), strict=True)
    return [[*map(rational, row)] for row in rows], all(exact for _, exact in terms)


def _symbolic_problem(model: Model, columns: Mapping[str, list[Expr]]) -> Problem:
    points = [{Symbol(name): column[i] for name, column in columns.items()} for i in range(len(columns[model.target]))]
    X = [[term.xreplace(point) for term in model.terms] for point in points]
    return read_problem(X, columns[model.target], Wants("needed"))
