"""Matrix arithmetic written out, as a person would do it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sympy.polys.matrices import DomainMatrix

from exact_lsq import limits, maths
from exact_lsq.algebra.field import Element, columns_of
from exact_lsq.document import Block, Display
from exact_lsq.explain.voice import Voice
from exact_lsq.maths import Grid, Math, Negated

# Multiplications in one product that are written out by default, and the terms and bits in one sum.
USUAL_PRODUCTS, USUAL_TERMS, USUAL_BITS = 100, 10, 160
# Terms across a matrix of sums, beyond which each entry gets a line of its own.
TERMS_ACROSS = 9


def sum_of_products(voice: Voice, left: Sequence[Element], right: Sequence[Element]) -> Math:
    """9·7 − 13·6."""
    terms = []
    for a, b in zip(voice.numbers(left), voice.numbers(right), strict=True):
        terms.append(Negated(maths.dotted(a.body, b)) if isinstance(a, Negated) else maths.dotted(a, b))
    return maths.total(terms)


def product(
    voice: Voice, name: Math, left: DomainMatrix, right: DomainMatrix, *, decimals: bool = False
) -> Iterator[Block]:
    """name = left·right = its sums = its value, leaving out what is too long to help."""
    value = voice.field.times(left, right)
    result = voice.equals_matrix(value, decimals=decimals)
    (height, inner), width = left.shape, right.shape[1]
    entries = (
        [] if voice.is_cut(height, inner) or voice.is_cut(inner, width) else left.to_list_flat() + right.to_list_flat()
    )
    if not entries or voice.style.steps == "brief" or not voice.is_readable(entries):
        yield voice.show("{}{}", name, result)
        return
    (a, whole_left), (b, whole_right) = voice.factored(left), voice.factored(right)
    scale = maths.NOTHING if not a * b - voice.field.domain.one else maths.Fraction(maths.ONE, voice.number(a * b))
    factors = maths.row(scale, voice.grid(whole_left.to_list()), voice.grid(whole_right.to_list()))
    is_grid = inner * width <= TERMS_ACROSS or width == 1
    if not _is_worth_writing(voice, whole_left, whole_right) or not (is_grid or scale == maths.NOTHING):
        yield voice.show("{} = {}{}", name, factors, result)
        return
    sums = [
        [sum_of_products(voice, row, col) for col in whole_right.transpose().to_list()] for row in whole_left.to_list()
    ]
    if is_grid:
        yield voice.show("{} = {} = {}{}{}", name, factors, scale, Grid(tuple(map(tuple, sums))), result)
        return
    yield voice.show("{} = {}{}", name, factors, result)
    yield from _entry_by_entry(voice, sums, value)


def _is_worth_writing(voice: Voice, left: DomainMatrix, right: DomainMatrix) -> bool:
    """Products of symbols say no more written out than the matrices do, and nobody checks a sum of long numbers."""
    size = left.shape[0] * left.shape[1] * right.shape[1]
    if not voice.field.is_rational or size > limits.FULL_STEPS.most or not voice.wants(size, USUAL_PRODUCTS):
        return False
    bits = sum(max(entry.height_bits() for entry in matrix.to_list_flat()) for matrix in (left, right))
    return voice.style.steps == "full" or (left.shape[1] <= USUAL_TERMS and left.shape[1] * bits <= USUAL_BITS)


def _entry_by_entry(voice: Voice, sums: list[list[Math]], value: DomainMatrix) -> Iterator[Block]:
    symmetric = value == value.transpose()
    note = ". It is symmetric, so the upper half is enough:" if symmetric else ":"
    yield voice.say("Entry $(i, j)$ is row $i$ of the first matrix times column $j$ of the second{}", note)
    lines = [
        voice.math('({}, {})": "{} = {}', i + 1, j + 1, sums[i][j], voice.number(entry))
        for i, row in enumerate(value.to_list())
        for j, entry in enumerate(row)
        if j >= i or not symmetric
    ]
    yield Display(maths.stacked(lines))


def squares(voice: Voice, vector: DomainMatrix) -> Math:
    """ "= (8² + 4² + 6²)/29²", or nothing if that would be too long."""
    if (
        vector.shape[0] > USUAL_TERMS + 2
        or voice.style.steps == "brief"
        or not voice.is_readable(vector.to_list_flat())
    ):
        return maths.NOTHING
    common, whole = voice.factored(vector)
    if voice.field.is_rational and sum(entry.height_bits() for entry in whole.to_list_flat()) > USUAL_BITS // 2:
        return maths.NOTHING
    total = maths.joined(map(maths.squared, voice.numbers(whole.to_list_flat())), maths.PLUS)
    plain = not common - voice.field.domain.one
    return maths.row(maths.EQUALS, total if plain else maths.Fraction(total, maths.squared(voice.number(common))))


def family(voice: Voice, point: DomainMatrix | None, directions: DomainMatrix, *, inline: bool = False) -> Math:
    """point + s·direction + t·direction."""

    def vector(matrix: DomainMatrix) -> Math:
        entries = voice.legible(matrix.to_list_flat()[: 100 if inline else None])[1]
        if inline and len(entries) == 1:
            return maths.NOTHING if entries == [maths.ONE] else entries[0]
        if inline:
            return maths.listed([*entries, maths.Op("…")] if matrix.shape[0] > 100 else entries)
        return (
            voice.grid(matrix.to_list())
            if voice.is_readable(matrix.to_list_flat())
            else maths.items_of(voice.equals_matrix(matrix))[-1]
        )

    pairs = list(zip(voice.free_letters(directions.shape[1]), columns_of(directions), strict=True))
    cut = len(pairs) > 12 and (voice.style.steps != "full" or len(pairs) > 60)
    terms = [maths.row(letter, vector(direction)) for letter, direction in ([*pairs[:2], pairs[-1]] if cut else pairs)]
    terms[2:2] = [maths.Op("⋯")] * cut
    return maths.total([*([] if point is None or voice.field.vanishes(point) else [vector(point)]), *terms])


def sign_for(voice: Voice, *matrices: DomainMatrix) -> Math:
    """ "=" if `family` shows these exactly, and "≈" if it rounds them."""
    return maths.EQUALS if all(voice.is_readable(matrix.to_list_flat()) for matrix in matrices) else maths.ABOUT


def relation(voice: Voice, null_vector: DomainMatrix, names: Sequence[Math]) -> Math:
    """v₄ = v₁ + v₂ − v₃, from a vector of a null basis: its last nonzero entry is the 1 of its free column."""
    weights = null_vector.to_list_flat()
    last = max(j for j, weight in enumerate(weights) if weight)
    sign, shown = voice.legible([-weight for weight in weights[:last]])
    return maths.row(names[last], sign, maths.combination(shown, names[:last]))
