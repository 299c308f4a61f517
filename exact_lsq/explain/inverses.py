"""An inverse worked out: by the formula for 2 × 2, and by Gauss-Jordan elimination above that."""

from __future__ import annotations

from collections.abc import Iterator

from exact_lsq import maths
from exact_lsq.algebra.normal import solved
from exact_lsq.algebra.system import System
from exact_lsq.document import Block
from exact_lsq.explain import arithmetic, rows
from exact_lsq.explain.voice import Voice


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
        (a, b), (c, d) = system.X.to_list()
        yield voice.say(
            "For a $2 × 2$ matrix, swap the diagonal, negate the other two entries, and divide by the determinant:"
        )
        yield determinant(voice, system, name)
        by_formula = maths.row(
            maths.Fraction(maths.ONE, voice.number(voice.field.tidy(a * d - b * c))), voice.grid([[d, -b], [-c, a]])
        )
        value = maths.row(maths.EQUALS, by_formula, *[value] * (value != maths.row(maths.EQUALS, by_formula)))
    else:
        yield voice.say(f"Row reduce $[{name} | I]$. When the left half has become $I$, the right half is the inverse.")
        yield from rows.to_echelon(voice, system, f"[{name} | I]")
        yield from rows.to_reduced(voice, system)
    yield voice.show(symbol + "{}", value)
