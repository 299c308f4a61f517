"""A point, line or plane from an answer, in whichever way it was parametrised or described by equations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sympy import Dummy, Expr, S, Symbol, default_sort_key
from sympy.polys.matrices import DomainMatrix

from exact_lsq import maths
from exact_lsq.algebra.field import Field, take
from exact_lsq.algebra.system import System
from exact_lsq.check import agreement
from exact_lsq.check.said import Chain, Said, entries_of
from exact_lsq.errors import InputError
from exact_lsq.maths import Math
from exact_lsq.read.array import Array
from exact_lsq.read.linear import coefficients
from exact_lsq.read.scalars import Typed
from exact_lsq.read.vocabulary import stem_of


@dataclass(frozen=True)
class Flat:
    """point + combinations of directions. Entries keep their typed decimals."""

    point: list[Expr] | None  # None if the equations contradict each other
    directions: list[list[Expr]]
    shown: Math
    is_solved: bool = True  # False if only equations were given, not yet solved for anything
    leaves_out: bool = False  # some unknown was not mentioned at all

    def exact(self, field: Field) -> tuple[DomainMatrix, DomainMatrix]:
        assert self.point is not None
        return agreement.column(field, self.point), agreement.matrix(
            field, self.directions, len(self.point)
        ).transpose()

    def equations(self, field: Field) -> DomainMatrix:
        """The augmented matrix of a system that has this set as its solutions."""
        point, directions = self.exact(field)
        normals = System(field, directions.transpose()).null_basis.transpose()
        return normals.hstack(field.times(normals, point))


def variables(field: Field, entries: Sequence[Expr]) -> list[Expr]:
    found = {symbol for entry in entries for symbol in entry.free_symbols if not isinstance(symbol, Typed)}
    return sorted(found - set(field.parameters), key=default_sort_key)


def name_families(size: int, own: Sequence[str], first_index: int, letter: str) -> Iterator[list[str]]:
    """What the unknowns may be called, the likeliest first."""
    if own:
        yield list(own)
    for stem in dict.fromkeys(
        [letter, "w", "x", "w_hat", "x_hat", "beta", "beta_hat", "theta", "c", "a", "alpha", "b"]
    ):
        for first in (first_index, 1 - first_index):
            yield [f"{stem}{j + first}" for j in range(size)]
    if size <= 4 and not own:
        yield list("xyzw"[:size])
    if size == 1 and not own:
        yield from ([name] for name in ("w", "w_hat", "x_hat", letter))
    if size == 2 and not first_index:
        yield from (["intercept", "slope"], ["b", "m"], ["c", "m"])


def read_flat(said: Said, field: Field, size: int, families: Iterator[list[str]]) -> Flat:
    """The chains' first values make the set; `final` has already compared the others with them."""
    said.reader.settle(variables(field, list(said.reader.names)))
    vectors, equations = _sorted_out(said.chains, field, size)
    if len(vectors) > 1:
        raise InputError("several vectors were given, and it is not clear how they make one set")
    if vectors and not equations:
        return _parametrised(vectors[0], field)
    if vectors:
        unknowns = [Dummy() for _ in vectors[0]]
        flat = _eliminated([*zip(unknowns, vectors[0], strict=True), *equations], unknowns, field)
        return replace(
            flat,
            is_solved=_is_reduced(equations, field, flat),
            shown=maths.joined([agreement.shown_value(Array([vectors[0]])), _shown(equations)], maths.COMMA),
        )
    mentioned = {symbol.name for symbol in variables(field, [side for pair in equations for side in pair])}
    unknowns = [*map(Symbol, _family(mentioned, equations, families))]
    leaves_out = any(unknown.name not in mentioned | set(said.free) for unknown in unknowns)
    if (entries := _solved_for(equations, unknowns)) is not None:
        return replace(_parametrised(entries, field), shown=_shown(equations), leaves_out=leaves_out)
    flat = _eliminated(equations, unknowns, field)
    return replace(flat, is_solved=_is_reduced(equations, field, flat), leaves_out=leaves_out)


def _sorted_out(chains: Sequence[Chain], field: Field, size: int) -> tuple[list[list[Expr]], list[tuple[Expr, Expr]]]:
    vectors, equations = [], []
    for chain in chains:
        values = list(chain.values)
        if any(isinstance(value, Array) and len(value.entries) > 1 for value in values):
            values = [value for value in values if isinstance(value, Array) or not value.is_Symbol]  # w = (…)
        if any(isinstance(value, Array) and not value.is_vector for value in values):
            raise InputError("a matrix was given where a vector was expected")
        sides = [entries_of(value) for value in values]
        if len({len(side) for side in sides}) > 1:
            raise InputError("the two sides of an equation differ in length")
        if len(sides) == 1:
            vectors.append(sides[0])
        elif (
            len(sides[0]) == size > 1
            and len(chains) == 1
            and len(variables(field, sides[0])) == size
            and all(e.is_Symbol for e in sides[0])
            and not _reorders(sides[0])
        ):
            vectors.append(sides[1])  # (a, b) = (…)
        else:
            names = [
                side for side in sides[:-1] if all(entry.is_Symbol and not isinstance(entry, Typed) for entry in side)
            ]
            pairs = [(name, sides[-1]) for name in names] if len(names) == len(sides) - 1 else list(pairwise(sides))
            equations += [pair for left, right in pairs for pair in zip(left, right, strict=True)]
    return vectors, equations


def _reorders(names: Sequence[Expr]) -> bool:
    """Are these the usual names of unknowns, whose order then matters?"""
    return all(stem_of(name.name) in "xyzw" or len(name.name) > 2 for name in names)


def _family(mentioned: set[str], equations: Sequence[tuple[Expr, Expr]], families: Iterator[list[str]]) -> list[str]:
    leading = {left.name for left, _ in equations if left.is_Symbol and not isinstance(left, Typed)}
    best = max(families, key=lambda family: len(mentioned & set(family)))
    strangers = mentioned - set(best)
    # Any other name must be a free parameter: neither something solved for, nor an unknown out of range.
    misplaced = {
        name
        for name in strangers
        if stem_of(name) in map(stem_of, best) or (name in leading and len(strangers) == len(leading))
    }
    misplaced -= {
        name
        for name in leading
        if any(left.name == name and right.is_Symbol for left, right in equations if left.is_Symbol)
    } - {name for name in strangers if stem_of(name) in map(stem_of, best)}
    if misplaced or strangers == mentioned:
        raise InputError(
            f"it is not clear which unknown {min(misplaced or strangers, default='this')} is; the unknowns are {', '.join(best)}"
        )
    return best


def _solved_for(equations: Sequence[tuple[Expr, Expr]], unknowns: Sequence[Expr]) -> list[Expr] | None:
    """The vector of unknowns, if each equation gives one of them and they do not go round in a circle."""
    given = dict(
        pair if pair[0] in unknowns else pair[::-1]
        for pair in equations
        if pair[0] != pair[1] or pair[0] not in unknowns
    )
    if len(given) < sum(left != right for left, right in equations) or not set(given) <= set(unknowns):
        return None
    entries = list(unknowns)
    for _ in range(min(len(given), 12) + 1):
        if not any(entry.free_symbols & set(given) for entry in entries):
            return entries
        entries = [entry.xreplace(given) for entry in entries]
        if sum(entry.count_ops() for entry in entries if not entry.is_Atom) > 2_000:
            break
    return None


def _parametrised(entries: Sequence[Expr], field: Field) -> Flat:
    free = variables(field, entries)
    *directions, point = (
        list(column) for column in zip(*(coefficients(entry, free) for entry in entries), strict=True)
    )
    vectors = [agreement.shown_value(Array([vector])) for vector in (point, *directions)]
    terms = [
        maths.row(maths.of(symbol), maths.factor(vector)) for symbol, vector in zip(free, vectors[1:], strict=True)
    ]
    return Flat(point, directions, maths.total([*vectors[: any(point) or not terms], *terms]))


def _eliminated(equations: Sequence[tuple[Expr, Expr]], unknowns: Sequence[Expr], field: Field) -> Flat:
    others = [
        symbol for symbol in variables(field, [side for pair in equations for side in pair]) if symbol not in unknowns
    ]
    rows = [coefficients(left - right, [*unknowns, *others]) for left, right in equations]
    system = System(
        field, agreement.matrix(field, [row[:-1] for row in rows]), agreement.column(field, [-row[-1] for row in rows])
    )
    if system.solution is None:
        return Flat(None, [], _shown(equations))
    point, directions = (field.sympy(take(m, range(len(unknowns)))) for m in (system.solution, system.null_basis))
    return Flat(list(point), directions.T.tolist(), _shown(equations))


def _is_reduced(equations: Sequence[tuple[Expr, Expr]], field: Field, flat: Flat) -> bool:
    """Does each equation have a variable of its own? Then a family can be read straight off them."""
    used = [set(variables(field, [left - right])) for left, right in equations]
    own = all(names - set().union(*used[:k], *used[k + 1 :]) for k, names in enumerate(used))
    return own and any(any(direction) for direction in flat.directions)


def _shown(equations: Sequence[tuple[Expr, Expr]]) -> Math:
    return maths.joined(
        (maths.row(agreement.shown(a), maths.EQUALS, agreement.shown(b)) for a, b in equations), maths.COMMA
    )


def model_flat(said: Said, field: Field, terms: Sequence[Expr], target: str) -> Flat | None:
    """The weights in a fitted equation such as y = 5 − 3x; None if the answer is not one."""
    features = sorted(set().union(*(term.free_symbols for term in terms)), key=default_sort_key)
    if len(said.chains) != 1 or any(isinstance(value, Array) for value in said.chains[0].values):
        return None
    *lefts, right = said.chains[0].values
    if (
        len(features) == 1
        and not right.has(features[0])
        and len(names := variables(field, [right])) == 1
        and names[0].name in "xt"
    ):
        right = right.xreplace({names[0]: features[0]})
    named = [left for left in lefts if left.is_Symbol and left.name in {target, "y", "y_hat", "yhat", f"{target}_hat"}]
    called = [
        left for left in lefts if left.is_Mul and len(left.args) == 2 and all(a.is_Symbol for a in left.args)
    ]  # f(x)
    if len(named + called) < len(lefts) or not (named or right.has(*features)):
        return None
    said.reader.settle(variables(field, list(said.reader.names)))
    if variables(field, [right.xreplace(dict.fromkeys(features, Typed("1")))]):
        raise InputError(
            f"the equation has a name that is not in the model, whose columns are {', '.join(map(str, features))}"
        )
    weights = _weights_in(right, terms, features)
    shown = maths.row(
        maths.name(target), maths.EQUALS, maths.combination([*map(agreement.shown, weights)], [*map(maths.of, terms)])
    )
    return Flat(weights, [], shown)


class OutsideModel(Exception):
    """The equation has a term that the model does not."""


def _weights_in(right: Expr, terms: Sequence[Expr], features: Sequence[Expr]) -> list[Expr]:
    from exact_lsq.algebra.choose import check_size

    check_size(right.xreplace({decimal: S(2) / 7 for decimal in right.atoms(Typed)}))
    kept = {
        term: Dummy()
        for term in terms
        if (not term.is_number and not term.is_polynomial(*features)) or term.is_Add or term.has(S.Half)
    }
    stand_ins = [kept.get(term, term) for term in terms]
    found: dict[Expr, Expr] = {}
    for part in right.xreplace(kept).expand().as_ordered_terms():
        weight, term = part.as_independent(*features, *kept.values(), as_Add=False)
        found[term] = found.get(term, S.Zero) + weight
    weights = []
    for term in stand_ins:
        scale, bare = term.as_coeff_Mul()
        weights.append(found.pop(bare, S.Zero) / scale)
    if any(weight != 0 for weight in found.values()):
        if all(term.is_Atom or (term.is_Pow and term.base.is_Symbol and term.exp.is_Integer) for term in terms):
            raise OutsideModel
        raise InputError("the equation could not be matched with the terms of the model; give the weights as a list")
    return weights
