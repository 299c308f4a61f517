"""A system of equations: which names are its unknowns, and its X and y."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from sympy import Expr, Symbol

from exact_lsq import limits
from exact_lsq.algebra.choose import natural_order
from exact_lsq.errors import InputError, counted
from exact_lsq.read import entries
from exact_lsq.read.arithmetic import as_array
from exact_lsq.read.array import Array, Written
from exact_lsq.read.linear import NotLinear, coefficients
from exact_lsq.read.source import Placed
from exact_lsq.read.syntax import Statement
from exact_lsq.read.values import Reader
from exact_lsq.read.vocabulary import GREEK, USUAL_UNKNOWNS, stem_of


def read_system(statements: list[Statement], reader: Reader, chosen: Sequence[str]) -> Written:
    equations = [equation for statement in statements for equation in _equations(statement, reader)]
    limits.ROWS.check(len(equations))
    listed = _listed_unknowns(statements[0], reader) if len(statements) == 1 else []
    unknowns = [Symbol(name) for name in chosen] or listed or _unknowns(equations, reader)
    limits.COLUMNS.check(len(unknowns))
    if not unknowns:
        raise reader.source.error(statements[0], "these equations have no unknowns")
    if missing := [name for name in chosen if Symbol(name) not in reader.names]:
        raise InputError(f"the unknown {missing[0]} is not in the equations")
    rows = []
    for left, right, place in equations:
        try:
            rows.append(_row(left, right, unknowns))
        except NotLinear as error:
            cause = f"the term {error.term} is not linear in the unknowns {', '.join(map(str, unknowns))}"
            raise reader.source.error(place, cause.replace("**", "^")) from None
    if any(divisor.free_symbols & set(unknowns) for divisor in reader.divisors):
        raise InputError("dividing by an unknown is not linear")
    X, y = Array([row[:-1] for row in rows]), Array([[-row[-1]] for row in rows])
    written = () if listed else tuple((left, right) for left, right, _ in equations)
    return Written(X, y, unknowns=tuple(symbol.name for symbol in unknowns), equations=written)


def _row(left: Expr, right: Expr, unknowns: Sequence[Expr]) -> list[Expr]:
    return [a - b for a, b in zip(coefficients(left, unknowns), coefficients(right, unknowns), strict=True)]


def _equations(statement: Statement, reader: Reader) -> list[tuple[Expr, Expr, Placed]]:
    """An equation between vectors is one for each entry."""
    if len(statement.sides) == 1:
        around = reader.source.text[max(0, statement.start - 2) : statement.end + 2]
        hint = "; write numbers without commas, such as 1000 or 1.5" * bool(re.search(r"\d,\d", around))
        raise reader.source.error(statement, f"this is not an equation: it has no equals sign{hint}")
    sides = [as_array(reader.sum(side)) for side in statement.sides]
    length = max(len(side.entries) for side in sides)
    vectors = [side.entries * length if side.entries == [0] else side.entries for side in sides]
    if not all(side.is_vector for side in sides) or any(len(vector) != length for vector in vectors):
        sizes = " and ".join(counted(len(side.entries), "entry", "entries") for side in sides)
        raise reader.source.error(statement, f"the sides must be vectors of one length, but they have {sizes}")
    return [(a, b, statement) for left, right in pairwise(vectors) for a, b in zip(left, right, strict=True)]


def _listed_unknowns(statement: Statement, reader: Reader) -> list[Expr]:
    """In "matrix times vector equals vector", the vector of names says what the unknowns are, and their order."""
    for side in statement.sides:
        factors = [node for _, node in side.terms[0].factors]
        if len(side.terms) == 1 and len(factors) > 1 and all(map(entries.is_array, factors[-2:])):
            names = as_array(reader.node(factors[-1])).entries
            if all(name.is_Symbol for name in names) and len(set(names)) == len(names):
                return names
    return []


def _unknowns(equations: list[tuple[Expr, Expr, Placed]], reader: Reader) -> list[Expr]:
    """Every name, unless that makes the equations non-linear: then x, y, z, w and their subscripted forms."""
    names = sorted(reader.names, key=lambda symbol: unknown_order(symbol.name))
    limits.COLUMNS.check(len(names))
    try:
        for left, right, _ in equations:
            _row(left, right, names)
        if not any(divisor.free_symbols for divisor in reader.divisors):
            return names
    except NotLinear:
        pass
    return [symbol for symbol in names if stem_of(symbol.name) in set(USUAL_UNKNOWNS)] or names


def unknown_order(name: str) -> tuple[object, ...]:
    """x, y, z, w come first, and Greek letters in the order of their own alphabet."""
    stem = stem_of(name)
    usual = USUAL_UNKNOWNS.index(stem) if stem in set(USUAL_UNKNOWNS) else len(USUAL_UNKNOWNS)
    return usual, natural_order(GREEK.get(stem, stem).casefold() + name[len(stem) :]), name
