"""A row reduction, told step by step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from exact_lsq import maths
from exact_lsq.algebra.elimination import Operation, Place, Step, Swap
from exact_lsq.algebra.system import System
from exact_lsq.document import Block, Display, Paragraph
from exact_lsq.explain.voice import Voice
from exact_lsq.maths import Math, Name

# Entries in a matrix whose reduction is shown whole by default: a 5 × 5 inverse, or 7 equations in 7 unknowns.
USUAL_ENTRIES = 60
SHORTENED = "The steps in between are left out; --steps full shows them all."
_CAPTIONS = {
    "clear fractions": "Scale to whole numbers, which are easier to work with:",
    "swap": "Swap rows to bring a pivot for column {column} into place:",
    "clear below": "Clear column {column} below its pivot:",
    "simplify": "Divide out common factors:",
    "clear above": "Clear column {column} above its pivot:",
    "leading ones": "Scale each pivot to 1:",
}


def operation(voice: Voice, op: Operation) -> Math:
    """R₂ ← R₂ − 3R₁."""
    row = Name("R", str(op.row + 1))
    if isinstance(op, Swap):
        return voice.math("{} ↔ {}", row, Name("R", str(op.other + 1)))
    if op.other is None:
        return voice.math("{} ← {}", row, maths.scaled(voice.fraction(op.keep), row))
    common = voice.field.common_denominator([op.keep, op.times]) if voice.field.is_rational else voice.field.domain.one
    total = maths.combination(voice.numbers([op.keep * common, op.times * common]), [row, Name("R", str(op.other + 1))])
    return voice.math(
        "{} ← {}", row, total if voice.number(common) == maths.ONE else maths.Fraction(total, voice.number(common))
    )


def is_told(voice: Voice, system: System) -> bool:
    """Is every step shown?"""
    extra = 0 if system.y is None else system.y.shape[1]
    return voice.wants(system.X.shape[0] * (system.width + extra), USUAL_ENTRIES)


def told(voice: Voice, system: System, steps: Sequence[Step], last_pivots: Sequence[Place] = ()) -> Iterator[Block]:
    for step in steps:
        yield Paragraph((_CAPTIONS[step.purpose].format(column=step.pivots[0][1] + 1 if step.pivots else ""),))
        beside = {op.row: operation(voice, op) for op in step.operations}
        notes = maths.stacked(beside.get(i, maths.NOTHING) for i in range(len(step.rows)))
        boxed = last_pivots if last_pivots and step is steps[-1] else step.pivots
        yield Display(maths.row(voice.grid(step.rows, bar_of(system), boxed), maths.GAP, notes))


def bar_of(system: System) -> int | None:
    return None if system.y is None else system.width


def to_echelon(voice: Voice, system: System, name: str) -> Iterator[Block]:
    """From the matrix called `name` to echelon form; or straight to the reduced form, if the steps are not told."""
    if not is_told(voice, system):
        yield from _shortened(voice, system, name)
        return
    working = system.working
    start = voice.grid(working.start, bar_of(system), () if working.forward else working.pivots)
    if system.done:
        yield voice.say("Go on from where the shared steps ended:")
        yield Display(start)
    else:
        yield voice.show(name + " = {}", start)
    yield from told(voice, system, working.forward, working.pivots)
    already = "" if working.forward else "already "
    subject = "This is" if working.contradiction is None else "Left of the bar, this is"
    yield voice.say("{} {}in echelon form{}.", subject, already, ", with the pivots marked" * bool(working.pivots))


def to_reduced(voice: Voice, system: System) -> Iterator[Block]:
    """What `to_echelon` left to do."""
    if is_told(voice, system):
        yield from told(voice, system, system.working.backward, system.working.pivots)


def _shortened(voice: Voice, system: System, name: str) -> Iterator[Block]:
    height, width = system.X.shape[0], system.width + (0 if system.y is None else system.y.shape[1])
    if voice.is_cut(height, width):
        yield voice.say("Row reducing $" + name + "$ finds the pivots. It is too large to show here.")
        if height * width <= 3_000:
            yield voice.say(SHORTENED)
        return
    if voice.style.steps is None and not system.done:
        yield voice.show(name + " = {}", voice.grid(system.working.start, bar_of(system)))
        purposes = [step.purpose for step in system.working.forward]
        yield from told(voice, system, system.working.forward[: [*purposes, "clear below"].index("clear below") + 1])
    end = system.working.end
    form = "reduced form" if system.working.contradiction is None else "echelon form left of the bar"
    yield voice.say("Row reduction takes $" + name + "$ to {}. {}", form, SHORTENED * (voice.style.steps is None))
    if voice.is_readable(entry for row in end for entry in row):
        yield Display(voice.grid(end, bar_of(system), system.working.pivots))


def pivot_columns(voice: Voice, system: System) -> Paragraph:
    """ "There are pivots in columns 1 and 2, so rank(X) = 2."""
    if not system.rank:
        return voice.say("$X$ has no pivot, so $rank(X) = 0$.")
    where = voice.in_words([j + 1 for j in system.pivots])
    noun = "a pivot in column" if system.rank == 1 else "pivots in columns"
    return voice.say("$X$ has {} {}, so $rank(X) = {}$.", noun, where, system.rank)
