"""A model for `fit`: which column is y, and the terms whose values make the columns of X."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Expr, S, Symbol

from exact_lsq import limits
from exact_lsq.errors import InputError, counted, suggestion
from exact_lsq.read import objects, syntax
from exact_lsq.read.data import Data
from exact_lsq.read.problems import as_expr
from exact_lsq.read.source import Source
from exact_lsq.read.values import Reader
from exact_lsq.read.written import read_written


@dataclass(frozen=True)
class Model:
    target: str
    features: tuple[str, ...]
    terms: tuple[Expr, ...]

    @property
    def constant(self) -> int | None:
        """Which term is the intercept."""
        return next((j for j, term in enumerate(self.terms) if term.is_Rational and term), None)


def read_model(
    data: Data,
    y: str | None,
    x: str | Sequence[str] | None,
    degree: int | None,
    basis: str | Sequence[Any] | None,
    intercept: bool,
) -> Model:
    listed = [part for item in ([x] if isinstance(x, str) else x or ()) for part in _split(str(item), data.names)]
    chosen = [column_named(name, data.names) for name in listed]
    candidates = [name for name in data.numeric if name not in chosen]
    if y is None and not candidates:
        raise InputError("no column of numbers is left to be y")
    target = candidates[-1] if y is None else column_named(str(y), data.names)
    features = chosen or [name for name in data.numeric if name != target]
    if basis is not None:
        if degree is not None:
            raise InputError("give a degree or a basis, not both: a basis lists every term")
        terms = _basis(basis, data.names, features)
        features = [
            name for name in dict.fromkeys([*chosen, *data.names]) if any(term.has(Symbol(name)) for term in terms)
        ]
        if not intercept and any(term.is_number for term in terms):
            raise InputError(
                "the basis has a constant term, but no intercept was asked for; leave out one or the other"
            )
    else:
        terms = _powers(features, 1 if degree is None else degree, intercept, data)
    if target in features:
        raise InputError(f"{target} is both y and a feature; choose another column for y with --y")
    limits.FIT_TERMS.check(len(terms))
    return Model(target, tuple(features), tuple(terms))


def _split(text: str, names: Sequence[str]) -> list[str]:
    return [text] if _key(text) in map(_key, names) else text.split(",")


def _key(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())


def column_named(name: str, names: Sequence[str]) -> str:
    """Case, spacing and a unit in brackets do not matter, unless two columns differ in nothing else."""
    matches = [name] if name in names else [one for one in names if _key(one) == _key(name)]
    matches = matches or [one for one in names if _key(re.sub(r"[(\[].*[)\]]$", "", one)) == _key(name)]
    if len(matches) != 1:
        raise InputError(f"there is no column {name!r}. {suggestion(name, names)}")
    return matches[0]


def _powers(features: Sequence[str], degree: int, intercept: bool, data: Data) -> list[Expr]:
    if not isinstance(degree, int) or degree < (not intercept):
        raise InputError(f"the degree must be a whole number, {int(not intercept)} or more")
    limits.FIT_DEGREE.check(degree)
    if degree and not features:
        raise InputError(f"a fit needs two columns of numbers, but the only one is {', '.join(data.numeric)}")
    return [S.One] * intercept + [Symbol(name) ** k for k in range(1, degree + 1) for name in dict.fromkeys(features)]


def _basis(basis: str | Sequence[Any], names: Sequence[str], features: Sequence[str]) -> list[Expr]:
    symbols = {name: Symbol(name) for name in names}
    aliases = {name.swapcase(): symbol for name, symbol in symbols.items() if len(name) <= 2}
    aliases |= {"x": Symbol(features[0])} if len(features) == 1 else {}
    aliases |= {name.replace(" ", "_"): symbol for name, symbol in symbols.items()} | symbols
    terms = []
    for item in [basis] if isinstance(basis, str) else basis:
        if isinstance(item, str):
            terms += _typed_terms(item, aliases)
        else:
            term = as_expr(objects.Converter().entry(item))
            terms.append(term.xreplace({s: Symbol(column_named(s.name, names)) for s in term.free_symbols}))
    if not terms:
        raise InputError("the basis is empty")
    return terms


def _typed_terms(text: str, symbols: dict[str, Expr]) -> list[Expr]:
    reader = Reader(Source(text), symbols, in_model=True)
    known = [name for name in symbols if len(name) > 1 or not name.isascii()]
    terms: list[Expr] = []
    for statement in syntax.statements(syntax.parse(reader.source, known)):
        if len(statement.sides) > 1:
            raise reader.source.error(statement, "a basis is a list of terms, such as 1, x, x^2, with no equals sign")
        value = reader.sum(statement.sides[0])
        terms += [value] if isinstance(value, Expr) else value.entries
    for symbol, place in reader.names.items():
        if symbol not in symbols.values():
            columns = dict.fromkeys(one.name for one in symbols.values())
            raise reader.source.error(place, f"there is no column {symbol.name!r}. {suggestion(symbol.name, columns)}")
    reader.settle()
    return terms


def read_inputs(given: Any, features: Sequence[str]) -> list[list[Expr]]:
    """The points to predict at: one value for each feature."""
    if isinstance(given, str) and (doubt := re.search(r"(?<![\d.,])\d{1,3},0\d\d(?![\d.])", given)):
        raise InputError(f"{doubt[0]} could be one number or two; write it without the comma, or put a space after it")
    if isinstance(given, Mapping):
        given = [_in_order(given.items(), features)]
    elif isinstance(given, str) and "=" in given:
        return [point for part in given.split(";") if part.strip() for point in _named_inputs(part, features)]
    array = (read_written(given) if isinstance(given, str) else objects.Converter().written(given)).X
    rows = array.transposed.rows if array.layout == "vectors" else array.rows
    rows = array.as_column.rows if len(features) == 1 and array.is_vector else rows
    if len(rows[0]) != len(features):
        needs = f"{counted(len(features), 'value')} ({', '.join(features)})"
        raise InputError(f"a prediction needs {needs}, but {len(rows[0])} were given; separate points by semicolons")
    points = [[as_expr(entry) for entry in row] for row in rows]
    if not all(value.is_Rational for point in points for value in point):
        raise InputError("the values to predict at must be rational numbers or decimals")
    return points


def _named_inputs(text: str, features: Sequence[str]) -> list[list[Expr]]:
    """As in "load = 6, width = 2" and "x = 3, 4"."""
    pairs = [(name.strip(), value) for name, _, value in (p.partition("=") for p in re.split(r",(?=[^,=]*=)", text))]
    if any("=" in value or not value.strip() for _, value in pairs):
        raise InputError("write where to predict as name = value, with a comma between features")
    if len(features) == 1:
        return [point for pair in pairs for point in read_inputs(_in_order([pair], features)[0], features)]
    return read_inputs(", ".join(_in_order(pairs, features)), features)


def _in_order(pairs: Iterable[tuple[Any, Any]], features: Sequence[str]) -> list[Any]:
    named = [
        (features[0] if name == "x" and len(features) == 1 else column_named(str(name), features), value)
        for name, value in pairs
    ]
    if sorted(name for name, _ in named) != sorted(features):
        raise InputError(f"a prediction needs one value for each of {', '.join(features)}")
    return [dict(named)[name] for name in features]
