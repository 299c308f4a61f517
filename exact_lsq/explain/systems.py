"""What a system's reduced form says: its contradiction, or its solutions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from sympy.polys.matrices import DomainMatrix

from exact_lsq import maths
from exact_lsq.algebra.field import columns_of
from exact_lsq.algebra.system import System
from exact_lsq.document import Block, Display, Line
from exact_lsq.explain import arithmetic
from exact_lsq.explain.statement import equation
from exact_lsq.explain.voice import SHOWN_COLUMNS, Voice
from exact_lsq.maths import Fenced, Math, Words

# Of all the denominators in a family that is written inside a sentence; beyond this, decimals stand in.
LONGEST_INLINE_BITS = 400


def _equation_label(i: int) -> Math:
    return Fenced(Words(f"equation {i + 1}"))


def contradiction(voice: Voice, system: System, z: DomainMatrix) -> Line:
    """ "4(equation 1) − 2(equation 2) − 3(equation 3) gives 0 = −2"."""
    weights = {i: weight for i, weight in enumerate(z.to_list_flat()) if weight}
    c = voice.field.dot(z, system.y)
    if len(weights) > SHOWN_COLUMNS or not voice.is_short([*weights.values(), c]):
        return voice.line("a combination of {} of the equations gives $0 = c$ with $c ≠ 0$", len(weights))
    if len(weights) == 1 and voice.numbers(weights.values()) == [maths.ONE]:
        return voice.line("equation {} says $0 = {}$", min(weights) + 1, voice.number(c))
    combined = maths.combination(voice.numbers(weights.values()), [_equation_label(i) for i in weights])
    return voice.line("${}$ gives $0 = {}$", combined, voice.number(c))


def added_up(voice: Voice, system: System, z: DomainMatrix) -> Iterator[Block]:
    """Each equation times its weight, and their sum."""
    used = [(i, weight) for i, weight in enumerate(z.to_list_flat()) if weight]
    if len(used) < 2 or len(used) * system.width > 60 or not voice.is_short(z.to_list_flat()):
        return
    rows, lines = system.augmented.to_list(), []
    for i, weight in used:
        *left, right = (voice.field.tidy(weight * entry) for entry in rows[i])
        label = maths.scaled(voice.number(weight), _equation_label(i))
        lines.append(voice.math('{}": "{}', label, equation(voice, left, right)))
    yield Display(maths.stacked([*lines, voice.math('"sum: "0 = {}', voice.number(voice.field.dot(z, system.y)))]))


def read_off(voice: Voice, system: System, solution: DomainMatrix) -> Iterator[Block]:
    """Name the free variables, and give the others in terms of them."""
    letters = voice.free_letters(len(system.free))
    free = [voice.unknowns[j] for j in system.free]
    if len(free) > SHOWN_COLUMNS:
        yield voice.say("The {} unknowns whose columns have no pivot are free.", len(free))
        return
    settings = voice.in_words([voice.math("{} = {}", *pair) for pair in zip(free, letters, strict=True)])
    subject = (
        "The column of {} has no pivot, so it is" if len(free) == 1 else "The columns of {} have no pivot, so they are"
    )
    yield voice.say(subject + " free: put {}.", voice.in_words(free), settings)
    if not 0 < system.rank <= SHOWN_COLUMNS:
        return
    rows, lines = solution.hstack(system.null_basis).to_list(), []
    for j in system.pivots:
        sign, shown = voice.legible(rows[j])
        lines.append(maths.row(voice.unknowns[j], sign, maths.combination(shown, [maths.ONE, *letters])))
    yield voice.say("Each nonzero row of the reduced form then gives one other unknown:")
    yield Display(maths.stacked(lines))


def whole_set(voice: Voice, name: Math, point: DomainMatrix, directions: DomainMatrix, *, inline: bool = False) -> Math:
    entries = point.to_list_flat() + directions.to_list_flat() if inline and voice.field.is_rational else []
    if sum(entry.denominator.bit_length() for entry in entries) > LONGEST_INLINE_BITS and voice.style.steps != "full":
        voice = replace(voice, leads_with_decimals=True)
    return maths.row(
        name, arithmetic.sign_for(voice, point, directions), arithmetic.family(voice, point, directions, inline=inline)
    )


def for_all(voice: Voice, count: int) -> Line:
    return voice.line("for any real {}", voice.in_words(voice.free_letters(count)))


def substituted(voice: Voice, system: System, solution: DomainMatrix) -> Iterator[Block]:
    """The check: Xw = y, and Xv = 0 for each direction."""
    if voice.is_cut(*system.X.shape):
        yield voice.say(
            "Exact substitution confirms $Xw = y${}.",
            voice.line(", and $Xv = 0$ for each direction $v$") * bool(system.free),
        )
        return
    yield voice.say("The particular solution gives $y$:" if system.free else "The solution gives $y$, as it must:")
    yield from arithmetic.product(voice, voice.math("Xw"), system.X, solution)
    if not system.free:
        return
    if len(system.free) > 3:
        yield voice.say("Each direction $v$ gives $Xv = 0$, so adding any multiple of it changes nothing.")
        return
    yield voice.say("Each direction $v$ gives zero, so adding any multiple of it changes nothing:")
    for direction in columns_of(system.null_basis):
        yield from arithmetic.product(voice, voice.math("Xv"), system.X, direction)


def first_failure(voice: Voice, system: System, w: DomainMatrix) -> Line | None:
    """The first equation that `w` does not satisfy, and by how much."""
    lefts = voice.field.times(system.X, w).to_list_flat()
    for i, (left, right) in enumerate(zip(lefts, system.y.to_list_flat(), strict=True)):  # type: ignore[union-attr]
        if not voice.field.is_zero(left - right):
            gap = voice.number(voice.field.tidy(left - right))
            text = "Equation {} fails: its left side comes to ${}$, not ${}$, a difference of ${}$."
            return voice.line(text, i + 1, voice.number(left), voice.number(right), gap)
    return None
