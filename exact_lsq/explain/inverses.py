"""An inverse worked out: by the formula for 2 × 2, and by Gauss-Jordan elimination above that."""

from __future__ import annotations

from collections.abc import Iterator

from sympy.polys.matrices import DomainMatrix

from exact_lsq import maths
from exact_lsq.algebra.normal import solved
from exact_lsq.algebra.system import System
from exact_lsq.document import Block
from exact_lsq.explain import arithmetic, rows
from exact_lsq.explain.voice import SHOWN_COLUMNS, Voice
from exact_lsq.maths import Math

# Terms beyond one for each entry, up to which elimination with symbols is still worth reading.
SPARE_TERMS = 6


def is_by_hand(voice: Voice, gram: DomainMatrix) -> bool:
    """Could a reader follow the arithmetic of solving with this matrix?"""
    size = gram.shape[0]
    if voice.style.steps == "full" or size > SHOWN_COLUMNS:
        return voice.style.steps == "full" and not voice.approximate
    entries = gram.to_list_flat()
    return voice.is_short(entries) and (size <= 2 or sum(map(voice.field.terms, entries)) <= size * size + SPARE_TERMS)


def determinant(voice: Voice, system: System, name: str) -> Block:
    """Of a 2 × 2 matrix."""
    (a, b), (c, d) = system.X.to_list()
    worked = arithmetic.sum_of_products(voice, [a, -b], [d, c]) if b else arithmetic.sum_of_products(voice, [a], [d])
    products = maths.row(worked, *[maths.MINUS, maths.dotted(maths.ZERO, voice.number(c))] * (not b))
    return voice.show(f"det({name}) = {{}} = {{}}", products, voice.number(voice.field.tidy(a * d - b * c)))


def worked(voice: Voice, system: System, name: str) -> Iterator[Block]:
    """The inverse of the matrix called `name`, from the system [name | I]."""
    inverse, symbol = solved(system), f"({name})⁻¹" if len(name) > 1 else f"{name}⁻¹"
    value = voice.equals_matrix(inverse, decimals=False)
    if system.width == 1:
        yield voice.say("The inverse of a $1 × 1$ matrix is the reciprocal of its entry:")
    elif system.width == 2:
        text = "For a $2 × 2$ matrix, swap the diagonal, negate the other two entries, and divide by the determinant:"
        yield voice.say(text)
        yield determinant(voice, system, name)
        by_formula = _by_formula(voice, system)
        value = maths.row(by_formula, *[value] * (value != by_formula))
    elif system.definite and not is_by_hand(voice, system.X):
        yield voice.say(f"Row reducing $[{name} | I]$ gives the inverse; --steps full writes it out.")
    else:
        yield voice.say(f"Row reduce $[{name} | I]$. When the left half has become $I$, the right half is the inverse.")
        yield from rows.to_echelon(voice, system, f"[{name} | I]")
        yield from rows.to_reduced(voice, system)
    yield voice.show(symbol + "{}", value)


def _by_formula(voice: Voice, system: System) -> Math:
    (a, b), (c, d) = system.X.to_list()
    det = voice.field.tidy(a * d - b * c)
    scale: Math = maths.Fraction(maths.ONE, voice.number(det))
    if any(isinstance(voice.number(size), maths.Fraction) for size in (det, -det)):  # 2, not 1/(1/2)
        scale = voice.fraction(voice.field.divide(voice.field.domain.one, det))
    scale = maths.NOTHING if voice.number(det) == maths.ONE else scale
    return maths.row(maths.EQUALS, scale, voice.grid([[d, -b], [-c, a]]))
