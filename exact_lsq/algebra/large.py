"""Rational problems jump to their answers through FLINT."""

from __future__ import annotations

from flint import fmpq_mat, fmpz_mat
from sympy import QQ
from sympy.polys.matrices import DomainMatrix
from sympy.polys.matrices.dfm import DFM

from exact_lsq.algebra.field import Element


def wrap(matrix: fmpq_mat | fmpz_mat) -> DomainMatrix:
    return DomainMatrix.from_rep(DFM._new(fmpq_mat(matrix), (matrix.nrows(), matrix.ncols()), QQ))


def unwrap(matrix: DomainMatrix) -> fmpq_mat:
    return matrix.rep.to_dfm().rep


def invertible_solve(X: DomainMatrix, right: DomainMatrix) -> DomainMatrix | None:
    """X⁻¹·right, or None if X has no inverse."""
    try:
        return wrap(unwrap(X).solve(unwrap(right)))
    except ZeroDivisionError:
        return None


def reduced_rows(matrix: DomainMatrix) -> list[list[Element]]:
    """The nonzero rows of the reduced form. `DomainMatrix` never calls FLINT's own routine for it."""
    if matrix.shape[0] > 2 * matrix.shape[1]:
        # XᵀX has the row space of X, and so the same reduced form, in far fewer rows.
        matrix = matrix.transpose().matmul(matrix)
    reduced, rank = unwrap(matrix).rref()
    return list(reduced.tolist()[:rank])
